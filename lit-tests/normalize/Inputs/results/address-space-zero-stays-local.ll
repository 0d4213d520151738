; A constant that is copied from and a variable that is written, both in address space 0.
; EXPECT: 01000200030000002a
; NOT ON rusticl: no variables in global memory
target datalayout = "e-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024-G1"
target triple = "spir64-unknown-unknown"

@initial = private constant [3 x i16] [i16 1, i16 2, i16 3]
@total = internal global i32 40

define spir_kernel void @run(ptr addrspace(1) %out, ptr addrspace(1) %in) {
entry:
  call void @llvm.memcpy.p1.p0.i64(ptr addrspace(1) %out, ptr @initial, i64 6, i1 false)
  %old = atomicrmw add ptr @total, i32 2 monotonic
  %new = load i32, ptr @total
  %at = getelementptr i8, ptr addrspace(1) %out, i64 8
  store i32 %new, ptr addrspace(1) %at
  ret void
}
