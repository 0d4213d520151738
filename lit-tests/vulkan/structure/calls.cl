// lavapipe inlines each call, so its faults with loops strike in callees too.

// RUN: clang-22 %opencl -O2 -mllvm -rotation-max-header-size=0 %s -o %t.bc && clang-22 %opencl -O0 %s -o %t.O0.bc
// RUN: %vulkan %t.O0.bc > /dev/null && mv %t.vk.spv %t.O0.spv
// RUN: %vulkan %t.bc | FileCheck %s
// RUN: for module in %t.vk.spv %t.O0.spv; do run-kernel $module --kernel search out:i32[8] in:i32[16]=iota --global 8 \
// RUN:   --kernel walk out:i32[1] in:hex[64] | FileCheck %s --check-prefix=RESULT || exit 1; done

static __attribute__((noinline)) bool is_small(global int *in, int *index, int *value) {
  *value = in[(*index)++];
  return *value < 5;
}

// Only the callee writes what the loop leaves behind.
// RESULT: search[0]: 506 506 506 506 506 506 607 708{{$}}
kernel void search(global int *out, global int *in) {
  int id = get_global_id(0), index = id, value;
  while (is_small(in, &index, &value))
    ;
  out[id] = 100 * value + index;
}

struct Node { global struct Node *next; int key; };
struct Iterator { global struct Node *node; };

__attribute__((noinline)) bool has_more(struct Iterator *it) { return it->node; }
__attribute__((noinline)) int take(struct Iterator *it) {
  int key = it->node->key;
  it->node = it->node->next;
  return key;
}

// Only the callee loads from the list, which it may not do after a `break`.
// CHECK-LABEL: %walk_body = OpFunction
// CHECK: OpLoopMerge [[END:%[0-9]+]]
// CHECK: OpFunctionCall
// CHECK-NOT: [[END]]
// CHECK: OpFunctionCall
// CHECK: OpBranchConditional {{.*}}[[END]]
// RESULT: walk[0]: 7{{$}}
kernel void walk(global int *out, global struct Node *list) {
  list[0].next = &list[1];
  list[1].next = &list[2];
  list[1].key = 4;
  struct Iterator it = {list};
  int sum = 0;
  for (;;) {
    if (!has_more(&it))
      break;
    sum += take(&it) + 1;
  }
  *out = sum;
}
