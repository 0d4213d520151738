// A linked list, walked from one kernel argument and summed into another.
// RUN: clang-19 %opencl -O0 %s -o %t.bc && %translate %t.bc | FileCheck %s --implicit-check-not=OpBitcast
// RUN: clang-22 %opencl -O0 %s -o %t.bc && %translate %t.bc | FileCheck %s --implicit-check-not=OpBitcast
// RUN: clang-22 %opencl -O2 %s -o %t.bc && %translate %t.bc | FileCheck %s --implicit-check-not=OpBitcast
// CHECK: OpTypeForwardPointer %_ptr_CrossWorkgroup_struct_Item CrossWorkgroup
// CHECK: %struct_Item = OpTypeStruct %_ptr_CrossWorkgroup_struct_Item %uint{{$}}
// CHECK: OpTypeFunction %void %_ptr_CrossWorkgroup_struct_Item %_ptr_CrossWorkgroup_struct_Item

struct Item {
  global struct Item *next;
  int amount;
};

kernel void total(global struct Item *sum, global struct Item *items) {
  for (global struct Item *item = items; item; item = item->next)
    sum->amount += item->amount;
}
