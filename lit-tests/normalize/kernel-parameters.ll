; A kernel parameter of an illegal type takes as many bytes as in the input, from the host and from another kernel.
; RUN: %translate %s > /dev/null
; RUN: run-kernel %t.spv --kernel run out:u32[4] u8=1 u32=0xabfffffe u64=5,7 u32=1,2,3,4,5,6,0,0 \
; RUN:   --kernel caller out:u32[4] | FileCheck %s

; CHECK: run[0]: 1 16777214 7 6
define spir_kernel void @run(ptr addrspace(1) %out, i1 %flag, i24 %short, i128 %wide, <6 x i32> %lanes) {
  %a = zext i1 %flag to i32
  %b = zext i24 %short to i32
  %high = lshr i128 %wide, 64
  %c = trunc i128 %high to i32
  %d = extractelement <6 x i32> %lanes, i32 5
  %1 = insertelement <4 x i32> poison, i32 %a, i32 0
  %2 = insertelement <4 x i32> %1, i32 %b, i32 1
  %3 = insertelement <4 x i32> %2, i32 %c, i32 2
  %4 = insertelement <4 x i32> %3, i32 %d, i32 3
  store <4 x i32> %4, ptr addrspace(1) %out
  ret void
}

; CHECK: caller[0]: 0 3 2 9
define spir_kernel void @caller(ptr addrspace(1) %out) {
  call spir_kernel void @run(ptr addrspace(1) %out, i1 false, i24 3, i128 u0x20000000000000000, <6 x i32> splat (i32 9))
  ret void
}
