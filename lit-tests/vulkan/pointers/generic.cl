// A generic pointer is resolved to its space by copying functions, or else tested where it is used.

// RUN: clang-22 %opencl -O2 -DRESOLVED %s -o %t.resolved.bc
// RUN: %vulkan %t.resolved.bc | FileCheck %s --implicit-check-not=OpSwitch --implicit-check-not=OpBitcast
// RUN: clang-22 %opencl -O2 %s -o %t.bc && clang-22 %opencl -O0 %s -o %t.O0.bc
// RUN: %vulkan %t.O0.bc > /dev/null && mv %t.vk.spv %t.O0.spv
// RUN: %vulkan %t.bc > /dev/null
// RUN: for module in %t.vk.spv %t.O0.spv; do run-kernel $module \
// RUN:   --kernel each_space out:i32[3] --kernel linked out:i32[1] in:hex[64] in:i32=3 \
// RUN:   --kernel any_space out:i32[16] in:i32=0,1,2,3 --kernel through_buffer out:i32[3] in:hex[24] in:i32=3 \
// RUN:   | FileCheck %s --check-prefix=RESULT || exit 1; done

static __attribute__((noinline)) void bump(int *counter, int step) { *counter += step; }

// RESULT: each_space[0]: 1 12 23
kernel void each_space(global int *out) {
  local int shared;
  int own = 20;
  shared = 10;
  bump(out, 1);
  bump(&shared, 2);
  bump(&own, 3);
  out[1] = shared;
  out[2] = own;
}

// CHECK: OpTypeForwardPointer %[[LINK:[_a-zA-Z]+]] PhysicalStorageBuffer
// CHECK: %struct_Node = OpTypeStruct %uint %[[LINK]]
struct Node { int value; struct Node *next; };

// RESULT: linked[0]: 6
kernel void linked(global int *out, global struct Node *nodes, global int *count) {
  for (int i = 0; i < *count; i++) {
    nodes[i].value = i + 1;
    nodes[i].next = &nodes[i + 1];
  }
  nodes[*count - 1].next = 0;
  struct Node *node = nodes;
  do
    *out += node->value;
  while ((node = node->next));
}

#ifndef RESOLVED
// RESULT: any_space[0]: 5 4 0 0 6 2 0 0 7 1 0 0 0 0 0 0
kernel void any_space(global int *out, global int *spaces) {
  local int shared;
  int own;
  for (int i = 0; i < 4; i++) {
    int *pointer = 0;
    if (spaces[i] == 0)
      pointer = &out[4 * i];
    if (spaces[i] == 1)
      pointer = &shared;
    if (spaces[i] == 2)
      pointer = &own;
    out[4 * i + 1] = 4 * !!to_global(pointer) + 2 * !!to_local(pointer) + !!to_private(pointer);
    if (pointer) {
      *pointer = i;
      bump(pointer, 5);
      out[4 * i] = *pointer;
    }
  }
}

struct Holder { int *pointer; };

// RESULT: through_buffer[0]: 1 12 23
kernel void through_buffer(global int *out, global struct Holder *holders, global int *count) {
  local int shared;
  int own = 20;
  shared = 10;
  holders[0].pointer = out;
  holders[1].pointer = &shared;
  holders[2].pointer = &own;
  for (int i = 0; i < *count; i++)
    bump(holders[i].pointer, i + 1);
  out[1] = shared;
  out[2] = own;
}
#endif
