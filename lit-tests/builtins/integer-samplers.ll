; SPIR 1.2 has an `i32` for a sampler: as a literal, a constant at program scope, or a kernel's parameter.
; RUN: rm -rf %t.parts && split-file %s %t.parts
; RUN: %translate %t.parts/copies.ll | FileCheck %t.parts/copies.ll
; RUN: run-kernel %t.spv --vulkan-refuses 'the image and its sampler to be arguments' \
; RUN:   --kernel run out:f32[3] image-in:f32[2x1]=iota sampler:unnormalized:edge:nearest \
; RUN:   | FileCheck %t.parts/copies.ll --check-prefix=RESULT
; RUN: not %translate %t.parts/computed.ll 2>&1 | FileCheck %t.parts/computed.ll
; RUN: not %translate %t.parts/as-number.ll 2>&1 | FileCheck %t.parts/as-number.ll

;--- copies.ll
; CHECK: %[[SAMPLER:.*]] = OpTypeSampler
; CHECK-DAG: OpConstantSampler %[[SAMPLER]] Clamp 0 Nearest
; CHECK-DAG: OpConstantSampler %[[SAMPLER]] ClampToEdge 0 Nearest
; CHECK: %sampler = OpFunctionParameter %[[SAMPLER]]
; CHECK: %unused = OpFunctionParameter %[[SAMPLER]]
; The position is outside the image, where the edge has 4 and the border 0.
; RESULT: run[0]: 4 0 4{{$}}
@to_edge = internal addrspace(2) constant i32 18

declare spir_func <4 x float> @_Z11read_imagef11ocl_image2d11ocl_samplerDv2_i(ptr addrspace(1), i32, <2 x i32>)

define internal spir_func void @read(ptr addrspace(1) %out, i64 %index, ptr addrspace(1) %image, i32 %sampler) {
  %slot = alloca i32
  store i32 %sampler, ptr %slot
  %copy = load i32, ptr %slot
  %texel = call spir_func <4 x float> @_Z11read_imagef11ocl_image2d11ocl_samplerDv2_i(ptr addrspace(1) %image, i32 %copy, <2 x i32> <i32 9, i32 0>)
  %red = extractelement <4 x float> %texel, i32 0
  %target = getelementptr float, ptr addrspace(1) %out, i64 %index
  store float %red, ptr addrspace(1) %target
  ret void
}

define spir_kernel void @run(ptr addrspace(1) %out, ptr addrspace(1) %image, i32 %sampler) {
  call spir_func void @read(ptr addrspace(1) %out, i64 0, ptr addrspace(1) %image, i32 %sampler)
  call spir_func void @read(ptr addrspace(1) %out, i64 1, ptr addrspace(1) %image, i32 20)
  %constant = load i32, ptr addrspace(2) @to_edge
  call spir_func void @read(ptr addrspace(1) %out, i64 2, ptr addrspace(1) %image, i32 %constant)
  ret void
}

; The host passes a sampler even where no builtin shows it.
define spir_kernel void @idle(i32 %unused) !kernel_arg_type !{!"sampler_t"} {
  ret void
}

;--- computed.ll
; CHECK: at `%sampler = or {{.*}}a sampler must be a constant or a kernel's parameter
declare spir_func <4 x float> @_Z11read_imagef11ocl_image2d11ocl_samplerDv2_i(ptr addrspace(1), i32, <2 x i32>)
define spir_kernel void @run(ptr addrspace(1) %image, i32 %bits) {
  %sampler = or i32 %bits, 16
  call spir_func <4 x float> @_Z11read_imagef11ocl_image2d11ocl_samplerDv2_i(ptr addrspace(1) %image, i32 %sampler, <2 x i32> zeroinitializer)
  ret void
}

;--- as-number.ll
; CHECK: at `store {{.*}}a sampler is used as a number
define spir_kernel void @run(ptr addrspace(1) %out, i32 %sampler) !kernel_arg_type !{!"int*", !"sampler_t"} {
  store i32 %sampler, ptr addrspace(1) %out
  ret void
}
