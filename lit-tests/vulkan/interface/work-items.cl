// The work-item functions, with an offset and a last work-group that is smaller.

// RUN: clang-22 %opencl -O2 %s -o %t.bc && %vulkan %t.bc | FileCheck %s
// RUN: run-kernel %t.vk.spv --kernel last out:i32[19] --global 10,3 --local 4,2 --offset 100,7 \
// RUN:   --kernel sub_groups out:i32[5] --global 20 --local 20 --kernel fixed out:i32[2] --global 6 --local 3 \
// RUN:   | FileCheck %s --check-prefix=RESULT

// CHECK: OpExecutionMode %fixed LocalSize 3 1 1
// CHECK: OpString "reqd_work_group_size(3,1,1)"
// CHECK: OpDecorate {{%.+}} BuiltIn WorkgroupSize
// CHECK: SpecConstantWorkgroupSize %uint_0 %uint_1 %uint_2
// CHECK: PropertyRequiredWorkgroupSize {{%[0-9]+}} %uint_3 %uint_1 %uint_1

__attribute__((noinline)) void note(global int *out, uint d) {
  out[0] = get_global_id(d), out[1] = get_local_id(d), out[2] = get_group_id(d), out[3] = get_global_offset(d);
  out[4] = get_global_size(d), out[5] = get_local_size(d), out[6] = get_enqueued_local_size(d);
  out[7] = get_num_groups(d);
}

// RESULT: last[0]: 109 1 2 100 10 2 4 3 9 0 1 7 3 1 2 2 2 29 1
kernel void last(global int *out) {
  if (get_global_id(0) != 109 || get_global_id(1) != 9) return;
  note(out, 0);
  note(out + 8, 1);
  out[16] = get_work_dim(), out[17] = get_global_linear_id(), out[18] = get_local_linear_id();
}

// RESULT: sub_groups[0]: 4 8 3 3 2
kernel void sub_groups(global int *out) {
  if (get_local_id(0) != 19) return;
  out[0] = get_sub_group_size(), out[1] = get_max_sub_group_size(), out[2] = get_num_sub_groups();
  out[3] = get_enqueued_num_sub_groups(), out[4] = get_sub_group_id();
}

// RESULT: fixed[0]: 3 3
__attribute__((reqd_work_group_size(3, 1, 1))) kernel void fixed(global int *out) {
  out[get_group_id(0)] = get_local_size(0);
}
