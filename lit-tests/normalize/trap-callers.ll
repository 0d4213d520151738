; No caller goes on after a trap. Each kernel stores 1, calls something that traps unless %n is 0, and stores 2.
; RUN: split-file %s %t
; RUN: %translate %t/direct.ll | FileCheck %s --check-prefix=DIRECT
; RUN: run-kernel %t.spv --kernel nested out:i32[1] i32=0 --kernel nested out:i32[1] i32=1 \
; RUN:   --kernel looping out:i32[1] i32=0 --kernel looping out:i32[1] i32=1 \
; RUN:   --kernel outer out:i32[1] i32=0 --kernel outer out:i32[1] i32=1 \
; RUN:   --kernel mismatched out:i32[1] i32=0 --kernel mismatched out:i32[1] i32=1 \
; RUN:   | FileCheck %s --check-prefixes=RESULT,MORE
; RUN: %translate %t/recursive.ll | FileCheck %s --check-prefix=RECURSIVE
; RUN: %translate %t/importing.ll | FileCheck %s --check-prefix=IMPORT --implicit-check-not=OpUnreachable
; RUN: mv %t.spv %t/importing.spv
; RUN: %translate %t/exporting.ll > /dev/null
; RUN: llvm2spv link %t/importing.spv %t.spv -o %t/linked.spv
; RUN: run-kernel %t/linked.spv --not-on lavapipe 'linked for OpenCL' \
; RUN:   --kernel run out:i32[1] i32=0 --kernel run out:i32[1] i32=1 \
; RUN:   | FileCheck %s --check-prefix=RESULT

; The same for an `invoke`, whose `unreachable` is in another block.
; RUN: mv %t.spv %t/exporting.spv
; RUN: %translate %t/invoking.ll | FileCheck %s --check-prefix=IMPORT --implicit-check-not=OpUnreachable
; RUN: llvm2spv link %t.spv %t/exporting.spv -o %t/linked.spv
; RUN: run-kernel %t/linked.spv --not-on lavapipe 'linked for OpenCL' \
; RUN:   --kernel run out:i32[1] i32=0 --kernel run out:i32[1] i32=1 \
; RUN:   | FileCheck %s --check-prefix=RESULT

; RESULT:      [0]: 2{{$}}
; RESULT-NEXT: [0]: 1{{$}}
; MORE-NEXT:   looping[0]: 2{{$}}
; MORE-NEXT:   looping[0]: 1{{$}}
; MORE-NEXT:   outer[0]: 3{{$}}
; MORE-NEXT:   outer[0]: 1{{$}}
; MORE-NEXT:   mismatched[0]: 2{{$}}
; MORE-NEXT:   mismatched[0]: 1{{$}}

; A function that cannot trap stays as it is, and an export keeps its signature.
; DIRECT: OpDecorate %exported LinkageAttributes "exported" Export
; DIRECT: %harmless = OpFunction %uint None [[PLAIN:%[0-9]+]]
; DIRECT: %exported = OpFunction %uint None [[PLAIN]]

; Neither driver runs recursion. The flag goes down, and is tested on the way up.
; RECURSIVE:      [[FLAG:%[0-9]+]] = OpFunctionParameter %_ptr_Function_uchar
; RECURSIVE:      OpFunctionCall %void %descend {{.*}} [[FLAG]]
; RECURSIVE-NEXT: OpLoad %uchar [[FLAG]]
; RECURSIVE:      OpStore [[FLAG]] %uchar_1

; IMPORT: %fail = OpFunction
; IMPORT-NEXT: OpFunctionEnd

;--- direct.ll
define internal spir_func i32 @harmless(i32 %n) {
  ret i32 %n
}

define internal spir_func i32 @check(i32 %n) noinline {
  %ok = icmp eq i32 %n, 0
  br i1 %ok, label %fine, label %fail
fail:
  call void @llvm.ubsantrap(i8 3)
  br label %fine
fine:
  %result = phi i32 [ 2, %0 ], [ 9, %fail ]
  ret i32 %result
}

