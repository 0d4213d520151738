; Each flag reaches the translation.

; RUN: exits-with 1 %translate %s | FileCheck %s --check-prefix=REFUSED
; RUN: exits-with 1 %translate %s --spirv-allow-unknown-intrinsics=llvm.genx. | FileCheck %s --check-prefix=REFUSED
; REFUSED: llvm2spv: error: {{.*}}: in @k, {{.*}}llvm.vendor.tick

; RUN: %translate %s -spirv-allow-unknown-intrinsics \
; RUN:   | FileCheck %s --implicit-check-not=OpString --implicit-check-not=OpExtension
; RUN: %translate %s --spirv-allow-unknown-intrinsics=llvm.genx.,llvm.vendor. | FileCheck %s
; CHECK: OpName %{{.*}} "values"
; CHECK: LinkageAttributes "llvm.vendor.tick" Import

; DEFINE: %{translate} = %translate %s --spirv-allow-unknown-intrinsics
; RUN: %{translate} -preserve-ocl-kernel-arg-type-metadata-through-string | FileCheck %s --check-prefix=STRINGS
; STRINGS: OpString "kernel_arg_type.k.real*,"

; RUN: %{translate} --spirv-fp-contract=off | grep ContractionOff
; RUN: %{translate} --spirv-fp-contract fast | not grep ContractionOff

; RUN: llvm2spv %fixtures/list.clang22-g.bc -S | grep OpenCL.DebugInfo.100
; RUN: llvm2spv %fixtures/list.clang22-g.bc -S --spirv-debug-info-version=legacy | grep OpenCL.DebugInfo.100
; RUN: llvm2spv %fixtures/list.clang22-g.bc -S --spirv-debug-info-version=nonsemantic-shader-200 | grep NonSemantic
; RUN: llvm2spv %fixtures/list.clang22-g.bc -S --strip-debug | not grep -e Debug -e OpLine

define spir_kernel void @k(ptr addrspace(1) %0) !kernel_arg_type !0 !kernel_arg_name !1 {
  %x = call float @llvm.vendor.tick()
  %square = fmul float %x, %x
  %sum = fadd float %square, %x
  store float %sum, ptr addrspace(1) %0
  ret void
}

declare float @llvm.vendor.tick()

!0 = !{!"real*"}
!1 = !{!"values"}
