// Each integer function gives what exact arithmetic does, on every triple of edge values.
// RUN: clang-22 %opencl -O1 %s -o %t.bc
// RUN: %vulkan %t.bc | FileCheck %s --implicit-check-not=OpSRem
// RUN: on-driver lavapipe %S/Inputs/integers.py %t.vk.spv | FileCheck %s --check-prefix=RESULT
// RUN: run-kernel %t.vk.spv --kernel of_some_widths out:i64[7] i32=-7 i32=2 | FileCheck %s --check-prefix=STATED

// CHECK-DAG: OpBitCount %uint
// CHECK-DAG: OpUMulExtended
// CHECK-DAG: FindUMsb
// RESULT: 0 of 113696 results are wrong

#define FUNCTIONS(T)                                                                                   \
  kernel void of_##T(global T *out, global T *in) {                                                    \
    size_t id = get_global_id(0), count = get_global_size(0);                                          \
    T a = in[id], b = in[count + id], c = in[2 * count + id];                                          \
    T divisor = b & (T)~3 | (T)2;                                                                      \
    out += id;                                                                                         \
    PUT(as_##T(abs(a))) PUT(as_##T(abs_diff(a, b))) PUT(add_sat(a, b)) PUT(sub_sat(a, b))              \
    PUT(hadd(a, b)) PUT(rhadd(a, b)) PUT(clamp(a, min(b, c), max(b, c)))                               \
    PUT(mul_hi(a, b)) PUT(mad_hi(a, b, c)) PUT(mad_sat(a, b, c))                                       \
    PUT(rotate(a, b)) PUT(rotate(a, (T)5)) PUT(rotate(a, (T)64))                                       \
    PUT(clz(a)) PUT(ctz(a)) PUT(popcount(a)) PUT(bitselect(a, b, c)) PUT(select(a, b, c)) PUT(a % divisor) \
  }
#define PUT(value) *out = value, out += count;

FUNCTIONS(char)
FUNCTIONS(uchar)
FUNCTIONS(short)
FUNCTIONS(ushort)
FUNCTIONS(int)
FUNCTIONS(uint)
FUNCTIONS(long)
FUNCTIONS(ulong)
FUNCTIONS(char2)
FUNCTIONS(uint4)
FUNCTIONS(long2)

// STATED: of_some_widths[0]: -14 -7 -1790 63746 -458750 -30064771070 4294967289{{$}}
kernel void of_some_widths(global long *out, int a, int b) {
  out[0] = mul24(a, b);
  out[1] = mad24(a, b, -a);
  out[2] = upsample((char)a, (uchar)b);
  out[3] = upsample((uchar)a, (uchar)b);
  out[4] = upsample((short)a, (ushort)b);
  out[5] = upsample(a, (uint)b);
  out[6] = upsample(0, (uint)a);
}
