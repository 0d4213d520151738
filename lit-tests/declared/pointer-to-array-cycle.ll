; A cycle with no pointer to a struct on it. SPIR-V cannot spell it, so the member may take any pointee.
; RUN: %translate %s | FileCheck %s
; RUN: llvm-as-14 %s -o %t.bc && %translate %t.bc | FileCheck %s
; CHECK: %struct_Pair = OpTypeStruct %uint %_ptr_CrossWorkgroup_
; CHECK: OpTypeFunction %void %_ptr_CrossWorkgroup_struct_Pair{{$}}

target datalayout = "e-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024"
target triple = "spir64-unknown-unknown"

%struct.Pair = type { i32, [2 x %struct.Pair] addrspace(1)* }

define spir_kernel void @split(%struct.Pair addrspace(1)* %pair) {
  %slot = getelementptr inbounds %struct.Pair, %struct.Pair addrspace(1)* %pair, i64 0, i32 1
  %halves = load [2 x %struct.Pair] addrspace(1)*, [2 x %struct.Pair] addrspace(1)* addrspace(1)* %slot, align 8
  %key = getelementptr inbounds [2 x %struct.Pair], [2 x %struct.Pair] addrspace(1)* %halves, i64 0, i64 1, i32 0
  store i32 7, i32 addrspace(1)* %key, align 8
  ret void
}
