// Readers from Khronos 14 or older crash on an OpCompositeConstruct of anything but constants.

// RUN: clang-22 %opencl -O2 %s -o %t.bc
// RUN: %translate %t.bc | grep OpCompositeConstruct && cp %t.spv %t.plain.spv
// RUN: %translate %t.bc --driver legacy | not grep OpCompositeConstruct
// RUN: llvm-spirv-14 -r %t.spv -o %t.back.bc
// RUN: run-kernel %t.plain.spv %t.spv --kernel run out:f32=1,5,2,7 f32=3 | FileCheck %s
// CHECK-COUNT-2: run[0]: 3{{(\.0)?}} 5{{(\.0)?}} 3{{(\.0)?}} 7{{(\.0)?$}}

kernel void run(global float4 *values, float least) { *values = fmax(*values, least); }
