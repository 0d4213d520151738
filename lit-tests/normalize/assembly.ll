; Empty assembly is core SPIR-V. Any other passes to the driver under SPV_INTEL_inline_assembly.
; RUN: rm -rf %t && split-file %s %t
; RUN: %translate %t/empty.ll | FileCheck %t/empty.ll
; RUN: run-kernel %t.spv --kernel run out:i32[4] i32=7 | FileCheck %t/empty.ll --check-prefix=RESULT
; RUN: %translate %t/kept.ll --spirv-ext=+SPV_INTEL_inline_assembly | FileCheck %t/kept.ll
; RUN: llvm2spv link %t.spv -o %t.linked.spv
; RUN: not %translate %t/odd.ll --spirv-ext=+SPV_INTEL_inline_assembly 2>&1 | FileCheck %t/odd.ll

;--- empty.ll
; CHECK-NOT: Asm
; CHECK: OpMemoryBarrier
; CHECK: OpLoad {{.*}} Volatile
; CHECK-NOT: OpMemoryBarrier
; RESULT: run[0]: 7 9 7 8
define spir_kernel void @run(ptr addrspace(1) %out, i32 %seven) {
  call void asm sideeffect " \0A", "~{memory}"()
  %same = call i32 asm "", "=r,0"(i32 %seven)
  %swapped = call { i32, i32 } asm "", "=r,=&r,r,1,0"(i32 1, i32 %seven, i32 9)
  %last = getelementptr i32, ptr addrspace(1) %out, i64 3
  call void asm sideeffect "", "=*r|m,0|0"(ptr addrspace(1) elementtype(i32) %last, i32 8)
  store i32 %same, ptr addrspace(1) %out
  %second = getelementptr i32, ptr addrspace(1) %out, i64 1
  store { i32, i32 } %swapped, ptr addrspace(1) %second
  ret void
}

;--- kept.ll
; CHECK: OpCapability AsmINTEL
; CHECK: OpDecorate %[[FENCE:.*]] SideEffectsINTEL
; CHECK-NOT: SideEffectsINTEL
; CHECK: %[[BINARY:.*]] = OpTypeFunction %uint %uint %uint
; CHECK: %[[TARGET:.*]] = OpAsmTargetINTEL "spir64-unknown-unknown"
; CHECK: %[[ADD:.*]] = OpAsmINTEL %uint %[[BINARY]] %[[TARGET]] "add $0, $1, $2" "=r,r,r"
; CHECK: %[[ON_MEMORY:.*]] = OpTypeFunction %void %_ptr_CrossWorkgroup_ushort
; CHECK: %[[FENCE]] = OpAsmINTEL %void %[[ON_MEMORY]] %[[TARGET]] "fence $0" "*m"
; CHECK: %[[SUM:.*]] = OpAsmCallINTEL %uint %[[ADD]] %x %uint_1
; CHECK: OpAsmCallINTEL %uint %[[ADD]] %[[SUM]] %x
; CHECK: OpAsmCallINTEL %void %[[FENCE]]
define spir_kernel void @run(ptr addrspace(1) %out, i32 %x) {
  %sum = call i32 asm "add $0, $1, $2", "=r,r,r"(i32 %x, i32 1)
  %more = call i32 asm "add $0, $1, $2", "=r,r,r"(i32 %sum, i32 %x)
  store i32 %more, ptr addrspace(1) %out
  call void asm sideeffect "fence $0", "*m"(ptr addrspace(1) elementtype(i16) %out)
  ret void
}

;--- odd.ll
; CHECK: an operand of inline assembly has a type that SPIR-V lacks
define spir_func void @f() {
  call void asm sideeffect "use $0", "r"(i24 1)
  ret void
}
