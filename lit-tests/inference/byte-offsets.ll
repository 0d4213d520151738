; Byte offsets into a known struct and a float array become access chains.
; RUN: %translate %s | FileCheck %s --implicit-check-not=OpBitcast
; CHECK: OpTypeFunction %void %_ptr_CrossWorkgroup_struct_Link %_ptr_CrossWorkgroup_float
; CHECK: OpInBoundsPtrAccessChain %_ptr_CrossWorkgroup__ptr_CrossWorkgroup_struct_Link %{{[^ ]+}} %uint_2 %uint_1
; CHECK: OpInBoundsPtrAccessChain %_ptr_CrossWorkgroup_float %{{[^ ]+}} %uint_3

%struct.Link = type { i32, ptr addrspace(1) }

define spir_kernel void @skip(ptr addrspace(1) %links, ptr addrspace(1) %weights) {
  %third = getelementptr inbounds %struct.Link, ptr addrspace(1) %links, i64 2
  %next.slot = getelementptr inbounds i8, ptr addrspace(1) %third, i64 8
  %next = load ptr addrspace(1), ptr addrspace(1) %next.slot, align 8
  %after = getelementptr inbounds %struct.Link, ptr addrspace(1) %next, i64 1
  store i32 0, ptr addrspace(1) %after, align 8
  %weight = load float, ptr addrspace(1) %weights, align 4
  %fourth = getelementptr inbounds i8, ptr addrspace(1) %weights, i64 12
  store float %weight, ptr addrspace(1) %fourth, align 4
  ret void
}
