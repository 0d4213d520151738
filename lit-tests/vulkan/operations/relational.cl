// The tests that only kernels have instructions for, on each class of number in each width.
// RUN: clang-22 %opencl -O1 %s -o %t.bc
// RUN: %vulkan %t.bc > /dev/null
// RUN: run-kernel %t.vk.spv \
// RUN:   --kernel of_half out:x32[9] in:x16=0,8000,3ff,400,fbff,7c00,fc00,7e00,3c00 --global 9 \
// RUN:   --kernel of_float out:x32[9] in:x32=0,80000000,7fffff,800000,ff7fffff,7f800000,ff800000,7fc00000,3f800000 --global 9 \
// RUN:   --kernel of_double out:x32[9] in:f64=0,-0.0,2e-308,2.3e-308,-1.7e308,inf,-inf,nan,1 --global 9 \
// RUN:   --kernel of_lanes out:i32[16] in:f32=1e-40,-1,inf,nan \
// RUN:   --kernel choices out:f32[12] in:f32=1,2,3,4,5,6,7,8 in:i32=1,-1,6,-4 | FileCheck %s

// The digits are isfinite, isnormal, signbit, isordered, isunordered and islessgreater.
// CHECK: of_half[0]: 00100101 00101101 00100101 00110101 00111101 00000101 00001101 00000010 00110100{{$}}
// CHECK: of_float[0]: 00100101 00101101 00100101 00110101 00111101 00000101 00001101 00000010 00110100{{$}}
// CHECK: of_double[0]: 00100101 00101101 00100101 00110101 00111101 00000101 00001101 00000010 00110100{{$}}
#pragma OPENCL EXTENSION cl_khr_fp16 : enable
#define CLASSES(T)                                                                          \
  kernel void of_##T(global uint *out, global T *in) {                                      \
    T x = in[get_global_id(0)], one = in[8];                                                \
    out[get_global_id(0)] = isfinite(x) << 20 | isnormal(x) << 16 | signbit(x) << 12 |      \
                            isordered(one, x) << 8 | isunordered(x, one) << 4 | islessgreater(x, one); \
  }
CLASSES(half)
CLASSES(float)
CLASSES(double)

// CHECK: of_lanes[0]: -1 -1 0 0 0 -1 0 0 0 -1 0 0 -1 0 0 -1{{$}}
kernel void of_lanes(global int4 *out, global float4 *in) {
  out[0] = isfinite(*in);
  out[1] = isnormal(*in);
  out[2] = signbit(*in);
  out[3] = isunordered(*in, in->wzyx);
}

// CHECK: choices[0]: 1 6 3 8 2 4 3 1 2 8 7 5{{$}}
kernel void choices(global float4 *out, global float4 *in, global uint4 *mask) {
  out[0] = select(in[0], in[1], *mask);
  out[1] = shuffle(in[0], *mask);
  out[2] = shuffle2(in[0], in[1], *mask);
}
