// A mangled name leaves out the parameter for a struct result, so the integer before a sampler is no sampler.
// RUN: clang-22 %opencl -O2 %s -o %t.bc && %translate %t.bc > /dev/null
// RUN: run-kernel %t.spv --kernel run 'out:f32[2]' 'image-in:f32[4x1]=iota' sampler:unnormalized:edge:nearest i32=1 \
// RUN:   | FileCheck %s
// CHECK: run[0]: 4{{[.0]*}} 8{{[.0]*$}}
typedef struct { float left, right; } Pair;

__attribute__((overloadable, noinline)) Pair neighbours(read_only image2d_t image, int x, sampler_t sampler) {
  return (Pair){read_imagef(image, sampler, (int2)(x, 0)).x, read_imagef(image, sampler, (int2)(x + 1, 0)).x};
}

kernel void run(global Pair *out, read_only image2d_t image, sampler_t sampler, int x) {
  *out = neighbours(image, x, sampler);
}
