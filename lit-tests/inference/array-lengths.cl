// TBAA does not give the length of an array. The next member does, or else the indices.
// RUN: clang-19 %opencl -O2 %s -o %t.bc && %translate %t.bc | FileCheck %s --implicit-check-not=OpBitcast
// RUN: clang-22 %opencl -O2 %s -o %t.bc && %translate %t.bc | FileCheck %s --implicit-check-not=OpBitcast
// CHECK-DAG: [[KIDS:%[^ ]+]] = OpTypeArray %_ptr_CrossWorkgroup_struct_Trie %uint_8
// CHECK-DAG: %struct_Trie = OpTypeStruct [[KIDS]]{{$}}
// CHECK-DAG: %struct_Sample = OpTypeStruct %_arr_float_uint_3 %uint %_arr_ushort_uint_2{{$}}

struct Trie {
  global struct Trie *kids[8];
};

kernel void depth(global struct Trie *trie, global int *out, uint path) {
  for (; trie; path >>= 3, ++*out)
    trie = trie->kids[path & 7];
}

struct Sample {
  float position[3];
  int id;
  short flags[2];
};

kernel void first(global struct Sample *sample) { sample->id = sample->position[0] + sample->flags[1]; }
