; A cast of the generic null is the null of its space, and needs no generic space.
; RUN: split-file %s %t
; RUN: %translate %t/code.ll | FileCheck %s --implicit-check-not=Generic
; RUN: run-kernel %t.spv | FileCheck %s --check-prefix=RESULT
; RUN: %translate %t/initializers.ll | FileCheck %s --implicit-check-not=Generic
; CHECK: OpConstantNull
; RESULT: run[0]: 010100010101{{$}}

;--- code.ll
define spir_kernel void @run(ptr addrspace(1) %out, ptr addrspace(1) %in) {
  %slot = alloca { ptr addrspace(3), ptr addrspace(2) }
  store volatile { ptr addrspace(3), ptr addrspace(2) } {
    ptr addrspace(3) addrspacecast (ptr addrspace(4) null to ptr addrspace(3)),
    ptr addrspace(2) addrspacecast (ptr addrspace(4) null to ptr addrspace(2)) }, ptr %slot
  %local = load volatile ptr addrspace(3), ptr %slot
  %second = getelementptr i8, ptr %slot, i64 8
  %constant = load volatile ptr addrspace(2), ptr %second
  %private = addrspacecast ptr addrspace(4) null to ptr
  %a = icmp eq ptr addrspace(3) %local, null
  %b = icmp eq ptr addrspace(2) %constant, null
  %c = icmp eq ptr addrspace(1) %in, addrspacecast (ptr addrspace(4) null to ptr addrspace(1))
  %d = icmp eq ptr %private, null
  %1 = insertelement <6 x i1> splat (i1 true), i1 %a, i32 0
  %2 = insertelement <6 x i1> %1, i1 %b, i32 1
  %3 = insertelement <6 x i1> %2, i1 %c, i32 2
  %4 = insertelement <6 x i1> %3, i1 %d, i32 3
  %bytes = zext <6 x i1> %4 to <6 x i8>
  store <6 x i8> %bytes, ptr addrspace(1) %out
  ret void
}
;--- initializers.ll
@alone = addrspace(2) constant ptr addrspace(2) addrspacecast (ptr addrspace(4) null to ptr addrspace(2))
@member = addrspace(2) constant { i32, ptr addrspace(1) } { i32 1,
  ptr addrspace(1) addrspacecast (ptr addrspace(4) null to ptr addrspace(1)) }
@shared = addrspace(3) global ptr addrspace(1) addrspacecast (ptr addrspace(4) null to ptr addrspace(1))
