; A front end may move the cursor of a va_list itself, as clang 23 does for spirv64. Then each argument lies at a
; multiple of its alignment, and a byval one lies there whole.
; RUN: sed 's/SPACE/0/g' %s > %t.private.ll && %translate %t.private.ll > /dev/null
; RUN: run-kernel %t.spv --kernel run out:i64[1] | FileCheck %s
; RUN: sed 's/SPACE/4/g' %s > %t.generic.ll && %translate %t.generic.ll > /dev/null
; RUN: run-kernel %t.spv --not-on rusticl 'no generic space' --kernel run out:i64[1] | FileCheck %s
; CHECK: run[0]: 321

%Wide = type { i8, i64 }

define internal spir_func i64 @sum(...) {
  %list = alloca ptr addrspace(SPACE)
  call void @llvm.va_start.p0(ptr %list)
  %start = load ptr addrspace(SPACE), ptr %list
  %first = load i32, ptr addrspace(SPACE) %start
  %past = getelementptr i8, ptr addrspace(SPACE) %start, i64 19
  %wide = call ptr addrspace(SPACE) @llvm.ptrmask.pSPACE.i64(ptr addrspace(SPACE) %past, i64 -16)
  %member = getelementptr i8, ptr addrspace(SPACE) %wide, i64 8
  %second = load i64, ptr addrspace(SPACE) %member
  %last = getelementptr i8, ptr addrspace(SPACE) %wide, i64 16
  %third = load i64, ptr addrspace(SPACE) %last
  call void @llvm.va_end.p0(ptr %list)
  %first.long = sext i32 %first to i64
  %two = add i64 %first.long, %second
  %all = add i64 %two, %third
  ret i64 %all
}

define spir_kernel void @run(ptr addrspace(1) %out) {
  %wide = alloca %Wide, align 16
  store %Wide { i8 9, i64 20 }, ptr %wide
  %sum = call spir_func i64 (...) @sum(i32 1, ptr byval(%Wide) align 16 %wide, i64 300)
  store i64 %sum, ptr addrspace(1) %out
  ret void
}
