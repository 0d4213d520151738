// A union that is passed by value keeps the bytes that are gaps in the member which gives it its type.
// RUN: clang-22 %opencl -O0 %s -o %t.0.bc && clang-22 %opencl -O2 -g %s -o %t.1.bc && clang-14 %opencl -O2 %s -o %t.2.bc
// RUN: for n in 0 1 2; do %translate %t.$n.bc --strip-debug > /dev/null && cp %t.spv %t.$n.spv || exit 1; done
// RUN: for n in 0 1 2; do %vulkan %t.$n.bc --strip-debug > /dev/null && cp %t.vk.spv %t.$n.vk.spv || exit 1; done
// RUN: run-kernel %t.{0,1,2}{,.vk}.spv --kernel run out:i32[3] hex=0102030405060708 i32=1 | FileCheck %s
// CHECK-COUNT-3: run[0]: 2 3 40

union Overlay {
  struct { char tag; int number; } record;
  uchar bytes[8];
};

struct Holder {
  union { int3 three; int four[4]; } lanes[2];
};

__attribute__((noinline)) int byte_of(union Overlay overlay, int index) { return overlay.bytes[index]; }

__attribute__((noinline)) int last_of(struct Holder holder, int index) { return holder.lanes[index].four[3]; }

kernel void run(global int *out, union Overlay given, int one) {
  struct Holder holder;
  for (int i = 0; i < 4; i++) holder.lanes[one].four[i] = 10 * (i + one);
  out[0] = given.bytes[one];
  out[1] = byte_of(given, one + 1);
  out[2] = last_of(holder, one);
}
