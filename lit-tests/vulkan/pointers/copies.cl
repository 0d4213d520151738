// Copies and fills become loads and stores, by a variable's own types, and loops where they are long.

// RUN: clang-22 %opencl -cl-std=CL1.2 -O1 %s -o %t.bc && clang-22 %opencl -cl-std=CL1.2 -O0 %s -o %t.O0.bc
// RUN: %translate %t.bc > /dev/null && %vulkan %t.O0.bc > /dev/null && mv %t.vk.spv %t.O0.spv
// RUN: %vulkan %t.bc | FileCheck %s --implicit-check-not=ConstantData
// RUN: for module in %t.vk.spv %t.O0.spv; do run-kernel %t.spv $module \
// RUN:   --kernel table out:f32[2] in:i32=2,150 --kernel long_copy out:f32[2] in:f32[256]=iota i32=70 \
// RUN:   --kernel any_length out:hex[32] in:hex[32]=pattern i32=11 --kernel any_length out:hex[32] in:hex[32]=pattern i32=0 \
// RUN:   --kernel by_value out:i32[3] in:i32=2 \
// RUN:   --kernel by_bytes out:hex[32] in:hex[32]=pattern | FileCheck %s --check-prefix=RESULT || exit 1; done

// CHECK-LABEL: %table_body = OpFunction
// CHECK: OpStore %{{[0-9]+}} %float_2_5
// CHECK: OpLoopMerge
// RESULT: table[0]: 4.5 1
kernel void table(global float *out, global int *in) {
  float known[4] = {0.5f, 1.5f, 2.5f, 3.5f}, zeros[200] = {0};
  known[in[0]] += 2;
  zeros[in[1]] += 1;
  out[0] = known[2];
  out[1] = zeros[150] + zeros[199];
}

struct Point { float x; int id; };
struct Points { struct Point all[100]; };

// CHECK-LABEL: %long_copy_body = OpFunction
// CHECK: OpVariable %_ptr_Function_struct_Points
// CHECK: OpLoopMerge
// RESULT: long_copy[0]: 140 198
kernel void long_copy(global float *out, global struct Points *in, int index) {
  struct Points copy = *in;
  in->all[index].x = 0;
  out[0] = copy.all[index].x;
  out[1] = copy.all[99].x;
}

// RESULT: any_length[0]: 0b30557a9fc4e90e33587d{{$}}
// RESULT: any_length[0]: 00{{$}}
kernel void any_length(global int *out, global int *in, int length) {
  local int shared[8];
  int own[8];
  __builtin_memcpy(own, in, length);
  __builtin_memcpy(shared, own, length);
  barrier(CLK_LOCAL_MEM_FENCE);
  __builtin_memcpy(out, shared, length);
}

struct Five { int all[5]; };

__attribute__((noinline)) struct Five changed(struct Five five, int index) {
  five.all[index] = 9;
  return five;
}

// RESULT: by_value[0]: 3 9 5
kernel void by_value(global int *out, global int *in) {
  struct Five before = {{1, 2, 3, 4, 5}};
  struct Five after = changed(before, in[0]);
  out[0] = before.all[2];
  out[1] = after.all[2];
  out[2] = after.all[4];
}

struct __attribute__((packed)) Packed { long all[3]; };

// CHECK-LABEL: %by_bytes_body = OpFunction
// CHECK: OpLoopMerge
// CHECK: OpStore
// CHECK-NOT: OpStore
// CHECK: OpFunctionEnd
// RESULT: by_bytes[0]: 0b30557a9fc4e90e33587da2c7ec11365b80a5caef14395e{{$}}
kernel void by_bytes(global struct Packed *out, global struct Packed *in) { *out = *in; }
