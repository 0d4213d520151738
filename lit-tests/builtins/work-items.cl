// RUN: clang-22 %opencl -O2 %s -o %t.bc
// RUN: %translate %t.bc | FileCheck %s --check-prefix=SPIRV
// RUN: run-kernel %t.spv --kernel run 'out:u64[40]' u32=1 --global 4,6 --local 2,3 --offset 10,20 \
// RUN:   --kernel run 'out:u64[40]' u32=7 --global 4,6 --local 2,3 --offset 10,20 | FileCheck %s

// Each variable is declared once.
// SPIRV: BuiltIn GlobalInvocationId
// SPIRV-NOT: BuiltIn GlobalInvocationId

#define ALL(d) (ulong8)(get_global_id(d), get_local_id(d), get_group_id(d), get_global_offset(d), \
                        get_global_size(d), get_local_size(d), get_enqueued_local_size(d), get_num_groups(d))

// A dimension that is out of range has ids of 0 and sizes of 1, whether it is a constant or not.
// CHECK: run[0]: 24 1 1 20 6 3 3 2 13 1 1 10 4 2 2 2 0 0 0 0 1 1 1 1 0 0 0 0 1 1 1 1 2 19 3 0
// CHECK: run[0]: 0 0 0 0 1 1 1 1 13 1 1 10
kernel void run(global ulong8 *out, uint dimension) {
  if (get_global_id(0) != 13 || get_global_id(1) != 24) return;
  out[0] = ALL(dimension);
  out[1] = ALL(0);
  out[2] = ALL(2);
  out[3] = ALL(3);
  out[4].lo.xyz = (ulong3)(get_work_dim(), get_global_linear_id(), get_local_linear_id());
}
