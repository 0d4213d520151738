// Mesa 22 takes `((uchar *)record)[n]` for `record->tag`, unless the cast starts from that member.
// RUN: clang-22 %opencl -O0 %s -o %t.bc && %vulkan %t.bc > /dev/null
// RUN: run-kernel %t.vk.spv --kernel run out:x32[4] in:u8[32]=iota in:u8[64]=iota i32=2 | FileCheck %s --match-full-lines
// CHECK: run[0]: 0f0e0d0c 00000002 0b0a0908 13121110
struct Record { uchar tag; int value; };
struct Inner { int first, second; };
struct Outer { struct Inner inner; short last; };

kernel void run(global int *out, global struct Record *records, global struct Outer *outer, int n) {
  out[0] = records[1].value;
  out[1] = ((global uchar *)records)[n];
  out[2] = ((global int *)outer)[n];
  out[3] = ((global struct Inner *)outer)[n].first;
}
