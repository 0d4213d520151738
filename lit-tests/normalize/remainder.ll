; frem is exact, however large the quotient, and has the sign of the dividend.
; RUN: %translate %s | FileCheck %s --implicit-check-not=OpFRem
; RUN: run-kernel %t.spv \
; RUN:   --kernel floats out:f32[1] f32=1e10 f32=3 \
; RUN:   --kernel doubles out:f64[1] f64=-1e22 f64=7 \
; RUN:   --kernel halves out:f16[2] in:f16=60000,-2047,0.375,-0.09375 \
; RUN:   --kernel vectors out:f32[4] f32=1e10,-1e10,5.5,2 f32=3,3,-2,inf \
; RUN:   --kernel five_lanes out:f32[5] in:f32=1e10,2e10,4e10,7,-7,0,0,0 | FileCheck %s --check-prefix=RESULT

; CHECK: OpExtInst %float {{.*}} fmod
; RESULT: floats[0]: 1{{$}}
define spir_kernel void @floats(ptr addrspace(1) %out, float %x, float %y) {
  %r = frem float %x, %y
  store float %r, ptr addrspace(1) %out
  ret void
}

; RESULT: doubles[0]: -4{{$}}
define spir_kernel void @doubles(ptr addrspace(1) %out, double %x, double %y) {
  %r = frem double %x, %y
  store double %r, ptr addrspace(1) %out
  ret void
}

; RESULT: halves[0]: 0 -0.0625{{$}}
define spir_kernel void @halves(ptr addrspace(1) %out, ptr addrspace(1) %in) {
  %x = load <2 x half>, ptr addrspace(1) %in
  %second = getelementptr <2 x half>, ptr addrspace(1) %in, i64 1
  %y = load <2 x half>, ptr addrspace(1) %second
  %r = frem <2 x half> %x, %y
  store <2 x half> %r, ptr addrspace(1) %out
  ret void
}

; RESULT: vectors[0]: 1 -1 1.5 2{{$}}
define spir_kernel void @vectors(ptr addrspace(1) %out, <4 x float> %x, <4 x float> %y) {
  %r = frem <4 x float> %x, %y
  store <4 x float> %r, ptr addrspace(1) %out
  ret void
}

; RESULT: five_lanes[0]: 1 2 1 1 -1{{$}}
define spir_kernel void @five_lanes(ptr addrspace(1) %out, ptr addrspace(1) %in) {
  %x = load <5 x float>, ptr addrspace(1) %in
  %r = call <5 x float> @llvm.experimental.constrained.frem(<5 x float> %x, <5 x float> splat (float 3.0),
    metadata !"round.tonearest", metadata !"fpexcept.ignore")
  store <5 x float> %r, ptr addrspace(1) %out
  ret void
}
