// Every kind of image is read, written and queried as under OpenCL.

// RUN: clang-22 %opencl -O2 %s -o %t.bc && %translate %t.bc > /dev/null && %vulkan %t.bc | FileCheck %s
// RUN: run-kernel %t.spv %t.vk.spv --not-on rusticl 'misreads 1D arrays, and the format of a second image' \
// RUN:   --kernel plane out:f32[7] image-in:f32[3x2]=iota image-out:f32[1x1] sampler:unnormalized:edge:linear \
// RUN:   --kernel volume out:f32[5] image-in:f32[3x3x7]=iota image-in:f32[3x2]=iota sampler:unnormalized:edge:nearest \
// RUN:   --kernel volume out:f32[5] image-in:f32[3x3x7]=iota image-in:f32[3x2]=iota sampler:normalized:edge:nearest \
// RUN:   --kernel arrays out:u32[4] layers-in:u32[3x2]=iota layers-in:u8[2x2x3]=iota layers-out:u16[1x1x2] \
// RUN:   --kernel lines image-in:i8[2]=0,0,0,0,-1,-2,3,4 texels-in:i16[2]=-300,0,0,5 texels-out:i32[2] \
// RUN:   --kernel formats out:x32[4] image-in:u16[3x2] image-out:f32[1x1x1] i32[16] i32[16] \
// RUN:   | FileCheck %s --check-prefix=RESULT

// CHECK-DAG: OpTypeImage %float 2D 0 0 0 1 Unknown{{$}}
// CHECK-DAG: OpTypeImage %int Buffer 0 0 0 2 Unknown{{$}}
// CHECK-DAG: NonReadable
// CHECK: LiteralSampler %uint_0 %uint_0 %uint_20

constant sampler_t border = CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_CLAMP | CLK_FILTER_NEAREST;
constant sampler_t tiled = CLK_NORMALIZED_COORDS_TRUE | CLK_ADDRESS_REPEAT | CLK_FILTER_NEAREST;

// RESULT: plane[0]: 20 16 0 2 8 3 2
// RESULT: plane[2]: 4 5 6 7
kernel void plane(global float *out, read_only image2d_t in, write_only image2d_t copy, sampler_t given) {
  out[0] = read_imagef(in, (int2)(2, 1)).x;
  out[1] = read_imagef(in, border, (int2)(1, 1)).x;
  out[2] = read_imagef(in, border, (int2)(3, 1)).y;
  out[3] = read_imagef(in, given, (float2)(1.0f, 0.5f)).x;
  out[4] = read_imagef(in, tiled, (float2)(1.9f, 2.1f)).x;
  out[5] = get_image_width(in), out[6] = get_image_dim(in).y;
  write_imagef(copy, (int2)0, read_imagef(in, (int2)(1, 0)));
}

// Vulkan samples a volume only by normalized coordinates, which the same sampler then has for the plane too.
// CHECK: NormalizedSamplerMaskPushConstant
// RESULT: volume[0]: 116 4 16 7 112
// RESULT: volume[0]: 248 80 20 7 112
kernel void volume(global float *out, read_only image3d_t in, read_only image2d_t flat, sampler_t given) {
  out[0] = read_imagef(in, given, (float4)(2, 0.9f, 3, 0)).x;
  out[1] = read_imagef(in, given, (float4)(1, 0.1f, 0.3f, 0)).x;
  out[2] = read_imagef(flat, given, (float2)(1, 1)).x;
  out[3] = get_image_depth(in);
  out[4] = read_imagef(in, border, (int4)(1, 0, 3, 0)).x;
}

// RESULT: arrays[0]: 20 44 2 3
// RESULT: arrays[3]: 0 0 0 0 1 2 3 4
kernel void arrays(global uint *out, read_only image1d_array_t rows, read_only image2d_array_t planes,
                   write_only image2d_array_t copy) {
  out[0] = read_imageui(rows, border, (int2)(2, 1)).x;
  out[1] = read_imageui(planes, border, (float4)(1, 1, 1.7f, 0)).x;
  out[2] = get_image_array_size(rows), out[3] = get_image_array_size(planes);
  write_imageui(copy, (int4)(0, 0, 1, 0), (uint4)(1, 2, 3, 4));
}

// RESULT: lines[2]: -1 -2 3 4 -298 2 2 7
kernel void lines(read_only image1d_t line, read_only image1d_buffer_t in, write_only image1d_buffer_t out) {
  write_imagei(out, 0, read_imagei(line, border, 1));
  write_imagei(out, 1, read_imagei(in, 0) + get_image_width(out));
}

// The other arguments are in a uniform buffer, and the formats still in push constants.
// CHECK: ArgumentPodUniform
// CHECK: ImageArgumentInfoChannelOrderPushConstant
// RESULT: formats[0]: 000010b5 000010db 000010de 00000001
kernel void formats(global int *out, read_only image2d_t in, write_only image3d_t unused, int16 a, int16 b) {
  out[0] = get_image_channel_order(in), out[1] = get_image_channel_data_type(in);
  out[2] = get_image_channel_data_type(unused), out[3] = get_image_height(unused) + a.s0 + b.sf;
}
