// OpenCL C's flags, orders and scopes in SPIR-V's numbers.
// RUN: clang-22 %opencl -O2 %s -o %t.bc
// RUN: %translate %t.bc | FileCheck %s

void fences(void) {
  // CHECK: OpControlBarrier %uint_2 %uint_2 %uint_272
  barrier(CLK_LOCAL_MEM_FENCE);
  // CHECK: OpControlBarrier %uint_2 %uint_1 %uint_2576
  work_group_barrier(CLK_GLOBAL_MEM_FENCE | CLK_IMAGE_MEM_FENCE, memory_scope_device);
  // CHECK: OpControlBarrier %uint_3 %uint_3 %uint_0
  sub_group_barrier(0);
  // CHECK: OpMemoryBarrier %uint_2 %uint_520
  mem_fence(CLK_GLOBAL_MEM_FENCE);
  // CHECK: OpMemoryBarrier %uint_2 %uint_258
  read_mem_fence(CLK_LOCAL_MEM_FENCE);
  // CHECK: OpMemoryBarrier %uint_4 %uint_2052
  atomic_work_item_fence(CLK_IMAGE_MEM_FENCE, memory_order_release, memory_scope_work_item);
}

void atomics(global int *old, atomic_uint *c11) {
  // CHECK: OpAtomicSMin %uint {{%[^ ]+}} %uint_1 %uint_0 %uint_7
  atomic_min(old, 7);
  // CHECK: OpAtomicCompareExchange %uint {{%[^ ]+}} %uint_1 %uint_0 %uint_0 %uint_9 %uint_8
  atomic_cmpxchg(old, 8, 9);
  // CHECK: OpAtomicUMin %uint {{%[^ ]+}} %uint_1 %uint_784 %uint_7
  atomic_fetch_min(c11, 7);
  // CHECK: OpAtomicLoad %uint {{%[^ ]+}} %uint_0 %uint_770
  atomic_load_explicit(c11, memory_order_acquire, memory_scope_all_svm_devices);
  // CHECK: OpAtomicStore {{%[^ ]+}} %uint_3 %uint_0 %uint_7
  atomic_store_explicit(c11, 7, memory_order_relaxed, memory_scope_sub_group);
}

// Values known only at run time index tables with five bits an entry: the orders 0 2 2 4 8 16, and the scopes 4 2 1 0 3.
// CHECK: OpShiftRightLogical %uint %uint_545392704
// CHECK: OpShiftRightLogical %uint %uint_3146820
// CHECK: OpMemoryBarrier
void passed_on(cl_mem_fence_flags flags, memory_order order, memory_scope scope) {
  atomic_work_item_fence(flags, order, scope);
}
