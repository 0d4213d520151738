; SYCL passes its `half`, a struct of one member, where an instruction takes a number.
; RUN: %translate %s --spirv-ext=+SPV_INTEL_subgroups | FileCheck %s
%wrapper = type { half }
%nested = type { [1 x %wrapper] }

declare spir_func void @__spirv_GroupNonUniformShuffle(ptr addrspace(4) sret(%wrapper), i32, ptr byval(%wrapper), i32)
declare spir_func %nested @__spirv_SubgroupShuffleDownINTEL(%nested, %nested, i32)

; CHECK: %in_memory = OpFunction
; CHECK: %[[BARE:.*]] = OpCompositeExtract %half
; CHECK: %[[MOVED:.*]] = OpGroupNonUniformShuffle %half %uint_3 %[[BARE]] %uint_1
; CHECK: %[[WRAPPED:.*]] = OpCompositeConstruct {{%.*}} %[[MOVED]]
; CHECK: OpStore {{%.*}} %[[WRAPPED]]
define spir_func void @in_memory(ptr addrspace(4) %result, ptr %value) {
  call spir_func void @__spirv_GroupNonUniformShuffle(ptr addrspace(4) sret(%wrapper) %result, i32 3, ptr byval(%wrapper) %value, i32 1)
  ret void
}

; CHECK: %as_values = OpFunction
; CHECK: OpSubgroupShuffleDownINTEL %half
; CHECK-COUNT-3: OpCompositeConstruct
define spir_func %nested @as_values(%nested %current, %nested %next) {
  %result = call spir_func %nested @__spirv_SubgroupShuffleDownINTEL(%nested %current, %nested %next, i32 1)
  ret %nested %result
}
