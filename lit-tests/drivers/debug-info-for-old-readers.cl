// Old readers crash on a DebugSource without its text, and on a DebugValue with no line in force.

// RUN: clang-22 %opencl -O2 -g %s -o %t.bc && %translate %t.bc | FileCheck %s
// RUN: llvm-spirv-14 -r %t.spv -o %t.back.bc

// CHECK:      [[EMPTY:%[0-9]+]] = OpString ""
// CHECK:      DebugSource %{{[0-9]+}} [[EMPTY]]
// CHECK:      OpLabel
// CHECK-NEXT: DebugScope
// CHECK-NEXT: OpLine %{{[0-9]+}} 0 0
// CHECK-NEXT: DebugValue
// A line ends with its block.
// CHECK:      OpPhi
// CHECK-NOT:  DebugValue
// CHECK:      OpLine
// CHECK:      DebugValue
kernel void run(global int *out, global int *in) {
  for (int i = 0; in[i]; i++) out[i] = in[i];
}
