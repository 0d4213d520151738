; No driver would resolve an image builtin as an import, so a form that we lack is refused.
; RUN: not %translate %s 2>&1 | FileCheck %s
; CHECK: in @run, at `%texel = call {{.*}}`: this form of the image builtin is not supported

declare spir_func <4 x float> @_Z11read_imagef14ocl_image2d_roDv2_d(ptr addrspace(1), <2 x double>)

define spir_kernel void @run(ptr addrspace(1) %image) {
  %texel = call spir_func <4 x float> @_Z11read_imagef14ocl_image2d_roDv2_d(ptr addrspace(1) %image, <2 x double> zeroinitializer)
  ret void
}
