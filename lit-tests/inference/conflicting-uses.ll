; One member is used at two types. The conflict costs a cast there and does not spread.
; RUN: %translate %s | FileCheck %s --implicit-check-not=OpBitcast
; CHECK: %struct_Box = OpTypeStruct %_ptr_CrossWorkgroup_struct_Box %_ptr_CrossWorkgroup_ulong
; CHECK: OpBitcast %_ptr_CrossWorkgroup_float

%struct.Box = type { ptr addrspace(1), ptr addrspace(1) }

define spir_kernel void @open(ptr addrspace(1) %outer) {
  %inner.slot = getelementptr inbounds %struct.Box, ptr addrspace(1) %outer, i64 0, i32 0
  %inner = load ptr addrspace(1), ptr addrspace(1) %inner.slot, align 8
  %payload.slot = getelementptr inbounds %struct.Box, ptr addrspace(1) %inner, i64 0, i32 1
  %payload = load ptr addrspace(1), ptr addrspace(1) %payload.slot, align 8
  %bits = load i64, ptr addrspace(1) %payload, align 8
  %number = sitofp i64 %bits to float
  store float %number, ptr addrspace(1) %payload, align 8
  ret void
}
