// An image that comes out of memory can be any of the kernel's, but only of those with samples if it has them.

// RUN: clang-22 %opencl -O0 %s -o %t.bc && %vulkan %t.bc | FileCheck %s --implicit-check-not=OpImageFetch
// CHECK: OpImageFetch {{.*}} Sample

#pragma OPENCL EXTENSION cl_khr_gl_msaa_sharing : enable

kernel void run(global float4 *out, image2d_t plain, image2d_msaa_t sampled) {
  *out = ^{ return read_imagef(sampled, (int2)0, 1); }();
}
