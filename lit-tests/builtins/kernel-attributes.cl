// RUN: clang-22 %opencl -O2 %s -o %t.bc
// RUN: %translate %t.bc --preserve-ocl-kernel-arg-type-metadata-through-string | FileCheck %s

// CHECK-DAG: OpExecutionMode %sized LocalSize 1 2 3
// CHECK-DAG: OpExecutionMode %sized SubgroupSize 8
__attribute__((reqd_work_group_size(1, 2, 3), intel_reqd_sub_group_size(8))) kernel void sized(void) {}

// Four lanes of the third type, `int`.
// CHECK-DAG: OpExecutionMode %hinted LocalSizeHint 4 5 6
// CHECK-DAG: OpExecutionMode %hinted VecTypeHint 262146
__attribute__((work_group_size_hint(4, 5, 6), vec_type_hint(uint4))) kernel void hinted(void) {}

typedef struct { int a, b; } Pair;

// CHECK-DAG: OpString "kernel_arg_type.qualified.int*,int*,Pair,char,"
// CHECK-DAG: OpString "kernel_arg_type_qual.qualified.volatile,restrict const,,,"
// CHECK-DAG: OpSource OpenCL_C 200000
// CHECK-DAG: OpDecorate {{%[^ ]+}} Volatile
// CHECK-DAG: OpDecorate [[IN:%[^ ]+]] FuncParamAttr NoAlias
// CHECK-DAG: OpDecorate [[IN]] FuncParamAttr NoWrite
// CHECK-DAG: OpDecorate [[IN]] Alignment 4
// CHECK-DAG: FuncParamAttr ByVal
// CHECK-DAG: FuncParamAttr Sext
kernel void qualified(global volatile int *out, global const int *restrict in, Pair pair, char c) {
  *out = *in + pair.b + c;
}

// CHECK-DAG: OpDecorate %table Constant
// CHECK-DAG: OpDecorate %table Alignment 64
constant int table[2] __attribute__((aligned(64))) = {1, 2};
