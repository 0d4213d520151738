// What a host must bind and push for images, samplers and printf. It prints the same as on an OpenCL driver.
// RUN: clang-22 %opencl -O2 %s -o %t.bc && %translate %t.bc > /dev/null && %vulkan %t.bc > /dev/null
// RUN: llvm2spv reflect %t.vk.spv | FileCheck %s --check-prefix=JSON
// RUN: run-kernel %t.spv %t.vk.spv --not-on rusticl 'one OpenCL driver is enough here' \
// RUN:   --kernel run image-in:f32[2x2x2]=iota sampler:unnormalized:edge:nearest image-out:f32[1x1] | FileCheck %s

// JSON:      "shaderStorageImageWriteWithoutFormat"
// JSON:      "kind": "sampled_image",
// JSON:      "channel_data_type": {{[0-9]+}},
// JSON-NEXT: "channel_order": null,
// JSON:      "kind": "sampler",
// JSON:      "sampler_bits": {{[0-9]+}}
// JSON:      "kind": "storage_image",
// JSON:      "literal_samplers": [
// JSON:      "bits": 23,
// JSON:      "printf": {
// JSON:      "text": "%s: %x %.1v2hlf\n"

// CHECK:      type: 10de 4.0,5.0
// CHECK-NEXT: run[2]: 28 29 30 31
kernel void run(read_only image3d_t in, sampler_t sampler, write_only image2d_t out) {
  const sampler_t repeat = CLK_NORMALIZED_COORDS_TRUE | CLK_ADDRESS_REPEAT | CLK_FILTER_NEAREST;
  float4 wrapped = read_imagef(in, repeat, (float4)(1.75f, 0.25f, 0.25f, 0));
  printf("%s: %x %.1v2hlf\n", "type", get_image_channel_data_type(in), wrapped.xy);
  write_imagef(out, (int2)0, read_imagef(in, sampler, (int4)(1, 1, 5, 0)));
}
