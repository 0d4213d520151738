// Vectors are loaded and stored at the alignment of their lanes, and nothing beside them is touched.
// Halves in memory need no arithmetic on halves.

// RUN: clang-22 %opencl -O2 %s -o %t.bc
// RUN: %translate %t.bc > /dev/null
// RUN: %vulkan %t.bc | FileCheck %s --implicit-check-not='OpCapability Float16'
// RUN: run-kernel %t.spv %t.vk.spv --kernel chars --kernel shorts --kernel longs \
// RUN:   --kernel floats out:f32[64] in:f32[64]=iota --kernel load_halves out:f32[80] in:f16[128]=iota \
// RUN:   --kernel variables out:f32[4] in:f32[8]=iota \
// RUN:   --kernel store_halves out:x16[128] in:f32[64]=iota | FileCheck %s --check-prefix=RESULT

// CHECK: OpLoad %v4float {{.*}} Aligned 4
// RESULT: floats[0]: 0 0 0 3 4 0 4 5 6 0 5 6 7 8 0 9 10 11 12 13 14 15 16 0 17 18 {{.*}} 31 32 0 0

#define COPY(name, type)                                    \
  kernel void name(global type *out, global type *in) {     \
    size_t one = get_global_size(0);                        \
    vstore2(vload2(one, in + 1), 1, out + 1);               \
    vstore3(vload3(1, in + 1), one, out + 3);               \
    vstore4(vload4(one, in + 1), one, out + 6);             \
    vstore8(vload8(one, in + 1), 1, out + 7);               \
    if (sizeof(type) < 8)                                   \
      vstore16(vload16(1, in + 1), one, out + 8);           \
    prefetch(in, 16);                                       \
  }

COPY(chars, char)
COPY(shorts, ushort)
COPY(floats, float)
COPY(longs, long)

kernel void load_halves(global float *out, constant half *in) {
  size_t one = get_global_size(0);
  out[0] = vload_half(one, in);
  vstore2(vload_half2(one, in + 1), 0, out + 1);
  vstore3(vload_half3(one, in + 1), 0, out + 3);
  vstore4(vload_half4(one, in + 1), 0, out + 6);
  vstore8(vload_half8(one, in + 1), 0, out + 10);
  vstore16(vload_half16(one, in + 1), 0, out + 18);
  vstore2(vloada_half2(one, in), 0, out + 34);
  vstore3(vloada_half3(one, in), 0, out + 36);
  vstore4(vloada_half4(3, in), 0, out + 39);
  vstore8(vloada_half8(one, in), 0, out + 43);
  vstore16(vloada_half16(one, in), 0, out + 51);
}

kernel void store_halves(global half *out, global float16 *in) {
  size_t one = get_global_size(0);
  float16 x = (*in - 7.5f) * 0.3f;
  vstore_half(x.s0, one, out);
  vstore_half2_rtz(x.s01, one, out + 1);
  vstore_half3_rtp(x.s012, one, out + 3);
  vstore_half4_rtn(x.s048c, one, out + 6);
  vstore_half8_rtp(x.even, one, out + 7);
  vstore_half16_rtn(x, one, out + 8);
  vstorea_half2(x.s01, one, out + 40);
  vstorea_half3_rtz(x.s012, one, out + 44);
  // Intel's runtime writes a fourth lane.
  vstore_half(0.0f, 51, out);
  vstorea_half4_rte(x.s048c, 2, out + 48);
  vstorea_half8_rtz(x.odd, one, out + 56);
  vstorea_half16_rtp(x, one, out + 64);
}

kernel void variables(global float *out, global float *in) {
  size_t one = get_global_size(0);
  local float shared[12];
  float own[12];
  ushort halves[8];
  vstore8(vload8(0, in), 0, own + one);
  vstore3(vload3(one, own + 1), one, shared + 2);
  vstore_half4_rtp(vload3(one, shared + 2).xyzx * 0.1f, one, (half *)halves);
  vstore4(vload_half4(one, (half *)halves), 0, out);
}
