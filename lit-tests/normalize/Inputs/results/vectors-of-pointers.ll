; A vector of pointers that is compared, selected, masked, stored, converted and gathered from.
; EXPECT: a5c77d
target datalayout = "e-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024-G1"
target triple = "spir64-unknown-unknown"

define spir_kernel void @run(ptr addrspace(1) %out, ptr addrspace(1) %in) {
entry:
  %slot = alloca <3 x ptr addrspace(1)>
  %p = getelementptr i16, ptr addrspace(1) %in, <3 x i32> <i32 9, i32 2, i32 5>
  %q = getelementptr i8, <3 x ptr addrspace(1)> %p, <3 x i8> <i8 -4, i8 8, i8 1>
  %less = icmp ult <3 x ptr addrspace(1)> %p, %q
  %greater = select <3 x i1> %less, <3 x ptr addrspace(1)> %q, <3 x ptr addrspace(1)> %p
  %even = call <3 x ptr addrspace(1)> @llvm.ptrmask.v3p1.v3i64(<3 x ptr addrspace(1)> %greater, <3 x i64> splat (i64 -2))
  store <3 x ptr addrspace(1)> %even, ptr %slot
  %addresses = load <3 x i64>, ptr %slot
  %again = inttoptr <3 x i64> %addresses to <3 x ptr addrspace(1)>
  %r = call <3 x i8> @llvm.masked.gather.v3i8.v3p1(<3 x ptr addrspace(1)> %again, <3 x i1> splat (i1 true), <3 x i8> poison)
  store <3 x i8> %r, ptr addrspace(1) %out
  ret void
}
