; Arithmetic that is called by SPIR-V's names is not fused either, and `reflect` knows what a quad operation needs.

; RUN: %vulkan %s | FileCheck %s
; RUN: llvm2spv reflect %t.vk.spv | grep VK_SUBGROUP_FEATURE_QUAD_BIT

; CHECK: OpDecorate [[PRODUCT:%[0-9]+]] NoContraction
; CHECK: OpDecorate [[SUM:%[0-9]+]] NoContraction
; CHECK: [[PRODUCT]] = OpFMul
; CHECK: [[SUM]] = OpFAdd

define spir_kernel void @run(ptr addrspace(1) %out, float %x) {
  %product = call spir_func float @_Z12__spirv_FMulff(float %x, float %x)
  %sum = call spir_func float @_Z12__spirv_FAddff(float %product, float %x)
  %swapped = call spir_func float @_Z31__spirv_GroupNonUniformQuadSwapifi(i32 3, float %sum, i32 1)
  store float %swapped, ptr addrspace(1) %out
  ret void
}

declare spir_func float @_Z12__spirv_FMulff(float, float)
declare spir_func float @_Z12__spirv_FAddff(float, float)
declare spir_func float @_Z31__spirv_GroupNonUniformQuadSwapifi(i32, float, i32)
