; RUN: %print-after normalize %s | FileCheck %s --check-prefix=BEFORE --implicit-check-not='!' --implicit-check-not=Merge
; RUN: %print-after annotate %s | FileCheck %s
; BEFORE: @run(

; CHECK: @limit = addrspace(2) constant i32 9, align 16{{.*}} !Constant
@limit = addrspace(2) constant i32 9, align 16

; CHECK: @run(ptr addrspace(1) no_alias !FuncParamAttr(4) !Alignment(8) %0, i32 %1) !LocalSize(8, 2, 1) {
; CHECK: OpLoopMerge
; CHECK-NEXT: br i1
define spir_kernel void @run(ptr addrspace(1) noalias align 8 %out, i32 %n) !reqd_work_group_size !0 {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  store volatile i32 %i, ptr addrspace(1) %out
  %next = add i32 %i, 1
  %again = icmp ult i32 %next, %n
  br i1 %again, label %loop, label %done, !llvm.loop !1
done:
  ret void
}

!0 = !{i32 8, i32 2, i32 1}
!1 = distinct !{!1, !2}
!2 = !{!"llvm.loop.unroll.disable"}
