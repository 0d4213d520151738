; RUN: %print-after normalize %s | FileCheck %s

; CHECK-LABEL: define i32 @odd_width(i32 %0) {
; CHECK: add i32, %0, 1
; CHECK-NOT: i24
define spir_func i24 @odd_width(i24 %x) {
  %y = add i24 %x, 1
  ret i24 %y
}

; CHECK-LABEL: @boolean_sum(
; CHECK: xor i1, %0, %1
define spir_func i1 @boolean_sum(i1 %a, i1 %b) {
  %sum = add i1 %a, %b
  ret i1 %sum
}

; CHECK-LABEL: @count(
; CHECK: [[VIEW:%.+]] = view ptr addrspace(1), %0, as i32
; CHECK-NEXT: OpAtomicIAdd i32, ptr addrspace(1) [[VIEW]], 2, 0, 5
define spir_func i32 @count(ptr addrspace(1) %p) {
  %old = atomicrmw add ptr addrspace(1) %p, i32 5 syncscope("workgroup") monotonic
  ret i32 %old
}

; Blocks follow their dominators, and the unreachable one is gone.
; CHECK-LABEL: @order(
; CHECK-NEXT: b0:
; CHECK-NEXT: br %b3
; CHECK-NEXT: b3:
; CHECK-NEXT: br %b1
; CHECK-NEXT: b1:
; CHECK-NEXT: ret
; CHECK-NEXT: }
define spir_func void @order() {
  br label %middle
last:
  ret void
never:
  br label %last
middle:
  br label %last
}
