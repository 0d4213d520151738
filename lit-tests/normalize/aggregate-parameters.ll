; An array or struct reaches a kernel as a ByVal struct of the same bytes, from the host and from another kernel.
; RUN: %translate %s | FileCheck %s --implicit-check-not='OpFunctionParameter %%_arr' \
; RUN:   --implicit-check-not='OpFunctionParameter %%_ptr_Function__arr'
; RUN: run-kernel %t.spv --kernel run out:u32[5] u8=9 u32=1,2,3 hex=04000000000000000500000000000000 u16=6,7,8 u32=10 \
; RUN:   --kernel caller out:u32[5] | FileCheck %s --check-prefix=RESULT

; CHECK-COUNT-4: FuncParamAttr ByVal
; RESULT: run[0]: 9 3 5 8 10
define spir_kernel void @run(ptr addrspace(1) %out, i8 %byte, [3 x i32] %array, { i8, i64 } %pair,
                             ptr byval([3 x i16]) %shorts, ptr byval(i32) %number) {
  %a = zext i8 %byte to i32
  %b = extractvalue [3 x i32] %array, 2
  %long = extractvalue { i8, i64 } %pair, 1
  %c = trunc i64 %long to i32
  %last = getelementptr [3 x i16], ptr %shorts, i64 0, i64 2
  %short = load i16, ptr %last
  %d = zext i16 %short to i32
  %e = load i32, ptr %number
  %1 = insertvalue [5 x i32] poison, i32 %a, 0
  %2 = insertvalue [5 x i32] %1, i32 %b, 1
  %3 = insertvalue [5 x i32] %2, i32 %c, 2
  %4 = insertvalue [5 x i32] %3, i32 %d, 3
  %5 = insertvalue [5 x i32] %4, i32 %e, 4
  store [5 x i32] %5, ptr addrspace(1) %out
  ret void
}

; RESULT: caller[0]: 1 4 6 9 11
define spir_kernel void @caller(ptr addrspace(1) %out) {
  %shorts = alloca [3 x i16]
  %number = alloca i32
  store [3 x i16] [i16 7, i16 8, i16 9], ptr %shorts
  store i32 11, ptr %number
  call spir_kernel void @run(ptr addrspace(1) %out, i8 1, [3 x i32] [i32 2, i32 3, i32 4], { i8, i64 } { i8 5, i64 6 },
                             ptr byval([3 x i16]) %shorts, ptr byval(i32) %number)
  ret void
}
