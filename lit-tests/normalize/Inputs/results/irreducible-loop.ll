; A loop with two entries, an unreachable predecessor, and a branch with equal targets.
; EXPECT: 79
target datalayout = "e-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024-G1"
target triple = "spir64-unknown-unknown"

define spir_kernel void @run(ptr addrspace(1) %out, ptr addrspace(1) %in) {
entry:
  %byte = load i8, ptr addrspace(1) %in
  %odd = trunc i8 %byte to i1
  br i1 %odd, label %left, label %right
done:
  %r = phi i32 [%b.next, %exit], [%b.next, %exit], [%self, %dead]
  store i32 %r, ptr addrspace(1) %out
  ret void
dead:
  %self = add i32 %self, 1
  br i1 %odd, label %done, label %left
exit:
  br i1 %odd, label %done, label %done
left:
  %a = phi i32 [1, %entry], [%b.next, %right], [0, %dead]
  %a.next = mul i32 %a, 3
  br label %right
right:
  %b = phi i32 [2, %entry], [%a.next, %left]
  %b.next = add i32 %b, 1
  %more = icmp ult i32 %b.next, 100
  br i1 %more, label %left, label %exit
}
