// A function is copied for the variables that it is passed, but a large one takes small ones by way of its own.
// So both functions stand twice.

// RUN: clang-22 %opencl -cl-std=CL1.2 -O1 %s -o %t.bc
// RUN: %translate %t.bc > /dev/null && %vulkan %t.bc > %t.txt
// RUN: grep 'OpFunction .* DontInline' %t.txt | count 4
// RUN: run-kernel %t.spv %t.vk.spv --kernel run out:x32[6] in:i32=1,2,3 | FileCheck %s
// CHECK: run[0]: {{0*}}2 {{0*}}4 {{[0-9a-f]+}}

#define FOUR(step) step step step step

static __attribute__((noinline)) void small(uint *value) { *value *= 2; }

static __attribute__((noinline)) void large(uint *left, uint *right) {
  FOUR(FOUR(FOUR(FOUR(left[0] += right[1] ^ left[1] >> 3; right[0] += left[1] * left[0]; left[1]++;))))
}

kernel void run(global uint *out, global uint *in) {
  uint x = in[0], y = in[1];
  small(&x);
  small(&y);
  out[0] = x;
  out[1] = y;
  uint a[3] = {x, y, 1}, b[3] = {in[2], 2, 3}, c[3] = {4, 5, 6};
  large(a, b);
  large(b + 1, c);
  large(c, a + 1);
  // Two arguments in one variable need the other copy.
  large(a, a + 1);
  out[2] = a[0] + a[2];
  out[3] = a[1];
  out[4] = b[0] + b[1] + b[2];
  out[5] = c[0] + c[1];
}
