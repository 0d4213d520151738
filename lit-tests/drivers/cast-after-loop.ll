; Mesa's fault, reduced: a cast of a variable is used in a loop that it unrolls, and then starts another loop's cursor.
; RUN: %translate %s | FileCheck %s
; RUN: run-kernel %t.spv --not-on rusticl 'it reads zeros through the cursor' --kernel run out:u8[7] in:u64=4 \
; RUN:   | grep -xF 'run[0]: 9 9 7 0 0 0 9'

; CHECK: [[WORDS:%[a-z0-9]+]] = OpVariable
; CHECK: [[BYTES:%[0-9]+]] = OpBitcast %_ptr_Function_uchar [[WORDS]]
; CHECK: OpPtrAccessChain %_ptr_Function_uchar [[BYTES]]
; CHECK: OpPhi %_ptr_Function_uchar [[BYTES]]
define spir_kernel void @run(ptr addrspace(1) %out, ptr addrspace(1) %in) {
entry:
  %words = alloca { i32, i32 }
  store i32 7, ptr %words
  %second = getelementptr { i32, i32 }, ptr %words, i64 0, i32 1
  store i32 9, ptr %second
  %index = load i64, ptr addrspace(1) %in
  br label %first
first:
  %i = phi i64 [ 0, %entry ], [ %i.next, %first ]
  %picked.at = getelementptr i8, ptr %words, i64 %index
  %picked = load i8, ptr %picked.at
  %slot = getelementptr i8, ptr addrspace(1) %out, i64 %i
  store i8 %picked, ptr addrspace(1) %slot
  %i.next = add i64 %i, 1
  %again = icmp ult i64 %i.next, 2
  br i1 %again, label %first, label %walk
walk:
  %j = phi i64 [ 2, %first ], [ %j.next, %walk ]
  %cursor = phi ptr [ %words, %first ], [ %cursor.next, %walk ]
  %byte = load i8, ptr %cursor
  %place = getelementptr i8, ptr addrspace(1) %out, i64 %j
  store i8 %byte, ptr addrspace(1) %place
  %cursor.next = getelementptr i8, ptr %cursor, i64 1
  %j.next = add i64 %j, 1
  %more = icmp ult i64 %j.next, 7
  br i1 %more, label %walk, label %done
done:
  ret void
}
