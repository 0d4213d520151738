; Casts that no SPIR-V instruction makes: constant to generic and to global, and back.
; EXPECT: 1500000022
; NOT ON rusticl: no variables in global memory
target datalayout = "e-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024-G1"
target triple = "spir64-unknown-unknown"

@table = addrspace(2) constant [2 x i32] [i32 21, i32 34]
@generic = addrspace(1) global ptr addrspace(4) addrspacecast (ptr addrspace(2) @table to ptr addrspace(4))

define spir_kernel void @run(ptr addrspace(1) %out, ptr addrspace(1) %in) {
entry:
  %p = load ptr addrspace(4), ptr addrspace(1) @generic
  %a = load i32, ptr addrspace(4) %p
  %constant = addrspacecast ptr addrspace(4) %p to ptr addrspace(2)
  %second = getelementptr i32, ptr addrspace(2) %constant, i1 false
  %global = addrspacecast ptr addrspace(2) %second to ptr addrspace(1)
  %at = getelementptr i32, ptr addrspace(1) %global, i24 1
  %b = load i32, ptr addrspace(1) %at
  store i32 %a, ptr addrspace(1) %out
  %out1 = getelementptr i32, ptr addrspace(1) %out, i64 1
  store i32 %b, ptr addrspace(1) %out1
  ret void
}
