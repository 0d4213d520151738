; LLVM lets an index leave its array, even with `inbounds`. Mesa believes each index, so for it only a proof will do.
; RUN: %translate %s | FileCheck %s --check-prefix=PLAIN
; RUN: %translate %s --driver mesa | FileCheck %s
; RUN: run-kernel %t.spv --kernel run out:i32[7] in:i64=0,3,-1 | FileCheck %s --check-prefix=RESULT

; PLAIN:     OpInBoundsAccessChain %_ptr_CrossWorkgroup_uint %out %uint_1 %uint_0 %{{[0-9]+$}}
; CHECK-NOT: AccessChain %_ptr_CrossWorkgroup_uint %out %uint_1 {{.*}}%{{[0-9]+$}}

; RESULT: run[0]: 8 0 0 6 0 6 0{{$}}

%table = type { i32, [2 x [2 x i32]], i32, i32 }

define spir_kernel void @run(ptr addrspace(1) %out, ptr addrspace(1) %in) {
  %row = load i64, ptr addrspace(1) %in
  %in.1 = getelementptr i64, ptr addrspace(1) %in, i64 1
  %three = load i64, ptr addrspace(1) %in.1
  %in.2 = getelementptr i64, ptr addrspace(1) %in, i64 2
  %minus.one = load i64, ptr addrspace(1) %in.2
  %two = add i64 %three, %minus.one

  %declared = getelementptr inbounds %table, ptr addrspace(1) %out, i64 0, i32 1, i64 1, i64 0
  %beyond = getelementptr inbounds %table, ptr addrspace(1) %out, i64 0, i32 1, i64 0, i64 %two
  store i32 5, ptr addrspace(1) %declared
  store i32 6, ptr addrspace(1) %beyond
  %seen = load i32, ptr addrspace(1) %declared
  %result = getelementptr inbounds %table, ptr addrspace(1) %out, i64 0, i32 2
  store i32 %seen, ptr addrspace(1) %result

  %before = getelementptr inbounds %table, ptr addrspace(1) %out, i64 0, i32 1, i64 %row, i64 %minus.one
  store i32 8, ptr addrspace(1) %before
  ret void
}
