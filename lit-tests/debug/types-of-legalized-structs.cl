// Debug info describes the structs that stand in for those which SPIR-V lacks, and makes no second copy.
// RUN: clang-22 %opencl -O0 -g %s -o %t.bc && %translate %t.bc > /dev/null && llvm2spv types %t.bc | FileCheck %s --implicit-check-not='#2'
// RUN: clang-22 %opencl -O2 -g %s -o %t.bc && %translate %t.bc > /dev/null && llvm2spv types %t.bc | FileCheck %s --implicit-check-not='#2'
// REQUIRES: spirv-tools-2026

// CHECK:      struct Tail {
// CHECK-NEXT:   global short *at0; // from debug info
// CHECK-NEXT:   int at8;
// CHECK-NEXT: };
struct Tail {
  global short *unread;
  int count;
  float rest[0];
};

// CHECK:      struct Odd {
// CHECK-NEXT:   int at0[8];
// CHECK-NEXT:   global struct Tail *at32; // from debug info
// CHECK-NEXT:   global long *at40; // from debug info
struct Odd {
  int __attribute__((ext_vector_type(6))) lanes;
  global struct Tail *tails;
  global long *unread;
};

// CHECK:      kernel void run(
// CHECK-NEXT:   global struct Odd *arg0, // from debug info
kernel void run(global struct Odd *odd, global int *out, int i) {
  *out = odd[i].lanes.s5 + odd[i].tails[i].count;
}
