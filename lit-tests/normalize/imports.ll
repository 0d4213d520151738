; An import keeps its signature, or the user hears of it.
; RUN: rm -rf %t && split-file %s %t
; RUN: not %translate %t/intrinsic.ll --spirv-allow-unknown-intrinsics 2>&1 | FileCheck %t/intrinsic.ll
; RUN: %translate %t/function.ll 2>&1 | FileCheck %t/function.ll

;--- intrinsic.ll
; CHECK: error: {{.*}}in @f, at `{{.*}}`: the type `<32 x i16>` of an import belongs to SPV_INTEL_vector_compute
declare <32 x i16> @llvm.genx.tile(i64)
define spir_func void @f() {
  %tile = call <32 x i16> @llvm.genx.tile(i64 0)
  ret void
}

;--- function.ll
; CHECK: warning: {{.*}}@odd(i24 1)`: the type `i24` of an import is not in SPIR-V, so another stands in for it
; CHECK: warning: {{.*}}the type `bfloat` of an import needs SPV_KHR_bfloat16
; CHECK-NOT: warning
declare spir_func void @odd(i24)
declare spir_func bfloat @short()
declare spir_func void @unused(i48)
define spir_func i40 @f(i40 %x) {
  call spir_func void @odd(i24 1)
  %short = call spir_func bfloat @short()
  %count = call i40 @llvm.ctpop.i40(i40 %x)
  ret i40 %count
}
