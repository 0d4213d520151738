// A linked list, walked from one kernel argument and summed into another.
// Without TBAA only the debug info tells the types, and it does so even when it is not written.
// RUN: clang-22 %opencl -O2 -g -fno-strict-aliasing %s -o %t.bc && %translate %t.bc --strip-debug | FileCheck %s --implicit-check-not=OpBitcast
// RUN: clang-19 %opencl -O2 -g -fno-strict-aliasing %s -o %t.bc && %translate %t.bc --strip-debug | FileCheck %s --implicit-check-not=OpBitcast
// CHECK: OpTypeForwardPointer %_ptr_CrossWorkgroup_struct_Item
// CHECK: %struct_Item = OpTypeStruct %_ptr_CrossWorkgroup_struct_Item %uint{{$}}
// CHECK: OpTypeFunction %void %_ptr_CrossWorkgroup_struct_Item %_ptr_CrossWorkgroup_struct_Item{{$}}

struct Item {
  global struct Item *next;
  int amount;
};

kernel void total(global struct Item *sum, global struct Item *items) {
  for (global struct Item *item = items; item; item = item->next)
    sum->amount += item->amount;
}
