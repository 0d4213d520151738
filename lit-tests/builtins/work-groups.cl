// Collectives, asynchronous copies and address spaces.
// RUN: clang-22 %opencl -O2 %s -o %t.bc
// RUN: clang-14 %opencl -O0 %s -o %t.14.bc
// RUN: %translate %t.14.bc > /dev/null && mv %t.spv %t.14.spv
// RUN: %translate %t.bc | FileCheck %s --check-prefix=SPIRV
// RUN: run-kernel %t.spv %t.14.spv --not-on rusticl 'it crashes on to_global' \
// RUN:   --kernel collect 'out:i32[16]' --global 2,2,2 --local 2,2,2 \
// RUN:   --kernel copy 'out:i32[16]' 'in:i32[16]=iota' --global 4 --local 4 --kernel spaces 'out:i32[4]' i32=1 > %t.out
// RUN: FileCheck %s < %t.out
// RUN: sort -u %t.out | grep '\[' | count 3

// CHECK: collect[0]: 4 -3 -1 0 -3 -5 1 2 0 1 1 3 -2 -3 0 0
kernel void collect(global int16 *out) {
  int x = (int)get_local_linear_id() - 3;
  int16 all = (int16)(work_group_reduce_add(x), work_group_reduce_min(x), work_group_reduce_max((uint)x),
                      work_group_reduce_min((uint)x), work_group_scan_inclusive_add(x), work_group_scan_exclusive_add(x),
                      work_group_scan_exclusive_max(x), work_group_reduce_add(x * 0.5f), work_group_all(x),
                      work_group_any(x) != 0, work_group_all(x + 4) != 0, work_group_broadcast(x, 0, 1, 1),
                      work_group_broadcast(x, 1, 0, 0), work_group_scan_inclusive_min((long)x), 0, 0);
  if (x == 2) *out = all;
}

// CHECK: copy[0]: 0 1 20 30 0 0 0 0 0 0 3 0 6 0 9 0
kernel void copy(global int *out, global const int *in) {
  local int2 pairs[2];
  local int spread[4];
  event_t events[2] = {async_work_group_copy(pairs, (global const int2 *)in, 2, 0),
                       async_work_group_strided_copy(spread, in, 4, 3, 0)};
  prefetch(in, 16);
  wait_group_events(2, events);
  if (get_local_id(0) == 0) pairs[1] *= 10;
  barrier(CLK_LOCAL_MEM_FENCE);
  event_t event = async_work_group_copy((global int2 *)out, pairs, 2, 0);
  event = async_work_group_strided_copy(out + 8, spread, 4, 2, event);
  wait_group_events(1, &event);
}

// The test runtime has one flat memory and cannot tell that a pointer is in another space.
// Intel's GPU drivers cast only pointers to bytes.
// SPIRV-DAG: OpGenericCastToPtrExplicit %_ptr_CrossWorkgroup_uchar {{.*}} CrossWorkgroup{{$}}
// SPIRV-DAG: OpGenericCastToPtrExplicit %_ptr_Workgroup_uchar {{.*}} Workgroup{{$}}
// SPIRV-DAG: OpGenericCastToPtrExplicit %_ptr_Function_uchar {{.*}} Function{{$}}
// CHECK: spaces[0]: 1 1 1 2
kernel void spaces(global int4 *out, int which) {
  local int shared;
  int own, *pointers[] = {&own, (global int *)out, &shared};
  *out = (int4)(to_global(pointers[which]) == (global int *)out, to_local(pointers[which + 1]) == &shared,
                to_private(pointers[which - 1]) == &own, get_fence(pointers[which]));
}
