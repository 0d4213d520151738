; Conversions keep a directed rounding mode, and constrained arithmetic in the default one is plain.
; RUN: %translate %s | FileCheck %s

; CHECK-DAG: OpDecorate [[DOWN:%[^ ]+]] FPRoundingMode RTN
; CHECK-DAG: OpDecorate [[UP:%[^ ]+]] FPRoundingMode RTP
define spir_func i1 @compare(double %x, i24 %n) strictfp {
; CHECK: [[DOWN]] = OpFConvert %float
  %a = call float @llvm.fptrunc.round.f32.f64(double %x, metadata !"round.downward")
; CHECK: [[UP]] = OpConvertSToF %float
  %b = call float @llvm.experimental.constrained.sitofp.f32.i24(i24 %n, metadata !"round.upward", metadata !"fpexcept.ignore")
; CHECK: [[SUM:%[^ ]+]] = OpFAdd %float [[DOWN]] [[UP]]
  %c = call float @llvm.experimental.constrained.fadd.f32(float %a, float %b, metadata !"round.dynamic", metadata !"fpexcept.strict")
; CHECK: [[ROOT:%[^ ]+]] = OpExtInst %float {{.*}} sqrt [[SUM]]{{$}}
  %d = call float @llvm.experimental.constrained.sqrt.f32(float %c, metadata !"round.tonearest", metadata !"fpexcept.strict")
; CHECK: OpFUnordLessThan %bool [[ROOT]] [[DOWN]]
  %r = call i1 @llvm.experimental.constrained.fcmp.f32(float %d, float %a, metadata !"ult", metadata !"fpexcept.strict")
  ret i1 %r
}

; CHECK: [[SAME:%[^ ]+]] = OpFunctionParameter %double
; CHECK: OpReturnValue [[SAME]]
define spir_func double @nothing_to_round(double %x) {
  %r = call double @llvm.fptrunc.round.f64.f64(double %x, metadata !"round.downward")
  ret double %r
}
