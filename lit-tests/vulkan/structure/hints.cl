// Unroll hints reach the loop's merge instruction.

// RUN: clang-22 %opencl -O1 -fno-unroll-loops -Xclang -disable-llvm-passes %s -o %t.bc
// RUN: %vulkan %t.bc | FileCheck %s

// CHECK: OpLoopMerge {{%[0-9]+ %[0-9]+}} Unroll
// CHECK: OpLoopMerge {{%[0-9]+ %[0-9]+}} PartialCount 4
// CHECK: OpLoopMerge {{%[0-9]+ %[0-9]+}} DontUnroll
kernel void run(global int *out, int n) {
#pragma unroll
  for (int i = 0; i < n; i++)
    out[i] += 1;
#pragma unroll 4
  for (int i = 0; i < n; i++)
    out[i] += 2;
#pragma nounroll
  for (int i = 0; i < n; i++)
    out[i] += 3;
}
