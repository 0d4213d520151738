// Work-items that have parted meet again before a barrier or a sub-group operation.

// RUN: clang-22 %opencl -O0 %s -o %t.O0.bc && %vulkan %t.O0.bc > /dev/null && mv %t.vk.spv %t.O0.spv
// RUN: clang-22 %opencl -O2 -g %s -o %t.g.bc && %vulkan %t.g.bc > /dev/null
// RUN: clang-22 %opencl -O2 %s -o %t.O2.bc && %vulkan %t.O2.bc > /dev/null
// RUN: run-kernel %t.O0.spv %t.vk.spv --kernel after_loop out:i32[8] --global 8 --local 8 \
// RUN:   --kernel after_chain out:i32[8] --global 8 --local 8 --kernel after_fall out:i32[8] --global 8 --local 8 \
// RUN:   --kernel each_round out:i32[16] --global 16 --local 16 > %t.out
// RUN: head -4 %t.out | FileCheck %s
// RUN: tail -4 %t.out | FileCheck %s

#pragma OPENCL EXTENSION cl_khr_subgroups : enable

// Lane 7 leaves by the `return`, and each of the others in a round of its own.
// CHECK: after_loop[0]: 21 21 21 21 21 21 21 -1{{$}}
kernel void after_loop(volatile global int *out) {
  int id = get_local_id(0), i = 0;
  for (; out[id] + i != id; i++) {
    if (i == 6) {
      out[id] = -1;
      return;
    }
  }
  out[id] = sub_group_reduce_add(i);
}

// CHECK: after_chain[0]: 6 6 6 3 6 3 6 3{{$}}
kernel void after_chain(volatile global int *out) {
  int id = get_local_id(0);
  if (out[id] + id > 2 && (out[id] + id) % 2)
    out[id] = sub_group_reduce_add(1);
  else
    out[id] = sub_group_reduce_max(id);
}

// CHECK: after_fall[0]: 14 4 0 0 14 4 0 0{{$}}
kernel void after_fall(volatile global int *out) {
  int id = get_local_id(0);
  switch (id % 4) {
  case 0:
    out[id] = 10;
  case 1:
    out[id] += sub_group_reduce_add(1);
  }
}

int first_multiple(int id, int of) {
  for (int i = id;; i++)
    for (int j = 1; j < 9; j++)
      if (i == j * of)
        return i;
}

// CHECK: each_round[0]: 62 42 42 36 36 29 29 23 23 21 16 10 10 8 8 8{{$}}
kernel void each_round(global int *out) {
  local int shared[16];
  int id = get_local_id(0);
  for (int of = 2; of < 6; of++) {
    shared[id] = first_multiple(id, of);
    barrier(CLK_LOCAL_MEM_FENCE);
    int other = shared[15 - id];
    barrier(CLK_LOCAL_MEM_FENCE);
    if (id > 0) {
      if (of == 3)
        continue;
      other -= 1;
    }
    out[id] += other;
  }
}
