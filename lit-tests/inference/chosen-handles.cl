// clang 14 spells handles as pointers, and its optimizer selects between them. SPIR-V needs a branch.
// RUN: clang-14 %opencl -O2 %s -o %t.bc && llvm-dis-22 %t.bc -o - | grep 'select.* ptr addrspace(1)'
// RUN: %translate %t.bc | FileCheck %s --implicit-check-not=OpSelect
// RUN: run-kernel %t.spv --not-on rusticl 'it crashes on an image chosen at run time' \
// RUN:   --kernel pick 'out:f32[2]' 'image-in:f32[1x1]=1,0,0,0' 'image-in:f32[1x1]=2,0,0,0' --global 2 \
// RUN:   | FileCheck %s --check-prefix=RESULT
// CHECK: OpImageRead
// RESULT: pick[0]: 2{{[.0]*}} 1{{[.0]*$}}

kernel void pick(global float *out, read_only image2d_t first, read_only image2d_t second) {
  float4 texel;
  if (get_global_id(0))
    texel = read_imagef(first, (int2)0);
  else
    texel = read_imagef(second, (int2)0);
  out[get_global_id(0)] = texel.x;
}
