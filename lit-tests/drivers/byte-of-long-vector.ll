; Mesa's fault, reduced: a private vector of over 16 bytes is read through a cast to a byte.
; RUN: %translate %s | FileCheck %s
; RUN: run-kernel %t.spv --not-on rusticl 'it crashes' --kernel run out:u8[1] in:u64[4]=4 | grep -xF 'run[0]: 4'

; CHECK: [[VECTOR:%[a-z0-9]+]] = OpVariable %_ptr_Function_v4ulong
; CHECK: [[BYTE:%[0-9]+]] = OpBitcast %_ptr_Function_uchar [[VECTOR]]
; CHECK: OpLoad %uchar [[BYTE]]
define spir_kernel void @run(ptr addrspace(1) %out, ptr addrspace(1) %in) {
  %v = alloca <4 x i64>
  %x = load <4 x i64>, ptr addrspace(1) %in
  store <4 x i64> %x, ptr %v
  %b = load i8, ptr %v
  store i8 %b, ptr addrspace(1) %out
  ret void
}
