// RUN: clang-22 %opencl -O2 %s -o %t.bc
// RUN: not %vulkan %t.bc 2>&1 | FileCheck %s
// RUN: clang-22 %opencl -O2 -cl-fast-relaxed-math %s -o %t.bc
// RUN: not %vulkan %t.bc 2>&1 | FileCheck %s
// CHECK: error: {{.*}}@run{{.*}}`exp` of doubles is not supported for Vulkan
// CHECK: use floats

kernel void run(global double *out) { out[0] = exp(out[1]); }
