// clang turns a choice between members into a choice between byte offsets. It still costs no cast.
// RUN: clang-19 %opencl -O2 %s -o %t.bc && %translate %t.bc | FileCheck %s --implicit-check-not=OpBitcast
// RUN: clang-22 %opencl -O2 %s -o %t.bc && %translate %t.bc | FileCheck %s --implicit-check-not=OpBitcast
// RUN: run-kernel %t.spv --kernel pick 'out:i32[3]' in:i32=5,10,20,30 in:i32=9,1,5 --global 3 \
// RUN:   | FileCheck %s --check-prefix=RESULT
// CHECK: %struct_Node = OpTypeStruct %uint %_ptr_CrossWorkgroup_struct_Node %_ptr_CrossWorkgroup_struct_Node
// RESULT: pick[0]: 30 10 20

struct Node {
  int key;
  global struct Node *left, *right;
};

kernel void insert(global struct Node *root, global struct Node *node) {
  global struct Node *global *at = &root->left;
  while (*at)
    at = (*at)->key < node->key ? &(*at)->left : &(*at)->right;
  *at = node;
}

struct Split {
  int pivot, below, same, above;
};

kernel void pick(global int *out, global struct Split *split, global int *keys) {
  int key = keys[get_global_id(0)];
  out[get_global_id(0)] = *(key < split->pivot ? &split->below : key == split->pivot ? &split->same : &split->above);
}
