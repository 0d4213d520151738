; A pointer whose pointee is itself, with no struct anywhere. Only a struct can close that cycle.
; RUN: %translate %s | FileCheck %s --implicit-check-not=OpBitcast
; CHECK: OpTypeForwardPointer %[[SELF:.*]] CrossWorkgroup
; CHECK: OpTypeStruct %[[SELF]]{{$}}

define spir_kernel void @chase(ptr addrspace(1) %start) {
entry:
  br label %hop
hop:
  %here = phi ptr addrspace(1) [ %start, %entry ], [ %next, %hop ]
  %next = load ptr addrspace(1), ptr addrspace(1) %here, align 8
  %end = icmp eq ptr addrspace(1) %next, null
  br i1 %end, label %done, label %hop
done:
  store ptr addrspace(1) %start, ptr addrspace(1) %here, align 8
  ret void
}
