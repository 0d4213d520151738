; An atomic below its natural alignment is taken only if it is known to stay in one word.
; RUN: split-file %s %t
; RUN: %translate %t/taken.ll | FileCheck %t/taken.ll
; RUN: run-kernel %t.spv --kernel run 'out:hex[24]' i32=1 | FileCheck %t/taken.ll --check-prefix=RESULT
; RUN: for input in %t/refused-*.ll; do not %translate $input 2>&1 | FileCheck $input || exit 1; done

;--- taken.ll
; CHECK: OpDecorate %bytes Alignment 4
@bytes = internal addrspace(3) global [8 x i8] undef, align 1

; RESULT: run[0]: 00ff0100000000000700000009000000040302{{$}}
define spir_kernel void @run(ptr addrspace(1) align 4 %out, i32 %i) {
  %middle = getelementptr i8, ptr addrspace(1) %out, i32 1
  atomicrmw add ptr addrspace(1) %middle, i16 511 monotonic, align 1
  %indexed = getelementptr [2 x i32], ptr addrspace(1) %out, i32 %i
  cmpxchg ptr addrspace(1) %indexed, i32 0, i32 7 monotonic monotonic, align 1

  %shared = getelementptr i8, ptr addrspace(3) @bytes, i32 4
  store atomic i32 9, ptr addrspace(3) %shared monotonic, align 2
  %nine = load i32, ptr addrspace(3) %shared, align 1
  %fourth = getelementptr i32, ptr addrspace(1) %out, i32 3
  store i32 %nine, ptr addrspace(1) %fourth

  %own = alloca i64
  store i64 u0x02030400, ptr %own
  %odd = getelementptr i8, ptr %own, i32 1
  %shifted = load atomic i32, ptr %odd monotonic, align 1
  %fifth = getelementptr i32, ptr addrspace(1) %out, i32 4
  store i32 %shifted, ptr addrspace(1) %fifth
  ret void
}

;--- refused-across.ll
; CHECK: an atomic access of 2 bytes with a lower alignment may lie in two words
define spir_kernel void @run(ptr addrspace(1) align 4 %out) {
  %last = getelementptr i8, ptr addrspace(1) %out, i32 3
  atomicrmw add ptr addrspace(1) %last, i16 511 monotonic, align 1
  ret void
}

;--- refused-indexed.ll
; CHECK: an atomic access of 4 bytes
define spir_kernel void @run(ptr addrspace(1) align 4 %out, i32 %i) {
  %element = getelementptr i16, ptr addrspace(1) %out, i32 %i
  store atomic i32 1, ptr addrspace(1) %element monotonic, align 2
  ret void
}

;--- refused-unknown.ll
; CHECK: an atomic access of 8 bytes
define i64 @f(ptr addrspace(1) align 4 %pointer) {
  %value = load atomic i64, ptr addrspace(1) %pointer monotonic, align 4
  ret i64 %value
}
