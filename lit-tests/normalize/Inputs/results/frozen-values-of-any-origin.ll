; Each frozen value is some number, so adding and subtracting it leaves the first byte of the input.
; EXPECT: 0b0b0b0b0b0b0b0b0b0b0b
target datalayout = "e-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024-G1"
target triple = "spir64-unknown-unknown"

@never.written = internal addrspace(3) global i32 undef

define internal spir_func i32 @gives_poison() {
  ret i32 poison
}

define internal spir_func void @check(ptr addrspace(1) %out, i64 %index, i32 %x, i32 %some) {
  %sum = add i32 %some, %x
  %rest = sub i32 %sum, %some
  %byte = trunc i32 %rest to i8
  %slot = getelementptr i8, ptr addrspace(1) %out, i64 %index
  store i8 %byte, ptr addrspace(1) %slot
  ret void
}

define internal spir_func i32 @frozen(i32 %maybe) {
  %some = freeze i32 %maybe
  ret i32 %some
}

define spir_kernel void @called(ptr addrspace(1) %out, i32 %x, i32 %maybe) {
  %some = freeze i32 %maybe
  call spir_func void @check(ptr addrspace(1) %out, i64 0, i32 %x, i32 %some)
  ret void
}

define spir_kernel void @run(ptr addrspace(1) %out, ptr addrspace(1) %in) {
  %unset = alloca i32
  %x = load i32, ptr addrspace(1) %in
  call spir_kernel void @called(ptr addrspace(1) %out, i32 %x, i32 poison)

  %parameter = call spir_func i32 @frozen(i32 poison)
  call spir_func void @check(ptr addrspace(1) %out, i64 1, i32 %x, i32 %parameter)

  %result = call spir_func i32 @gives_poison()
  %result.frozen = freeze i32 %result
  call spir_func void @check(ptr addrspace(1) %out, i64 2, i32 %x, i32 %result.frozen)

  %private = load i32, ptr %unset
  %private.frozen = freeze i32 %private
  call spir_func void @check(ptr addrspace(1) %out, i64 3, i32 %x, i32 %private.frozen)

  %local = load i32, ptr addrspace(3) @never.written
  %local.frozen = freeze i32 %local
  call spir_func void @check(ptr addrspace(1) %out, i64 4, i32 %x, i32 %local.frozen)

  %overflow = fptosi float 0x4270000000000000 to i32
  %overflow.frozen = freeze i32 %overflow
  call spir_func void @check(ptr addrspace(1) %out, i64 5, i32 %x, i32 %overflow.frozen)

  store i32 %overflow, ptr addrspace(1) %in
  %global = load i32, ptr addrspace(1) %in
  %global.frozen = freeze i32 %global
  call spir_func void @check(ptr addrspace(1) %out, i64 6, i32 %x, i32 %global.frozen)

  %far = add i32 4, 5
  %lane = extractelement <2 x i32> <i32 1, i32 2>, i32 %far
  %lane.frozen = freeze i32 %lane
  call spir_func void @check(ptr addrspace(1) %out, i64 7, i32 %x, i32 %lane.frozen)

  %odd = shl i24 1, 40
  %odd.frozen = freeze i24 %odd
  %odd.wide = zext i24 %odd.frozen to i32
  call spir_func void @check(ptr addrspace(1) %out, i64 8, i32 %x, i32 %odd.wide)

  %test = icmp eq i32 %result, 3
  %pair = insertvalue { i1, i32 } poison, i1 %test, 0
  %pair.frozen = freeze { i1, i32 } %pair
  %flag = extractvalue { i1, i32 } %pair.frozen, 0
  %flag.wide = zext i1 %flag to i32
  call spir_func void @check(ptr addrspace(1) %out, i64 9, i32 %x, i32 %flag.wide)

  %nan = fptoui float 0x7FF8000000000000 to i32
  %nan.frozen = freeze i32 %nan
  call spir_func void @check(ptr addrspace(1) %out, i64 10, i32 %x, i32 %nan.frozen)
  ret void
}
