; SPIR 1.2 passes a sampler as an integer. No driver would resolve that as an import, so it is refused.
; RUN: not %translate %s 2>&1 | FileCheck %s
; CHECK: in @run, at `%texel = call {{.*}}`: this form of the image builtin is not supported

declare spir_func <4 x float> @_Z11read_imagef11ocl_image2d11ocl_samplerDv2_i(ptr addrspace(1), i32, <2 x i32>)

define spir_kernel void @run(ptr addrspace(1) %image, i32 %sampler) {
  %texel = call spir_func <4 x float> @_Z11read_imagef11ocl_image2d11ocl_samplerDv2_i(ptr addrspace(1) %image, i32 %sampler, <2 x i32> zeroinitializer)
  ret void
}
