; Overlapping moves of a run-time length, up and down, and one between a generic and a global pointer.
; EXPECT: 0b30550b30557a9fc4e90e33587d1136a5caef14395e83a8cdf217f2173c6186ababd0f51a3f6489aed3f81d678cb1d6
target datalayout = "e-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024-G1"
target triple = "spir64-unknown-unknown"

define spir_kernel void @run(ptr addrspace(1) %out, ptr addrspace(1) %in) {
entry:
  call void @llvm.memcpy.p1.p1.i32(ptr addrspace(1) %out, ptr addrspace(1) %in, i32 48, i1 false)
  %n = load i8, ptr addrspace(1) %in
  %out3 = getelementptr i8, ptr addrspace(1) %out, i64 3
  call void @llvm.memmove.p1.p1.i8(ptr addrspace(1) %out3, ptr addrspace(1) %out, i8 %n, i1 false)
  %out16 = getelementptr i8, ptr addrspace(1) %out, i64 16
  %out18 = getelementptr i8, ptr addrspace(1) %out, i64 18
  call void @llvm.memmove.p1.p1.i8(ptr addrspace(1) %out16, ptr addrspace(1) %out18, i8 %n, i1 true)
  %out32 = getelementptr i8, ptr addrspace(1) %out, i64 32
  %generic = addrspacecast ptr addrspace(1) %out32 to ptr addrspace(4)
  %above = getelementptr i8, ptr addrspace(4) %generic, i64 1
  call void @llvm.memmove.p4.p1.i8(ptr addrspace(4) %above, ptr addrspace(1) %out32, i8 %n, i1 false)
  %none = sub i8 %n, 11
  call void @llvm.memmove.p1.p1.i8(ptr addrspace(1) %out, ptr addrspace(1) %in, i8 %none, i1 false)
  call void @llvm.memset.p1.i8(ptr addrspace(1) %out, i8 %n, i8 %none, i1 false)
  ret void
}
