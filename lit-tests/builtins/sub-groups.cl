// RUN: clang-22 %opencl -cl-no-stdinc -include opencl-c.h -O2 %s -o %t.bc
// RUN: %translate %t.bc --spirv-ext=+all | FileCheck %s --check-prefix=EXTENSION && mv %t.spv %t.all.spv
// RUN: %translate %t.bc --spirv-ext=+SPV_INTEL_subgroups | not grep Rotate
// RUN: run-kernel %t.spv %t.all.spv --not-on lavapipe 'no clustered operations' --not-on rusticl 'no block reads' \
// RUN:   --kernel uniform 'out:i32[16]' --global 16 --local 16 --kernel ballots 'out:i32[16]' --global 8 --local 8 \
// RUN:   --kernel moves 'out:i32[16]' u32=6 'in:u32[16]=iota' --global 8 --local 8 \
// RUN:   --kernel sums 'out:i32[16]' --global 8 --local 8 > %t.out
// RUN: FileCheck %s < %t.out
// RUN: sort -u %t.out | grep '\[' | count 4
// EXTENSION: OpGroupNonUniformRotateKHR

#define KERNEL __attribute__((intel_reqd_sub_group_size(8))) kernel void

// CHECK: uniform[0]: 8 8 2 2 1 5 4 -3 -1 -3 -5 0 1 3 0 0
KERNEL uniform(global int16 *out) {
  int x = (int)get_sub_group_local_id() - 3;
  sub_group_barrier(CLK_LOCAL_MEM_FENCE);
  int16 all = (int16)(get_sub_group_size(), get_max_sub_group_size(), get_num_sub_groups(),
                      get_enqueued_num_sub_groups(), get_sub_group_id(), get_sub_group_local_id(),
                      sub_group_reduce_add(x), sub_group_reduce_min(x), sub_group_reduce_max((uint)x),
                      sub_group_scan_inclusive_add(x), sub_group_scan_exclusive_add(x), sub_group_all(x),
                      sub_group_any(x) != 0, sub_group_broadcast(x, 6), 0, 0);
  if (get_local_id(0) == 13) *out = all;
}

// CHECK: ballots[0]: 170 4 3 2 1 7 1 0 32 31 63 0 1 0 1 192
KERNEL ballots(global int16 *out) {
  uint id = get_sub_group_local_id();
  uint4 odd = sub_group_ballot(id & 1);
  int16 all = (int16)(odd.x, sub_group_ballot_bit_count(odd), sub_group_ballot_inclusive_scan(odd),
                      sub_group_ballot_exclusive_scan(odd), sub_group_ballot_find_lsb(odd),
                      sub_group_ballot_find_msb(odd), sub_group_inverse_ballot(odd) != 0,
                      sub_group_ballot_bit_extract(odd, 2), get_sub_group_eq_mask().x, get_sub_group_lt_mask().x,
                      get_sub_group_le_mask().x, sub_group_elect(), sub_group_non_uniform_any(id) != 0,
                      sub_group_non_uniform_all(id), sub_group_non_uniform_all_equal(id / 8) != 0,
                      get_sub_group_gt_mask().x & 255);
  if (id == 5) *out = all;
}

// CHECK: moves[0]: 20 60 30 70 60 10 0 30 70 20 60 11 71 13 0 0
KERNEL moves(global int16 *out, uint six, global const uint *in) {
  uint id = get_sub_group_local_id();
  int x = id * 10;
  int16 all = (int16)(sub_group_shuffle(x, 2), sub_group_shuffle_xor(x, 3), sub_group_shuffle_up(x, 2),
                      sub_group_shuffle_down(x, 2), sub_group_non_uniform_broadcast((int2)(1, x), six).y,
                      sub_group_non_uniform_broadcast(x, 1), sub_group_broadcast_first(x), sub_group_rotate(x, six),
                      sub_group_clustered_rotate(x, six, 4), intel_sub_group_shuffle(x, 2),
                      intel_sub_group_shuffle_xor(x, 3), intel_sub_group_shuffle_down(x, x + 1, 4),
                      intel_sub_group_shuffle_up(x + 1, x, six), intel_sub_group_block_read2(in).y, 0, 0);
  if (id == 5) *out = all;
}

// CHECK: sums[0]: 4 -3 -1 15 105 -5 0 1 0 10 1 24 4 -1 0 0
KERNEL sums(global int16 *out) {
  int id = get_sub_group_local_id(), x = id - 3;
  int16 all = (int16)(sub_group_non_uniform_reduce_add(x), sub_group_non_uniform_reduce_min(x),
                      sub_group_non_uniform_reduce_max((uint)x), sub_group_non_uniform_reduce_or(id + 1), 0,
                      sub_group_non_uniform_scan_exclusive_add(x), sub_group_non_uniform_reduce_logical_and(x),
                      sub_group_non_uniform_reduce_logical_xor(x) != 0, sub_group_non_uniform_reduce_xor(id),
                      sub_group_clustered_reduce_add(x, 4), sub_group_clustered_reduce_min(x, 2),
                      sub_group_clustered_reduce_mul((float)x, 4), sub_group_clustered_reduce_and(id, 4),
                      sub_group_non_uniform_scan_inclusive_or(x), 0, 0);
  if (id & 1) all.s4 = sub_group_non_uniform_reduce_mul(id);
  if (id == 5) *out = all;
}
