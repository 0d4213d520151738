// A trap deep in OpenCL C ends its own work-item and no other, with and without optimization and debug info.
// RUN: clang-22 %opencl -O0 -g %s -o %t.O0.bc
// RUN: clang-22 %opencl -O2 %s -o %t.O2.bc
// RUN: clang-14 %opencl -O0 %s -o %t.typed.bc
// RUN: %translate %t.O0.bc --spirv-debug-info-version=nonsemantic-shader-100 > /dev/null && mv %t.spv %t.O0.spv
// RUN: %translate %t.O2.bc > /dev/null && mv %t.spv %t.O2.spv
// RUN: %translate %t.typed.bc | FileCheck %s
// RUN: run-kernel %t.O0.spv %t.O2.spv %t.spv --kernel run out:i32[4] in:i32=0,7,1,-1 --global 4 \
// RUN:   | FileCheck %s --check-prefix=RESULT
// CHECK-NOT: OpBitcast
// RESULT-COUNT-3: run[0]: 10 -1 20 -1{{$}}

typedef struct {
  int first, second;
} Pair;

__attribute__((noinline)) Pair checked(Pair pair, unsigned index) {
  if (index > 1)
    __builtin_trap();
  return index ? (Pair){pair.second, pair.first} : pair;
}

kernel void run(global int *out, global const int *indices) {
  size_t id = get_global_id(0);
  out[id] = -1;
  out[id] = checked((Pair){10, 20}, indices[id]).first;
}
