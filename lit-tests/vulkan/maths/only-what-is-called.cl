// A module gets the functions that it calls, once each, and needs no further type or buffer for them.

// RUN: clang-22 %opencl -O2 %s -o %t.bc
// RUN: %vulkan %t.bc | FileCheck %s --implicit-check-not=Float64 --implicit-check-not=Int16 \
// RUN:   --implicit-check-not=ConstantData --implicit-check-not=__llvm2spv_{{[a-z]+}}_f32_{{[0-9]+}}\"
// CHECK: OpName %{{.*}} "__llvm2spv_sin_f32_1"
// CHECK: OpName %{{.*}} "__llvm2spv_cos_f32_2"

// The library's arithmetic stays as it is written, whatever the input's may become.
// RUN: %print-after vulkan %t.bc --target-env vulkan1.2 --spirv-fp-contract fast | FileCheck %s --check-prefix=FUSED
// FUSED: define {{.*}} @run
// FUSED: = fadd float, %{{[0-9]+}}, %{{[0-9]+$}}
// FUSED: define {{.*}} @__llvm2spv_sin_f32_1
// FUSED: = fmul float, {{.*}} !NoContraction
// FUSED: = glsl.Fma float, {{.*}} !NoContraction

// No extension passes the bound of clang's division on.
// RUN: %vulkan %t.bc --spirv-ext=+all | FileCheck %s --implicit-check-not=FPMaxError

kernel void run(global float *out, global float *in) { out[0] = sin(in[0]) + sin(in[1]) + cos(in[2] / in[3]); }
