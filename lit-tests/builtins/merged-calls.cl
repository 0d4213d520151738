// Clang 14 merges calls that differ only in a constant, where SPIR-V needs that constant.
// RUN: clang-14 %opencl -O2 -S %s -o %t.ll
// RUN: FileCheck %s --check-prefix=MERGED < %t.ll
// RUN: %translate %t.ll > /dev/null
// RUN: run-kernel %t.spv --not-on lavapipe 'no clustered operations' \
// RUN:   --not-on rusticl 'it crashes on a sampler chosen at run time' \
// RUN:   --kernel samplers 'out:f32[2]' 'image-in:f32[4x2]=iota' --global 2 \
// RUN:   --kernel clusters 'out:i32[2]' --global 16 --local 8 | FileCheck %s

constant sampler_t edge = CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_NEAREST;
constant sampler_t border = CLK_ADDRESS_CLAMP | CLK_FILTER_NEAREST;

// MERGED: @__translate_sampler_initializer(i32 %
// CHECK: samplers[0]: 0 12
kernel void samplers(global float *out, read_only image2d_t image) {
  float4 texel;
  if (get_global_id(0))
    texel = read_imagef(image, edge, (int2)(9, 0));
  else
    texel = read_imagef(image, border, (int2)(9, 0));
  out[get_global_id(0)] = texel.x;
}

// MERGED: sub_group_clustered_reduce_add{{.*}}, i32 noundef %
// CHECK: clusters[0]: 4 2
__attribute__((intel_reqd_sub_group_size(8))) kernel void clusters(global int *out) {
  out[get_group_id(0)] = get_group_id(0) ? sub_group_clustered_reduce_add(1, 2) : sub_group_clustered_reduce_add(1, 4);
}
