; The member is a bare ptr; the way its value is used names the pointee.
; RUN: %translate %s | FileCheck %s --implicit-check-not=OpBitcast
; CHECK: %struct_Link = OpTypeStruct %uint %_ptr_CrossWorkgroup_struct_Link %_ptr_CrossWorkgroup_float

%struct.Link = type { i32, ptr addrspace(1), ptr addrspace(1) }

define spir_kernel void @second(ptr addrspace(1) %head) {
  %next.slot = getelementptr inbounds %struct.Link, ptr addrspace(1) %head, i64 0, i32 1
  %next = load ptr addrspace(1), ptr addrspace(1) %next.slot, align 8
  %data.slot = getelementptr inbounds %struct.Link, ptr addrspace(1) %next, i64 0, i32 2
  %data = load ptr addrspace(1), ptr addrspace(1) %data.slot, align 8
  store float 2.0, ptr addrspace(1) %data, align 4
  ret void
}
