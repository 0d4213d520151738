// Sub-group functions of OpenCL, of its extensions and of Intel's, in sub-groups of 8.
// RUN: clang-22 %opencl -cl-no-stdinc -include opencl-c.h -O1 %s -o %t.bc
// RUN: %vulkan %t.bc | FileCheck %s --implicit-check-not=INTEL --implicit-check-not='Capability Groups'
// RUN: run-kernel %t.vk.spv --kernel uniform out:i32[8] out:f32[8] out:i64[8] out:i32[8] --global 8 \
// RUN:   --kernel divergent out:i32[8] out:x8[8] out:i32[8] --global 8 \
// RUN:   --kernel exchanges out:i32[8] out:i16[8] out:i32[8] out:i32[8] --global 8 \
// RUN:   --kernel intel out:i32[8] out:i32[8] out:i32[8] --global 8 \
// RUN:   --kernel blocks out:u32[64] out:u32[8] in:u32[64]=iota --global 8 | FileCheck %s --check-prefix=RESULT

// Debian's lavapipe has no clusters.
// RUN: clang-22 %opencl -cl-no-stdinc -include opencl-c.h -O1 -DCLUSTERS %s -o %t.bc
// RUN: %vulkan %t.bc | FileCheck %s --check-prefix=CLUSTERS

// CHECK-DAG: OpCapability GroupNonUniformArithmetic
// CHECK-DAG: OpCapability GroupNonUniformShuffleRelative

// RESULT: uniform[0]: 0 0 1 3 6 10 15 21{{$}}
// RESULT: uniform[1]: 3 3 3 3 3 3 3 3{{$}}
// RESULT: uniform[2]: 0 -1 -2 -3 -4 -5 -6 -7{{$}}
// RESULT: uniform[3]: 510 510 510 510 510 510 510 510{{$}}
kernel void uniform(global int *sums, global float *greatest, global long *least, global int *votes) {
  int id = get_sub_group_local_id();
  sums[id] = sub_group_scan_exclusive_add(id);
  greatest[id] = sub_group_reduce_max(id - 4.0f);
  least[id] = sub_group_scan_inclusive_min(-(long)id);
  sub_group_barrier(CLK_LOCAL_MEM_FENCE);
  votes[id] = 100 * sub_group_broadcast(id, 5) + 10 * !!sub_group_any(id == 3) + !!sub_group_all(id < 7);
}

// RESULT: divergent[0]: 0 1 0 3 0 15 0 105{{$}}
// RESULT: divergent[1]: 00 aa 00 aa 00 aa 00 aa{{$}}
// RESULT: divergent[2]: 0 111 0 210 0 310 0 410{{$}}
kernel void divergent(global int *products, global uchar *present, global int *rest) {
  int id = get_sub_group_local_id();
  if (id % 2) {
    products[id] = sub_group_non_uniform_scan_inclusive_mul(id);
    uint4 ballot = sub_group_ballot(1);
    present[id] = ballot.x;
    rest[id] = 100 * sub_group_ballot_inclusive_scan(ballot) + 10 * sub_group_broadcast_first(id) + !!sub_group_elect();
  }
}

// RESULT: exchanges[0]: 7 6 5 4 3 2 1 0{{$}}
// RESULT: exchanges[1]: 28 28 28 28 28 28 28 28{{$}}
// RESULT: exchanges[2]: 6 7 0 1 2 3 4 5{{$}}
// RESULT: exchanges[3]: 1 2 3 4 5 6 7 7{{$}}
kernel void exchanges(global int *reversed, global short *sums, global int *rotated, global int *next) {
  int id = get_sub_group_local_id();
  reversed[id] = sub_group_shuffle(id, 7 - id);
  sums[id] = sub_group_reduce_add((short)id);
  rotated[id] = sub_group_rotate(id, -2);
  int below = sub_group_shuffle_down(id, 1);
  next[id] = id < 7 ? below : id;
}

// RESULT: intel[0]: 3 4 5 6 7 10 11 12{{$}}
// RESULT: intel[1]: 5 6 7 10 11 12 13 14{{$}}
// RESULT: intel[2]: 1 0 3 2 5 4 7 6{{$}}
kernel void intel(global int *down, global int *up, global int *swapped) {
  int id = get_sub_group_local_id();
  down[id] = intel_sub_group_shuffle_down(id, 10 + id, 3);
  up[id] = intel_sub_group_shuffle_up((int2)id, (int2)(10 + id), 3).y;
  swapped[id] = intel_sub_group_shuffle_xor((int8)id, 1).s6;
}

// RESULT: blocks[0]: 56 57 58 59 60 61 62 63 48 49 {{.*}} 14 15 0 1 2 3 4 5 6 7{{$}}
// RESULT: blocks[1]: 40 41 42 43 44 45 46 47{{$}}
kernel void blocks(global uint *reversed, global uint *sixth, const global uint *in) {
  uint8 lanes = intel_sub_group_block_read8(in);
  intel_sub_group_block_write8(reversed, lanes.s76543210);
  sixth[get_sub_group_local_id()] = lanes.s5;
}

#ifdef CLUSTERS
// CLUSTERS: OpCapability GroupNonUniformClustered
// CLUSTERS: OpGroupNonUniformIAdd %uint %uint_3 ClusteredReduce {{.*}} %uint_4
kernel void clusters(global int *sums) {
  sums[get_sub_group_local_id()] = sub_group_clustered_reduce_add(get_sub_group_local_id(), 4);
}
#endif
