// Recursive structs keep their forward pointers, and state their layout. A private copy has a type without one.

// RUN: clang-22 %opencl -O2 %s -o %t.bc && %translate %t.bc > /dev/null && %vulkan %t.bc | FileCheck %s
// RUN: clang-22 %opencl -O0 %s -o %t.O0.bc && llvm2spv %t.O0.bc --target-env vulkan1.3 -o %t.O0.spv
// RUN: spirv-val --target-env vulkan1.3 %t.O0.spv
// RUN: run-kernel %t.spv %t.vk.spv --kernel run out:i32[2] in:u64[24] i32=7 | FileCheck %s --check-prefix=RESULT
// RUN: run-kernel %t.O0.spv --kernel run out:i32[2] in:u64[24] i32=7 | FileCheck %s --check-prefix=RESULT

// CHECK-DAG: OpMemberDecorate %struct_Tree 0 Offset 0
// CHECK-DAG: OpMemberDecorate %struct_Tree 1 Offset 16
// CHECK-DAG: OpDecorate [[POINTER:%_ptr_PhysicalStorageBuffer_struct_Tree]] ArrayStride 24
// CHECK: OpTypeForwardPointer [[POINTER]] PhysicalStorageBuffer
// CHECK: [[CHILDREN:%.+]] = OpTypeArray [[POINTER]] %uint_2
// CHECK: %struct_Tree = OpTypeStruct [[CHILDREN]] %uint
// CHECK-NOT: OpConstantNull %_ptr
// RESULT: run[0]: 8 3

struct Tree {
  global struct Tree *children[2];
  int value;
};

kernel void run(global int *out, global struct Tree *nodes, int count) {
  for (int i = 0; i < count; i++) {
    struct Tree node = {{0, 0}, i};
    for (int side = 0; side < 2; side++)
      if (2 * i + 1 + side < count) node.children[side] = &nodes[2 * i + 1 + side];
    nodes[i] = node;
  }
  for (global struct Tree *node = nodes; node; node = node->children[1]) out[0] += node->value, out[1]++;
}
