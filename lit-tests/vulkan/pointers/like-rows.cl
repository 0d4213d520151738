// A constant is copied by nested loops. The one over its rows knows their bytes, and the one over a row loads them.

// RUN: clang-22 %opencl -O2 %s -o %t.bc && %vulkan %t.bc > /dev/null
// RUN: run-kernel %t.vk.spv --kernel like_rows out:i32[3] in:i32=0,1 | FileCheck %s --check-prefix=RESULT

#define TEN(n) n, n + 1, n + 2, n + 3, n + 4, n + 5, n + 6, n + 7, n + 8, n + 9
#define ROW {TEN(10), TEN(20), TEN(30), TEN(40), TEN(50), TEN(60), TEN(70)}

// RESULT: like_rows[0]: 11 10 2
kernel void like_rows(global int *out, global int *in) {
  struct { int head[5], rows[2][70]; } table = {{1, 2, 3, 4, 5}, {ROW, ROW}};
  table.head[in[0]] = 9;
  out[0] = table.rows[in[0]][in[1]];
  out[1] = table.rows[in[1]][in[0]];
  out[2] = table.head[in[1]];
}
