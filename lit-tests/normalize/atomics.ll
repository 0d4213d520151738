; Scopes and orderings carry over, and the loops that stand in for missing atomics lose no update.
; RUN: %translate %s --spirv-ext=+SPV_EXT_shader_atomic_float_add | FileCheck %s --check-prefix=EXTENDED
; RUN: %translate %s | FileCheck %s --implicit-check-not=OpExtension
; RUN: run-kernel %t.spv --kernel count out:u8[4] out:f32[1] --global 4097 --local 1 | FileCheck %s --check-prefix=RESULT

; CHECK: OpCapability Int64Atomics
define spir_kernel void @orderings(ptr addrspace(1) %p) {
; CHECK: OpAtomicIAdd %ulong {{%[^ ]+}} %uint_2 %uint_0 %ulong_1
  %a = atomicrmw add ptr addrspace(1) %p, i64 1 syncscope("workgroup") monotonic
; CHECK: OpAtomicCompareExchange %ulong {{%[^ ]+}} %uint_1 %uint_776 %uint_770 %ulong_3 %ulong_2
  %b = cmpxchg ptr addrspace(1) %p, i64 2, i64 3 syncscope("device") release acquire
; CHECK: OpMemoryBarrier %uint_1 %uint_784
  fence seq_cst
  ret void
}

; RESULT: count[0]: 0 1 3 0
; RESULT: count[1]: 2048.5
define spir_kernel void @count(ptr addrspace(1) %bytes, ptr addrspace(1) %sum) {
  %second = getelementptr i8, ptr addrspace(1) %bytes, i32 1
  %third = getelementptr i8, ptr addrspace(1) %bytes, i32 2
  %a = atomicrmw add ptr addrspace(1) %second, i8 1 monotonic
  %b = atomicrmw add ptr addrspace(1) %third, i8 3 monotonic
; EXTENDED: OpAtomicFAddEXT %float
  %c = atomicrmw fadd ptr addrspace(1) %sum, float 0.5 monotonic
  ret void
}
