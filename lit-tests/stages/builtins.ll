; RUN: %print-after builtins %s | FileCheck %s

; CHECK: @__spirv_BuiltInGlobalInvocationId = {{.*}} <3 x i64> !BuiltIn(28)
declare spir_func i64 @_Z13get_global_idj(i32)
declare spir_func float @_Z4sqrtf(float)
declare spir_func float @_Z16__spirv_ocl_sqrtf(float)
declare spir_func <4 x float> @_Z6vload4mPU3AS1Kf(i64, ptr addrspace(1))

; CHECK-LABEL: @row(
; CHECK: [[IDS:%.+]] = load <3 x i64>, ptr addrspace(7) @__spirv_BuiltInGlobalInvocationId
; CHECK-NEXT: extractelement i64, <3 x i64> [[IDS]], i32 1
define spir_func i64 @row() {
  %i = call spir_func i64 @_Z13get_global_idj(i32 1)
  ret i64 %i
}

; Both kinds of name choose one operation.
; CHECK-LABEL: @fourth_root(
; CHECK: [[ROOT:%.+]] = opencl.sqrt float, %0
; CHECK-NEXT: opencl.sqrt float, [[ROOT]]
define spir_func float @fourth_root(float %x) {
  %a = call spir_func float @_Z4sqrtf(float %x)
  %b = call spir_func float @_Z16__spirv_ocl_sqrtf(float %a)
  ret float %b
}

; A view says which pointee the operation needs.
; CHECK-LABEL: @four(
; CHECK: [[VIEW:%.+]] = view ptr addrspace(1), %0, as float
; CHECK-NEXT: opencl.vloadn <4 x float>, i64 0, ptr addrspace(1) [[VIEW]], 4
define spir_func <4 x float> @four(ptr addrspace(1) %p) {
  %v = call spir_func <4 x float> @_Z6vload4mPU3AS1Kf(i64 0, ptr addrspace(1) %p)
  ret <4 x float> %v
}
