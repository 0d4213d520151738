; `llvm.fpbuiltin.*`, whose calls state the error that they allow.
; RUN: rm -rf %t.parts && split-file %s %t.parts
; RUN: %translate %t.parts/loose.ll | FileCheck %t.parts/loose.ll --implicit-check-not='{{OpExtension|Float64}}'
; RUN: run-kernel %t.spv --kernel run out:f32[4] f32=16 | FileCheck %t.parts/loose.ll --check-prefix=RESULT
; RUN: %translate %t.parts/tight.ll | FileCheck %t.parts/tight.ll
; RUN: run-kernel %t.spv --vulkan-refuses 'of doubles' \
; RUN:   --kernel run out:x32[2] f32=3 | FileCheck %t.parts/tight.ll --check-prefix=RESULT
; RUN: %translate %t.parts/stated.ll --spirv-ext=+SPV_INTEL_fp_max_error | FileCheck %t.parts/stated.ll
; Vulkan has no such extension.
; RUN: %translate %t.parts/loose.ll --target-env vulkan1.2 --spirv-ext=+all | not grep INTEL
; RUN: not %translate %t.parts/stated.ll 2>&1 | FileCheck %t.parts/stated.ll --check-prefix=REFUSED
; RUN: %translate %t.parts/other.ll 2>&1 > /dev/null | FileCheck %t.parts/other.ll
; RUN: not %translate %t.parts/no-number.ll 2>&1 | FileCheck %t.parts/no-number.ll

;--- other.ll
; CHECK: warning: {{.*}} @_Z4cbrtf(float %x)`: `fpbuiltin-max-error` is dropped from a function that `llvm.fpbuiltin.*` lacks
declare float @_Z4cbrtf(float)
define float @f(float %x) {
  %root = call float @_Z4cbrtf(float %x) "fpbuiltin-max-error"="4.0"
  ret float %root
}

;--- loose.ll
; OpenCL's own bounds are enough.
; CHECK: OpExtInst %float {{%.*}} sqrt
; CHECK: OpFDiv %float
; CHECK: OpExtInst %float {{%.*}} ldexp
; CHECK: OpExtInst %float {{%.*}} sin
; CHECK: OpExtInst %float {{%.*}} cos
; RESULT: run[0]: 0.25 2 0 1{{$}}
declare float @llvm.fpbuiltin.sqrt.f32(float)
declare float @llvm.fpbuiltin.fdiv.f32(float, float)
declare float @llvm.fpbuiltin.ldexp.f32.i32(float, i32)
declare void @llvm.fpbuiltin.sincos.f32(float, ptr addrspace(1), ptr addrspace(1))
define spir_kernel void @run(ptr addrspace(1) %out, float %x) {
  %root = call float @llvm.fpbuiltin.sqrt.f32(float %x) nounwind "first" "fpbuiltin-max-error"="3.0" "last"="1"
  %quotient = call float @llvm.fpbuiltin.fdiv.f32(float noundef %root, float %x) "fpbuiltin-max-error"="2.5"
  store float %quotient, ptr addrspace(1) %out
  %scaled = call float @llvm.fpbuiltin.ldexp.f32.i32(float %quotient, i32 3) "fpbuiltin-max-error"="0.0"
  %second = getelementptr float, ptr addrspace(1) %out, i64 1
  store float %scaled, ptr addrspace(1) %second
  %sine = getelementptr float, ptr addrspace(1) %out, i64 2
  %cosine = getelementptr float, ptr addrspace(1) %out, i64 3
  call void @llvm.fpbuiltin.sincos.f32(float 0.0, ptr addrspace(1) %sine, ptr addrspace(1) %cosine)
  ret void
}

;--- tight.ll
; A tighter bound takes the narrowest type that meets it, and no fast-math flags.
; CHECK-NOT: FPFastMathMode
; CHECK: OpFDiv %double
; CHECK: OpExtInst %double {{%.*}} exp
; RESULT: run[0]: 3eaaaaab 41a0af2e
declare float @llvm.fpbuiltin.fdiv.f32(float, float)
declare float @llvm.fpbuiltin.exp.f32(float)
declare <2 x half> @llvm.fpbuiltin.tan.v2f16(<2 x half>)
define spir_kernel void @run(ptr addrspace(1) %out, float %x) {
  %third = call fast float @llvm.fpbuiltin.fdiv.f32(float 1.0, float %x) "fpbuiltin-max-error"="0.5"
  store float %third, ptr addrspace(1) %out
  %power = call float @llvm.fpbuiltin.exp.f32(float %x) "fpbuiltin-max-error"="1.0"
  %second = getelementptr float, ptr addrspace(1) %out, i64 1
  store float %power, ptr addrspace(1) %second
  ret void
}
; CHECK: OpExtInst %v2float {{%.*}} tan
define <2 x half> @halves(<2 x half> %x) {
  %result = call <2 x half> @llvm.fpbuiltin.tan.v2f16(<2 x half> %x) "fpbuiltin-max-error"="1.0"
  ret <2 x half> %result
}

;--- stated.ll
; The extension passes each bound on: to every lane of an odd vector, from a builtin's call, and from `!fpmath`.
; CHECK: OpCapability FPMaxErrorINTEL
; CHECK: OpDecorate %[[SINE:.*]] FPMaxErrorDecorationINTEL 1{{$}}
; CHECK-COUNT-5: FPMaxErrorDecorationINTEL 4096
; CHECK: OpDecorate %[[COSINE:.*]] FPMaxErrorDecorationINTEL 1.5
; CHECK: OpDecorate %[[QUOTIENT:.*]] FPMaxErrorDecorationINTEL 8
; CHECK: %[[SINE]] = OpExtInst %double {{%.*}} sin
; CHECK: %[[COSINE]] = OpExtInst %float {{%.*}} cos
; CHECK: %[[QUOTIENT]] = OpFDiv
; REFUSED: at `%sine = {{.*}}OpenCL does not promise this result to within 1 ulp
; REFUSED: --spirv-ext=+SPV_INTEL_fp_max_error
declare double @llvm.fpbuiltin.sin.f64(double)
declare <5 x float> @llvm.fpbuiltin.erf.v5f32(<5 x float>)
declare spir_func float @_Z15__spirv_ocl_cosf(float)
define void @f(double %wide, <5 x float> %lanes, float %x) {
  %sine = call double @llvm.fpbuiltin.sin.f64(double %wide) "fpbuiltin-max-error"="1.0"
  %error = call <5 x float> @llvm.fpbuiltin.erf.v5f32(<5 x float> %lanes) "fpbuiltin-max-error"="4096.0"
  store <5 x float> %error, ptr addrspace(1) null
  %cosine = call spir_func float @_Z15__spirv_ocl_cosf(float %x) "fpbuiltin-max-error"="1.5"
  %quotient = fdiv float %x, %cosine, !fpmath !{float 8.0}
  ret void
}

;--- no-number.ll
; CHECK: `fpbuiltin-max-error` is no number of ulp
declare float @llvm.fpbuiltin.sin.f32(float)
define void @f(float %x) {
  call float @llvm.fpbuiltin.sin.f32(float %x) "fpbuiltin-max-error"="tight"
  ret void
}
