; A vector that the target lacks is converted lane by lane, and every lane keeps the saturation and the rounding.
; RUN: %translate %s --strict > /dev/null
; RUN: run-kernel %t.spv --kernel five out:i8[5] in:f32[8]=300,-300,1,200,-200 \
; RUN:   --kernel eight out:i8[8] in:f32=300,-300,1.5,2.5,-1.5,200,-200,0.25 | FileCheck %s
; CHECK: five[0]: 127 -128 1 127 -128
; CHECK: eight[0]: 127 -128 2 3 -1 127 -128 1

define internal void @put(ptr addrspace(1) %out, <5 x i8> %bytes) {
  store <5 x i8> %bytes, ptr addrspace(1) %out, align 1
  ret void
}

define spir_kernel void @five(ptr addrspace(1) %out, ptr addrspace(1) %in) {
  %floats = load <5 x float>, ptr addrspace(1) %in
  %bytes = fptosi <5 x float> %floats to <5 x i8>, !spirv.Decorations !{!0}
  call void @put(ptr addrspace(1) %out, <5 x i8> %bytes)
  ret void
}

define spir_kernel void @eight(ptr addrspace(1) %out, ptr addrspace(1) %in) {
  %floats = load <8 x float>, ptr addrspace(1) %in
  %bytes = fptosi <8 x float> %floats to <8 x i8>, !spirv.Decorations !{!0, !1}
  store <8 x i8> %bytes, ptr addrspace(1) %out
  ret void
}

; SaturatedConversion, and FPRoundingMode RTP.
!0 = !{i32 28}
!1 = !{i32 39, i32 2}
