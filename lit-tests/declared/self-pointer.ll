; A struct that points to itself. Only its declaration says so: the kernel copies it whole.
; RUN: %translate %s | FileCheck %s --implicit-check-not=OpBitcast
; RUN: llvm-as-14 %s -o %t.bc && %translate %t.bc | FileCheck %s --implicit-check-not=OpBitcast
; CHECK: OpTypeForwardPointer %_ptr_CrossWorkgroup_struct_Link
; CHECK: %struct_Link = OpTypeStruct %uint %_ptr_CrossWorkgroup_struct_Link{{$}}
; CHECK: OpTypeFunction %void %_ptr_CrossWorkgroup_struct_Link %_ptr_CrossWorkgroup_struct_Link{{$}}

target datalayout = "e-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024"
target triple = "spir64-unknown-unknown"

%struct.Link = type { i32, %struct.Link addrspace(1)* }

define spir_kernel void @copy(%struct.Link addrspace(1)* %to, %struct.Link addrspace(1)* %from) {
  %link = load %struct.Link, %struct.Link addrspace(1)* %from, align 8
  store %struct.Link %link, %struct.Link addrspace(1)* %to, align 8
  ret void
}
