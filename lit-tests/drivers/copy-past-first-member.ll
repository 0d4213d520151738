; Mesa would read this copy's source from the start of the struct, if it were counted from the first member.
; RUN: %translate %s | FileCheck %s
; RUN: run-kernel %t.spv --kernel run out:u8[4] in:u8[32]=iota i64=1 | grep -xF 'run[0]: 7 8 9 10'

; CHECK: [[BYTES:%[a-z0-9_]+]] = OpBitcast %_ptr_CrossWorkgroup_uchar
; CHECK: [[SOURCE:%[a-z0-9_]+]] = OpPtrAccessChain %_ptr_CrossWorkgroup_uchar [[BYTES]]
; CHECK: OpCopyMemorySized %{{[a-z0-9_]+}} [[SOURCE]]

%header = type { i8, i8, i8 }

define spir_kernel void @run(ptr addrspace(1) %out, ptr addrspace(1) %in, i64 %index) {
  %word = alloca i32
  %header = getelementptr %header, ptr addrspace(1) %in, i64 %index
  %length.at = getelementptr %header, ptr addrspace(1) %header, i64 0, i32 1
  %length = load i8, ptr addrspace(1) %length.at
  %distance = zext i8 %length to i64
  %source = getelementptr i8, ptr addrspace(1) %header, i64 %distance
  call void @llvm.memcpy.p0.p1.i64(ptr %word, ptr addrspace(1) %source, i64 4, i1 false)
  %copied = load i32, ptr %word
  store i32 %copied, ptr addrspace(1) %out
  ret void
}
