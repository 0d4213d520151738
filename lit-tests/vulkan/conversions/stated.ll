; A rounding mode or saturation also comes from metadata, and from intrinsics.

; RUN: %vulkan %s > /dev/null
; RUN: run-kernel %t.vk.spv --kernel run out:i32[5] f32=-2.5 i32=16777217 | FileCheck %s

; 1266679809 has the bits of 16777218.0.
; CHECK: run[0]: -3 0 1266679809 1266679809 0{{$}}

define spir_kernel void @run(ptr addrspace(1) %out, float %x, i32 %n) strictfp {
  %down = fptosi float %x to i32, !spirv.Decorations !{!{i32 39, i32 3}}
  %saturated = fptoui float %x to i32, !spirv.Decorations !{!{i32 28}}
  %up = sitofp i32 %n to float, !spirv.Decorations !{!{i32 39, i32 2}}
  %constrained = call float @llvm.experimental.constrained.sitofp(i32 %n, metadata !"round.upward", metadata !"fpexcept.ignore")
  %intrinsic = call i32 @llvm.fptoui.sat(float %x)
  store i32 %down, ptr addrspace(1) %out
  %out1 = getelementptr i32, ptr addrspace(1) %out, i64 1
  store i32 %saturated, ptr addrspace(1) %out1
  %out2 = getelementptr i32, ptr addrspace(1) %out, i64 2
  store float %up, ptr addrspace(1) %out2
  %out3 = getelementptr i32, ptr addrspace(1) %out, i64 3
  store float %constrained, ptr addrspace(1) %out3
  %out4 = getelementptr i32, ptr addrspace(1) %out, i64 4
  store i32 %intrinsic, ptr addrspace(1) %out4
  ret void
}
