; Kernels without names get names that no other function has. Nothing else without a name is exported.
; RUN: %translate %s | FileCheck %s --implicit-check-not=LinkageAttributes
; RUN: run-kernel %t.spv --kernel __unnamed_1 'out:i32[1]' --kernel __unnamed_2 'out:i32[1]' --kernel __unnamed_3 'out:i32[1]' \
; RUN:   | FileCheck %s --check-prefix=RESULT

; CHECK-COUNT-3: OpEntryPoint Kernel
@0 = addrspace(2) constant i32 10
@1 = addrspace(2) constant i32 30

define spir_func void @2(ptr addrspace(1) %out, ptr addrspace(2) %in) {
  %value = load i32, ptr addrspace(2) %in
  store i32 %value, ptr addrspace(1) %out
  ret void
}

; RESULT: __unnamed_1[0]: 10
define spir_kernel void @3(ptr addrspace(1) %out) {
  call spir_func void @2(ptr addrspace(1) %out, ptr addrspace(2) @0)
  ret void
}

; RESULT: __unnamed_2[0]: 20
define spir_kernel void @__unnamed_2(ptr addrspace(1) %out) {
  store i32 20, ptr addrspace(1) %out
  ret void
}

; RESULT: __unnamed_3[0]: 30
define spir_kernel void @4(ptr addrspace(1) %out) {
  call spir_func void @2(ptr addrspace(1) %out, ptr addrspace(2) @1)
  ret void
}
