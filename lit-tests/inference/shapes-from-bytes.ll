; Linked structures as Rust and Julia emit them: every address is a number of bytes.
; RUN: %translate %s > /dev/null
; RUN: llvm2spv types %s | FileCheck %s
; RUN: run-kernel %t.spv --not-on rusticl 'llvmpipe loads zeros in this walk, from llc too' \
; RUN:   --kernel ring out:i32[1] in:hex[240] | FileCheck %s --check-prefix=RESULT
target datalayout = "e-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024-G1"
target triple = "spir64-unknown-unknown"

; Links ten nodes of 24 bytes by steps of three, and follows five links. The stride gives the size.
; CHECK:      struct [[NODE:Record[0-9]+]] {
; CHECK-NEXT:   int at0;
; CHECK-NEXT:   global struct [[NODE]] *at8;
; CHECK-NEXT:   char at16[8];
; RESULT: ring[0]: 5{{$}}
define spir_kernel void @ring(ptr addrspace(1) %out, ptr addrspace(1) %pool) {
entry:
  br label %link
link:
  %i = phi i64 [ 0, %entry ], [ %i.next, %link ]
  %offset = mul nuw nsw i64 %i, 24
  %node = getelementptr inbounds i8, ptr addrspace(1) %pool, i64 %offset
  %id = trunc i64 %i to i32
  store i32 %id, ptr addrspace(1) %node, align 8
  %ahead = add i64 %i, 3
  %wrapped = urem i64 %ahead, 10
  %other = getelementptr inbounds [24 x i8], ptr addrspace(1) %pool, i64 %wrapped
  %slot = getelementptr inbounds i8, ptr addrspace(1) %node, i64 8
  store ptr addrspace(1) %other, ptr addrspace(1) %slot, align 8
  %i.next = add i64 %i, 1
  %linked = icmp eq i64 %i.next, 10
  br i1 %linked, label %walk, label %link
walk:
  %here = phi ptr addrspace(1) [ %pool, %link ], [ %next, %walk ]
  %step = phi i32 [ 0, %link ], [ %step.next, %walk ]
  %next.slot = getelementptr inbounds i8, ptr addrspace(1) %here, i64 8
  %next = load ptr addrspace(1), ptr addrspace(1) %next.slot, align 8
  %step.next = add i32 %step, 1
  %arrived = icmp eq i32 %step.next, 5
  br i1 %arrived, label %done, label %walk
done:
  %found = load i32, ptr addrspace(1) %next, align 8
  store i32 %found, ptr addrspace(1) %out, align 4
  ret void
}

; An array of edges inside each vertex.
; CHECK:      struct [[EDGE:.*]] {
; CHECK-NEXT:   float at0;
; CHECK-NEXT:   global struct [[VERTEX:Record[0-9]+]] *at8;
; CHECK:      struct [[VERTEX]] {
; CHECK-NEXT:   long at0;
; CHECK-NEXT:   struct [[EDGE]] at8[4];
define spir_kernel void @follow(ptr addrspace(1) %out, ptr addrspace(1) %start) {
entry:
  br label %hop
hop:
  %vertex = phi ptr addrspace(1) [ %start, %entry ], [ %to, %hop ]
  %choice = load i64, ptr addrspace(1) %vertex, align 8
  %index = and i64 %choice, 3
  %edges = getelementptr inbounds i8, ptr addrspace(1) %vertex, i64 8
  %edge = getelementptr inbounds [16 x i8], ptr addrspace(1) %edges, i64 %index
  %weight = load float, ptr addrspace(1) %edge, align 8
  store float %weight, ptr addrspace(1) %out, align 4
  %slot = getelementptr inbounds i8, ptr addrspace(1) %edge, i64 8
  %to = load ptr addrspace(1), ptr addrspace(1) %slot, align 8
  %end = icmp eq ptr addrspace(1) %to, null
  br i1 %end, label %done, label %hop
done:
  ret void
}

; A driver may take a parameter for aligned as its pointee, so this struct must be packed.
; CHECK: packed
define spir_kernel void @unaligned(ptr addrspace(1) %start) {
entry:
  br label %hop
hop:
  %here = phi ptr addrspace(1) [ %start, %entry ], [ %next, %hop ]
  %next = load ptr addrspace(1), ptr addrspace(1) %here, align 1
  %end = icmp eq ptr addrspace(1) %next, null
  br i1 %end, label %done, label %hop
done:
  ret void
}
; CHECK: No pointer casts
