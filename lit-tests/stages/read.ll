; RUN: %print-after read %s | FileCheck %s

; CHECK: %struct.Node = type { i32, [4 x float], ptr addrspace(1) }
%struct.Node = type { i32, [4 x float], ptr addrspace(1) }

; CHECK: @table = addrspace(1) global [4 x i32] [i32 1, i32 2, i32 3, i32 -4]
; CHECK: @"the third\n" = addrspace(1) global ptr addrspace(1) offset (ptr addrspace(1) @table, 8)
@table = addrspace(1) global [4 x i32] [i32 1, i32 2, i32 3, i32 -4]
@"the third\0A" = addrspace(1) global ptr addrspace(1) getelementptr (i32, ptr addrspace(1) @table, i64 2)

; A getelementptr becomes an offset for each variable index, and one for each run of constant ones.
; CHECK-LABEL: define float @weight(ptr addrspace(1) %0, i64 %1) {
; CHECK-NEXT: b0:
; CHECK-NEXT: [[ARRAY:%.+]] = offset inbounds ptr addrspace(1), %0, i64 4, stride 1, into %struct.Node
; CHECK-NEXT: [[ELEMENT:%.+]] = offset inbounds ptr addrspace(1), [[ARRAY]], i64 %1, stride 4, into float, one of 4
; CHECK-NEXT: load float, ptr addrspace(1) [[ELEMENT]], align 4
define spir_func float @weight(ptr addrspace(1) %node, i64 %i) {
  %p = getelementptr inbounds %struct.Node, ptr addrspace(1) %node, i64 0, i32 1, i64 %i
  %v = load float, ptr addrspace(1) %p
  ret float %v
}

; A constant expression becomes an instruction that opens the function.
; CHECK-LABEL: define void @second(i1 %0) {
; CHECK-NEXT: b0:
; CHECK-NEXT: [[SECOND:%.+]] = offset ptr addrspace(1), @table, i64 4, stride 1
; CHECK-NEXT: br i1 %0, %b1, %b2
; CHECK-NEXT: b1:
; CHECK-NEXT: store volatile ptr addrspace(1) [[SECOND]], i32 7, align 4
define spir_func void @second(i1 %c) {
  br i1 %c, label %write, label %done
write:
  store volatile i32 7, ptr addrspace(1) getelementptr (i32, ptr addrspace(1) @table, i64 1)
  br label %done
done:
  ret void
}
