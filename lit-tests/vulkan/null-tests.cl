// lavapipe 26 runs a short arm that nobody takes, unless it branches again. So it would load through null.

// RUN: clang-22 %opencl -O2 -fno-unroll-loops %s -o %t.bc && clang-22 %opencl -O0 %s -o %t.O0.bc
// RUN: %vulkan %t.O0.bc > /dev/null && mv %t.vk.spv %t.O0.spv
// RUN: %vulkan %t.bc | FileCheck %s --implicit-check-not=OpMemoryBarrier
// RUN: for module in %t.vk.spv %t.O0.spv; do run-kernel $module --kernel optional out:i32[2] in:hex[16] --global 2 \
// RUN:   --kernel both out:i32[1] in:hex[32] i32=2 --kernel walk out:i32[1] in:hex[48] \
// RUN:   | FileCheck %s --check-prefix=RESULT || exit 1; done

struct Node { global struct Node *next; int key; };

// CHECK-LABEL: %optional_body = OpFunction
// CHECK: OpMemoryBarrier
// CHECK: OpLoad
// RESULT: optional[0]: 0 1{{$}}
kernel void optional(global int *out, global struct Node *node) {
  int id = get_global_id(0), sum = id;
  if (node->next)
    sum += node->next->key;
  out[id] = sum;
}

// CHECK-LABEL: %both_body = OpFunction
// CHECK: OpMemoryBarrier
// RESULT: both[0]: 1{{$}}
kernel void both(global int *out, global struct Node *nodes, int count) {
  int sum = 1;
  for (int i = 0; i < count; i++)
    if (nodes[i].next && i != 7)
      sum += nodes[i].next->key;
  *out = sum;
}

// Once it is optimized, the loop tests at its end, and needs no fence.
// CHECK-LABEL: %walk_body = OpFunction
// RESULT: walk[0]: 3{{$}}
kernel void walk(global int *out, global struct Node *node) {
  node[0].next = &node[1];
  node[1].next = &node[2];
  int count = 0;
  for (; node; node = node->next)
    count++;
  *out = count;
}
