; The array of pointers is met before the struct that contains the same array type.
; RUN: %translate %s | FileCheck %s --implicit-check-not=OpBitcast
; RUN: llvm-as-14 %s -o %t.bc && %translate %t.bc | FileCheck %s --implicit-check-not=OpBitcast
; CHECK: OpTypeForwardPointer [[QUAD:%[a-zA-Z0-9_]+]] CrossWorkgroup
; CHECK: [[FOUR:%[a-zA-Z0-9_]+]] = OpTypeArray [[QUAD]] %uint_4
; CHECK-DAG: %struct_Quad = OpTypeStruct [[FOUR]] %ushort{{$}}
; CHECK-DAG: [[QUAD]] = OpTypePointer CrossWorkgroup %struct_Quad
; CHECK-DAG: [[TABLE:%[a-zA-Z0-9_]+]] = OpTypePointer CrossWorkgroup [[FOUR]]
; CHECK: OpFunctionParameter [[TABLE]]

target datalayout = "e-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024"
target triple = "spir64-unknown-unknown"

%struct.Quad = type { [4 x %struct.Quad addrspace(1)*], i16 }

define spir_kernel void @roots([4 x %struct.Quad addrspace(1)*] addrspace(1)* %table) {
  store [4 x %struct.Quad addrspace(1)*] zeroinitializer, [4 x %struct.Quad addrspace(1)*] addrspace(1)* %table, align 8
  ret void
}
