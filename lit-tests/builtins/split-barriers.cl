// RUN: clang-22 %opencl -O2 %s -o %t.bc
// RUN: %translate %t.bc --spirv-ext=+SPV_INTEL_split_barrier | FileCheck %s --check-prefix=NATIVE
// NATIVE: OpExtension "SPV_INTEL_split_barrier"
// NATIVE: OpControlBarrierArrive{{INTEL|EXT}} %uint_2 %uint_2 %uint_260
// NATIVE: OpControlBarrierWait{{INTEL|EXT}} %uint_2 %uint_1 %uint_258

// Without the extension, the second half does all the waiting.
// RUN: %translate %t.bc | FileCheck %s --implicit-check-not=OpExtension
// CHECK: OpMemoryBarrier %uint_2 %uint_260
// CHECK: OpControlBarrier %uint_2 %uint_1 %uint_258
// RUN: run-kernel %t.spv --kernel run out:i32[64] --global 64 --local 64 | FileCheck %s --check-prefix=RESULT
// RESULT: run[0]: 63 62 61 {{.*}} 2 1 0{{$}}

void __attribute__((overloadable, convergent)) intel_work_group_barrier_arrive(cl_mem_fence_flags);
void __attribute__((overloadable, convergent)) intel_work_group_barrier_wait(cl_mem_fence_flags, memory_scope);

kernel void run(global int *out) {
  local int ids[64];
  int id = get_local_id(0);
  ids[id] = id;
  intel_work_group_barrier_arrive(CLK_LOCAL_MEM_FENCE);
  intel_work_group_barrier_wait(CLK_LOCAL_MEM_FENCE, memory_scope_device);
  out[id] = ids[63 - id];
}
