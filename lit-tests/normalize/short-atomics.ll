; A short atomic takes the word around it, so its variable grows to whole words.
; RUN: split-file %s %t
; RUN: %translate %t/local.ll | FileCheck %t/local.ll
; RUN: run-kernel %t.spv --kernel alone 'out:x16[2]' i16=300 --kernel last 'out:u8[3]' i32=2 \
; RUN:   --kernel passed 'out:u8[1]' --global 8 --local 8 | FileCheck %t/local.ll --check-prefix=RESULT
; RUN: %translate %t/global.ll | FileCheck %t/global.ll
; RUN: run-kernel %t.spv --not-on rusticl 'no variables in global memory' --kernel run 'out:u16[4]' \
; RUN:   | FileCheck %t/global.ll --check-prefix=RESULT
; RUN: not %translate %t/imported.ll 2>&1 | FileCheck %t/imported.ll

;--- local.ll
; CHECK-DAG: OpDecorate %count Alignment 4
; CHECK-DAG: OpDecorate %three Alignment 4
@count = internal addrspace(3) global i16 undef, align 2
@three = internal addrspace(3) global [3 x i8] undef, align 1
@byte = internal addrspace(3) global i8 undef, align 1

; RESULT: alone[0]: 0131 0005
define spir_kernel void @alone(ptr addrspace(1) %out, i16 %x) {
  store i16 5, ptr addrspace(3) @count
  %old = atomicrmw add ptr addrspace(3) @count, i16 %x monotonic
  %new = load i16, ptr addrspace(3) @count
  store i16 %new, ptr addrspace(1) %out
  %second = getelementptr i16, ptr addrspace(1) %out, i32 1
  store i16 %old, ptr addrspace(1) %second
  ret void
}

; RESULT: last[0]: 1 2 13
define spir_kernel void @last(ptr addrspace(1) %out, i32 %i) {
  store [3 x i8] [i8 1, i8 2, i8 3], ptr addrspace(3) @three
  %element = getelementptr [3 x i8], ptr addrspace(3) @three, i32 0, i32 %i
  atomicrmw add ptr addrspace(3) %element, i8 10 monotonic
  %all = load [3 x i8], ptr addrspace(3) @three
  store [3 x i8] %all, ptr addrspace(1) %out
  ret void
}

declare spir_func void @_Z7barrierj(i32)

define internal spir_func void @increment(ptr addrspace(3) %pointer) {
  atomicrmw add ptr addrspace(3) %pointer, i8 1 monotonic
  ret void
}

; RESULT: passed[0]: 108
define spir_kernel void @passed(ptr addrspace(1) %out) {
  store i8 100, ptr addrspace(3) @byte
  call spir_func void @_Z7barrierj(i32 1)
  call spir_func void @increment(ptr addrspace(3) @byte)
  call spir_func void @_Z7barrierj(i32 1)
  %sum = load i8, ptr addrspace(3) @byte
  store i8 %sum, ptr addrspace(1) %out
  ret void
}

;--- global.ll
; A generic pointer may lead to a global variable or to the stack. A constant is never the target.
; CHECK: [[TABLE:%[^ ]+]] = OpTypePointer CrossWorkgroup %ushort
; CHECK: %table = OpVariable [[TABLE]]
@table = addrspace(1) constant i16 9
@triple = addrspace(1) global [3 x i16] [i16 1, i16 2, i16 3]

declare void @llvm.lifetime.start.p0(ptr)

define internal spir_func void @add_ten(ptr addrspace(4) %pointer) {
  atomicrmw add ptr addrspace(4) %pointer, i16 10 monotonic
  ret void
}

; RESULT: run[0]: 1 2 13 17
define spir_kernel void @run(ptr addrspace(1) %out) {
  %own = alloca i16
  call void @llvm.lifetime.start.p0(ptr %own)
  store i16 7, ptr %own
  %own.generic = addrspacecast ptr %own to ptr addrspace(4)
  call spir_func void @add_ten(ptr addrspace(4) %own.generic)
  %third = getelementptr i16, ptr addrspace(1) @triple, i32 2
  %third.generic = addrspacecast ptr addrspace(1) %third to ptr addrspace(4)
  call spir_func void @add_ten(ptr addrspace(4) %third.generic)
  %all = load [3 x i16], ptr addrspace(1) @triple
  store [3 x i16] %all, ptr addrspace(1) %out
  %sum = load i16, ptr %own
  %fourth = getelementptr i16, ptr addrspace(1) %out, i32 3
  store i16 %sum, ptr addrspace(1) %fourth
  ret void
}

;--- imported.ll
; Only its own module can make a variable larger. The first atomic stays inside.
; CHECK: i16 2 monotonic{{.*}} may end beyond the imported variable @triple
@triple = external addrspace(1) global [3 x i16], align 4
define spir_kernel void @run() {
  atomicrmw add ptr addrspace(1) @triple, i16 1 monotonic
  %third = getelementptr i16, ptr addrspace(1) @triple, i32 2
  atomicrmw add ptr addrspace(1) %third, i16 2 monotonic
  ret void
}
