; A frozen value passes through a volatile variable only if its computation cannot be rid of poison.
; RUN: %translate %s | FileCheck %s --implicit-check-not=NoSignedWrap

; CHECK: SaturatedConversion

; CHECK-LABEL: %from_arithmetic = OpFunction
; CHECK-NOT: OpVariable
; CHECK: OpFunctionEnd
define spir_kernel void @from_arithmetic(ptr addrspace(1) %out, ptr addrspace(2) %table, i32 %x) {
  %entry = load i32, ptr addrspace(2) %table
  %sum = add nsw i32 %x, %entry
  %shifted = shl nsw i32 %sum, %x
  %frozen = freeze i32 %shifted
  store i32 %frozen, ptr addrspace(1) %out
  ret void
}

; CHECK-LABEL: %from_host_memory = OpFunction
; CHECK-NOT: OpVariable
; CHECK: OpFunctionEnd
define spir_kernel void @from_host_memory(ptr addrspace(1) %buffer) {
  %number = load float, ptr addrspace(1) %buffer
  %whole = fptosi float %number to i32
  %frozen = freeze i32 %whole
  store i32 %frozen, ptr addrspace(1) %buffer
  ret void
}

; CHECK-LABEL: %from_an_earlier_round = OpFunction
; CHECK: OpLoad %uint {{.*}} Volatile
define spir_kernel void @from_an_earlier_round(ptr addrspace(1) %buffer, i1 %again) {
  br label %loop
loop:
  %old = load i32, ptr addrspace(1) %buffer
  %frozen = freeze i32 %old
  br label %latch
latch:
  store i32 poison, ptr addrspace(1) %buffer
  br i1 %again, label %loop, label %done
done:
  ret void
}

; CHECK-LABEL: %from_noundef = OpFunction
; CHECK-NOT: OpVariable
; CHECK: OpFunctionEnd
define spir_func i32 @from_noundef(i32 noundef %x) {
  %sum = add nsw i32 %x, 1
  %frozen = freeze i32 %sum
  ret i32 %frozen
}

; CHECK-LABEL: %from_parameter = OpFunction
; CHECK: OpLoad %uint {{.*}} Volatile
; CHECK-NOT: OpLoad
define spir_func i32 @from_parameter(i32 %x) {
  %once = freeze i32 %x
  %sum = add nsw i32 %once, 1
  %twice = freeze i32 %sum
  ret i32 %twice
}
