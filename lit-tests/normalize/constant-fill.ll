; A fill with a constant byte copies from a table that repeats one short row, and writes only its own bytes.
; RUN: %translate %s | FileCheck %s
; RUN: test "$(wc -c < %t.spv)" -lt 2000
; RUN: run-kernel %t.spv --kernel run out:u8[4] in:u8[4100] | FileCheck %s --check-prefix=RESULT
; CHECK-COUNT-2: OpCopyMemorySized
; RESULT: run[0]: 9 7 7 0

define spir_kernel void @run(ptr addrspace(1) %out, ptr addrspace(1) %buffer) {
  call void @llvm.memset(ptr addrspace(1) %buffer, i8 7, i64 4090, i1 false)
  call void @llvm.memset(ptr addrspace(1) %buffer, i8 9, i64 65, i1 false)
  %first = getelementptr i8, ptr addrspace(1) %buffer, i64 64
  %first.end = load volatile i16, ptr addrspace(1) %first, align 1
  %second = getelementptr i8, ptr addrspace(1) %buffer, i64 4089
  %second.end = load volatile i16, ptr addrspace(1) %second, align 1
  store i16 %first.end, ptr addrspace(1) %out
  %rest = getelementptr i8, ptr addrspace(1) %out, i64 2
  store i16 %second.end, ptr addrspace(1) %rest
  ret void
}
