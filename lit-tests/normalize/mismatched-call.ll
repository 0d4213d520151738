; A value that is passed for a `byval` parameter goes through memory, in whichever space the parameter has.
; RUN: %translate %s | FileCheck %s

; CHECK-DAG: OpStore [[SLOT:%[0-9]+]] %uint_7
; CHECK-DAG: [[GENERIC:%[0-9]+]] = OpPtrCastToGeneric {{%[^ ]+}} [[SLOT]]
; CHECK: OpFunctionCall %void %take [[GENERIC]]
define spir_func void @give() {
  call spir_func void @take(i32 7)
  ret void
}

declare spir_func void @take(ptr addrspace(4) byval(i32))
