; `contract` and `reassoc` have bits of their own under SPV_INTEL_fp_fast_math_mode.
; REQUIRES: spirv-tools-2026
; RUN: %translate %s --strict | FileCheck %s --check-prefix=CORE --implicit-check-not=FPFastMathMode
; CORE: FPFastMathMode NSZ{{$}}
; CORE: FPFastMathMode Fast{{$}}

; RUN: %translate %s --spirv-ext=+SPV_INTEL_fp_fast_math_mode | FileCheck %s --implicit-check-not=OpDecorate
; CHECK: OpCapability FPFastMathModeINTEL
; CHECK: OpExtension "SPV_INTEL_fp_fast_math_mode"
; CHECK: OpDecorate {{.*}} FPFastMathMode AllowContract{{$}}
; CHECK: OpDecorate {{.*}} FPFastMathMode NSZ|AllowContract|AllowReassoc{{$}}
; CHECK: OpDecorate {{.*}} FPFastMathMode Fast{{$}}
; CHECK: OpExtInst %float {{.*}} mad

; No flag overrides "never".
; RUN: %translate %s --spirv-ext=+SPV_INTEL_fp_fast_math_mode --spirv-fp-contract=off \
; RUN:   | FileCheck %s --check-prefix=OFF --implicit-check-not=AllowContract --implicit-check-not='Mode Fast'
; OFF: FPFastMathMode NSZ|AllowReassoc{{$}}
; OFF: FPFastMathMode NotNaN|NotInf|NSZ|AllowRecip|AllowReassoc{{$}}

; RUN: %translate %s --spirv-ext-inst=none | FileCheck %s --check-prefix=SPLIT --implicit-check-not=OpExtInst
; RUN: %translate %s --spirv-replace-fmuladd-with-ocl-mad=false | FileCheck %s --check-prefix=SPLIT
; SPLIT: [[QUOTIENT:%.*]] = OpFDiv
; SPLIT-NEXT: [[PRODUCT:%.*]] = OpFMul %float [[QUOTIENT]]
; SPLIT-NEXT: OpFAdd %float [[PRODUCT]]

define spir_kernel void @run(ptr addrspace(1) %out, float %x) {
  %product = fmul contract float %x, %x
  %sum = fadd reassoc nsz contract float %product, %x
  %quotient = fdiv fast float %sum, %x
  %result = call float @llvm.fmuladd.f32(float %quotient, float %x, float %x)
  store float %result, ptr addrspace(1) %out
  ret void
}
