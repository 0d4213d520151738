; Floats of 8 bits and predicated accesses are written, and the extensions that we leave out are refused by name.
; REQUIRES: spirv-tools-2026
; RUN: rm -rf %t && split-file %s %t
; RUN: for case in %t/good-*.ll; do %translate $case --spirv-ext=+all | FileCheck $case || exit; done
; RUN: for case in %t/bad-*.ll; do not %translate $case --spirv-ext=+all 2>&1 | FileCheck $case || exit; done

;--- good-float8.ll
; CHECK: OpDecorate %[[CLAMPED:.*]] SaturatedToLargestFloat8NormalConversionEXT
; CHECK: %[[E4M3:.*]] = OpTypeFloat 8 Float8E4M3EXT
; CHECK: %[[E5M2:.*]] = OpTypeFloat 8 Float8E5M2EXT
; CHECK: OpBitcast %[[E4M3]]
; CHECK: %[[HALF:.*]] = OpFConvert %half
; CHECK: %[[CLAMPED]] = OpFConvert %[[E5M2]] %[[HALF]]
; CHECK: OpBitcast %uchar %[[CLAMPED]]
declare half @_Z36__builtin_spirv_ConvertE4M3ToFP16EXTc(i8)
declare i8 @_Z43__builtin_spirv_ClampConvertFP16ToE5M2INTELDh(half)
define spir_func i8 @f(i8 %bits) {
  %half = call half @_Z36__builtin_spirv_ConvertE4M3ToFP16EXTc(i8 %bits)
  %other = call i8 @_Z43__builtin_spirv_ClampConvertFP16ToE5M2INTELDh(half %half)
  ret i8 %other
}

;--- good-predicated.ll
; CHECK: OpCapability PredicatedIOINTEL
; CHECK: %[[VALUE:.*]] = OpPredicatedLoadINTEL %float %{{.*}} %{{.*}} %float_1
; CHECK: OpPredicatedStoreINTEL %{{.*}} %[[VALUE]]
declare float @__spirv_PredicatedLoadINTEL(ptr addrspace(1), i1, float)
declare void @__spirv_PredicatedStoreINTEL(ptr addrspace(1), float, i1)
define spir_func void @f(ptr addrspace(1) %from, ptr addrspace(1) %to, i1 %wanted) {
  %value = call float @__spirv_PredicatedLoadINTEL(ptr addrspace(1) %from, i1 %wanted, float 1.0)
  call void @__spirv_PredicatedStoreINTEL(ptr addrspace(1) %to, float %value, i1 %wanted)
  ret void
}

;--- good-local-format.ll
; Local memory has no initial value, so its format is copied even where the extension would take it as it is.
; CHECK-NOT: Workgroup
; CHECK: OpVariable {{.*}} UniformConstant
@format = internal addrspace(3) constant [3 x i8] c"hi\00"
declare i32 @_Z18__spirv_ocl_printfPU3AS3c(ptr addrspace(3))
define spir_kernel void @f() {
  %start = getelementptr [3 x i8], ptr addrspace(3) @format, i64 0, i64 0
  %count = call i32 @_Z18__spirv_ocl_printfPU3AS3c(ptr addrspace(3) %start)
  ret void
}

;--- bad-esimd.ll
; CHECK: `target("spirv.BufferSurfaceINTEL", 0)` belongs to SPV_INTEL_vector_compute, which is not supported
define spir_kernel void @f(target("spirv.BufferSurfaceINTEL", 0) %surface) {
  ret void
}

;--- bad-video.ll
; CHECK: belongs to SPV_INTEL_device_side_avc_motion_estimation, which is not supported
define spir_func void @f(target("spirv.AvcImePayloadINTEL") %payload) {
  ret void
}

;--- bad-fpga.ll
; CHECK: in @f, at `{{.*}}`: this belongs to SPV_INTEL_arbitrary_precision_fixed_point, which is not supported
declare i8 @__spirv_FixedSqrtINTEL(i8)
define spir_func void @f() {
  %root = call i8 @__spirv_FixedSqrtINTEL(i8 4)
  ret void
}
