; RUN: %print-after address %s | FileCheck %s --implicit-check-not=offset --implicit-check-not='ptr '

%struct.Node = type { i32, [4 x float] }

; CHECK: @third = addrspace(1) global i32 addrspace(1)* chain ([4 x i32] addrspace(1)* @table, i32 0, i32 2)
@table = addrspace(1) global [4 x i32] zeroinitializer
@third = addrspace(1) global ptr addrspace(1) getelementptr (i8, ptr addrspace(1) @table, i64 8)

; Two offsets make one chain.
; CHECK-LABEL: @weight(
; CHECK: [[ELEMENT:%.+]] = chain inbounds stated float addrspace(1)*, %struct.Node addrspace(1)* %0, i32 0, i32 1, i64 %1
; CHECK-NEXT: load float, float addrspace(1)* [[ELEMENT]]
define spir_func float @weight(ptr addrspace(1) %node, i64 %i) {
  %p = getelementptr inbounds %struct.Node, ptr addrspace(1) %node, i64 0, i32 1, i64 %i
  %v = load float, ptr addrspace(1) %p
  ret float %v
}

; A cast stands where its operand is defined, and serves both branches.
; CHECK-LABEL: @punned(
; CHECK: [[CELL:%.+]] = alloca i32*, of i32
; CHECK-NEXT: [[CAST:%.+]] = bitcast float*, i32* [[CELL]]
; CHECK-NEXT: br i1
; CHECK-NOT: bitcast
; CHECK: store float* [[CAST]], float 1.0
; CHECK-NOT: bitcast
; CHECK: store float* [[CAST]], float 2.0
define spir_func void @punned(i1 %c) {
  %cell = alloca i32
  br i1 %c, label %one, label %two
one:
  store float 1.0, ptr %cell
  ret void
two:
  store float 2.0, ptr %cell
  ret void
}

; Null takes the type of each use.
; CHECK-LABEL: @clear(
; CHECK: store i32 addrspace(1)* addrspace(1)* @third, i32 addrspace(1)* null
define spir_func void @clear() {
  store ptr addrspace(1) null, ptr addrspace(1) @third
  ret void
}
