; A data layout that aligns 64-bit numbers and three-lane vectors to 4 bytes, and shorts to 4 as well.
; EXPECT: 020000000500000008
; NOT ON rusticl: no variables in global memory
target datalayout = "e-i16:32-i64:32-f64:32-v96:32"
target triple = "spir64-unknown-unknown"

%record = type { i32, i64, <3 x i32>, i8, [2 x i16] }
@records = addrspace(1) global [2 x %record] [%record zeroinitializer, %record { i32 1, i64 2, <3 x i32> <i32 3, i32 4, i32 5>, i8 6, [2 x i16] [i16 7, i16 8] }]

define spir_kernel void @run(ptr addrspace(1) %out, ptr addrspace(1) %in) {
entry:
  %second = getelementptr %record, ptr addrspace(1) @records, i32 1
  %v = load %record, ptr addrspace(1) %second
  %copy = alloca %record
  store %record %v, ptr %copy
  %word = getelementptr i8, ptr %copy, i32 4
  %a = load i32, ptr %word
  %lane = getelementptr i8, ptr addrspace(1) @records, i32 56
  %b = load i32, ptr addrspace(1) %lane
  %last = getelementptr i8, ptr %copy, i32 32
  %short = load i16, ptr %last
  %c = zext i16 %short to i32
  store i32 %a, ptr addrspace(1) %out
  %out1 = getelementptr i32, ptr addrspace(1) %out, i64 1
  store i32 %b, ptr addrspace(1) %out1
  %out2 = getelementptr i32, ptr addrspace(1) %out, i64 2
  store i32 %c, ptr addrspace(1) %out2
  ret void
}
