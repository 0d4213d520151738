; An alloca with a count, filled by a memset that is too long to copy from a constant.
; EXPECT: 03030303
target datalayout = "e-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024-G1"
target triple = "spir64-unknown-unknown"

define spir_kernel void @run(ptr addrspace(1) %out, ptr addrspace(1) %in) {
entry:
  %buffer = alloca i32, i16 2000
  call void @llvm.memset.p0.i64(ptr align 4 %buffer, i8 3, i64 8000, i1 false)
  %byte = load i8, ptr addrspace(1) %in
  %end = getelementptr i32, ptr %buffer, i32 1988
  %at = getelementptr i32, ptr %end, i8 %byte
  %r = load i32, ptr %at
  store i32 %r, ptr addrspace(1) %out
  ret void
}
