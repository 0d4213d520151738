; Alignment, volatility and fast-math flags reach the output, and capabilities follow from use.
; RUN: %translate %s | FileCheck %s --implicit-check-not='OpCapability {{Int16|Float64|Float16$|Linkage}}' \
; RUN:   --implicit-check-not=NotInf
; RUN: %translate %s --spirv-max-version=1.6 | FileCheck %s --check-prefix=NEW
; NEW: FPFastMathMode NotInf
; CHECK: OpCapability Float16Buffer
; CHECK-DAG: Alignment 64
; CHECK-DAG: FPFastMathMode Fast
; CHECK-DAG: FPFastMathMode NotNaN|NSZ
; CHECK: OpLoad %float %in Volatile|Aligned 2
; CHECK: OpStore %{{.*}} Aligned|Nontemporal 16

define spir_kernel void @run(ptr addrspace(1) %in, ptr addrspace(1) %halves) !kernel_arg_base_type !1 {
  %slot = alloca float, align 64
  %a = load volatile float, ptr addrspace(1) %in, align 2
  %b = fmul fast float %a, %a
  %c = fadd nnan nsz float %b, %a
  %d = fneg ninf float %c
  store float %d, ptr %slot, align 16, !nontemporal !0
  ret void
}

!0 = !{i32 1}
!1 = !{!"float*", !"half*"}
