// Structs that the optimizer has erased come back from debug info, even members that nothing touches.
// RUN: clang-22 %opencl -O2 -g -fno-strict-aliasing %s -o %t.bc && %translate %t.bc --strip-debug | FileCheck %s
// RUN: clang-22 %opencl --target=spir -O2 -g %s -o %t.bc && %translate %t.bc --strip-debug | FileCheck %s --check-prefix=SPIR32
#pragma OPENCL EXTENSION __cl_clang_bitfields : enable

// CHECK-DAG: %struct_Scalars = OpTypeStruct %uchar %uint %v3float %_arr__arr_ushort_uint_3_uint_2 %uint{{$}}
typedef struct {
  bool flag;
  enum { RED, GREEN } colour;
  float3 position;
  const short grid[2][3];
  atomic_int count;
} Scalars;

// CHECK-DAG: %struct_Secret = OpTypeOpaque "struct.Secret"
// CHECK-DAG: %struct_Pointers = OpTypeStruct %_ptr_Workgroup_float %_ptr_UniformConstant__ptr_CrossWorkgroup_ulong %_ptr_Generic_struct_Scalars %_ptr_CrossWorkgroup_uchar %_ptr_CrossWorkgroup_struct_Secret{{$}}
struct Pointers {
  local float *near;
  global long *constant *table;
  Scalars *anywhere;
  global void *untyped;
  global struct Secret *secret;
};

// The most aligned member stands for a union.
// CHECK-DAG: %struct_Either = OpTypeStruct %_ptr_CrossWorkgroup_float %_arr_uchar_uint_8{{$}}
// SPIR32-DAG: %struct_Either = OpTypeStruct %_ptr_CrossWorkgroup_float %_arr_uchar_uint_8{{$}}
union Either {
  char text[12];
  global float *values;
};

// CHECK-DAG: OpDecorate %struct_Tight CPacked
// CHECK-DAG: %struct_Tight = OpTypeStruct %uchar %_ptr_CrossWorkgroup_struct_Tight{{$}}
struct __attribute__((packed)) Tight {
  char tag;
  global struct Tight *next;
};

// CHECK-DAG: %struct_Wide = OpTypeStruct %ushort %uchar %_arr_uchar_uint_29 %uint %_arr_uchar_uint_28{{$}}
struct Wide {
  uint low : 3, high : 9;
  char plain;
  int far __attribute__((aligned(32)));
};

// CHECK-DAG: OpTypeFunction %void %_ptr_CrossWorkgroup_struct_Pointers %_ptr_CrossWorkgroup_struct_Either %_ptr_CrossWorkgroup_struct_Tight %_ptr_CrossWorkgroup_struct_Wide{{$}}
kernel void run(global struct Pointers *a, global union Either *b, global struct Tight *c, global struct Wide *d) {}
