// Every kind of argument arrives as under OpenCL: in push constants, or in a uniform buffer where they do not fit.

// RUN: clang-22 %opencl -O2 %s -o %t.bc && %translate %t.bc > /dev/null && %vulkan %t.bc | FileCheck %s
// RUN: run-kernel %t.spv %t.vk.spv \
// RUN:   --kernel numbers out:i64[8] i8=-3 i16=1,2,-3,0 f32=2.5 i64=-5000000000 u8=1,2,3,4 f64=0.25,8 \
// RUN:   --kernel padded out:u8[8] hex=0102030405060708 \
// RUN:   --kernel many out:i32[3] i32=1,2,3,4,5,6,7,8,9,10,11,12,13,14,15,16 i32[16]=iota i8=7 \
// RUN:   --kernel reversed out:i32[4] local:i32[4] local:i16[4] --global 4 --local 4 \
// RUN:   --kernel caller out:u8[8] hex=0102030405060708 \
// RUN:   | FileCheck %s --check-prefix=RESULT

// Small arguments lie in whole words, which takes no feature.
// CHECK-NOT: OpCapability StoragePushConstant
// CHECK: OpMemoryModel PhysicalStorageBuffer64 GLSL450

// CHECK: Kernel %numbers
// CHECK: ArgumentPointerPushConstant {{%[0-9]+}} %uint_0 %uint_0 %uint_8
// CHECK: ArgumentPodPushConstant {{%[0-9]+}} %uint_1 %uint_8 %uint_1
// CHECK: ArgumentPodPushConstant {{%[0-9]+}} %uint_2 %uint_12 %uint_8
// RESULT: numbers[0]: -3 1 -3 5 -5000000000 4 1 8
kernel void numbers(global long *out, char a, short3 b, float c, long d, uchar4 e, double2 f) {
  out[0] = a, out[1] = b.x, out[2] = b.z, out[3] = 2 * c;
  out[4] = d, out[5] = e.w, out[6] = 4 * f.x, out[7] = f.y;
}

// The bytes that are padding in one member of a union are data in another.
union Overlay {
  struct { char tag; int number; } record;
  uchar bytes[8];
};

// RESULT: padded[0]: 1 2 3 4 5 6 7 8
__attribute__((noinline)) kernel void padded(global uchar *out, union Overlay given) {
  for (int i = 0; i < 8; i++) out[i] = given.bytes[i];
  given.bytes[out[0]] = 99;
  out[0] = given.bytes[0];
}

// CHECK: Kernel %many
// CHECK: ArgumentPointerUniform {{%[0-9]+}} %uint_0 %uint_0 %uint_0 %uint_0 %uint_8
// CHECK: ArgumentPodUniform {{%[0-9]+}} %uint_1 %uint_0 %uint_0 %uint_8 %uint_64
// RESULT: many[0]: 16 15 7
kernel void many(global int *out, int16 a, int16 b, char c) { out[0] = a.sf, out[1] = b.sf, out[2] = c; }

// CHECK: Kernel %reversed
// CHECK-COUNT-2: ArgumentWorkgroup
// RESULT: reversed[0]: 33 22 11 0
kernel void reversed(global int *out, local int *tens, local short *ones) {
  int i = get_local_id(0);
  tens[i] = 10 * i, ones[i] = i;
  barrier(CLK_LOCAL_MEM_FENCE);
  out[i] = tens[3 - i] + ones[3 - i];
}

// A kernel that another calls still gets a copy of its struct.
// RESULT: caller[0]: 2 2 3 4 5 6 7 8
kernel void caller(global uchar *out, union Overlay given) {
  padded(out, given);
  out[0] = given.bytes[out[0]];
}
