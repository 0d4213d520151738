; Overflow under nsw and an oversized shift are poison, and their frozen values equal themselves.
; EXPECT: ffff
target datalayout = "e-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024-G1"
target triple = "spir64-unknown-unknown"

define spir_kernel void @run(ptr addrspace(1) %out, ptr addrspace(1) %in) {
entry:
  %byte = load i8, ptr addrspace(1) %in
  %large = or i8 %byte, 127
  %sum = add nsw i8 %large, 1
  %shifted = shl i8 %byte, 100
  %a = freeze i8 %sum
  %b = freeze i8 %shifted
  %a.ones = or i8 %a, -1
  %b.not = xor i8 %b, -1
  %b.ones = or i8 %b, %b.not
  store i8 %a.ones, ptr addrspace(1) %out
  %out1 = getelementptr i8, ptr addrspace(1) %out, i64 1
  store i8 %b.ones, ptr addrspace(1) %out1
  ret void
}
