// A parameter's type and decorations promise no more than the input does.
// RUN: clang-22 -c -emit-llvm --target=spir64 -cl-std=clc++2021 -fno-discard-value-names -O2 %s -o %t.bc
// RUN: %translate %t.bc | FileCheck %s --implicit-check-not=MaxByteOffset --implicit-check-not='%{{read|unused}} FuncParamAttr NoWrite'

// Drivers report `NoWrite` as `const`. The optimizer has found that all four are only read.
// CHECK-DAG: OpDecorate %declared FuncParamAttr NoWrite
// CHECK-DAG: OpDecorate %table FuncParamAttr NoWrite
kernel void qualifiers(global int *out, global int *read, global int *unused, global const int *declared, constant int *table) {
  *out = *read + *declared + *table;
}

// A reference is `dereferenceable(4)`, which does not bound what lies behind it.
int neighbour(global int &element) { return (&element)[1]; }

// A driver may take a parameter to be aligned for its pointee.
// CHECK-LABEL: %word_at = OpFunction
// CHECK-NEXT: OpFunctionParameter %_ptr_CrossWorkgroup_uchar
extern "C" uint word_at(global uchar *bytes) {
  uint word;
  __builtin_memcpy(&word, bytes, sizeof word);
  return word;
}

// CHECK-LABEL: %four_at = OpFunction
// CHECK-NEXT: OpFunctionParameter %_ptr_CrossWorkgroup_float
typedef float4 __attribute__((aligned(4))) Loose4;
extern "C" float4 four_at(global float *floats) { return *(global Loose4 *)floats; }

// The word around a short atomic says nothing of the pointer.
// CHECK-LABEL: %count_in = OpFunction
// CHECK-NEXT: OpFunctionParameter %_ptr_CrossWorkgroup_uchar
extern "C" void count_in(global uchar *byte) { __sync_fetch_and_add(byte, 1); }
