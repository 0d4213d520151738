// Two private arrays that LLVM types alike, as [2 x ptr], though they point to different things.
// RUN: clang-14 %opencl -O0 %s -o %t.bc && %translate %t.bc | FileCheck %s --implicit-check-not=OpBitcast
// RUN: clang-22 %opencl -O0 %s -o %t.bc && %translate %t.bc | FileCheck %s --implicit-check-not=OpBitcast
// RUN: clang-22 %opencl -O2 %s -o %t.bc && %translate %t.bc | FileCheck %s --implicit-check-not=OpBitcast
// CHECK-DAG: OpTypeArray %_ptr_CrossWorkgroup_uint %uint_2
// CHECK-DAG: OpTypeArray %_ptr_CrossWorkgroup_float %uint_2

kernel void pick(global int *a, global int *b, global float *x, global float *y, int which) {
  global int *counts[2] = {a, b};
  global float *weights[2] = {x, y};
  *counts[which] = *weights[which];
}
