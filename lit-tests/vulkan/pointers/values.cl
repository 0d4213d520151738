// Private and local pointers are chosen, compared, stored and turned into integers.

// RUN: clang-22 %opencl -cl-std=CL1.2 -O2 %s -o %t.bc && clang-22 %opencl -cl-std=CL1.2 -O0 %s -o %t.O0.bc
// RUN: %translate %t.bc > /dev/null && %vulkan %t.O0.bc | FileCheck %s && mv %t.vk.spv %t.O0.spv
// RUN: %vulkan %t.bc | FileCheck %s
// RUN: for module in %t.vk.spv %t.O0.spv; do run-kernel %t.spv $module --not-on rusticl 'no private pointers in memory' \
// RUN:   --kernel scan out:i32[8] local:i32[8] local:i32[8] --global 8 --local 8 \
// RUN:   --kernel walk out:i32[3] in:i32=1,5 --kernel list out:i32[2] in:i32=1 \
// RUN:   --kernel align_first out:i32[2] in:i32=3 --kernel align_second out:i32[2] in:i32=3 \
// RUN:   | FileCheck %s --check-prefix=RESULT || exit 1; done

// No kernel names another's local variable, although they share a function that loses track of its pointer.
// CHECK: OpEntryPoint GLCompute %align_first
// CHECK-NOT: %align_second_own
// CHECK: OpEntryPoint GLCompute %align_second
// CHECK-NOT: %align_first_own
// CHECK: OpName

// RESULT: scan[0]: 1 3 6 10 15 21 28 36
kernel void scan(global int *out, local int *from, local int *to) {
  int id = get_local_id(0);
  from[id] = id + 1;
  for (int step = 1; step < get_local_size(0); step *= 2) {
    barrier(CLK_LOCAL_MEM_FENCE);
    to[id] = from[id] + (id >= step ? from[id - step] : 0);
    local int *swapped = from;
    from = to;
    to = swapped;
  }
  out[id] = from[id];
}

static __attribute__((noinline)) int *find(int *first, int *end, int wanted) {
  for (; first != end; first++)
    if (*first == wanted)
      return first;
  return 0;
}

// RESULT: walk[0]: 2 1 9
kernel void walk(global int *out, global int *in) {
  int even[4] = {0, 2, 4, 6}, odd[4] = {1, 3, 5, 7};
  int *chosen = in[0] ? odd : even;
  int *found = find(chosen, chosen + 4, in[1]);
  out[0] = found - odd;
  out[1] = find(even, even + 4, in[1]) == 0;
  *found = 9;
  out[2] = odd[2] + even[0];
}

struct Node { struct Node *next; int value; };

static __attribute__((noinline)) int sum(struct Node *node) {
  int total = 0;
  for (; node; node = node->next)
    total += node->value;
  return total;
}

// The callee's frame must not take the place of the caller's.
static __attribute__((noinline)) int prepend(struct Node *rest) {
  struct Node first = {rest, 100};
  return sum(&first);
}

// RESULT: list[0]: 111 11
kernel void list(global int *out, global int *in) {
  struct Node last = {0, in[0]}, second = {&last, 10};
  out[0] = prepend(&second);
  out[1] = sum(&second);
}

static __attribute__((noinline)) local int *round_up(local int *pointer) {
  return (local int *)(((size_t)pointer + 15) & ~(size_t)15);
}

#define ALIGN(name)                                       \
  kernel void name(global int *out, global int *in) {     \
    local int own[12] __attribute__((aligned(16)));       \
    own[4] = 0;                                           \
    *round_up(own + in[0]) = 8;                           \
    out[0] = own[4];                                      \
    out[1] = (size_t)(own + in[0]) & 15;                  \
  }

// RESULT: align_first[0]: 8 12
// RESULT: align_second[0]: 8 12
ALIGN(align_first)
ALIGN(align_second)
