; Variables in address space 0 whose addresses mix with the stack's: in a call, a select, an initializer and by value.
; EXPECT: 0b000000070000000900000018
; NOT ON rusticl: no variables in global memory
target datalayout = "e-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024-G1"
target triple = "spir64-unknown-unknown"

%pair = type { i32, i32 }
@first = private constant %pair { i32 11, i32 13 }
@counter = internal global i32 5
@slots = private constant [2 x ptr] [ptr getelementptr (i8, ptr @first, i64 4), ptr @counter]

define internal spir_func i32 @read(ptr %p) noinline {
  %v = load i32, ptr %p
  ret i32 %v
}

define internal spir_func i32 @sum(ptr byval(%pair) %p) noinline {
  %second = getelementptr %pair, ptr %p, i32 0, i32 1
  %a = call spir_func i32 @read(ptr %p)
  %b = call spir_func i32 @read(ptr %second)
  store i32 0, ptr %p
  %r = add i32 %a, %b
  ret i32 %r
}

define spir_kernel void @run(ptr addrspace(1) %out, ptr addrspace(1) %in) {
entry:
  %own = alloca i32
  call void @llvm.lifetime.start.p0(ptr %own)
  store i32 7, ptr %own
  store i32 9, ptr @counter
  %odd = load i1, ptr addrspace(1) getelementptr (i8, ptr addrspace(1) @flags, i64 1)
  %either = select i1 %odd, ptr @first, ptr %own
  %a = call spir_func i32 @read(ptr %either)
  %b = call spir_func i32 @read(ptr %own)
  %byte = load i8, ptr addrspace(1) %in
  %i = and i8 %byte, 1
  %slot = getelementptr ptr, ptr @slots, i8 %i
  %p = load ptr, ptr %slot
  %c = call spir_func i32 @read(ptr %p)
  %d = call spir_func i32 @sum(ptr byval(%pair) @first)
  call void @llvm.lifetime.end.p0(ptr %own)
  store i32 %a, ptr addrspace(1) %out
  %out1 = getelementptr i32, ptr addrspace(1) %out, i64 1
  store i32 %b, ptr addrspace(1) %out1
  %out2 = getelementptr i32, ptr addrspace(1) %out, i64 2
  store i32 %c, ptr addrspace(1) %out2
  %out3 = getelementptr i32, ptr addrspace(1) %out, i64 3
  store i32 %d, ptr addrspace(1) %out3
  ret void
}
@flags = addrspace(1) global [2 x i1] [i1 false, i1 true]
