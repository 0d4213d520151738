; An image whose type states that of its texels cannot be written with another.
; RUN: not %translate %s 2>&1 | FileCheck %s
; CHECK: in @run, at `call {{.*}}`: the image's type states another type for its texels

declare spir_func void @_Z12write_imagef14ocl_image2d_woDv2_iDv4_f(target("spirv.Image", i32, 1, 0, 0, 0, 0, 0, 1), <2 x i32>, <4 x float>)

define spir_kernel void @run(target("spirv.Image", i32, 1, 0, 0, 0, 0, 0, 1) %image) {
  call spir_func void @_Z12write_imagef14ocl_image2d_woDv2_iDv4_f(target("spirv.Image", i32, 1, 0, 0, 0, 0, 0, 1) %image, <2 x i32> zeroinitializer, <4 x float> zeroinitializer)
  ret void
}
