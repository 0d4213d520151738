// Text with debug info from older versions of clang is taken, with its DW_CC_LLVM_OpenCLKernel.
// RUN: for v in 14 19; do clang-$v --target=spir64 -cl-std=CL2.0 -O0 -g -S -emit-llvm %s -o %t.$v.ll || exit; done
// RUN: grep -q DW_CC_LLVM_OpenCLKernel %t.14.ll && grep -q DW_CC_LLVM_OpenCLKernel %t.19.ll
// RUN: %translate %t.14.ll | FileCheck %s
// RUN: %translate %t.19.ll | FileCheck %s
// CHECK: OpString "answer"
// CHECK: DebugFunction
kernel void run(global int *out) {
  int answer = 42;
  *out = answer;
}
