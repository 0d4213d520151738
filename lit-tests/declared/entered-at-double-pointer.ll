; A pointer to a pointer is met first, and cannot itself be forward-declared.
; RUN: %translate %s | FileCheck %s --implicit-check-not=OpBitcast
; RUN: llvm-as-14 %s -o %t.bc && %translate %t.bc | FileCheck %s --implicit-check-not=OpBitcast
; CHECK: OpTypeForwardPointer [[ONE:%[a-zA-Z0-9_]+]] CrossWorkgroup
; CHECK: [[TWO:%[a-zA-Z0-9_]+]] = OpTypePointer CrossWorkgroup [[ONE]]
; CHECK: %struct_Bucket = OpTypeStruct [[ONE]] [[TWO]]{{$}}
; CHECK: [[ONE]] = OpTypePointer CrossWorkgroup %struct_Bucket
; CHECK: OpFunctionParameter [[TWO]]

target datalayout = "e-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024"
target triple = "spir64-unknown-unknown"

%struct.Bucket = type { %struct.Bucket addrspace(1)*, %struct.Bucket addrspace(1)* addrspace(1)* }

define spir_kernel void @clear(%struct.Bucket addrspace(1)* addrspace(1)* %head) {
  store %struct.Bucket addrspace(1)* null, %struct.Bucket addrspace(1)* addrspace(1)* %head, align 8
  ret void
}
