; What core SPIR-V cannot hold is refused with the function, the instruction and the cause.
; RUN: split-file %s %t
; RUN: for case in %t/*.ll; do not %translate $case 2>&1 | FileCheck $case || exit; done

;--- variadic-definition.ll
; CHECK: in @sum: a variadic function can only be called directly
@table = addrspace(1) global ptr @sum
define spir_func void @sum(i32 %count, ...) {
  ret void
}

;--- variadic-import.ll
; CHECK: in @run, at `call {{.*}}@log(i32 1, i32 2)`{{.*}}: @log is variadic
declare spir_func void @log(i32, ...)
define spir_kernel void @run() {
  call spir_func void (i32, ...) @log(i32 1, i32 2)
  ret void
}

;--- run-time-alloca.ll
; CHECK: in @run, at `%p = alloca i32, i32 %n{{.*}}size is known only at run time
define spir_kernel void @run(i32 %n) {
  %p = alloca i32, i32 %n
  store volatile i32 0, ptr %p
  ret void
}

;--- stack-list.ll
; CHECK: in @run, at `%node = alloca ptr{{.*}}may be in use when the loop allocates the next one
define spir_kernel void @run(i1 %more) {
entry:
  br label %loop
loop:
  %head = phi ptr [ null, %entry ], [ %node, %loop ]
  %node = alloca ptr
  store ptr %head, ptr %node
  br i1 %more, label %loop, label %done
done:
  ret void
}

;--- wide-atomic.ll
; CHECK: in @run, at `%old = atomicrmw add{{.*}}no atomic access of 128 bits
define spir_kernel void @run(ptr addrspace(1) %p) {
  %old = atomicrmw add ptr addrspace(1) %p, i128 1 monotonic
  ret void
}

;--- directed-rounding.ll
; CHECK: in @add, at `%r = {{.*}}can only round to nearest
define spir_func float @add(float %x) strictfp {
  %r = call float @llvm.experimental.constrained.fadd.f32(float %x, float %x, metadata !"round.upward", metadata !"fpexcept.ignore")
  ret float %r
}

;--- masked-bits.ll
; CHECK: in @run, at `call {{.*}}lanes of a masked access share bytes
define spir_kernel void @run(ptr addrspace(1) %p) {
  call void @llvm.masked.store.v2i4.p1(<2 x i4> zeroinitializer, ptr addrspace(1) %p, <2 x i1> <i1 1, i1 0>)
  ret void
}

;--- variable-alias.ll
; CHECK: the alias @second would be a second exported name of a variable
@first = addrspace(1) global i32 0
@second = alias i32, ptr addrspace(1) @first

;--- narrow-address.ll
; CHECK: in @low: the initializer computes with an address in a type that SPIR-V lacks
@target = addrspace(1) global i32 0
@low = addrspace(1) global i24 ptrtoint (ptr addrspace(1) @target to i24)
