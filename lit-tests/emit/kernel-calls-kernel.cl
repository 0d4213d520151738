// One kernel calls another. clang 19 and older emit a call that LLVM 22's verifier rejects.
// RUN: clang-14 %opencl -O0 %s -o %t.bc && %translate %t.bc | FileCheck %s --implicit-check-not=OpBitcast
// RUN: clang-19 %opencl -O0 -g %s -o %t.bc && %translate %t.bc | FileCheck %s --implicit-check-not=OpBitcast
// RUN: clang-22 %opencl -O0 %s -o %t.bc && %translate %t.bc | FileCheck %s --implicit-check-not=OpBitcast
// RUN: clang-19 %opencl -O0 %s -o %t.bc && %translate %t.bc | FileCheck %s --implicit-check-not=OpBitcast
// RUN: run-kernel %t.spv --kernel fill out:i32[2] i32=7 --global 2 --kernel fill_ones out:i32[2] --global 2 \
// RUN:   | FileCheck %s --check-prefix=RESULT
// CHECK: OpEntryPoint Kernel %fill "fill"
// CHECK: OpEntryPoint Kernel %fill_ones "fill_ones"
// CHECK-NOT: OpFunctionCall %void %fill{{ }}
// RESULT: fill[0]: 7 7
// RESULT: fill_ones[0]: 1 1

kernel void fill(global int *out, int value) { out[get_global_id(0)] = value; }

kernel void fill_ones(global int *out) { fill(out, 1); }
