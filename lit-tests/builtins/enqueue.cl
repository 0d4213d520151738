// Blocks, called and enqueued.
// RUN: clang-22 %opencl -O2 %s -o %t.bc
// RUN: clang-14 %opencl -O0 %s -o %t.14.bc
// RUN: %translate %t.14.bc > /dev/null && mv %t.spv %t.14.spv
// RUN: %translate %t.bc | not grep OpExtension
// RUN: run-kernel %t.spv %t.14.spv --vulkan-refuses 'no device enqueue' \
// RUN:   --build-options=-cl-std=CL2.0 --device-queue --not-on rusticl 'no device queues' \
// RUN:   --kernel call 'out:i32[2]' i32=5 \
// RUN:   --kernel ranges 'out:i32[12]' --kernel chain 'out:i32[6]' i32=7 queue > %t.out
// RUN: FileCheck %s < %t.out
// RUN: sort -u %t.out | grep '\[' | count 3

int (^const twice)(int) = ^(int x) { return 2 * x; };

// CHECK: call[0]: 10 8
kernel void call(global int *out, int n) {
  int (^plus_n)(int) = ^(int x) { return x + n; };
  out[0] = twice(n);
  out[1] = plus_n(3);
}

void describe(global int *out, uint d) {
  vstore3((int3)(get_global_offset(d), get_global_size(d), get_local_size(d)), 0, out);
}

// CHECK: ranges[0]: 0 6 3 5 8 2 20 9 3 0 0 1
kernel void ranges(global int *out) {
  queue_t queue = get_default_queue();
  size_t offset[] = {10, 20}, global_size[] = {4, 9}, local_size[] = {2, 3};
  void (^block)(void) = ^{ describe(out, 0); };
  out[9] = enqueue_kernel(queue, CLK_ENQUEUE_FLAGS_NO_WAIT, ndrange_1D(6, 3), block);
  enqueue_kernel(queue, CLK_ENQUEUE_FLAGS_NO_WAIT, ndrange_1D(5, 8, 2), ^{ describe(out + 3, 0); });
  enqueue_kernel(queue, CLK_ENQUEUE_FLAGS_NO_WAIT, ndrange_2D(offset, global_size, local_size),
                 ^{ describe(out + 6, 1); });
  out[11] = get_kernel_work_group_size(block) > 0;
}

// The second child waits for the first, which waits for a user event.
// CHECK: chain[0]: 71 72 73 74 1 0
kernel void chain(global int *out, int n, queue_t queue) {
  clk_event_t start = create_user_event(), first, marker;
  out[4] = is_valid_event(start);
  enqueue_kernel(queue, CLK_ENQUEUE_FLAGS_WAIT_KERNEL, ndrange_1D(4), 1, &start, &first,
                 ^{ out[get_global_id(0)] = n; });
  out[5] = enqueue_marker(queue, 1, &first, &marker);
  enqueue_kernel(queue, CLK_ENQUEUE_FLAGS_WAIT_KERNEL, ndrange_1D(4, 4), 1, &marker, 0,
                 ^(local void *a, local void *b) {
                   size_t id = get_local_id(0);
                   ((local int *)a)[id] = out[id] * 10;
                   ((local int *)b)[3 - id] = 4 - id;
                   barrier(CLK_LOCAL_MEM_FENCE);
                   out[id] = ((local int *)a)[3 - id] + ((local int *)b)[id];
                 }, 16u, 32u);
  set_user_event_status(start, CL_COMPLETE);
  release_event(start);
  release_event(first);
  release_event(marker);
}
