// The forms of loops that step around lavapipe's faults, and only where they are needed.

// RUN: clang-22 %opencl -O2 -fno-unroll-loops %s -o %t.bc
// RUN: %vulkan %t.bc | FileCheck %s
// RUN: run-kernel %t.vk.spv --kernel search out:i32[8] in:i32[16]=iota --global 8 \
// RUN:   --kernel sum out:i32[8] in:i32[16]=iota --global 8 --kernel find out:i32[2] in:i32[16] i32=9 \
// RUN:   | FileCheck %s --check-prefix=RESULT

// Without the decoy, version 22 gives 5 0 0 0 0 0 0 0.
// CHECK-LABEL: %search_body = OpFunction
// CHECK: OpLoopMerge [[END:%[0-9]+]]
// CHECK-NEXT: OpBranchConditional {{%[0-9]+}} [[END]]
// RESULT: search[0]: 5 5 5 5 5 5 6 7{{$}}
kernel void search(global int *out, global int *in) {
  int id = get_global_id(0), i = id, v;
  do
    v = in[i++];
  while (v < 5);
  out[id] = v;
}

// A sum stays in the register of its phi.
// CHECK-LABEL: %sum_body = OpFunction
// CHECK: OpLoopMerge
// CHECK-NEXT: OpBranch %
// RESULT: sum[0]: 0 0 1 3 6 10 15 21{{$}}
kernel void sum(global int *out, global int *in) {
  int id = get_global_id(0), total = 0;
  for (int i = 0; i < id; i++)
    total += in[i];
  out[id] = total;
}

// All lanes leave together.
// CHECK-LABEL: %uniform_body = OpFunction
// CHECK: OpLoopMerge
// CHECK-NEXT: OpBranch %
kernel void uniform(global int *out, global int *in, int n) {
  int id = get_global_id(0), hash = id;
  for (int i = 0; i < n; i++)
    hash = hash * 31 ^ in[i];
  out[id] = hash;
}

typedef struct node {
  global struct node *next;
  int key;
} node;

// Version 26 would load the key after the `break` for a null pointer, so no load may follow a `break`.
// CHECK-LABEL: %find_body = OpFunction
// CHECK: OpLoopMerge [[END:%[0-9]+]] [[NEXT:%[0-9]+]]
// CHECK: OpLoad
// CHECK-NOT: [[END]]
// CHECK: OpLoad
// CHECK: OpBranchConditional {{%[0-9]+}} [[END]]
// CHECK-NOT: OpLoad
// CHECK: [[NEXT]] = OpLabel
// RESULT: find[0]: 2 0{{$}}
kernel void find(global int *out, volatile global node *list, int key) {
  list[0].next = (global node *)&list[1];
  list[1].next = (global node *)&list[2];
  int steps = 0;
  for (list = list->next; list; list = list->next, steps++)
    if (list->key == key)
      break;
  *out = steps;
}
