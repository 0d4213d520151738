; LLVM's and SPIR-V's own arithmetic: remainders are exact, a division is scaled only if its divisor may be huge, and
; `fmuladd` stays one instruction.

; RUN: %vulkan %s | FileCheck %s
; RUN: run-kernel %t.vk.spv --kernel run out:f32[9] in:f32=1e10,-7,3 | FileCheck %s --check-prefix=RESULT
; RESULT: run[0]: 4 4 -3 -1.75 -1.75 -1.75 -18 7 -1{{$}}

; CHECK-NOT: OpFRem
; CHECK-NOT: OpFMod
; CHECK: [[DIVIDEND:%[0-9]+]] = OpFMul %float %{{[0-9]+}} [[FACTOR:%[0-9]+]]
; CHECK-NEXT: [[DIVISOR:%[0-9]+]] = OpFMul %float %{{[0-9]+}} [[FACTOR]]
; CHECK-NEXT: OpFDiv %float [[DIVIDEND]] [[DIVISOR]]
; CHECK-NEXT: OpFDiv %float %{{[0-9]+}} %float_4
; CHECK-NEXT: OpFDiv %float
; CHECK-NEXT: OpExtInst %float %{{.*}} Fma

define spir_kernel void @run(ptr addrspace(1) %out, ptr addrspace(1) %in) {
  %given = load <3 x float>, ptr addrspace(1) %in, align 4
  %large = extractelement <3 x float> %given, i32 0
  %x = extractelement <3 x float> %given, i32 1
  %y = extractelement <3 x float> %given, i32 2
  %four = fadd float %y, 1.0
  %r0 = frem float %large, %x
  %r1 = call spir_func float @_Z12__spirv_FRemff(float %large, float %x)
  %r2 = call spir_func float @_Z12__spirv_FModff(float %large, float %x)
  %r3 = fdiv float %x, %four, !fpmath !0
  %r4 = fdiv float %x, 4.0, !fpmath !0
  %r5 = fdiv arcp float %x, %four
  %r6 = call float @llvm.fmuladd.f32(float %x, float %y, float %y)
  %r7 = call spir_func float @_Z6lengthf(float %x)
  %r8 = call spir_func float @_Z9normalizef(float %x)
  %a0 = insertvalue [9 x float] poison, float %r0, 0
  %a1 = insertvalue [9 x float] %a0, float %r1, 1
  %a2 = insertvalue [9 x float] %a1, float %r2, 2
  %a3 = insertvalue [9 x float] %a2, float %r3, 3
  %a4 = insertvalue [9 x float] %a3, float %r4, 4
  %a5 = insertvalue [9 x float] %a4, float %r5, 5
  %a6 = insertvalue [9 x float] %a5, float %r6, 6
  %a7 = insertvalue [9 x float] %a6, float %r7, 7
  %a8 = insertvalue [9 x float] %a7, float %r8, 8
  store [9 x float] %a8, ptr addrspace(1) %out
  ret void
}

declare spir_func float @_Z12__spirv_FRemff(float, float)
declare spir_func float @_Z12__spirv_FModff(float, float)
declare spir_func float @_Z6lengthf(float)
declare spir_func float @_Z9normalizef(float)

!0 = !{float 2.5}
