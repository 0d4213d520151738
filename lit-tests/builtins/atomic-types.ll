; An atomic reaches its memory in one way, whether it is LLVM's instruction, an OpenCL C function or a `__spirv_*` call.
; RUN: %translate %s | FileCheck %s
; RUN: run-kernel %t.spv --kernel singles out:f32=1,0 --kernel doubles out:f64=1,0 --kernel shorts out:x16=1111,2222,3333,4444 \
; RUN:   --kernel unshared 'out:i32[4]' | FileCheck %s --check-prefix=RESULT

declare float @_Z15atomic_exchangePU3AS1VU7_Atomicff(ptr addrspace(1), float)
declare float @__spirv_AtomicLoad_Rfloat(ptr addrspace(1), i32, i32)

; CHECK-LABEL: %singles = OpFunction
; CHECK-COUNT-2: OpAtomicExchange %float
; CHECK: OpAtomicLoad %float
; RESULT: singles[0]: 2 1
define spir_kernel void @singles(ptr addrspace(1) %out) {
  %second = getelementptr float, ptr addrspace(1) %out, i32 1
  %old = atomicrmw xchg ptr addrspace(1) %out, float 2.0 syncscope("device") monotonic
  call float @_Z15atomic_exchangePU3AS1VU7_Atomicff(ptr addrspace(1) %second, float %old)
  %new = call float @__spirv_AtomicLoad_Rfloat(ptr addrspace(1) %out, i32 1, i32 0)
  store float %new, ptr addrspace(1) %out
  ret void
}

declare double @_Z15atomic_exchangePU3AS1VU7_Atomicdd(ptr addrspace(1), double)
declare void @__spirv_AtomicStore(ptr addrspace(1), i32, i32, double)

; CHECK-LABEL: %doubles = OpFunction
; CHECK-COUNT-2: OpAtomicExchange %ulong
; CHECK: [[BITS:%[0-9]+]] = OpBitcast %ulong
; CHECK: OpAtomicStore {{.*}} [[BITS]]
; RESULT: doubles[0]: 1 2.5
define spir_kernel void @doubles(ptr addrspace(1) %out) {
  %second = getelementptr double, ptr addrspace(1) %out, i32 1
  %one = atomicrmw xchg ptr addrspace(1) %out, double 2.5 syncscope("device") monotonic
  %other = call double @_Z15atomic_exchangePU3AS1VU7_Atomicdd(ptr addrspace(1) %out, double %one)
  call void @__spirv_AtomicStore(ptr addrspace(1) %second, i32 1, i32 0, double %other)
  ret void
}

declare half @_Z15atomic_exchangePU3AS1VU7_AtomicDhDh(ptr addrspace(1), half)
declare i16 @__spirv_AtomicIIncrement(ptr addrspace(1), i32, i32)
declare i16 @__spirv_AtomicCompareExchange(ptr addrspace(1), i32, i32, i32, i16, i16)

; CHECK-LABEL: %shorts = OpFunction
; CHECK-NOT: OpAtomic
; RESULT: shorts[0]: 1111 3c00 3334 2222
define spir_kernel void @shorts(ptr addrspace(1) %out) {
  %second = getelementptr i16, ptr addrspace(1) %out, i32 1
  %third = getelementptr i16, ptr addrspace(1) %out, i32 2
  %fourth = getelementptr i16, ptr addrspace(1) %out, i32 3
  %old = call half @_Z15atomic_exchangePU3AS1VU7_AtomicDhDh(ptr addrspace(1) %second, half 1.0)
  %bits = bitcast half %old to i16
  call i16 @__spirv_AtomicIIncrement(ptr addrspace(1) %third, i32 1, i32 0)
  call i16 @__spirv_AtomicCompareExchange(ptr addrspace(1) %fourth, i32 1, i32 0, i32 0, i16 %bits, i16 u0x4444)
  ret void
}

declare i32 @_Z10atomic_decPVi(ptr)
declare i32 @__spirv_AtomicUMax(ptr, i32, i32, i32)
declare i1 @__spirv_AtomicFlagTestAndSet(ptr, i32, i32)
declare void @__spirv_AtomicFlagClear(ptr, i32, i32)

; CHECK-LABEL: %unshared = OpFunction
; CHECK-NOT: OpAtomic
; CHECK: OpFunctionEnd
; RESULT: unshared[0]: 5 4 0 1
define spir_kernel void @unshared(ptr addrspace(1) %out) {
  %own = alloca i32
  store i32 5, ptr %own
  %five = call i32 @_Z10atomic_decPVi(ptr %own)
  %four = call i32 @__spirv_AtomicUMax(ptr %own, i32 1, i32 0, i32 9)
  call void @__spirv_AtomicFlagClear(ptr %own, i32 1, i32 0)
  %clear = call i1 @__spirv_AtomicFlagTestAndSet(ptr %own, i32 1, i32 0)
  %set = call i1 @__spirv_AtomicFlagTestAndSet(ptr %own, i32 1, i32 0)
  %zero = zext i1 %clear to i32
  %one = zext i1 %set to i32
  %1 = insertvalue [4 x i32] poison, i32 %five, 0
  %2 = insertvalue [4 x i32] %1, i32 %four, 1
  %3 = insertvalue [4 x i32] %2, i32 %zero, 2
  %4 = insertvalue [4 x i32] %3, i32 %one, 3
  store [4 x i32] %4, ptr addrspace(1) %out
  ret void
}
