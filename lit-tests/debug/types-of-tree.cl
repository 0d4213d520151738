// A tree whose children sit in an array of pointers, searched by a helper function.
// Without TBAA only the debug info tells the types, and it does so even when it is not written.
// RUN: clang-22 %opencl -O2 -g -fno-strict-aliasing %s -o %t.bc && %translate %t.bc --strip-debug | FileCheck %s --implicit-check-not=OpBitcast
// RUN: clang-19 %opencl -O2 -g -fno-strict-aliasing %s -o %t.bc && %translate %t.bc --strip-debug | FileCheck %s --implicit-check-not=OpBitcast
// CHECK: OpTypeForwardPointer [[TREE:%[a-zA-Z0-9_]+]] CrossWorkgroup
// CHECK: [[CHILDREN:%[a-zA-Z0-9_]+]] = OpTypeArray [[TREE]] %uint_4
// CHECK: %struct_Tree = OpTypeStruct %uint [[CHILDREN]] %float{{$}}
// CHECK: [[TREE]] = OpTypePointer CrossWorkgroup %struct_Tree
// CHECK: OpTypeFunction %void [[TREE]] %_ptr_CrossWorkgroup_float %uint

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
