// Vectors of 8 and 16 lanes keep their place in memory, and builtins take them in pieces.
// RUN: clang-22 %opencl -cl-std=CL1.2 -O1 %s -o %t.bc
// RUN: %translate %t.bc > /dev/null && %vulkan %t.bc | FileCheck %s --implicit-check-not=Vector16
// RUN: run-kernel %t.spv %t.vk.spv \
// RUN:   --kernel arithmetic out:i32[96] in:i32[32]=pattern \
// RUN:   --kernel shuffles out:x16[64] in:x16[48]=pattern \
// RUN:   --kernel data out:f32[40] out:x16[24] in:f32[40]=iota i32=1 \
// RUN:   --kernel conversions out:i8[16] out:i32[8] in:f32=-300,-1.5,-0.5,0.5,1.5,2.5,126.5,300 \
// RUN:   --kernel layout out:hex[192] in:hex[192]=pattern \
// RUN:   --kernel arguments out:i32[9] i8=3 i32=1,2,3,4,5,6,7,8 i8=5 \
// RUN:   --kernel tests out:i32[11] in:f32=1,2,3,4,5,6,7,nan \
// RUN:   --kernel second_results out:f32[16] out:i32[8] in:f32=1.5,2,3,4,5.25,6,7,-24 | FileCheck %s --check-prefix=RESULT
// RUN: llvm2spv reflect %t.vk.spv | tr -d ' \n' | FileCheck %s --check-prefix=REFLECTED

// Neither debug info, typed pointers nor the names of arguments' types bring such a vector back.
// RUN: clang-22 %opencl -cl-std=CL1.2 -O1 -g %s -o %t.bc && %vulkan %t.bc > /dev/null
// RUN: clang-14 %opencl -cl-std=CL1.2 -O1 %s -o %t.bc && %vulkan %t.bc > /dev/null

// CHECK: OpTypeArray %uint %uint_16

kernel void arithmetic(global int16 *out, global int16 *in) {
  int16 a = in[0], b = in[1];
  out[0] = a * b + (a >> 3);
  out[1] = select(a, b, a ^ b);
  out[2] = mad_hi(a, b, clz(a));
  out[3] = a < b ? popcount(a) : rotate(a, b);
  out[4] = as_int16(as_long8(a) + 0xffffffffl).sfedcba9876543210;
  for (int round = 0; round < (b.s0 & 7); round++)
    a = a.s123456789abcdef0 + a[round];
  out[5] = a;
}

kernel void shuffles(global ushort16 *out, global ushort16 *in) {
  out[0] = shuffle2(in[0], in[1], in[2]);
  out[1] = shuffle(in[0].lo.lo, in[2]);
  out[2].lo.lo = shuffle(in[1], in[2].hi.hi);
  out[3].lo = shuffle2(in[0].lo, in[1].hi, (ushort8)(15, 0, 8, 7, 16, 25, 3, 3));
}

kernel void data(global float *out, global half *halves, global float *in, int offset) {
  vstore16(vload16(offset, in + 3), offset, out + 1);
  vstore_half8_rtp(vload8(2, in) / 64 + 100, offset, halves + 1);
  vstore8(vloada_half8(offset, halves), 0, out);
}

// RESULT: conversions[0]: -128 -1 0 0 1 2 126 127 0 0 0 0 2 2 126 -1{{$}}
// RESULT: conversions[1]: -300 -2 -1 0 1 2 126 300{{$}}
kernel void conversions(global char8 *out, global int8 *rounded, global float8 *in) {
  out[0] = convert_char8_sat(*in);
  out[1] = as_char8(convert_uchar8_sat_rte(*in));
  *rounded = convert_int8_rtn(*in);
}

struct Mixed {
  char before;
  short8 lanes;
  char between;
  float8 more;
};

kernel void layout(global struct Mixed *out, global struct Mixed *in) {
  out[1].before = in[0].between;
  out[1].lanes = in[1].lanes + in[0].lanes;
  out[0].more = in[1].more.s76543210;
}

// RESULT: arguments[0]: 3 6 9 12 15 18 21 24 5{{$}}
// REFLECTED: "size":32
kernel void arguments(global int8 *out, char factor, int8 lanes, char last) {
  out[0] = lanes * factor;
  out[1].s0 = last;
}

// RESULT: tests[0]: -1 -1 -1 -1 -1 -1 -1 0 1 0 1{{$}}
kernel void tests(global int8 *out, global float8 *in) {
  out[0] = isfinite(*in);
  out[1].s0 = any(isnan(*in));
  out[1].s1 = all(isfinite(*in));
  out[1].s2 = all(isnan(*in) | isnormal(*in));
}

// RESULT: second_results[0]: 0.75 0.5 0.75 0.5 0.65625 0.75 0.875 -0.75 1 2 3 4 5 6 7 -24{{$}}
// RESULT: second_results[1]: 1 2 2 3 3 3 3 5{{$}}
kernel void second_results(global float8 *out, global int8 *exponents, global float8 *in) {
  out[0] = frexp(*in, exponents);
  modf(*in, out + 1);
}
