// clang 19 casts an integer to a handle here, which is no valid IR.
// RUN: clang-19 %opencl -O2 %s -o %t.bc
// RUN: exits-with 1 llvm2spv %t.bc -o %t.spv 2>&1 | FileCheck %s
// RUN: exits-with 1 llvm2spv types %t.bc 2>&1 | FileCheck %s
// CHECK: llvm2spv: error: {{.*}}in @k, at {{.*}}invalid LLVM IR

kernel void k(global int *out, int c) {
  clk_event_t event = CLK_NULL_EVENT;
  if (c)
    event = create_user_event();
  *out = is_valid_event(event);
}
