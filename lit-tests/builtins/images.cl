// RUN: clang-22 %opencl -O2 %s -o %t.bc
// RUN: clang-14 %opencl -O0 %s -o %t.14.bc
// RUN: %translate %t.14.bc --spirv-max-version=1.2 | not grep Extend && mv %t.spv %t.14.spv
// RUN: %translate %t.bc | FileCheck %s --check-prefix=SPIRV
// RUN: run-kernel %t.spv %t.14.spv \
// RUN:   --kernel sample 'out:f32[4]' 'image-in:f32[4x2]=iota' sampler:unnormalized:clamp:nearest \
// RUN:   --kernel query 'out:i32[12]' 'image-in:f32[4x2]=iota' 'image-in:u32[2x3x4]=iota' 'image-out:u32[2]' > %t.out
// RUN: FileCheck %s < %t.out
// RUN: sort -u %t.out | grep '\[' | count 3

// SPIRV-DAG: OpConstantSampler {{%[^ ]+}} Repeat 1 Linear
// SPIRV-DAG: OpConstantSampler {{%[^ ]+}} ClampToEdge 0 Nearest
// SPIRV-DAG: OpImageRead {{.*}} ZeroExtend
constant sampler_t repeat = CLK_NORMALIZED_COORDS_TRUE | CLK_ADDRESS_REPEAT | CLK_FILTER_LINEAR;

// CHECK: sample[0]: 20 0 12 2
kernel void sample(global float4 *out, read_only image2d_t image, sampler_t border) {
  const sampler_t edge = CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_NEAREST;
  *out = (float4)(read_imagef(image, (int2)(1, 1)).x, read_imagef(image, border, (int2)(9, 0)).x,
                  read_imagef(image, edge, (int2)(9, 0)).x, read_imagef(image, repeat, (float2)(1.25f, 0.25f)).x);
}

// CHECK: query[0]: 4 2 2 3 4 0 4 2 1 1 2 4
// CHECK: query[3]: 0 0 0 0 92 93 94 95
kernel void query(global int *out, read_only image2d_t flat, read_only image3d_t deep, write_only image1d_t line) {
  vstore8((int8)(get_image_dim(flat), get_image_dim(deep), get_image_width(flat), get_image_height(flat)), 0, out);
  vstore4((int4)(get_image_channel_order(flat) == CLK_RGBA, get_image_channel_data_type(deep) == CLK_UNSIGNED_INT32,
                 get_image_width(line), get_image_depth(deep)), 2, out);
  write_imageui(line, 1, read_imageui(deep, (int4)(1, 2, 3, 0)));
}
