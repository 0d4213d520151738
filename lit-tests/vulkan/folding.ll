; Mesa 22 folds a cast of 64 bits to four lanes without the last, and `(long)x < 180` to false.
; RUN: %vulkan %s > /dev/null
; RUN: run-kernel %t.vk.spv --kernel run out:x16[8] --kernel compare out:i8[4] i32=-5 --kernel compare out:i8[4] i32=180 \
; RUN:   | FileCheck %s --match-full-lines
; CHECK: run[0]: 0001 0002 0003 0004 0000 0000 0000 3ff0
define spir_kernel void @run(ptr addrspace(1) %out) {
  %whole = add i64 u0x0004000300020000, 1
  %shorts = bitcast i64 %whole to <4 x i16>
  store <4 x i16> %shorts, ptr addrspace(1) %out
  %one = fadd double 0.5, 0.5
  %halves = bitcast double %one to <4 x half>
  %second = getelementptr i8, ptr addrspace(1) %out, i64 8
  store <4 x half> %halves, ptr addrspace(1) %second
  ret void
}

; CHECK-NEXT: compare[0]: 1 1 0 0
; CHECK-NEXT: compare[0]: 0 1 0 1
define spir_kernel void @compare(ptr addrspace(1) %out, i32 %x) {
  %wide = sext i32 %x to i64
  %less = icmp slt i64 %wide, 180
  %at.most = icmp sle i64 %wide, 180
  %greater = icmp sgt i64 %wide, 180
  %at.least = icmp sge i64 %wide, 180
  %one = insertelement <4 x i1> poison, i1 %less, i32 0
  %two = insertelement <4 x i1> %one, i1 %at.most, i32 1
  %three = insertelement <4 x i1> %two, i1 %greater, i32 2
  %all = insertelement <4 x i1> %three, i1 %at.least, i32 3
  %bytes = zext <4 x i1> %all to <4 x i8>
  store <4 x i8> %bytes, ptr addrspace(1) %out
  ret void
}
