// Without `!fpmath`, quotients and roots of floats are correctly rounded, even where the device's own are not.

// RUN: clang-22 %opencl -O2 %s -cl-fp32-correctly-rounded-divide-sqrt -o %t.bc && %vulkan %t.bc > /dev/null
// RUN: on-driver lavapipe %S/Inputs/correctly_rounded.py %t.vk.spv | FileCheck %s
// CHECK-COUNT-3: {{^}}0 wrong quotients, 0 wrong roots

// OpenCL's default bounds keep the short forms, in wide vectors too.
// RUN: clang-22 %opencl -O2 %s -o %t.bc && %vulkan %t.bc | not grep -E 'divide_f32|rounded_sqrt'
// RUN: on-driver lavapipe %S/Inputs/correctly_rounded.py %t.vk.spv | FileCheck %s --check-prefix=DEFAULT
// DEFAULT: {{^[1-9][0-9]*}} wrong quotients, {{[1-9][0-9]*}} wrong roots

kernel void run(global float8 *quotients, global float8 *roots, global float8 *xs, global float8 *ys) {
  size_t i = get_global_id(0);
  quotients[i] = xs[i] / ys[i];
  roots[i] = sqrt(xs[i]);
}
