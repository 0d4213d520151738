; An alloca has all the bytes that the input's layout gives it, and loops share one only where that cannot show.
; RUN: split-file %s %t
; RUN: %translate %t/padded.ll | FileCheck %s --check-prefix=PADDED
; RUN: run-kernel %t.spv | FileCheck %s --check-prefix=RESULT
; RUN: %translate %t/lent.ll | FileCheck %s --check-prefix=LENT
; RUN: not %translate %t/kept.ll 2>&1 | FileCheck %s --check-prefix=KEPT
; PADDED: OpTypeStruct %ushort %_arr_uchar_uint_2
; RESULT: run[0]: 557a9fc4e90e{{$}}
; LENT: OpVariable
; KEPT: at `%cell = alloca i32, align 4`: an alloca in a loop may be in use

;--- padded.ll
target datalayout = "e-i16:32-i64:64"
target triple = "spir64"

define spir_kernel void @run(ptr addrspace(1) %out, ptr addrspace(1) %in) {
  %cells = alloca i16, i32 2
  call void @llvm.memcpy.p0.p1.i64(ptr %cells, ptr addrspace(1) %in, i64 8, i1 true)
  %rest = getelementptr i8, ptr %cells, i64 2
  call void @llvm.memcpy.p1.p0.i64(ptr addrspace(1) %out, ptr %rest, i64 6, i1 true)
  ret void
}
;--- lent.ll
define spir_func void @clear(ptr %cell) {
  store i32 0, ptr %cell
  ret void
}

define spir_func void @f(i1 %again) {
  br label %loop
loop:
  %cell = alloca i32
  call spir_func void @clear(ptr %cell)
  br i1 %again, label %loop, label %done
done:
  ret void
}
;--- kept.ll
define spir_func void @push(ptr %cell, ptr %list) {
  store ptr %cell, ptr %list
  ret void
}

define spir_func void @f(i1 %again, ptr %list) {
  br label %loop
loop:
  %cell = alloca i32
  call spir_func void @push(ptr %cell, ptr %list)
  br i1 %again, label %loop, label %done
done:
  ret void
}
