; The link is the first member, so it is loaded with no getelementptr.
; RUN: %translate %s | FileCheck %s --implicit-check-not=OpBitcast
; CHECK: %struct_Link = OpTypeStruct %_ptr_CrossWorkgroup_struct_Link %uint
; CHECK: OpPhi %_ptr_CrossWorkgroup_struct_Link

%struct.Link = type { ptr addrspace(1), i32 }

define spir_kernel void @mark(ptr addrspace(1) %head) {
entry:
  br label %visit
visit:
  %link = phi ptr addrspace(1) [ %head, %entry ], [ %next, %visit ]
  %next = load ptr addrspace(1), ptr addrspace(1) %link, align 8
  %flag = getelementptr inbounds %struct.Link, ptr addrspace(1) %link, i64 0, i32 1
  store i32 1, ptr addrspace(1) %flag, align 8
  %end = icmp eq ptr addrspace(1) %next, null
  br i1 %end, label %done, label %visit
done:
  ret void
}
