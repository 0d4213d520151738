// Debian 12's lavapipe lets lanes without a work-item stay in the first loop, and then cuts the second short.
// Alone, a work-item gets `5 1` there. The same module is right as the first of a full sub-group.
// RUN: clang-22 %opencl -O1 %s -o %t.bc && %translate %t.bc > /dev/null
// RUN: run-kernel %t.spv --kernel run out:i32[2] i32=5 --global 8 --local 8 | FileCheck %s --match-full-lines
// CHECK: run[0]: 5 5
kernel void run(global volatile int *out, int n) {
  if (get_local_id(0) != 0)
    return;
  do
    out[0]++;
  while (out[0] < n);
  for (int i = 0; i < n; i++)
    out[1]++;
}
