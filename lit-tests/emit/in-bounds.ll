; A chain is in bounds only if none of its partial sums can leave the object.
; RUN: %translate %s | FileCheck %s
; CHECK: OpInBoundsAccessChain %_ptr_CrossWorkgroup_uint %row %uint_1 %i
; CHECK: OpAccessChain %_ptr_CrossWorkgroup_uint %row %uint_1 %{{[0-9]+}}
; CHECK: OpPtrAccessChain %_ptr_CrossWorkgroup_uint %row %uint_4294967295 %uint_1 %uint_3

%struct.Row = type { float, [4 x i32] }

define spir_kernel void @run(ptr addrspace(1) %row, i64 %i, i64 %any) {
  %j = and i64 %any, 3
  %same.order = getelementptr inbounds %struct.Row, ptr addrspace(1) %row, i64 0, i32 1, i64 %i
  store i32 1, ptr addrspace(1) %same.order
  %index.first = getelementptr inbounds i32, ptr addrspace(1) %row, i64 %j
  %reordered = getelementptr inbounds i8, ptr addrspace(1) %index.first, i64 4
  store i32 2, ptr addrspace(1) %reordered
  %before = getelementptr inbounds i8, ptr addrspace(1) %row, i64 -4
  store i32 3, ptr addrspace(1) %before
  ret void
}
