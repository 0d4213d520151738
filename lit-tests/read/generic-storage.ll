; Variables that are declared in the generic space live in the global and private ones.
; RUN: %translate %s | FileCheck %s
; RUN: run-kernel %t.spv --not-on rusticl 'no variables in global memory' | FileCheck %s --check-prefix=RESULT
; CHECK: %seven = OpVariable %_ptr_CrossWorkgroup_uchar CrossWorkgroup
; CHECK: OpVariable %_ptr_Function_uchar Function
; RESULT: run[0]: 12{{$}}

@seven = internal addrspace(4) global i8 7

define spir_kernel void @run(ptr addrspace(1) %out, ptr addrspace(1) %in) {
  %slot = alloca i8, addrspace(4)
  %given = load i8, ptr addrspace(1) %in
  store i8 %given, ptr addrspace(4) %slot
  %a = load i8, ptr addrspace(4) %slot
  %b = load i8, ptr addrspace(4) @seven
  %sum = add i8 %a, %b
  store i8 %sum, ptr addrspace(1) %out
  ret void
}
