; Atomics on generic pointers build with no option for the language version.
; RUN: split-file %s %t
; RUN: %translate %t/known.ll | FileCheck %t/known.ll --implicit-check-not=OpSource
; RUN: run-kernel %t.spv --kernel run 'out:i32[4]' | FileCheck %t/known.ll --check-prefix=RESULT
; RUN: %translate %t/unknown.ll | FileCheck %t/unknown.ll
; RUN: run-kernel %t.spv --kernel run 'out:i32[1]' --global 64 --local 1 | FileCheck %t/unknown.ll --check-prefix=RESULT

; That holds after linking with a module of another language.
; RUN: llvm2spv %fixtures/scale.clang22.bc -o %t.other.spv
; RUN: llvm2spv link %t.other.spv %t.spv -o %t.linked.spv
; RUN: run-kernel %t.linked.spv --not-on lavapipe 'linked for OpenCL' \
; RUN:   --kernel run 'out:i32[1]' --global 64 --local 1 | FileCheck %t/unknown.ll --check-prefix=RESULT

;--- known.ll
; The function shows where each pointer leads.
@shared = internal addrspace(3) global i32 undef
declare i32 @__spirv_AtomicExchange(ptr addrspace(4), i32, i32, i32)

; CHECK-COUNT-3: OpAtomic
; CHECK-NOT: OpAtomic
; RESULT: run[0]: 5 6 7 8
define spir_kernel void @run(ptr addrspace(1) %out) {
  %first = addrspacecast ptr addrspace(1) %out to ptr addrspace(4)
  atomicrmw add ptr addrspace(4) %first, i32 5 seq_cst
  %second = getelementptr i32, ptr addrspace(4) %first, i32 1
  call i32 @__spirv_AtomicExchange(ptr addrspace(4) %second, i32 1, i32 0, i32 6)

  store i32 7, ptr addrspace(3) @shared
  %seven = load atomic i32, ptr addrspace(4) addrspacecast (ptr addrspace(3) @shared to ptr addrspace(4)) acquire, align 4
  %third = getelementptr i32, ptr addrspace(1) %out, i32 2
  store i32 %seven, ptr addrspace(1) %third

  %own = alloca i32
  %own.generic = addrspacecast ptr %own to ptr addrspace(4)
  store i32 8, ptr %own
  %eight = call i32 @__spirv_AtomicExchange(ptr addrspace(4) %own.generic, i32 1, i32 0, i32 0)
  %fourth = getelementptr i32, ptr addrspace(1) %out, i32 3
  store i32 %eight, ptr addrspace(1) %fourth
  ret void
}

;--- unknown.ll
; CHECK: OpSource OpenCL_CPP
define internal spir_func void @add(ptr addrspace(4) %pointer) noinline {
  atomicrmw add ptr addrspace(4) %pointer, i32 5 seq_cst
  ret void
}

; RESULT: run[0]: 320
define spir_kernel void @run(ptr addrspace(1) %out) {
  %generic = addrspacecast ptr addrspace(1) %out to ptr addrspace(4)
  call spir_func void @add(ptr addrspace(4) %generic)
  ret void
}
