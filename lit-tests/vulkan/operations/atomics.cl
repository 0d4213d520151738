// Atomics of every kind under contention, in global and local memory.
// RUN: clang-22 %opencl -O1 %s -o %t.bc
// RUN: %vulkan %t.bc | FileCheck %s --implicit-check-not=AtomicFlag --implicit-check-not=AtomicFloat
// RUN: run-kernel %t.vk.spv --kernel words out:i32=0,0,0,0,0,-1,0,0,0 --global 256 --local 32 \
// RUN:   --kernel longs out:i64[2] --global 256 --local 32 \
// RUN:   --kernel floats out:f32=0,0,1.5,0 --global 256 --local 32 \
// RUN:   --kernel flags out:i32[3] --global 256 --local 32 \
// RUN:   --kernel at_run_time out:i32[2] i32=5 i32=2 --global 256 --local 32 \
// RUN:   --kernel shorts out:u8[4] out:i16[2] --global 100 --local 50 \
// RUN:   --kernel in_local out:i32[4] --global 64 --local 32 | FileCheck %s --check-prefix=RESULT

// RUN: %vulkan %t.bc --spirv-ext=+SPV_EXT_shader_atomic_float_add | FileCheck %s --check-prefix=NATIVE
// NATIVE: OpCapability AtomicFloat32AddEXT
// NATIVE: OpAtomicFAddEXT %float

// CHECK: OpCapability Int64Atomics
#pragma OPENCL EXTENSION cl_khr_int64_base_atomics : enable
#pragma OPENCL EXTENSION cl_khr_int64_extended_atomics : enable

// RESULT: words[0]: 32640 -256 256 -100 155 -256 255 0 9{{$}}
kernel void words(global int *out) {
  int id = get_global_id(0);
  atomic_add(out, id);
  atomic_dec(out + 1);
  atomic_inc(out + 2);
  atomic_min(out + 3, id - 100);
  atomic_max(out + 4, id - 100);
  atomic_and(out + 5, ~id);
  atomic_or(out + 6, id);
  atomic_xor(out + 7, id);
  atomic_cmpxchg(out + 8, id ? -1 : 0, 9);
}

// RESULT: longs[0]: 1099511627776 1095216660480{{$}}
kernel void longs(global long *out) {
  atom_add(out, 1l << 32);
  atom_max(out + 1, get_global_id(0) << 32);
}

// RESULT: floats[0]: 128 255 2.5 1.5{{$}}
kernel void floats(global float *out) {
  __atomic_fetch_add(out, 0.5f, __ATOMIC_RELAXED);
  __atomic_fetch_max(out + 1, (float)get_global_id(0), __ATOMIC_RELAXED);
  if (get_global_id(0) == 77) {
    global atomic_float *cells = (global atomic_float *)out;
    atomic_store(cells + 3, atomic_exchange(cells + 2, atomic_load(cells + 2) + 1));
  }
}

// RESULT: flags[0]: 1 1 0{{$}}
kernel void flags(global int *out) {
  if (!atomic_flag_test_and_set((global atomic_flag *)out))
    atomic_inc(out + 1);
  atomic_flag_test_and_set((global atomic_flag *)out + 2);
  atomic_flag_clear((global atomic_flag *)out + 2);
}

// RESULT: at_run_time[0]: 256 512{{$}}
kernel void at_run_time(global atomic_int *out, int order, int scope) {
  atomic_fetch_add_explicit(out, 1, order, scope);
  atomic_work_item_fence(scope, order, scope);
  int seen = atomic_load_explicit(out + 1, order, scope);
  while (!atomic_compare_exchange_weak_explicit(out + 1, &seen, seen + 2, order, order, scope)) {}
}

// RESULT: shorts[0]: 25 25 25 25{{$}}
// RESULT: shorts[1]: -150 -150{{$}}
kernel void shorts(global uchar *bytes, global short *halves) {
  __atomic_fetch_add(bytes + get_global_id(0) % 4, 1, __ATOMIC_RELAXED);
  __atomic_fetch_sub(halves + get_global_id(0) % 2, 3, __ATOMIC_RELAXED);
}

// RESULT: in_local[0]: 496 16 496 16{{$}}
kernel void in_local(global int *out) {
  local int sum;
  local short halves[2];
  sum = halves[0] = halves[1] = 0;
  barrier(CLK_LOCAL_MEM_FENCE);
  atomic_fetch_add((atomic_int *)&sum, get_local_id(0));
  __atomic_fetch_add(halves + get_local_id(0) % 2, 1, __ATOMIC_RELAXED);
  barrier(CLK_LOCAL_MEM_FENCE);
  out[2 * get_group_id(0)] = sum;
  out[2 * get_group_id(0) + 1] = halves[1];
}
