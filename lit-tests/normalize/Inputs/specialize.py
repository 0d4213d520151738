"""Runs each kernel of a module with its specialization constant 0 set, and prints the result."""

import struct
import sys
from pathlib import Path

import opencl

path, value, *kernels = sys.argv[1:]
device = opencl.Device()
program = device.build(Path(path).read_bytes(), constants={0: struct.pack("I", int(value))})
for kernel in kernels:
    out = device.buffer(bytes(4))
    device.run(program, kernel, [out])
    print(kernel, *struct.unpack("I", device.read(out)))
