; A variable of space 0 whose address escapes makes all pointers of that space generic, those to functions too.
; RUN: %translate %s --spirv-ext=+SPV_INTEL_function_pointers | FileCheck %s
; RUN: not %translate %s 2>&1 | FileCheck %s --check-prefix=REFUSED
; CHECK: OpConstantFunctionPointerINTEL {{.*}} %take
; CHECK: OpFunctionCall %void %take
; CHECK: OpFunctionPointerCallINTEL
; REFUSED: core SPIR-V has no function pointers

@counter = internal global i32 0
@table = addrspace(1) global { i32, ptr } { i32 1, ptr @take }

define spir_func void @take(ptr %p) {
  store i32 1, ptr %p
  ret void
}

define spir_kernel void @run(i32 %c) {
  call spir_func void @take(ptr @counter)
  %is_zero = icmp eq i32 %c, 0
  %f = select i1 %is_zero, ptr @take, ptr null
  call spir_func void %f(ptr @counter)
  ret void
}
