// A variable that stays whole keeps its debug record, and one that becomes words has none.

// RUN: clang-22 %opencl -cl-std=CL1.2 -O0 -g %s -o %t.bc
// RUN: %vulkan %t.bc | FileCheck %s

// CHECK-DAG: %[[WHOLE:[0-9]+]] = OpString "whole"
// CHECK-DAG: %[[VARIABLE:[0-9]+]] = OpExtInst %void %{{[0-9]+}} DebugLocalVariable %[[WHOLE]]
// CHECK: %[[STORAGE:[0-9]+]] = OpVariable %_ptr_Function__arr_float_uint_4 Function
// CHECK: DebugDeclare %[[VARIABLE]] %[[STORAGE]]
// CHECK-NOT: DebugDeclare
kernel void run(global float *out) {
  float whole[4] = {1, 2, 3, 4};
  double punned = whole[(int)out[1]];
  out[0] = ((char *)&punned)[(int)out[2]];
}
