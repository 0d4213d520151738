// A second result goes to memory of any space, as on OpenCL.

// RUN: clang-22 %opencl -O0 %s -o %t.0.bc && clang-22 %opencl -O2 -g %s -o %t.2.bc
// RUN: %vulkan %t.0.bc > /dev/null && mv %t.vk.spv %t.0.spv
// RUN: %vulkan %t.2.bc > /dev/null
// RUN: run-kernel %t.0.spv %t.vk.spv --kernel run out:f32[8] out:i32[3] in:f32=-2.75,12,5 | FileCheck %s

// CHECK: run[0]: -0.75 -2 0.25 -3 0.75 2 0.625 -0.6875{{$}}
// CHECK: run[1]: 4 2 3{{$}}
// CHECK: run[0]: -0.75 -2 0.25 -3 0.75 2 0.625 -0.6875{{$}}
// CHECK: run[1]: 4 2 3{{$}}

kernel void run(global float *out, global int *whole, global float *in) {
  local float shared;
  int2 exponents;
  out[0] = modf(in[0], &out[1]);
  out[2] = fract(in[0], &shared);
  out[3] = shared;
  out[4] = frexp(in[1], &whole[0]);
  out[5] = remquo(in[1], in[2], &whole[1]);
  vstore2(frexp((float2)(in[2], in[0]), &exponents), 3, out);
  whole[2] = exponents.x;
}
