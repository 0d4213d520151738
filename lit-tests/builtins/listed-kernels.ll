; SPIR 1.2 lists kernels and their attributes in !opencl.kernels.
; RUN: %translate %s | FileCheck %s
; CHECK: OpEntryPoint Kernel %run "run"
; CHECK: OpExecutionMode %run LocalSize 8 1 1
; CHECK: [[IMAGE:%[^ ]+]] = OpTypeImage %void 2D 0 1 0 0 Unknown WriteOnly
; CHECK: OpFunctionParameter [[IMAGE]]
define spir_kernel void @run(ptr addrspace(1) captures(none) %unused) {
  ret void
}

!opencl.kernels = !{!0}
!0 = !{ptr @run, !1, !2, !3}
!1 = !{!"reqd_work_group_size", i32 8, i32 1, i32 1}
!2 = !{!"kernel_arg_access_qual", !"write_only"}
!3 = !{!"kernel_arg_type", !"image2d_array_t"}
