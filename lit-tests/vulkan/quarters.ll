; Mesa 22 folds a cast of 64 bits to four lanes without the last, so the cast goes by way of words.
; RUN: %vulkan %s > /dev/null
; RUN: run-kernel %t.vk.spv --kernel run out:x16[8] | FileCheck %s --match-full-lines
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
