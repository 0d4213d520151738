// RUN: clang-22 %opencl -O0 -g %s -o %t.bc
// RUN: %vulkan %t.bc > %t.txt
// RUN: FileCheck %s < %t.txt
// RUN: llvm2spv legalize --check %t.vk.spv
// RUN: clang-22 %opencl -O2 -g %s -o %t.O2.bc
// RUN: %vulkan %t.O2.bc | FileCheck %s --check-prefix=INLINED
// REQUIRES: spirv-tools-2026

static int twice(int value) {
  return 2 * value;
}

__attribute__((noinline)) int pick(const int *items, int index) {
  if (index > 1) {
    int chosen = items[index];
    return twice(chosen);
  }
  return 0;
}

kernel void run(global int *out) {
  local int whole[4], punned[4];
  int own[4] = {out[0], out[1], out[2], out[3]};
  whole[out[0]] = out[1];
  ((local char *)punned)[out[2]] = 1;
  out[0] = pick(out, out[1]) + pick(own, out[2]) + whole[out[3]] + punned[out[3]];
}

// CHECK-DAG: [[PICK_NAME:%[0-9]+]] = OpString "pick"
// CHECK-DAG: [[RUN_NAME:%[0-9]+]] = OpString "run"
// CHECK-DAG: [[WHOLE:%[0-9]+]] = OpString "whole"
// CHECK-DAG: [[PUNNED:%[0-9]+]] = OpString "punned"
// CHECK-DAG: [[CHOSEN:%[0-9]+]] = OpString "chosen"
// CHECK-DAG: [[OWN_NAME:%[0-9]+]] = OpString "own"
// CHECK: [[SHARED:%[a-z0-9_]+]] = OpVariable %_ptr_Private__arr_uint_uint_4 Private

// An expression names no address space.
// CHECK-NOT: DebugOperation
// CHECK: [[UNIT:%[0-9]+]] = {{.*}} DebugCompilationUnit

// `pick` is there twice, for global and for private memory. The flags 40 say artificial and defined.
// CHECK: [[PICK:%[0-9]+]] = {{.*}} DebugFunction [[PICK_NAME]] {{.*}} %uint_13
// CHECK: [[ENTRY:%[0-9]+]] = {{.*}} DebugFunction [[RUN_NAME]] {{.*}} %uint_40 %uint_21
// CHECK: [[COPY:%[0-9]+]] = {{.*}} DebugFunction [[PICK_NAME]] {{.*}} %uint_13
// CHECK: [[IF:%[0-9]+]] = {{.*}} DebugLexicalBlock {{.*}} %uint_14 %uint_7 [[COPY]]
// CHECK: [[THEN:%[0-9]+]] = {{.*}} DebugLexicalBlock {{.*}} %uint_14 %uint_18 [[IF]]

// CHECK: DebugGlobalVariable [[WHOLE]] {{.*}} %run_whole
// CHECK: [[NONE:%[0-9]+]] = {{.*}} DebugInfoNone
// CHECK: DebugGlobalVariable [[PUNNED]] {{.*}} [[NONE]] %uint_12
// CHECK: [[OWN:%[0-9]+]] = {{.*}} DebugLocalVariable [[OWN_NAME]]
// CHECK: [[COPIED_CHOSEN:%[0-9]+]] = {{.*}} DebugLocalVariable [[CHOSEN]] {{.*}} [[THEN]]
// CHECK: DebugEntryPoint [[ENTRY]] [[UNIT]]

// CHECK: DebugFunctionDefinition [[PICK]] %pick
// CHECK: DebugDeclare [[OWN]] [[SHARED]]
// CHECK: DebugLine {{%[0-9]+}} %uint_26 %uint_26
// CHECK: DebugFunctionDefinition [[ENTRY]] %run
// CHECK: DebugFunctionDefinition [[COPY]]
// CHECK: DebugScope [[THEN]]
// CHECK: DebugDeclare [[COPIED_CHOSEN]]
// CHECK: DebugLine {{%[0-9]+}} %uint_16 %uint_16

// In the copy, `twice` is inlined at a call that is the copy's own.
// INLINED: DebugLexicalBlock {{.*}} %uint_14 %uint_18
// INLINED: [[TWICE:%[0-9]+]] = {{.*}} DebugFunction {{.*}} %uint_9
// INLINED: [[THEN:%[0-9]+]] = {{.*}} DebugLexicalBlock {{.*}} %uint_14 %uint_18
// INLINED: [[CALL:%[0-9]+]] = {{.*}} DebugInlinedAt %uint_16 [[THEN]]
// INLINED: DebugScope [[TWICE]] [[CALL]]
