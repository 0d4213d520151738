// RUN: clang-22 %opencl -O2 %s -o %t.bc
// RUN: %translate %t.bc > /dev/null
// RUN: run-kernel %t.spv --not-on rusticl 'it prints a vector of shorts as unsigned' \
// RUN:   --kernel run i32=-3 | FileCheck %s
// CHECK: text -3 -1.50 -3,-3 A
kernel void run(int n) { printf("%s %d %.2f %v2hd %c\n", "text", n, n * 0.5f, (short2)n, (char)(n + 68)); }
