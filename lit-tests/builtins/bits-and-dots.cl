// The extensions' instructions and the sequences that stand in for them give the same results.
// RUN: clang-22 %opencl -O2 %s -o %t.bc
// RUN: %translate %t.bc --spirv-max-version=1.6 | FileCheck %s --check-prefix=CORE --implicit-check-not=OpExtension
// RUN: %translate %t.bc --spirv-ext=+all | FileCheck %s --check-prefix=EXTENSION && mv %t.spv %t.all.spv
// RUN: %translate %t.bc --spirv-max-version=1.0 | not grep OpExtension
// RUN: run-kernel %t.spv %t.all.spv --kernel bits 'out:x32[12]' x32=12345687 u32=0 \
// RUN:   --kernel dots 'out:i32[12]' x32=ff020180 x32=fe030402 > %t.out
// RUN: FileCheck %s < %t.out
// RUN: sort -u %t.out | grep '\[' | count 2

// CORE: Version: 1.6
// CORE: OpSUDot
// EXTENSION-DAG: OpExtension "SPV_KHR_bit_instructions"
// EXTENSION-DAG: OpExtension "SPV_KHR_integer_dot_product"

// CHECK: bits[0]: 1234fff7 ffffffff 12345687 00000068 ffffff87 00000000
// CHECK-SAME: 12345687 e16a2c48 fffffff8 fffffffc 000000e1 00000012
kernel void bits(global uint4 *out, uint x, uint zero) {
  out[0] = (uint4)(bitfield_insert(x, ~0u, 4, 12), bitfield_insert(x, ~0u, zero, zero + 32),
                   bitfield_insert(x, ~0u, zero + 32, zero), bitfield_extract_unsigned(x, 4, 8));
  out[1] = (uint4)(bitfield_extract_signed(x, zero, 8), bitfield_extract_signed(x, 4, zero),
                   bitfield_extract_unsigned(x, zero, zero + 32), bit_reverse(x));
  out[2].xy = convert_uint2(bitfield_extract_signed((char2)(x, 0xc0), 4, 4));
  out[2].zw = (uint2)(bit_reverse((uchar)x), bitfield_extract_unsigned((ulong)x << 32, 56, 8));
}

// The bytes are 128 or -128, 1, 2, 255 or -1; and 2, 4, 3, 254 or -2.
// CHECK: dots[0]: 65036 -244 -244 -500 65036 -244 -244 -500 -1 -2147483648 -499 -243
kernel void dots(global int4 *out, uint a, uint b) {
  out[0] = (int4)(dot(as_uchar4(a), as_uchar4(b)), dot(as_char4(a), as_char4(b)), dot(as_uchar4(a), as_char4(b)),
                  dot(as_char4(a), as_uchar4(b)));
  out[1] = (int4)(dot_4x8packed_uu_uint(a, b), dot_4x8packed_ss_int(a, b), dot_4x8packed_us_int(a, b),
                  dot_4x8packed_su_int(a, b));
  out[2] = (int4)(dot_acc_sat(as_uchar4(a), as_uchar4(b), 0xffffff00u), dot_acc_sat_4x8packed_ss_int(a, b, INT_MIN + 5),
                  dot_acc_sat(as_char4(a), as_uchar4(b), 1), dot_acc_sat_4x8packed_us_int(a, b, 1));
}
