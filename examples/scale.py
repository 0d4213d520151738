"""Translates a module and runs its kernel `scale(global int *values, int factor)` with PyOpenCL.

pip install . pyopencl
python examples/scale.py llvm-fixtures/scale.clang22.bc
"""

import sys
from pathlib import Path

import llvm2spv
import numpy
import pyopencl as cl

spirv = llvm2spv.translate(Path(sys.argv[1]).read_bytes(), spirv_max_version="1.2")

context = cl.create_some_context(interactive=False)
queue = cl.CommandQueue(context)
scale = cl.Kernel(cl.Program(context, spirv).build(), "scale")

values = numpy.array([1, 2, 3, 4], numpy.int32)
buffer = cl.Buffer(context, cl.mem_flags.COPY_HOST_PTR, hostbuf=values)
scale(queue, values.shape, None, buffer, numpy.int32(10))
cl.enqueue_copy(queue, values, buffer)
print(values.tolist())
