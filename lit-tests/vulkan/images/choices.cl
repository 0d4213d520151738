// An image or sampler goes through variables, calls and choices, in functions that two kernels share.
// The validation layer objects if a kernel names a descriptor that is not its own, or with the wrong type of texel.

// RUN: clang-22 %opencl -O2 %s -o %t.bc && %vulkan %t.bc > /dev/null
// RUN: clang-22 %opencl -O0 %s -o %t.O0.bc && llvm2spv %t.O0.bc --target-env vulkan1.2 -o %t.O0.spv
// RUN: clang-14 %opencl -O1 %s -o %t.typed.bc && llvm2spv %t.typed.bc --target-env vulkan1.2 -o %t.typed.spv
// RUN: run-kernel %t.vk.spv %t.O0.spv %t.typed.spv \
// RUN:   --kernel either out:f32[2] image-in:f32[1x1]=1 image-in:f32[1x1]=2 sampler:unnormalized:edge:nearest --global 2 \
// RUN:   --kernel mixed image-in:u32[1x1]=30 out:f32[1] image-in:f32[1x1]=4 \
// RUN:   | FileCheck %s
// CHECK-COUNT-3: either[0]: 2 1{{[[:space:]]}}mixed[1]: 34

constant sampler_t border = CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_CLAMP | CLK_FILTER_NEAREST;

__attribute__((noinline)) float at(read_only image2d_t image, sampler_t sampler, int x) {
  return read_imagef(image, sampler, (int2)(x, 0)).x;
}

kernel void either(global float *out, read_only image2d_t first, read_only image2d_t second, sampler_t edge) {
  if (get_global_id(0))
    out[1] = at(first, edge, 5) + at(second, border, 5);
  else
    out[0] = at(second, edge, 5) + at(first, border, 5);
}

kernel void mixed(read_only image2d_t counts, global float *out, read_only image2d_t weights) {
  *out = read_imageui(counts, (int2)0).x + at(weights, border, 0);
}
