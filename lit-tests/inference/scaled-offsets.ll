; Variable and constant byte offsets, in either order, become chains with the same address. The two pointers that a
; select hands on may leave their array, and share one cast.
; RUN: %translate %s | FileCheck %s --implicit-check-not=OpBitcast
; RUN: run-kernel %t.spv --kernel run 'out:i32[4]' in:i32=10,11,12,13,14,15 i64=2 | FileCheck %s --check-prefix=RESULT
; CHECK: OpTypeFunction %void %_ptr_CrossWorkgroup_uint %_ptr_CrossWorkgroup_struct_Row %ulong
; CHECK: OpBitcast %_ptr_CrossWorkgroup_uint %in
; CHECK-COUNT-2: AccessChain %_ptr_CrossWorkgroup_uint %in %uint_1 %
; RESULT: run[0]: 13 13 12 11

%struct.Row = type { float, [4 x i32], float }

define spir_kernel void @run(ptr addrspace(1) %out, ptr addrspace(1) %in, i64 %any) {
  %i = and i64 %any, 3
  %row = getelementptr inbounds %struct.Row, ptr addrspace(1) %in, i64 0
  %bytes = shl nsw i64 %i, 2

  %cells = getelementptr inbounds i8, ptr addrspace(1) %row, i64 4
  %a.at = getelementptr inbounds i8, ptr addrspace(1) %cells, i64 %bytes
  %a = load i32, ptr addrspace(1) %a.at
  store i32 %a, ptr addrspace(1) %out

  %shifted = getelementptr i32, ptr addrspace(1) %row, i64 %i
  %b.at = getelementptr i8, ptr addrspace(1) %shifted, i64 4
  %b = load i32, ptr addrspace(1) %b.at
  %out1 = getelementptr i8, ptr addrspace(1) %out, i64 4
  store i32 %b, ptr addrspace(1) %out1

  %is.two = icmp eq i64 %i, 2
  %chosen = select i1 %is.two, ptr addrspace(1) %cells, ptr addrspace(1) %a.at
  %c.next = getelementptr i8, ptr addrspace(1) %chosen, i64 4
  %c = load i32, ptr addrspace(1) %c.next
  %out2 = getelementptr i8, ptr addrspace(1) %out, i64 8
  store i32 %c, ptr addrspace(1) %out2

  %d = load i32, ptr addrspace(1) %chosen
  %out3 = getelementptr i8, ptr addrspace(1) %out, i64 12
  store i32 %d, ptr addrspace(1) %out3
  ret void
}
