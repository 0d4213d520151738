// A tree whose children sit in an array of pointers, searched by a helper function.
// RUN: clang-19 %opencl -O0 %s -o %t.bc && %translate %t.bc | FileCheck %s --implicit-check-not=OpBitcast
// RUN: clang-22 %opencl -O0 %s -o %t.bc && %translate %t.bc | FileCheck %s --implicit-check-not=OpBitcast
// RUN: clang-22 %opencl -O2 %s -o %t.bc && %translate %t.bc | FileCheck %s --implicit-check-not=OpBitcast
// CHECK: OpTypeForwardPointer %_ptr_CrossWorkgroup_struct_Tree CrossWorkgroup
// CHECK: [[CHILDREN:%[^ ]+]] = OpTypeArray %_ptr_CrossWorkgroup_struct_Tree %uint_4
// CHECK: %struct_Tree = OpTypeStruct %uint [[CHILDREN]] %float{{$}}

typedef struct Tree {
  int depth;
  global struct Tree *child[4];
  float value;
} Tree;

__attribute__((noinline)) global Tree *leaf(global Tree *tree, uint path) {
  for (; tree->depth > 0; path >>= 2)
    tree = tree->child[path & 3];
  return tree;
}

kernel void lookup(global Tree *root, global float *out, uint path) {
  out[get_global_id(0)] = leaf(root, path)->value;
}
