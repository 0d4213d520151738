; Mesa's fault, reduced: bytes are copied to a private scalar that nothing reads.
; RUN: %translate %s | FileCheck %s
; RUN: run-kernel %t.spv --not-on rusticl 'it crashes' --kernel run out:u8[1] in:u8[9]=5 | grep -xF 'run[0]: 5'

; CHECK: [[WORD:%[a-z0-9_]+]] = OpVariable %_ptr_Function_uint
; CHECK: OpCopyMemorySized [[WORD]]
define spir_kernel void @run(ptr addrspace(1) %out, ptr addrspace(1) %in) {
  %word = alloca i32
  %byte = load i8, ptr addrspace(1) %in
  %source = getelementptr i8, ptr addrspace(1) %in, i8 %byte
  call void @llvm.memcpy.p0.p1.i64(ptr %word, ptr addrspace(1) %source, i64 4, i1 false)
  store i8 %byte, ptr addrspace(1) %out
  ret void
}
