; The layout's space for allocas is private, and pointers are as wide as the triple says.
; RUN: rm -rf %t && split-file %s %t
; RUN: %translate %t/allocas.ll --strict | FileCheck %t/allocas.ll
; RUN: run-kernel %t.spv --kernel run out:i32[1] | FileCheck %t/allocas.ll --check-prefix=RESULT
; RUN: %translate %t/narrow.ll 2>&1 | FileCheck %t/narrow.ll
; RUN: run-kernel %t.spv --kernel run out:i32[1] in:i32=1,2,3,4 | FileCheck %t/narrow.ll --check-prefix=RESULT

;--- allocas.ll
; CHECK: OpFunctionParameter %_ptr_Function_uint
; RESULT: run[0]: 42
; The width in a space that the module does not use is no cause for a warning.
target datalayout = "e-p270:32:32-i64:64-A5-G1"
target triple = "spir64"
define internal spir_func void @fill(ptr addrspace(5) %slot) {
  store i32 42, ptr addrspace(5) %slot
  ret void
}
define spir_kernel void @run(ptr addrspace(1) %out) {
  %slot = alloca i32, addrspace(5)
  call spir_func void @fill(ptr addrspace(5) %slot)
  %plain = addrspacecast ptr addrspace(5) %slot to ptr
  %value = load i32, ptr %plain
  store i32 %value, ptr addrspace(1) %out
  ret void
}

;--- narrow.ll
; CHECK: warning: {{.*}}the data layout gives pointers 32 bits and the triple 64, so they get 64
; CHECK-NOT: warning
; CHECK: Physical64
; RESULT: run[0]: 3
target datalayout = "e-p:32:32-i64:64"
target triple = "spir64"
define spir_kernel void @run(ptr addrspace(1) %out, ptr addrspace(1) %in) {
  %member = getelementptr { ptr addrspace(1), i32 }, ptr addrspace(1) %in, i32 0, i32 1
  %value = load i32, ptr addrspace(1) %member
  store i32 %value, ptr addrspace(1) %out
  ret void
}
