; A kernel gets ContractionOff if it reaches a product and a sum that LLVM may not fuse.
; RUN: %translate %s | FileCheck %s --implicit-check-not=ContractionOff
; RUN: %translate %s --spirv-fp-contract=fast | not grep ContractionOff
; RUN: %translate %s --spirv-fp-contract=off | grep ContractionOff | count 5

declare float @llvm.fmuladd.f32(float, float, float)
declare spir_func void @elsewhere()

define internal spir_func float @strict(float %x) {
  %product = fmul float %x, %x
  %sum = fadd float %product, %x
  ret float %sum
}

define internal spir_func float @between(float %x) {
  %y = call spir_func float @strict(float %x)
  ret float %y
}

; CHECK: OpExecutionMode %through_calls ContractionOff
define spir_kernel void @through_calls(ptr addrspace(1) %out, float %x) {
  %y = call spir_func float @between(float %x)
  store float %y, ptr addrspace(1) %out
  ret void
}

; CHECK: OpExecutionMode %through_memory ContractionOff
define spir_kernel void @through_memory(ptr addrspace(1) %out, float %x) {
  %slot = alloca float
  %product = fmul float %x, %x
  store float %product, ptr %slot
  %loaded = load float, ptr %slot
  %difference = fsub float %x, %loaded
  store float %difference, ptr addrspace(1) %out
  ret void
}

; CHECK: OpExecutionMode %unseen ContractionOff
define spir_kernel void @unseen() {
  call spir_func void @elsewhere()
  ret void
}

define spir_kernel void @flagged(ptr addrspace(1) %out, float %x) {
  %product = fmul contract float %x, %x
  %sum = fadd contract float %product, %x
  store float %sum, ptr addrspace(1) %out
  ret void
}

define spir_kernel void @unrelated(ptr addrspace(1) %out, float %x) {
  %sum = fadd float %x, %x
  %fused = call float @llvm.fmuladd.f32(float %sum, float %x, float %x)
  %product = fmul float %fused, %x
  store float %product, ptr addrspace(1) %out
  ret void
}
