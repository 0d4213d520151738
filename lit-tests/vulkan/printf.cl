// printf leaves records in a buffer. Its strings take no memory, and its floats no doubles.

// RUN: clang-22 %opencl -O2 %s -o %t.bc && %vulkan %t.bc | FileCheck %s --implicit-check-not=Float64
// RUN: clang-22 %opencl -O0 %s -o %t.O0.bc && llvm2spv %t.O0.bc --target-env vulkan1.2 -o %t.O0.spv
// RUN: run-kernel %t.vk.spv --kernel run i32=1 f32=1.5 | FileCheck %s --check-prefix=TEXT
// RUN: run-kernel %t.O0.spv --kernel run i32=1 f32=1.5 | FileCheck %s --check-prefix=TEXT
// RUN: run-kernel %t.vk.spv --kernel flood out:u32[2] --global 20000 | FileCheck %s --check-prefix=FULL
// RUN: clang-22 %opencl -O2 -DVARIABLE %s -o %t.bc && not %vulkan %t.bc 2>&1 | FileCheck %s --check-prefix=REFUSED

// CHECK: PrintfBufferPointerPushConstant
// CHECK: PrintfInfo
// CHECK: Kernel %run {{%[0-9]+}} %uint_2 %uint_1
// CHECK: Kernel %quiet {{%[0-9]+}} %uint_0 %uint_0

// TEXT:      plain
// TEXT-NEXT: -1 ff 5000000000 x 100%
// TEXT-NEXT: 1.50 0.25 1.5,3.0,4.5
// TEXT-NEXT: 1,-2,3 1,1,1,1,1,1,1,1
// TEXT-NEXT: [one] [   yes]
kernel void run(int one, float x) {
  printf("plain\n");
  printf("%d %x %ld %c 100%%\n", -one, 255 * one, 5000000000 * one, 'x');
  printf("%.2f %g %.1v3hlf\n", x, 0.25f, x * (float3)(1, 2, 3));
  printf("%v3hhd %v8hu\n", (char3)(one, -2, 3), (ushort8)one);
  printf("[%s] [%6s]\n", "one", one ? "yes" : "no");
}

kernel void quiet(void) {}

// A record has 17 words, and the buffer room for 262,143.
// FULL: flood[0]: 15420 4580
kernel void flood(global uint *counts) { atomic_inc(&counts[printf("%v16hld\n", (int16)0) != 0]); }

#ifdef VARIABLE
// REFUSED: the argument of a `%s` must be string literals
kernel void variable(constant char *text) { printf("%s\n", text); }
#endif
