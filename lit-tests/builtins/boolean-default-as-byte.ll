; SYCL has given the default of a boolean specialization constant as a byte.
; RUN: %translate %s | FileCheck %s
; CHECK: OpSpecConstantTrue %bool
declare i1 @_Z20__spirv_SpecConstantia(i32, i8)

define i1 @enabled() {
  %value = call i1 @_Z20__spirv_SpecConstantia(i32 0, i8 2)
  ret i1 %value
}
