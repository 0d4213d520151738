// Where OpenCL C and SPIR-V differ: signs, scalars among vectors, truth, saturation and rounding.
// RUN: clang-22 %opencl -O2 %s -o %t.bc
// RUN: %translate %t.bc > /dev/null
// RUN: run-kernel %t.spv \
// RUN:   --kernel signs 'out:i32[8]' i32=-2 --kernel scalars 'out:f32[16]' f32=1,2,3,4 f32=2.5 \
// RUN:   --kernel truth 'out:i32[16]' f32=1,nan,-0.0,inf --kernel saturation 'out:i64[10]' i32=-300 f32=1e20 \
// RUN:   --kernel rounding 'out:i32[8]' f32=-2.5 i32=16777217 --kernel pointers 'out:f32[8]' f32=-6.25 \
// RUN:   --kernel memory 'out:f32[8]' 'in:f16=0,1,2,3,4,5,6,7' 'out:x16[4]' f32=1.0001 | FileCheck %s

// CHECK: signs[0]: 1 -2 2 -2 -1 2 -65535 -1
kernel void signs(global int *out, int x) {
  vstore8((int8)(max(x, 1), max((uint)x, 1u), abs(x), abs((uint)x), mul_hi(x, 3), mul_hi((uint)x, 3u),
                 upsample((short)(x + 1), (ushort)1), add_sat((uint)x, 5u)), 0, out);
}

// CHECK: scalars[0]: 1 2 2.5 2.5 0 0 1 1 2 2 3 3 4 8 12 16
kernel void scalars(global float4 *out, float4 v, float s) {
  out[0] = min(v, s);
  out[1] = step(s, v);
  out[2] = clamp(v, s - 0.5f, s + 0.5f);
  out[3] = ldexp(v, (int)s);
}

// CHECK: truth[0]: 0 -1 0 0 -1 0 0 -1 0 -1 0 0 1 1 1 0
kernel void truth(global int4 *out, float4 v) {
  out[0] = isnan(v);
  out[1] = islessgreater(v, (float4)0);
  out[2] = convert_int4(isnotequal(convert_double4(v), convert_double4(v)));
  out[3] = (int4)(isnan(v.y), signbit(v.z), any(isinf(v)), all(isinf(v)));
}

// CHECK: saturation[0]: -128 0 127 255 0 2147483647 4294966996 212 2147483647 0
kernel void saturation(global long *out, int x, float f) {
  vstore8((long8)(convert_char_sat(x), convert_uchar_sat(x), convert_char_sat((uint)x), convert_uchar_sat((uint)x),
                  convert_ulong_sat(x), convert_int_sat((uint)x), convert_long_sat((uint)x), convert_uchar(x)), 0, out);
  vstore2((long2)(convert_int_sat(f), convert_uint_sat(-f)), 4, out);
}

// CHECK: rounding[0]: -2 -2 -2 -3 -2 16777218 16777216 16777218
kernel void rounding(global int8 *out, float f, int x) {
  *out = (int8)(convert_int(f), convert_int_rte(f), convert_int_rtp(f), convert_int_rtn(f), convert_int_rtz(f),
                convert_float_rtp(x), convert_float_rtz(x), convert_float_rtp((double)x));
}

// CHECK: pointers[0]: 0.75 -7 -0.78125 3 -0.25 -3 39.0625 78.125
kernel void pointers(global float *out, float x) {
  int exponent, quotient;
  out[0] = fract(x, out + 1);
  out[2] = frexp(x, &exponent);
  out[3] = exponent;
  out[4] = remquo(x, 2.0f, &quotient);
  out[5] = quotient;
  out[6] = dot(x, x);
  out[7] = dot((float2)x, (float2)x);
}

// Aligned vectors of three take the room of four.
// CHECK: memory[0]: 3 4 5 4 5 6 7 0
// CHECK: memory[2]: 3c00 3c01 3c01 3c01
kernel void memory(global float *out, global half *in, global half *halves, float x) {
  vstore3(vload_half3(1, in), 0, out);
  vstore3(vloada_half3(1, in), 1, out);
  out[6] = vload_half(7, in);
  vstore_half(x, 0, halves);
  vstore_half_rtp(x, 1, halves);
  vstorea_half2_rtp((float2)x, 1, halves);
}
