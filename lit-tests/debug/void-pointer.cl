// Mesa validates a module before it builds it, and wants a type behind every pointer.
// RUN: clang-22 %opencl -O2 -g %s -o %t.bc
// RUN: %translate %t.bc --spirv-debug-info-version=nonsemantic-shader-100 | FileCheck %s
// RUN: run-kernel %t.spv --kernel run out:i32[1] | grep -xF 'run[0]: 7'

// CHECK: [[NAME:%[0-9]+]] = OpString "void"
// CHECK: [[VOID:%[0-9]+]] = OpExtInst %void {{%[0-9]+}} DebugTypeBasic [[NAME]]
// CHECK: DebugTypePointer [[VOID]]
kernel void run(global void *out) { *(global int *)out = 7; }
