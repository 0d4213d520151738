; Function pointers need their extension, and the refusal says so.
; RUN: not %translate %s 2>&1 | FileCheck %s --check-prefix=REFUSED
; RUN: %translate %s --spirv-ext=+SPV_INTEL_function_pointers | FileCheck %s
; RUN: run-kernel %t.spv --vulkan-refuses 'no function pointers' \
; RUN:   --not-on rusticl 'no function pointers' | FileCheck %s --check-prefix=RESULT
; REQUIRES: spirv-tools-2026
; REFUSED: in @run, at `%f = select {{.*}}`: core SPIR-V has no function pointers{{.*}}--spirv-ext=+SPV_INTEL_function_pointers
; CHECK: OpExtension "SPV_INTEL_function_pointers"
; CHECK: OpConstantFunctionPointerINTEL
; CHECK: OpFunctionPointerCallINTEL
; RESULT: run[0]: 21{{$}}

define internal spir_func i8 @twice(i8 %x) {
  %y = mul i8 %x, 2
  ret i8 %y
}

define internal spir_func i8 @thrice(i8 %x) {
  %y = mul i8 %x, 3
  ret i8 %y
}

define spir_kernel void @run(ptr addrspace(1) %out, ptr addrspace(1) %in) {
  %x = load i8, ptr addrspace(1) %in
  %is.odd = trunc i8 %x to i1
  %f = select i1 %is.odd, ptr @thrice, ptr @twice
  %y = call spir_func i8 %f(i8 %x)
  store i8 %y, ptr addrspace(1) %out
  ret void
}
