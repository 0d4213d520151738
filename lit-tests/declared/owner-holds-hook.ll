; Hook points to Owner, which holds Hook by value, so Owner must wait until Hook is declared.
; RUN: %translate %s | FileCheck %s --implicit-check-not=OpBitcast
; RUN: llvm-as-14 %s -o %t.bc && %translate %t.bc | FileCheck %s --implicit-check-not=OpBitcast
; CHECK: OpTypeForwardPointer %_ptr_CrossWorkgroup_struct_Owner
; CHECK: %struct_Hook = OpTypeStruct %_ptr_CrossWorkgroup_struct_Owner{{$}}
; CHECK: %struct_Owner = OpTypeStruct %ulong %struct_Hook %_arr_struct_Hook_uint_2{{$}}
; CHECK: OpTypeFunction %void %_ptr_CrossWorkgroup_struct_Hook %_ptr_CrossWorkgroup_struct_Owner{{$}}

target datalayout = "e-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024"
target triple = "spir64-unknown-unknown"

%struct.Hook = type { %struct.Owner addrspace(1)* }
%struct.Owner = type { i64, %struct.Hook, [2 x %struct.Hook] }

define spir_kernel void @attach(%struct.Hook addrspace(1)* %hook, %struct.Owner addrspace(1)* %owner) {
  %slot = getelementptr inbounds %struct.Hook, %struct.Hook addrspace(1)* %hook, i64 0, i32 0
  store %struct.Owner addrspace(1)* %owner, %struct.Owner addrspace(1)* addrspace(1)* %slot, align 8
  ret void
}
