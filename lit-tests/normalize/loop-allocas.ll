; An alloca in a loop is refused if its address can outlive the round, as a pointer or as a number.
; RUN: split-file %s %t
; RUN: for way in tagged late-phi atomic callee-number callee-copy callee-union; do \
; RUN:   cat %t/$way.ll %t/loop.ll > %t/whole.ll; \
; RUN:   not %translate %t/whole.ll 2>&1 | FileCheck %s || exit 1; \
; RUN: done
; RUN: cat %t/harmless.ll %t/loop.ll > %t/whole.ll
; RUN: %translate %t/whole.ll > /dev/null
; CHECK: at `%cell = alloca i32, align 4`: an alloca in a loop may be in use

;--- loop.ll
  br i1 %again, label %loop, label %done
done:
  ret void
}
;--- tagged.ll
define spir_func void @f(i1 %again) {
  br label %loop
loop:
  %previous = phi i64 [ 0, %0 ], [ %tagged, %loop ]
  %cell = alloca i32
  %address = ptrtoint ptr %cell to i64
  %tagged = or i64 %address, 1
;--- late-phi.ll
define spir_func void @f(i1 %again, ptr %list) {
  br label %loop
loop:
  %cell = alloca i32
  br label %inner
inner:
  %kept = phi ptr [ null, %loop ], [ %byte, %inner ]
  store ptr %kept, ptr %list
  %byte = getelementptr i8, ptr %cell, i64 1
  br i1 %again, label %inner, label %latch
latch:
;--- atomic.ll
define spir_func void @f(i1 %again, ptr addrspace(1) %list) {
  br label %loop
loop:
  %cell = alloca i32
  %old = atomicrmw xchg ptr addrspace(1) %list, ptr %cell monotonic
;--- callee-number.ll
define spir_func i64 @number(ptr %cell) {
  %address = ptrtoint ptr %cell to i64
  %halved = lshr i64 %address, 1
  ret i64 %halved
}

define spir_func void @f(i1 %again, ptr %list) {
  br label %loop
loop:
  %cell = alloca i32
  %number = call spir_func i64 @number(ptr %cell)
  store i64 %number, ptr %list
;--- callee-copy.ll
define spir_func void @push(ptr %cell, ptr %list) {
  %node = alloca ptr
  store ptr %cell, ptr %node
  call void @llvm.memcpy.p0.p0.i64(ptr %list, ptr %node, i64 8, i1 false)
  ret void
}

define spir_func void @f(i1 %again, ptr %list) {
  br label %loop
loop:
  %cell = alloca i32
  call spir_func void @push(ptr %cell, ptr %list)
;--- callee-union.ll
define spir_func void @push(ptr %cell, ptr %list) {
  %union = alloca ptr
  store ptr %cell, ptr %union
  %bits = load i64, ptr %union
  store i64 %bits, ptr %list
  ret void
}

define spir_func void @f(i1 %again, ptr %list) {
  br label %loop
loop:
  %cell = alloca i32
  call spir_func void @push(ptr %cell, ptr %list)
;--- harmless.ll
define spir_func i64 @read(ptr %cell) {
  %spill = alloca ptr
  store ptr %cell, ptr %spill
  %same = load ptr, ptr %spill
  %value = load i32, ptr %same
  %wide = zext i32 %value to i64
  ret i64 %wide
}

define spir_func void @f(i1 %again, ptr %out) {
  br label %loop
loop:
  %cell = alloca i32
  %end = getelementptr i8, ptr %cell, i64 4
  %address = ptrtoint ptr %cell to i64
  %end.address = ptrtoint ptr %end to i64
  %length = sub i64 %end.address, %address
  %misalignment = and i64 %address, 15
  %value = call spir_func i64 @read(ptr %cell)
  store i64 %length, ptr %out
  store i64 %misalignment, ptr %out
  store i64 %value, ptr %out
