; RUN: %print-after infer %s | FileCheck %s

; CHECK: %struct.Node = type { i32, %struct.Node addrspace(1)* }
%struct.Node = type { i32, ptr addrspace(1) }

; The pointers that start an address get pointees. An offset has none yet.
; CHECK-LABEL: define i32 @second_value(%struct.Node addrspace(1)* %0) {
; CHECK: offset inbounds ptr addrspace(1), %struct.Node addrspace(1)* %0, i64 8
define spir_func i32 @second_value(ptr addrspace(1) %node) {
  %link = getelementptr inbounds %struct.Node, ptr addrspace(1) %node, i64 0, i32 1
  %next = load ptr addrspace(1), ptr addrspace(1) %link
  %again = getelementptr inbounds %struct.Node, ptr addrspace(1) %next, i64 1
  %value = load i32, ptr addrspace(1) %again
  ret i32 %value
}

; CHECK-LABEL: define float addrspace(1)* @either(i1 %0, float addrspace(1)* %1, float addrspace(1)* %2) {
; CHECK: select float addrspace(1)*, i1 %0, %1, %2
define spir_func ptr addrspace(1) @either(i1 %c, ptr addrspace(1) %a, ptr addrspace(1) %b) {
  %p = select i1 %c, ptr addrspace(1) %a, ptr addrspace(1) %b
  store float 1.0, ptr addrspace(1) %p
  ret ptr addrspace(1) %p
}

; CHECK-LABEL: define void @unused(i8 addrspace(3)* %0) {
define spir_func void @unused(ptr addrspace(3) %p) {
  ret void
}
