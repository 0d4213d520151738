// Ordinary statements become their own constructs, with no test but the source's.

// RUN: clang-22 %opencl -O0 %s -o %t.bc
// RUN: %vulkan %t.bc | FileCheck %s --implicit-check-not=OpPhi --implicit-check-not=Merge \
// RUN:   --implicit-check-not=OpBranchConditional

// CHECK-LABEL: %choice = OpFunction
// CHECK: OpSelectionMerge [[JOIN:%[0-9]+]] None
// CHECK-NEXT: OpBranchConditional
// CHECK: %uint_11
// CHECK: %uint_12
// CHECK: [[JOIN]] = OpLabel
// CHECK: %uint_13
void choice(global int *out, int n) {
  if (n > 0)
    out[0] = 11;
  else
    out[1] = 12;
  out[2] = 13;
}

// The decoy's phi and branch open the loop, since `i` is a variable.
// CHECK-LABEL: %jumps = OpFunction
// CHECK: OpPhi
// CHECK: OpLoopMerge [[END:%[0-9]+]] [[STEP:%[0-9]+]] None
// CHECK-NEXT: OpBranchConditional {{%[0-9]+}} [[END]]
// CHECK: OpSelectionMerge [[BODY:%[0-9]+]] None
// CHECK-NEXT: OpBranchConditional {{%[0-9]+}} [[BODY]] [[END]]
// CHECK: OpSelectionMerge
// CHECK-NEXT: OpBranchConditional
// CHECK: %uint_21
// CHECK: OpBranch [[END]]
// CHECK: OpSelectionMerge
// CHECK-NEXT: OpBranchConditional
// CHECK: OpSelectionMerge
// CHECK-NEXT: OpBranchConditional
// CHECK: OpBranch [[STEP]]
// CHECK: %uint_22
// CHECK: %uint_23
// CHECK: [[STEP]] = OpLabel
// CHECK: OpIAdd
// CHECK: [[END]] = OpLabel
// CHECK: %uint_24
void jumps(global int *out, int n) {
  for (int i = 0; i < n; i++) {
    if (out[i] == 1) {
      out[i] = 21;
      break;
    }
    if (out[i] > 2) {
      if (out[i] == 3)
        continue;
      out[i] = 22;
    }
    out[0] = 23;
  }
  out[1] = 24;
}

// CHECK-LABEL: %cases = OpFunction
// CHECK: OpSelectionMerge [[END:%[0-9]+]] None
// CHECK-NEXT: OpSwitch {{%[0-9]+}} [[END]] 1 [[LOW:%[0-9]+]] 2 [[LOW]] 3
// CHECK: OpSelectionMerge
// CHECK-NEXT: OpBranchConditional
// CHECK: OpSelectionMerge
// CHECK-NEXT: OpBranchConditional
// CHECK: OpBranch [[END]]
// CHECK: %uint_32
// CHECK: %uint_33
// CHECK: [[END]] = OpLabel
void cases(global int *out, int n) {
  switch (n) {
  case 1:
  case 2:
    out[0] = 31;
    break;
  case 3:
    if (out[1]) {
      if (out[2])
        break;
      out[3] = 32;
    }
    out[4] = 33;
  }
}

// However long the chain is, the `else` takes one guard.
// CHECK-LABEL: %chain = OpFunction
// CHECK: OpSelectionMerge
// CHECK-NEXT: OpBranchConditional
// CHECK: OpSelectionMerge
// CHECK-NEXT: OpBranchConditional
// CHECK: OpSelectionMerge
// CHECK-NEXT: OpBranchConditional
// CHECK: %uint_41
// CHECK-COUNT-3: OpPhi %uint
// CHECK-NEXT: [[IS_ELSE:%[0-9]+]] = OpIEqual
// CHECK-NEXT: OpSelectionMerge
// CHECK-NEXT: OpBranchConditional [[IS_ELSE]]
// CHECK: %uint_42
void chain(global int *out) {
  if (out[0] && out[1] && out[2])
    out[3] = 41;
  else
    out[4] = 42;
}

kernel void run(global int *out, int n) {
  choice(out, n);
  jumps(out, n);
  cases(out, n);
  chain(out);
}
