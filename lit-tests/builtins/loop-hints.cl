// RUN: clang-22 %opencl -O0 %s -o %t.bc
// RUN: %translate %t.bc --spirv-max-version=1.2 | FileCheck %s --implicit-check-not=OpLoopMerge
// RUN: %translate %t.bc | FileCheck %s --check-prefixes=CHECK,COUNT --implicit-check-not=OpLoopMerge
// RUN: run-kernel %t.spv --not-on lavapipe 'its idle lanes never leave the second loop' \
// RUN:   --kernel run 'out:i32[4]' i32=5 | FileCheck %s --check-prefix=RESULT
// RESULT: run[0]: 25 10 5 5
kernel void run(global int *out, int n) {
  // CHECK: OpLoopMerge {{.*}} DontUnroll
  // CHECK: OpLoopMerge {{.*}} Unroll
#pragma nounroll
  for (int i = 0; i < n; i++)
#pragma unroll
    for (int j = 0; j < n; j++) out[0]++;
  // COUNT: OpLoopMerge {{.*}} PartialCount 4
  __attribute__((opencl_unroll_hint(4))) do out[1] += 2; while (out[1] < 2 * n);
  // Neither the first nor the last block of this loop leaves it.
  // CHECK: OpLoopMerge {{.*}} DontUnroll
#pragma unroll 1
  for (int i = 0;; i++) {
    if (i & 1) out[3] = i;
    if (i == n) break;
    out[2]++;
  }
}
