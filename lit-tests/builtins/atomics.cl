// RUN: clang-22 %opencl -O2 %s -o %t.bc
// RUN: clang-14 %opencl -O0 %s -o %t.14.bc
// RUN: %translate %t.14.bc > /dev/null && mv %t.spv %t.14.spv
// RUN: %translate %t.bc --spirv-ext=+all | FileCheck %s --check-prefix=EXTENSION && mv %t.spv %t.all.spv
// RUN: %translate %t.bc | not grep OpExtension
// RUN: run-kernel %t.spv %t.all.spv %t.14.spv --not-on rusticl 'no scopes at run time' \
// RUN:   --kernel contend out:i32=0,0,0,0,-1,0,0,0 out:u64=0 out:f32=0,0,0,0 i32=4 i32=2 --global 256 --local 16 \
// RUN:   --kernel exchange 'out:i32[12]' out:f32=-0.0,0.0 --kernel lock 'out:i32[2]' --global 64 --local 1 > %t.out
// RUN: FileCheck %s < %t.out
// RUN: sort -u %t.out | grep '\[' | count 6

// EXTENSION-DAG: OpExtension "SPV_EXT_shader_atomic_float_add"
// EXTENSION-DAG: OpExtension "SPV_EXT_shader_atomic_float_min_max"
#pragma OPENCL EXTENSION cl_khr_int64_base_atomics : enable
#pragma OPENCL EXTENSION cl_khr_int64_extended_atomics : enable

// CHECK: contend[0]: 32640 -256 -100 -1 0 -1 256 768
// CHECK: contend[1]: 1099511627776
// CHECK: contend[2]: 128 -256 -100 155
kernel void contend(global atomic_int *a, global atomic_ulong *wide, global atomic_float *f, int order, int scope) {
  int id = get_global_id(0);
  atomic_fetch_add(a, id);
  atomic_fetch_sub_explicit(a + 1, 1, memory_order_relaxed);
  atomic_fetch_min(a + 2, id - 100);
  atomic_fetch_max((global atomic_uint *)a + 3, (uint)(id - 100));
  atomic_fetch_and(a + 4, ~(1 << id));
  atomic_fetch_or(a + 5, 1 << id);
  atomic_fetch_add_explicit(a + 6, 1, (memory_order)order, (memory_scope)scope);
  int seen = atomic_load(a + 7);
  while (!atomic_compare_exchange_weak(a + 7, &seen, seen + 3)) {}
  atomic_fetch_add(wide, 1ul << 32);
  atomic_fetch_add(f, 0.5f);
  atomic_fetch_sub(f + 1, 1.0f);
  atomic_fetch_min(f + 2, id - 100.0f);
  atomic_fetch_max(f + 3, id - 100.0f);
}

// A failed comparison writes what it found, wherever the expected value lives. Floats are compared by their bits.
// CHECK: exchange[0]: 9 5 0 6 1 6 0 1 0 1 0 0
// CHECK: exchange[1]: 2.5 -0
kernel void exchange(global int *out, global float *floats) {
  global atomic_int *a = (global atomic_int *)out;
  atomic_init(a, 5);
  out[1] = atomic_exchange(a, 6);
  out[2] = atomic_compare_exchange_strong(a, out + 3, 7);
  out[5] = 6;
  out[4] = atomic_compare_exchange_strong_explicit(a, out + 5, 9, memory_order_acq_rel, memory_order_acquire);
  out[6] = atomic_compare_exchange_strong((global atomic_float *)floats, floats + 1, 1.5f);
  out[7] = atomic_compare_exchange_strong((global atomic_float *)floats, floats + 1, 2.5f);
  global atomic_flag *flag = (global atomic_flag *)out + 11;
  out[8] = atomic_flag_test_and_set(flag);
  out[9] = atomic_flag_test_and_set(flag);
  atomic_flag_clear(flag);
}

// CHECK: lock[0]: 0 64
kernel void lock(global int *out) {
  while (atomic_flag_test_and_set_explicit((global atomic_flag *)out, memory_order_acquire)) {}
  out[1]++;
  atomic_flag_clear_explicit((global atomic_flag *)out, memory_order_release);
}
