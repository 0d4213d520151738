; An index that may leave its row or member must not be an index of that array in a chain.
; RUN: %translate %s > %t.dis && FileCheck %s < %t.dis
; RUN: run-kernel %t.spv --kernel flat_row --kernel back_from_member --kernel handed_on --kernel copy_across \
; RUN:   --kernel loads_across --kernel proven --kernel stated --kernel small_reach | FileCheck %s --check-prefix=RESULT

%matrix = type [2 x [2 x i32]]
%record = type { i32, i32, i32, [2 x i32], i32 }

declare void @llvm.memcpy.p0.p1.i64(ptr, ptr addrspace(1), i64, i1)
declare spir_func <4 x i32> @_Z6vload4mPKi(i64, ptr)

; The first byte of the input is 11.
define internal spir_func i64 @eleven_minus(ptr addrspace(1) %in, i64 %n) alwaysinline {
  %byte = load i8, ptr addrspace(1) %in
  %wide = zext i8 %byte to i64
  %i = sub i64 %wide, %n
  ret i64 %i
}

; RESULT: flat_row[0]: 07{{$}}
; CHECK: %flat_row = OpFunction
; CHECK: [[FLAT:%.+]] = OpBitcast %_ptr_Function_uint
; CHECK: OpInBoundsPtrAccessChain %_ptr_Function_uint [[FLAT]]
define spir_kernel void @flat_row(ptr addrspace(1) %out, ptr addrspace(1) %in) {
  %m = alloca %matrix
  %last = getelementptr inbounds %matrix, ptr %m, i64 0, i64 1, i64 1
  store i32 1, ptr %last
  %i = call spir_func i64 @eleven_minus(ptr addrspace(1) %in, i64 8)
  %p = getelementptr inbounds i32, ptr %m, i64 %i
  store i32 7, ptr %p
  %v = load i32, ptr %last
  store i32 %v, ptr addrspace(1) %out
  ret void
}

; RESULT: back_from_member[0]: 05{{$}}
define spir_kernel void @back_from_member(ptr addrspace(1) %out, ptr addrspace(1) %in) {
  %r = alloca %record
  %third = getelementptr inbounds i8, ptr %r, i64 8
  %array = getelementptr inbounds i8, ptr %r, i64 12
  store i32 5, ptr %third
  store i32 6, ptr %array
  %i = call spir_func i64 @eleven_minus(ptr addrspace(1) %in, i64 12)
  %p = getelementptr inbounds i32, ptr %array, i64 %i
  %v = load i32, ptr %p
  store i32 %v, ptr addrspace(1) %out
  ret void
}

define internal spir_func void @set_fourth(ptr %p) {
  %q = getelementptr inbounds i32, ptr %p, i64 3
  store i32 9, ptr %q
  ret void
}

; RESULT: handed_on[0]: 09{{$}}
define spir_kernel void @handed_on(ptr addrspace(1) %out, ptr addrspace(1) %in) {
  %m = alloca %matrix
  %last = getelementptr inbounds %matrix, ptr %m, i64 0, i64 1, i64 1
  store i32 1, ptr %last
  call spir_func void @set_fourth(ptr %m)
  %v = load i32, ptr %last
  store i32 %v, ptr addrspace(1) %out
  ret void
}

; RESULT: copy_across[0]: 9fc4e90e{{$}}
define spir_kernel void @copy_across(ptr addrspace(1) %out, ptr addrspace(1) %in) {
  %r = alloca %record
  %second = getelementptr inbounds i8, ptr %r, i64 4
  %third = getelementptr inbounds i8, ptr %r, i64 8
  store i32 1, ptr %third
  call void @llvm.memcpy.p0.p1.i64(ptr align 4 %second, ptr addrspace(1) align 4 %in, i64 12, i1 false)
  %v = load i32, ptr %third
  store i32 %v, ptr addrspace(1) %out
  ret void
}

; RESULT: loads_across[0]: 01000000020000000300000004{{$}}
define spir_kernel void @loads_across(ptr addrspace(1) %out, ptr addrspace(1) %in) {
  %m = alloca %matrix
  store %matrix [[2 x i32] [i32 1, i32 2], [2 x i32] [i32 3, i32 4]], ptr %m
  %v = call spir_func <4 x i32> @_Z6vload4mPKi(i64 0, ptr %m)
  store <4 x i32> %v, ptr addrspace(1) %out, align 4
  ret void
}

; The rest keep their chains: by a mask, a loop's counter, the input's own index, or a callee that stays inside.
; RESULT: proven[0]: 02{{$}}
; CHECK: %proven = OpFunction
; CHECK-NOT: OpBitcast %_ptr_Function
define spir_kernel void @proven(ptr addrspace(1) %out, ptr addrspace(1) %in) {
entry:
  %r = alloca %record
  %array = getelementptr inbounds i8, ptr %r, i64 12
  br label %fill
fill:
  %k = phi i64 [ 0, %entry ], [ %next, %fill ]
  %next = add i64 %k, 1
  %slot = getelementptr inbounds i32, ptr %array, i64 %k
  %value = trunc i64 %next to i32
  store i32 %value, ptr %slot
  %done = icmp eq i64 %next, 2
  br i1 %done, label %read, label %fill
read:
  %i = call spir_func i64 @eleven_minus(ptr addrspace(1) %in, i64 0)
  %masked = and i64 %i, 1
  %p = getelementptr inbounds i32, ptr %array, i64 %masked
  %v = load i32, ptr %p
  store i32 %v, ptr addrspace(1) %out
  ret void
}

; RESULT: stated[0]: 04{{$}}
define spir_kernel void @stated(ptr addrspace(1) %out, ptr addrspace(1) %in) {
  %m = alloca %matrix
  store %matrix [[2 x i32] [i32 1, i32 2], [2 x i32] [i32 3, i32 4]], ptr %m
  %i = call spir_func i64 @eleven_minus(ptr addrspace(1) %in, i64 10)
  %p = getelementptr inbounds %matrix, ptr %m, i64 0, i64 %i, i64 %i
  %v = load i32, ptr %p
  store i32 %v, ptr addrspace(1) %out
  ret void
}

; RESULT: small_reach[0]: 09{{$}}
define spir_kernel void @small_reach(ptr addrspace(1) %out, ptr addrspace(1) %in) {
  %m = alloca [2 x [4 x i32]]
  call spir_func void @set_fourth(ptr %m)
  %p = getelementptr inbounds i8, ptr %m, i64 12
  %v = load i32, ptr %p
  store i32 %v, ptr addrspace(1) %out
  ret void
}
