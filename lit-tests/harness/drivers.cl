// A kernel runs on both drivers, which must agree, unless the test leaves one out and says why.
// RUN: clang-14 %opencl -O1 %s -o %t.bc && llvm-spirv-14 %t.bc -o %t.spv
// RUN: exits-with 1 run-kernel %t.spv --not-on lavapipe 'an OpenCL module' --kernel run out:u64 | FileCheck %s
// RUN: run-kernel %t.spv --not-on lavapipe 'an OpenCL module' \
// RUN:   --not-on intel 'a reason' --kernel run out:u64 | grep -F 'run[0]: '
// RUN: exits-with 1 run-kernel %t.spv --not-on lavapipe 'an OpenCL module' --not-on rusticl '' | grep 'and a reason'

// A driver that is missing fails the test.
// RUN: mkdir -p %t.tools && ln -sf $LLVM2SPV_TOOLS/{venv,vendors} %t.tools
// RUN: env LLVM2SPV_TOOLS=%t.tools exits-with 1 run-kernel %t.spv --not-on lavapipe 'an OpenCL module' \
// RUN:   --kernel run out:u64 | grep 'rusticl not found'

// CHECK:      the drivers disagree
// CHECK-NEXT: --- intel
// CHECK-NEXT: +++ rusticl
// CHECK:      -run[0]: {{[0-9]+$}}
// CHECK-NEXT: +run[0]: {{[0-9]+$}}
// No two processes have the buffer at one address.
kernel void run(global ulong *out) { *out = (ulong)out; }
