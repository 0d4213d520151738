// `types` shows the structs, the forward pointers, the evidence and the casts that remain.
// RUN: clang-22 %opencl -O2 -gline-tables-only %s -o %t.bc
// RUN: llvm2spv types %t.bc | FileCheck %s
// RUN: llvm2spv types --dot %t.bc | FileCheck %s --check-prefix=DOT

// CHECK:      struct Tree {
// CHECK-NEXT:   int at0;
// CHECK-NEXT:   global struct Tree *at8[2]; // forward pointer, from TBAA
// CHECK-NEXT:   float at24;
// CHECK-NEXT: };
// CHECK:      kernel void leaf(
// CHECK-NEXT:   global struct Tree *{{.*}}, // from kernel_arg_base_type
// CHECK:      pointer cast{{s?}}:
// CHECK-NEXT: in @leaf, at `store i16 {{.*}}` ({{.*}}types.cl:[[@LINE+15]]:{{[0-9]+}}): global float * to global short *

// DOT: digraph types
// DOT: n0:f1:e -> n0:name:e [color=red
// DOT: n1:f0 -> n0:name;

struct Tree {
  int depth;
  global struct Tree *child[2];
  float value;
};

kernel void leaf(global struct Tree *tree, global float *out, uint path) {
  for (; tree->depth > 0; path >>= 1)
    tree = tree->child[path & 1];
  *(global short *)out = tree->value;
}
