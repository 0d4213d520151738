// A variable keeps its type if every access provably fits that. Otherwise it is an array of what is accessed.

// RUN: clang-22 %opencl -cl-std=CL1.2 -O2 %s -o %t.bc && clang-22 %opencl -cl-std=CL1.2 -O0 %s -o %t.O0.bc
// RUN: %translate %t.bc > /dev/null && %vulkan %t.O0.bc > /dev/null && mv %t.vk.spv %t.O0.spv
// RUN: %vulkan %t.bc | FileCheck %s --implicit-check-not=_stack_
// RUN: for module in %t.vk.spv %t.O0.spv; do run-kernel %t.spv $module --not-on rusticl 'it believes the inner index' \
// RUN:   --kernel records out:f32[2] in:i32=2,1 --kernel masked out:i32[2] in:i32=6,5 \
// RUN:   --kernel flat out:f32[2] in:i32=9,2 --kernel vectors out:f32[2] in:i32=1,2 \
// RUN:   --kernel through_call out:i32[2] in:i32=3,4 | FileCheck %s --check-prefix=RESULT || exit 1; done

struct Record { char tag; float weight; short count; };

// CHECK-LABEL: %records_body = OpFunction
// CHECK: OpVariable %_ptr_Function__arr_struct_Record{{.*}} Function
// RESULT: records[0]: 2.5 21
kernel void records(global float *out, global int *in) {
  struct Record all[12];
#pragma nounroll
  for (int i = 0; i < 12; i++) {
    all[i].tag = i;
    all[i].weight = i + 0.5f;
    all[i].count = 20 * i;
  }
  out[0] = all[in[0]].weight;
  out[1] = all[in[1]].count + all[in[1]].tag;
}

// CHECK-LABEL: %masked_body = OpFunction
// CHECK: OpAccessChain %_ptr_Workgroup_uint %masked_rows %{{[0-9]+}} %{{[0-9]+}}{{$}}
// RESULT: masked[0]: 7 0
kernel void masked(global int *out, global int *in) {
  local int rows[8][4];
  rows[in[0]][in[1] & 3] = 7;
  out[0] = rows[6][1];
}

// The index leaves its row, which a driver would not expect.
// CHECK-LABEL: %flat_body = OpFunction
// CHECK: OpAccessChain %_ptr_Workgroup_float %flat_rows %{{[0-9]+}}{{$}}
// RESULT: flat[0]: 1.5 0
kernel void flat(global float *out, global int *in) {
  local float rows[3][4];
  rows[2][1] = 0;
  (&rows[0][0])[in[0]] = 1.5f;
  out[0] = rows[in[1]][1];
}

// CHECK-LABEL: %vectors_body = OpFunction
// CHECK: OpAccessChain %_ptr_Workgroup_v4float %vectors_all
// CHECK: OpAccessChain %_ptr_Workgroup_float %vectors_all %{{[0-9]+}} %uint_2
// RESULT: vectors[0]: 14 0
kernel void vectors(global float *out, global int *in) {
  local float4 all[4];
  all[in[0]] = (float4)(1, 2, 3, 4);
  ((local float *)&all[in[1] - 1])[2] = 7;
  out[0] = dot(all[in[0]], (float4)1);
}

struct Sum { long total; int count; };

static __attribute__((noinline)) void add(struct Sum *sum, int value) {
  sum->total += value;
  sum->count++;
}

// CHECK-LABEL: %add = OpFunction
// CHECK: OpAccessChain %_ptr_Private_ulong %[[SUM:[_a-z0-9]+]] %uint_0
// CHECK: OpAccessChain %_ptr_Private_uint %[[SUM]] %uint_1
// RESULT: through_call[0]: 7 2
kernel void through_call(global int *out, global int *in) {
  struct Sum sum = {0, 0};
  add(&sum, in[0]);
  add(&sum, in[1]);
  out[0] = sum.total;
  out[1] = sum.count;
}
