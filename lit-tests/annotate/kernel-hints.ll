; Limits on a kernel's launches, and its registers. All are hints.
; REQUIRES: spirv-tools-2026
; RUN: %translate %s --strict --spirv-max-version=1.3 | not grep 'OpExecutionMode\|OpDecorate'
; RUN: %translate %s --strict | FileCheck %s --check-prefix=CORE --implicit-check-not=OpDecorate
; CORE: OpDecorate %limited UserSemantic "num-thread-per-eu 4"

; RUN: %translate %s --strict --spirv-ext=+all | FileCheck %s --implicit-check-not=OpExecutionMode --implicit-check-not=OpDecorate
; CHECK: OpExecutionMode %limited MaxWorkgroupSizeINTEL 8 4 1
; CHECK: OpExecutionMode %limited MaxWorkDimINTEL 2
; CHECK: OpExecutionMode %limited NoGlobalOffsetINTEL
; CHECK: OpExecutionMode %limited MaximumRegistersINTEL 2
; CHECK: OpExecutionMode %automatic NamedMaximumRegistersINTEL AutoINTEL
; CHECK: OpExecutionMode %listed MaximumRegistersINTEL 128
; CHECK: OpDecorate %target ReferencedIndirectlyINTEL

define spir_kernel void @limited() !max_work_group_size !{i32 8, i32 4} !max_global_work_dim !{i32 2} !no_global_work_offset !{} !RegisterAllocMode !{i32 2} {
  ret void
}

define spir_kernel void @automatic() !RegisterAllocMode !{!"AutoINTEL"} !no_global_work_offset !{i32 0} {
  ret void
}

define spir_kernel void @listed() {
  ret void
}

define internal spir_func void @target() "referenced-indirectly" {
  ret void
}

!spirv.ExecutionMode = !{!0}
!0 = !{ptr @listed, i32 6462, i32 128}
