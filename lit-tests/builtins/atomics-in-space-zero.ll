; A pointer of address space 0 that may hold a global variable's address is shared, so its atomics stay atomic.
; RUN: %translate %s | FileCheck %s
; RUN: run-kernel %t.spv --not-on rusticl 'no variables in global memory' \
; RUN:   --kernel count 'out:i32[1]' --global 4096 --local 1 \
; RUN:   | FileCheck %s --check-prefix=RESULT

@counter = internal global i32 0

declare i32 @__spirv_AtomicIAdd(ptr, i32, i32, i32)

; CHECK-COUNT-2: OpAtomicIAdd %uint
define internal spir_func i32 @add_two(ptr %pointer) noinline {
  call i32 @__spirv_AtomicIAdd(ptr %pointer, i32 1, i32 0, i32 1)
  %old = atomicrmw add ptr %pointer, i32 1 syncscope("device") monotonic
  ret i32 %old
}

; RESULT: count[0]: 8191
define spir_kernel void @count(ptr addrspace(1) %greatest) {
  %old = call spir_func i32 @add_two(ptr @counter)
  atomicrmw max ptr addrspace(1) %greatest, i32 %old syncscope("device") monotonic
  ret void
}
