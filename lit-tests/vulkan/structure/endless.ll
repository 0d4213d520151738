; An endless loop has a merge block that nothing reaches. A shared `unreachable` is no join, and needs no guard.

; RUN: %vulkan %s | FileCheck %s --implicit-check-not=OpPhi

; CHECK: OpSwitch
; CHECK: OpUnreachable
; CHECK: OpLoopMerge [[END:%[0-9]+]]
; CHECK: OpUnreachable
; CHECK: [[END]] = OpLabel
; CHECK-NEXT: OpUnreachable

define spir_kernel void @run(ptr addrspace(1) %out, i32 %n) {
  switch i32 %n, label %never [ i32 0, label %loop
                                i32 1, label %done ]
never:
  unreachable
loop:
  %flag = load volatile i32, ptr addrspace(1) %out
  %is_negative = icmp slt i32 %flag, 0
  br i1 %is_negative, label %never, label %loop
done:
  ret void
}
