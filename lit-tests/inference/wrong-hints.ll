; A signature and TBAA that contradict the accesses cost casts, and change no result.
; RUN: %translate %s | FileCheck %s
; RUN: run-kernel %t.spv | FileCheck %s --check-prefix=RESULT
; CHECK: OpBitcast
; RESULT: run[0]: 0000000000007a9fc4e9000000e90e{{$}}

define spir_kernel void @run(ptr addrspace(1) %out, ptr addrspace(1) %in) !kernel_arg_base_type !0 {
  %a.at = getelementptr inbounds i8, ptr addrspace(1) %in, i64 3
  %a = load i32, ptr addrspace(1) %a.at, align 1, !tbaa !1
  %a.to = getelementptr inbounds i8, ptr addrspace(1) %out, i64 6
  store i32 %a, ptr addrspace(1) %a.to, align 2, !tbaa !1
  %b.at = getelementptr inbounds i8, ptr addrspace(1) %in, i64 6
  %b = load i16, ptr addrspace(1) %b.at, align 2, !tbaa !6
  %b.to = getelementptr inbounds i8, ptr addrspace(1) %out, i64 13
  store i16 %b, ptr addrspace(1) %b.to, align 1, !tbaa !6
  ret void
}

!0 = !{!"struct Odd*", !"double*"}
!1 = !{!2, !3, i64 6}
!2 = !{!"Odd", !3, i64 0, !3, i64 6, !3, i64 7}
!3 = !{!"long", !4, i64 0}
!4 = !{!"omnipotent char", !5, i64 0}
!5 = !{!"Simple C/C++ TBAA"}
!6 = !{!2, !3, i64 7}
