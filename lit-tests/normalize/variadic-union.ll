; A union among the variadic arguments keeps the bytes that are gaps in its type.
; RUN: %translate %s > /dev/null
; RUN: run-kernel %t.spv --kernel run out:x32[1] in:hex=0102030405060708 | FileCheck %s
; CHECK: run[0]: 04030201
%union.Overlay = type { { i8, i32 } }

define internal i32 @first_word(...) noinline {
  %list = alloca ptr
  call void @llvm.va_start(ptr %list)
  %copy = va_arg ptr %list, ptr
  %word = load i32, ptr %copy
  ret i32 %word
}

define spir_kernel void @run(ptr addrspace(1) %out, ptr addrspace(1) %in) {
  %overlay = alloca %union.Overlay
  call void @llvm.memcpy.p0.p1.i64(ptr align 4 %overlay, ptr addrspace(1) align 4 %in, i64 8, i1 false)
  %word = call i32 (...) @first_word(ptr byval(%union.Overlay) align 4 %overlay)
  store i32 %word, ptr addrspace(1) %out
  ret void
}
