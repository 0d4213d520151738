; Local memory has no initial value. Zeros and undef are taken, and so is a variable that nothing uses.
; RUN: split-file %s %t
; RUN: not %translate %t/number.ll 2>&1 | FileCheck %s --check-prefix=REFUSED
; RUN: not %translate %t/member.ll 2>&1 | FileCheck %s --check-prefix=REFUSED
; RUN: %translate %t/blank.ll | FileCheck %s
; REFUSED: in @count{{.*}}OpenCL gives local memory no initial value
; CHECK-COUNT-3: OpVariable {{.*}} Workgroup

;--- number.ll
@count = internal addrspace(3) global i32 7

define spir_kernel void @run(ptr addrspace(1) %out) {
  %count = load i32, ptr addrspace(3) @count
  store i32 %count, ptr addrspace(1) %out
  ret void
}
;--- member.ll
@count = addrspace(3) global { i32, [2 x i24] } { i32 undef, [2 x i24] [i24 0, i24 1] }
;--- blank.ll
@unused = internal addrspace(3) global i32 7
@zeros = addrspace(3) global [4 x i32] zeroinitializer
@undefined = addrspace(3) global i32 undef
@both = addrspace(3) global { i32, float } { i32 undef, float 0.0 }
