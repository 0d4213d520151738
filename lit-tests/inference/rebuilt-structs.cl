// At -O2 no struct is left in the IR. TBAA gives the fields, accesses the arrays and vectors, and the rest is padding.
// RUN: clang-22 %opencl -O2 %s -o %t.bc && llvm-dis-22 %t.bc -o - | not grep '= type'
// RUN: %translate %t.bc | FileCheck %s --implicit-check-not=OpBitcast
// CHECK-DAG: %struct_Range = OpTypeStruct %ushort %ushort{{$}}
// CHECK-DAG: %struct_Body = OpTypeStruct %struct_Range %_arr_float_uint_3 %v4float %_arr_uchar_uint_{{[0-9]+}} %ulong %_ptr_CrossWorkgroup_struct_Body{{$}}

struct Range {
  short low, high;
};

struct Body {
  struct Range range;
  float weights[3];
  float4 position;
  int unused[6];
  long id;
  global struct Body *never_touched;
};

kernel void weigh(global struct Body *body, int i) {
  body->position *= body->weights[i] + body->range.high;
  body->id++;
}
