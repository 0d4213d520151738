// Asynchronous copies, with strides and with events in variables, arrays and signatures.
// RUN: clang-22 %opencl -O2 %s -o %t.bc
// RUN: %vulkan %t.bc | FileCheck %s --implicit-check-not=Event
// RUN: cp %t.vk.spv %t.optimized.spv
// RUN: clang-14 %opencl -O0 %s -o %t.bc && %vulkan %t.bc > /dev/null && cp %t.vk.spv %t.typed.spv
// RUN: clang-22 %opencl -O0 %s -o %t.bc && %vulkan %t.bc > /dev/null
// RUN: run-kernel %t.optimized.spv %t.typed.spv %t.vk.spv \
// RUN:   --kernel strided out:i32[14] in:i32[21]=iota i32=7 --global 3 --local 3 \
// RUN:   --kernel lanes out:i8[8] out:i16[16] in:i8[8]=iota in:i16[16]=iota local:i16[16] --global 4 --local 4 > %t.txt
// RUN: sort %t.txt | uniq -c | FileCheck %s --check-prefix=RESULT

// A copy to global memory is ordered by the wait.
// CHECK: OpMemoryModel PhysicalStorageBuffer64 Vulkan

// RESULT-DAG: 3 strided[0]: 18 0 15 0 12 0 9 0 6 0 3 0 0 0{{$}}
__attribute__((noinline)) event_t gather(local int *to, global int *from, int count, event_t earlier) {
  return async_work_group_strided_copy(to, from, count, 3, earlier);
}

kernel void strided(global int *out, global int *in, int count) {
  local int gathered[7], reversed[7];
  event_t event = gather(gathered, in, count, 0);
  wait_group_events(1, &event);
  for (int index = get_local_id(0); index < count; index += get_local_size(0))
    reversed[index] = gathered[count - 1 - index];
  barrier(CLK_LOCAL_MEM_FENCE);
  event = async_work_group_strided_copy(out, reversed, count, 2, 0);
  wait_group_events(1, &event);
}

// The fourth lane of a vector of three is copied too.
// RESULT-DAG: 3 lanes[0]: 0 1 2 3 4 5 6 7{{$}}
// RESULT-DAG: 3 lanes[1]: 0 1 2 3 4 5 6 7 8 9 10 11 12 13 14 15{{$}}
kernel void lanes(global char3 *out, global short8 *wide_out, global char3 *in, global short8 *wide_in,
                  local short8 *wide) {
  local char3 triples[2];
  prefetch(wide_in, 2);
  event_t events[2] = {async_work_group_copy(triples, in, 2, 0), async_work_group_copy(wide, wide_in, 2, 0)};
  wait_group_events(2, events);
  events[0] = async_work_group_copy(out, triples, 2, 0);
  events[0] = async_work_group_copy(wide_out, wide, 2, events[0]);
  wait_group_events(1, events);
}
