; Atomics on local memory in its own type and among words, on parts of words, and through generic pointers.

; RUN: %vulkan %s | FileCheck %s
; RUN: run-kernel %t.vk.spv --kernel typed out:i64[2] --global 8 --local 8 \
; RUN:   --kernel mixed out:i64[2] in:i32=2 --global 8 --local 8 --kernel bytes out:x64[1] --global 8 --local 8 \
; RUN:   --kernel generic out:i32[3] in:i32=0 --global 3 --local 3 | FileCheck %s --check-prefix=RESULT

%Counters = type { i32, i64 }
@counters = internal addrspace(3) global %Counters undef, align 8
@longs = internal addrspace(3) global [2 x i64] undef, align 8
@eight = internal addrspace(3) global [8 x i8] undef, align 8
@shared = internal addrspace(3) global i32 undef, align 4

declare spir_func i64 @_Z12get_local_idj(i32)
declare spir_func void @_Z7barrierj(i32)

; CHECK-LABEL: %typed_body = OpFunction
; CHECK: OpAtomicIAdd %uint
; CHECK: OpAtomicIAdd %ulong
; RESULT: typed[0]: 8 34359738368
define spir_kernel void @typed(ptr addrspace(1) %out) {
  %wide = getelementptr i8, ptr addrspace(3) @counters, i64 8
  store %Counters zeroinitializer, ptr addrspace(3) @counters
  call spir_func void @_Z7barrierj(i32 1)
  atomicrmw add ptr addrspace(3) @counters, i32 1 monotonic
  atomicrmw add ptr addrspace(3) %wide, i64 4294967296 monotonic
  call spir_func void @_Z7barrierj(i32 1)
  %small = load i32, ptr addrspace(3) @counters
  %large = load i64, ptr addrspace(3) %wide
  %extended = zext i32 %small to i64
  store i64 %extended, ptr addrspace(1) %out
  %second = getelementptr i64, ptr addrspace(1) %out, i64 1
  store i64 %large, ptr addrspace(1) %second
  ret void
}

; The narrower one has to exchange the whole element.
; CHECK-LABEL: %mixed_body = OpFunction
; CHECK: OpAtomicIAdd %ulong
; CHECK: OpAtomicCompareExchange %ulong
; RESULT: mixed[0]: 16 4294967272
define spir_kernel void @mixed(ptr addrspace(1) %out, ptr addrspace(1) %in) {
  %index = load i32, ptr addrspace(1) %in
  %half = getelementptr i32, ptr addrspace(3) @longs, i32 %index
  store [2 x i64] zeroinitializer, ptr addrspace(3) @longs
  call spir_func void @_Z7barrierj(i32 1)
  atomicrmw add ptr addrspace(3) @longs, i64 2 monotonic
  atomicrmw sub ptr addrspace(3) %half, i32 3 monotonic
  call spir_func void @_Z7barrierj(i32 1)
  %both = load [2 x i64], ptr addrspace(3) @longs
  store [2 x i64] %both, ptr addrspace(1) %out
  ret void
}

; RESULT: bytes[0]: {{0*}}807060504030201
define spir_kernel void @bytes(ptr addrspace(1) %out) {
  %id = call spir_func i64 @_Z12get_local_idj(i32 0)
  %own = getelementptr i8, ptr addrspace(3) @eight, i64 %id
  store i8 1, ptr addrspace(3) %own
  %step = trunc i64 %id to i8
  atomicrmw add ptr addrspace(3) %own, i8 %step monotonic
  call spir_func void @_Z7barrierj(i32 1)
  %all = load i64, ptr addrspace(3) @eight
  store i64 %all, ptr addrspace(1) %out
  ret void
}

; Each work-item takes another space.
; RESULT: generic[0]: 7 7 7
define spir_kernel void @generic(ptr addrspace(1) %out, ptr addrspace(1) %in) {
  %own = alloca i32
  %id = call spir_func i64 @_Z12get_local_idj(i32 0)
  %private = addrspacecast ptr %own to ptr addrspace(4)
  %local = addrspacecast ptr addrspace(3) @shared to ptr addrspace(4)
  %global = addrspacecast ptr addrspace(1) %in to ptr addrspace(4)
  %is_first = icmp eq i64 %id, 0
  %is_second = icmp eq i64 %id, 1
  %other = select i1 %is_second, ptr addrspace(4) %local, ptr addrspace(4) %global
  %pointer = select i1 %is_first, ptr addrspace(4) %private, ptr addrspace(4) %other
  store atomic i32 2, ptr addrspace(4) %pointer monotonic, align 4
  atomicrmw max ptr addrspace(4) %pointer, i32 4 monotonic
  cmpxchg ptr addrspace(4) %pointer, i32 5, i32 0 monotonic monotonic
  cmpxchg ptr addrspace(4) %pointer, i32 4, i32 6 monotonic monotonic
  atomicrmw xor ptr addrspace(4) %pointer, i32 1 monotonic
  %value = load atomic i32, ptr addrspace(4) %pointer monotonic, align 4
  %slot = getelementptr i32, ptr addrspace(1) %out, i64 %id
  store i32 %value, ptr addrspace(1) %slot
  ret void
}
