; clang 15 and 16 pass handles as bare pointers. The builtin's name types them through calls and memory.
; RUN: %translate %s | FileCheck %s --implicit-check-not=OpBitcast
; CHECK-DAG: [[IMAGE:%[0-9]+]] = OpTypeImage %void 2D 0 0 0 0 Unknown ReadOnly
; CHECK-DAG: [[SAMPLER:%[0-9]+]] = OpTypeSampler
; CHECK: OpTypeFunction %void [[IMAGE]] [[SAMPLER]] %_ptr_CrossWorkgroup_v4float

declare spir_func <4 x float> @_Z11read_imagef14ocl_image2d_ro11ocl_samplerDv2_i(ptr addrspace(1), ptr addrspace(2), <2 x i32>)

define internal spir_func <4 x float> @corner(ptr addrspace(1) %image, ptr addrspace(2) %sampler) {
  %slot = alloca ptr addrspace(1)
  store ptr addrspace(1) %image, ptr %slot
  %again = load ptr addrspace(1), ptr %slot
  %texel = call spir_func <4 x float> @_Z11read_imagef14ocl_image2d_ro11ocl_samplerDv2_i(ptr addrspace(1) %again, ptr addrspace(2) %sampler, <2 x i32> zeroinitializer)
  ret <4 x float> %texel
}

define spir_kernel void @run(ptr addrspace(1) %image, ptr addrspace(2) %sampler, ptr addrspace(1) %out) {
  %texel = call spir_func <4 x float> @corner(ptr addrspace(1) %image, ptr addrspace(2) %sampler)
  store <4 x float> %texel, ptr addrspace(1) %out
  ret void
}
