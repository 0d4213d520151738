// Conversions of vectors, also of 8 and 16 lanes, give what they give under OpenCL.

// RUN: clang-22 %opencl -O2 %s -o %t.bc
// RUN: %translate %t.bc > /dev/null
// RUN: %vulkan %t.bc | FileCheck %s --implicit-check-not=FPRoundingMode --implicit-check-not=SaturatedConversion
// RUN: run-kernel %t.spv %t.vk.spv --kernel from_integers out:hex[512] in:hex[128]=pattern \
// RUN:   --kernel from_floats out:i32[64] in:f32=0.5,1.5,-2.5,-0.25,300.75,-129,1e20,-inf,2.5,7.9,-7.9,255.5,254.5,0,1,inf \
// RUN:   | FileCheck %s --check-prefix=RESULT

// CHECK: RoundEven
// RESULT: from_floats[0]: 0 2 0 0 255 0 255 0 2 8 0 255 254 0 1 255 0 1 -3 -1 300 -129 2147483647 -2147483648

kernel void from_integers(global float16 *out, global int16 *in) {
  int16 x = *in;
  long8 wide = *(global long8 *)in;
  out[0] = convert_float16_rtp(x);
  out[1].lo = convert_float8_rtn(wide);
  out[1].s89a = convert_float3_rtz(as_uint4(x.s0123).xyz);
  out[2] = convert_float16(convert_uchar16_sat(x >> 22));
  out[3].lo = convert_float8(convert_short8_sat(as_ulong8(wide) >> 48));
  out[4] = as_float16(convert_double8_rtp(wide));
  out[5].s01 = convert_float2_rtn(convert_double2(x.s01));
}

kernel void from_floats(global int16 *out, global float16 *in) {
  float16 x = *in;
  out[0] = convert_int16(convert_uchar16_sat_rte(x));
  out[1].lo = convert_int8_sat_rtn(x.lo);
  out[1].s89a = convert_int3_rtp(x.s012);
  out[2].s0123 = convert_int4(convert_char4_sat(x.s4567));
}