define spir_func i32 @exported(i32 %n) {
  %same = call spir_func i32 @harmless(i32 %n)
  %result = call spir_func i32 @check(i32 %same)
  ret i32 %result
}

define spir_kernel void @nested(ptr addrspace(1) %out, i32 %n) {
  store i32 1, ptr addrspace(1) %out
  %two = call spir_func i32 @exported(i32 %n)
  store i32 %two, ptr addrspace(1) %out
  ret void
}

define spir_kernel void @looping(ptr addrspace(1) %out, i32 %n) {
  br label %loop
loop:
  %i = phi i32 [ 1, %0 ], [ %next, %loop ]
  store i32 %i, ptr addrspace(1) %out
  %first = call spir_func i32 @check(i32 0)
  %second = call spir_func i32 @check(i32 %n)
  %next = add i32 %i, 1
  %more = icmp ult i32 %i, %first
  br i1 %more, label %loop, label %done
done:
  ret void
}

define spir_kernel void @outer(ptr addrspace(1) %out, i32 %n) {
  call spir_kernel void @nested(ptr addrspace(1) %out, i32 %n)
  store i32 3, ptr addrspace(1) %out
  ret void
}

define spir_kernel void @mismatched(ptr addrspace(1) %out, i32 %n) {
  store i32 1, ptr addrspace(1) %out
  call spir_func void @check()
  call spir_func void @check(i32 %n, i32 7)
  store i32 2, ptr addrspace(1) %out
  ret void
}
;--- recursive.ll
define internal spir_func void @descend(ptr addrspace(1) %out, i32 %depth, i32 %n) {
  %is.deepest = icmp eq i32 %depth, 0
  br i1 %is.deepest, label %bottom, label %deeper
deeper:
  %less = sub i32 %depth, 1
  call spir_func void @descend(ptr addrspace(1) %out, i32 %less, i32 %n)
  store i32 2, ptr addrspace(1) %out
  ret void
bottom:
  %ok = icmp eq i32 %n, 0
  br i1 %ok, label %fine, label %fail
fail:
  call void @llvm.trap()
  unreachable
fine:
  ret void
}

define spir_kernel void @run(ptr addrspace(1) %out, i32 %n) {
  store i32 1, ptr addrspace(1) %out
  call spir_func void @descend(ptr addrspace(1) %out, i32 3, i32 %n)
  ret void
}
;--- importing.ll
declare spir_func void @fail() noreturn

define internal spir_func void @check(i32 %n) {
  %ok = icmp eq i32 %n, 0
  br i1 %ok, label %fine, label %failed
failed:
  call spir_func void @fail()
  unreachable
fine:
  ret void
}

define spir_kernel void @run(ptr addrspace(1) %out, i32 %n) {
  store i32 1, ptr addrspace(1) %out
  call spir_func void @check(i32 %n)
  store i32 2, ptr addrspace(1) %out
  ret void
}
;--- invoking.ll
declare spir_func void @fail() noreturn
declare i32 @personality(...)

define internal spir_func void @check(i32 %n) personality ptr @personality {
  %ok = icmp eq i32 %n, 0
  br i1 %ok, label %fine, label %failed
failed:
  invoke spir_func void @fail() to label %never unwind label %pad
never:
  unreachable
pad:
  %thrown = landingpad { ptr, i32 } cleanup
  resume { ptr, i32 } %thrown
fine:
  ret void
}

define spir_kernel void @run(ptr addrspace(1) %out, i32 %n) {
  store i32 1, ptr addrspace(1) %out
  call spir_func void @check(i32 %n)
  store i32 2, ptr addrspace(1) %out
  ret void
}
;--- exporting.ll
define spir_func void @fail() noreturn {
  call void @llvm.trap()
  unreachable
}
