; Constants of a recursive type that point at each other, listed before what they point to.
; RUN: %translate %s | FileCheck %s --implicit-check-not=OpBitcast
; RUN: llvm-as-14 %s -o %t.bc && %translate %t.bc | FileCheck %s --implicit-check-not=OpBitcast
; CHECK: OpTypeForwardPointer %_ptr_UniformConstant_struct_Step
; CHECK: %struct_Step = OpTypeStruct %uint %_ptr_UniformConstant_struct_Step{{$}}
; CHECK: OpFunctionParameter %_ptr_CrossWorkgroup__ptr_UniformConstant_struct_Step{{$}}

target datalayout = "e-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024"
target triple = "spir64-unknown-unknown"

%struct.Step = type { i32, %struct.Step addrspace(2)* }

@one = addrspace(2) constant %struct.Step { i32 1, %struct.Step addrspace(2)* @two }, align 8
@two = addrspace(2) constant %struct.Step { i32 2, %struct.Step addrspace(2)* null }, align 8

define spir_kernel void @first(%struct.Step addrspace(2)* addrspace(1)* %out) {
  store %struct.Step addrspace(2)* @one, %struct.Step addrspace(2)* addrspace(1)* %out, align 8
  ret void
}
