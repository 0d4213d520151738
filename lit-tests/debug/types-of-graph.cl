// Two structs that point to each other.
// Without TBAA only the debug info tells the types, and it does so even when it is not written.
// RUN: clang-22 %opencl -O2 -g -fno-strict-aliasing %s -o %t.bc && %translate %t.bc --strip-debug | FileCheck %s --implicit-check-not=OpBitcast
// RUN: clang-19 %opencl -O2 -g -fno-strict-aliasing %s -o %t.bc && %translate %t.bc --strip-debug | FileCheck %s --implicit-check-not=OpBitcast
// CHECK: OpTypeForwardPointer
// CHECK-DAG: %struct_City = OpTypeStruct %_ptr_CrossWorkgroup_struct_Road %ulong{{$}}
// CHECK-DAG: %struct_Road = OpTypeStruct %float %_ptr_CrossWorkgroup_struct_City %_ptr_CrossWorkgroup_struct_Road{{$}}
// CHECK: OpTypeFunction %void %_ptr_CrossWorkgroup_struct_City{{$}}

struct Road;
struct City {
  global struct Road *roads;
  long visits;
};
struct Road {
  float length;
  global struct City *to;
  global struct Road *sibling;
};

kernel void relax(global struct City *city) {
  for (global struct Road *road = city->roads; road; road = road->sibling)
    if (road->length < 10.0f)
      road->to->visits += city->visits;
}
