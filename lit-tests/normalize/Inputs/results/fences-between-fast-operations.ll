; Fences keep (11 + 1e8) - 1e8 at 8, within a function and across a call, and (1 + 2^-12)^2 - (1 + 2^-11) at 0.
; EXPECT: 00000041000000410000004100000041000000000001
target datalayout = "e-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024-G1"
target triple = "spir64-unknown-unknown"

define internal spir_func <2 x float> @fenced_sum(<2 x float> %x) {
  %sum = fadd fast <2 x float> %x, splat (float 1.0e8)
  %fenced = call <2 x float> @llvm.arithmetic.fence(<2 x float> %sum)
  ret <2 x float> %fenced
}

define spir_kernel void @run(ptr addrspace(1) %out, ptr addrspace(1) %in) {
  %byte = load i8, ptr addrspace(1) %in
  %x = uitofp i8 %byte to float
  %sum = fadd fast float %x, 1.0e8
  %fenced = call float @llvm.arithmetic.fence(float %sum)
  %rest = fsub fast float %fenced, 1.0e8

  %first = insertelement <2 x float> poison, float %x, i32 0
  %both = insertelement <2 x float> %first, float %x, i32 1
  %sums = call spir_func <2 x float> @fenced_sum(<2 x float> %both)
  %rests = fsub fast <2 x float> %sums, splat (float 1.0e8)

  %bits = zext i8 %byte to i32
  %factor.bits = add i32 %bits, u0x3F8007F5
  %factor = bitcast i32 %factor.bits to float
  %product = fmul fast float %factor, %factor
  %rounded = call float @llvm.arithmetic.fence(float %product)
  %error = fsub fast float %rounded, 0x3FF0020000000000

  %lanes = shufflevector <2 x float> %rests, <2 x float> poison, <4 x i32> <i32 0, i32 0, i32 0, i32 1>
  %all = insertelement <4 x float> %lanes, float %rest, i32 0
  store <4 x float> %all, ptr addrspace(1) %out
  %error.at = getelementptr i8, ptr addrspace(1) %out, i64 16
  store float %error, ptr addrspace(1) %error.at
  %end = getelementptr i8, ptr addrspace(1) %out, i64 21
  store i8 1, ptr addrspace(1) %end
  ret void
}
