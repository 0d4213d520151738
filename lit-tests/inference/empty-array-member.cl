// TBAA gives an empty array and the member after it one offset. The gap is the second one's.
// RUN: clang-22 %opencl -O2 %s -o %t.bc && %translate %t.bc | FileCheck %s --implicit-check-not=OpBitcast
// RUN: run-kernel %t.spv --kernel run out:u32[6] | FileCheck %s --check-prefix=RESULT

// CHECK: %struct_S = OpTypeStruct %uint %_arr_uint_uint_4 %uint{{$}}
struct S {
  int first;
  int nothing[0];
  int values[4];
  int last;
};

// RESULT: run[0]: 1 0 2 0 0 3{{$}}
kernel void run(global struct S *s) {
  s->first = 1;
  s->values[1] = 2;
  s->last = 3;
}
