; Passing a struct's address for its first member neither merges the two types nor costs a cast.
; RUN: %translate %s | FileCheck %s --implicit-check-not=OpBitcast
; CHECK: %clear = OpFunction
; CHECK-NEXT: OpFunctionParameter %_ptr_CrossWorkgroup_uint
; CHECK: [[FIRST:%[0-9]+]] = OpInBoundsAccessChain %_ptr_CrossWorkgroup_uint %state %uint_0 %uint_0
; CHECK: OpFunctionCall %void %clear [[FIRST]]

%struct.State = type { [4 x i32], float }

define internal spir_func void @clear(ptr addrspace(1) %words) {
  %second = getelementptr inbounds i8, ptr addrspace(1) %words, i64 4
  store i32 0, ptr addrspace(1) %second
  ret void
}

define spir_kernel void @run(ptr addrspace(1) %state) {
  %weight = getelementptr inbounds %struct.State, ptr addrspace(1) %state, i64 0, i32 1
  store float 1.0, ptr addrspace(1) %weight
  call spir_func void @clear(ptr addrspace(1) %state)
  ret void
}
