// Work-group functions take groups of any size and shape, 64 entries of local memory, and no sub-group feature.
// RUN: clang-22 %opencl -O1 %s -o %t.bc
// RUN: %vulkan %t.bc | FileCheck %s --implicit-check-not=GroupNonUniform --implicit-check-not=VulkanMemoryModel
// RUN: on-driver lavapipe %S/Inputs/work_groups.py %t.vk.spv | FileCheck %s --check-prefix=RESULT
// RUN: run-kernel %t.vk.spv --kernel extended out:i32[16] --global 4 --local 4 | FileCheck %s --check-prefix=EXTENDED

// CHECK: OpTypeArray %uint %uint_64
// RESULT: 0 of 48 lists are wrong

#define START                                                                  \
  size_t count = get_global_size(0) * get_global_size(1) * get_global_size(2); \
  __auto_type x = in[get_global_linear_id()];                                  \
  out += get_global_linear_id();
#define PUT(value) *out = value, out += count;

kernel void sums(global int *out, global int *in) {
  START
  PUT(work_group_reduce_add(x))
  PUT(work_group_scan_inclusive_add(x))
  PUT(work_group_scan_exclusive_add(x))
  PUT(work_group_broadcast(x, get_local_size(0) / 2, get_local_size(1) - 1, get_local_size(2) / 2))
}

kernel void votes(global int *out, global int *in) {
  START
  PUT(work_group_any(x == in[0]) != 0)
  PUT(work_group_all(x != in[0]) != 0)
}

#define EXTREMES(T)                                          \
  kernel void extremes_of_##T(global T *out, global T *in) { \
    START                                                    \
    PUT(work_group_scan_exclusive_min(x))                    \
    PUT(work_group_scan_exclusive_max(x))                    \
  }

EXTREMES(uint)
EXTREMES(long)
EXTREMES(float)

// cl_khr_work_group_uniform_arithmetic, which clang does not declare.
__attribute__((overloadable)) int work_group_reduce_mul(int);
__attribute__((overloadable)) float work_group_scan_exclusive_mul(float);
__attribute__((overloadable)) int work_group_reduce_xor(int);
__attribute__((overloadable)) int work_group_scan_exclusive_logical_and(int);

// EXTENDED: extended[0]: 24 24 24 24 1 2 6 24 12 12 12 12 1 1 0 0{{$}}
kernel void extended(global int *out) {
  int id = get_local_id(0);
  out[id] = work_group_reduce_mul(id + 1);
  out[4 + id] = work_group_scan_exclusive_mul(id + 2.0f);
  out[8 + id] = work_group_reduce_xor(3 * id);
  out[12 + id] = work_group_scan_exclusive_logical_and(id != 1);
}
