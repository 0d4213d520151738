; A Vulkan driver may fuse arithmetic and ignore special values, unless the module forbids it.

; RUN: %vulkan %s | FileCheck %s --implicit-check-not=FPFastMathMode --implicit-check-not=NoContraction
; RUN: run-kernel %t.vk.spv --kernel run out:f32[1] out:f64[1] f32=inf f64=1 | FileCheck %s --check-prefix=RESULT
; RUN: %vulkan %s --spirv-fp-contract=fast | not grep NoContraction
; RUN: %vulkan %s --spirv-fp-contract=off | grep -c NoContraction | FileCheck %s --check-prefix=OFF

; CHECK: OpExecutionMode %run SignedZeroInfNanPreserve 32
; CHECK-NOT: SignedZeroInfNanPreserve 64
; CHECK: OpDecorate [[STRICT:%[0-9]+]] NoContraction
; CHECK: [[STRICT]] = OpFSub %float
; RESULT: run[0]: {{-?}}nan
; RESULT: run[1]: 2
; OFF: 2

define spir_kernel void @run(ptr addrspace(1) %out, ptr addrspace(1) %wide, float %x, double %y) {
  %strict = fsub float %x, %x
  store float %strict, ptr addrspace(1) %out
  %loose = fadd fast double %y, %y
  store double %loose, ptr addrspace(1) %wide
  ret void
}
