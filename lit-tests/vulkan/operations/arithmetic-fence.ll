; A fence keeps (11 + 1e8) - 1e8 from becoming 11, although the driver sees through a volatile variable.
; RUN: %vulkan %s | FileCheck %s
; RUN: run-kernel %t.vk.spv --kernel run out:f32[1] f32=11 | FileCheck %s --check-prefix=RESULT

; CHECK-COUNT-2: NoContraction
; RESULT: run[0]: 8{{$}}
define spir_kernel void @run(ptr addrspace(1) %out, float %x) {
  %sum = fadd fast float %x, 1.0e8
  %fenced = call float @llvm.arithmetic.fence.f32(float %sum)
  %rest = fsub fast float %fenced, 1.0e8
  store float %rest, ptr addrspace(1) %out
  ret void
}
