; Only the mode for special values depends on fast-math flags, and a conversion from an integer rounds too.

; RUN: %vulkan %s --vulkan-float-modes=special-values:32,denormals:32,special-values:64,round-to-even:64,denormals:16 \
; RUN:   | FileCheck %s --implicit-check-not=OpExecutionMode
; CHECK: OpExecutionMode %run DenormPreserve 32
; CHECK: OpExecutionMode %run RoundingModeRTE 64

; RUN: exits-with 2 llvm2spv %s --vulkan-float-modes=denormals:32,flush-denormals:32 2>&1 | FileCheck %s --check-prefix=BOTH
; BOTH: flush-denormals:32 contradicts an earlier mode

define spir_kernel void @run(ptr addrspace(1) %out, ptr addrspace(1) %wide, float %x, i64 %n) {
  %square = fmul nnan ninf nsz float %x, %x
  store float %square, ptr addrspace(1) %out
  %converted = sitofp i64 %n to double
  store double %converted, ptr addrspace(1) %wide
  ret void
}
