; SPIR-V 1.6 has no sampled image of a buffer, so a hint must not raise such a module to that version.

; RUN: %translate %s --spirv-max-version=1.6 | FileCheck %s --implicit-check-not=FPFastMathMode
; CHECK: Version: 1.0
; CHECK: OpTypeSampledImage

define spir_func float @f(target("spirv.SampledImage", void, 5, 0, 0, 0, 0, 0, 0) %image, float %x) {
  %negated = fneg nnan float %x
  ret float %negated
}
