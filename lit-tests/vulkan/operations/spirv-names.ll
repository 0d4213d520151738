; A call can name any instruction. Each is kept, rewritten or refused.
; RUN: split-file %s %t
; RUN: %vulkan %t/taken.ll --spirv-ext=+all | FileCheck %s --implicit-check-not=OpSMod --implicit-check-not=Expect
; RUN: run-kernel %t.vk.spv --kernel run out:i64[12] i32=-7 i32=3 | FileCheck %s --check-prefix=RESULT
; RUN: not %vulkan %t/lacking.ll 2>&1 | FileCheck %s --check-prefix=LACKING
; RUN: not %vulkan %t/wide.ll 2>&1 | FileCheck %s --check-prefix=WIDE
; RUN: not %vulkan %t/device.ll 2>&1 | FileCheck %s --check-prefix=DEVICE
; RUN: not %vulkan %t/variable.ll 2>&1 | FileCheck %s --check-prefix=VARIABLE

; CHECK: OpBitReverse %uint
; RESULT: run[0]: 2 -2 -1 -1073741824 -4611686018427387904 -2 62 1 -7 0 -21 24{{$}}
; LACKING: Vulkan has no OpSizeOf
; WIDE: Vulkan has no OpIAddCarry for vectors of over 4 lanes
; DEVICE: Vulkan has no barrier across work-groups
; VARIABLE: Vulkan needs a constant for the scope of a barrier or a group function

;--- taken.ll
define void @put(ptr addrspace(1) %out, i64 %index, i32 %value) {
  %place = getelementptr i64, ptr addrspace(1) %out, i64 %index
  %long = sext i32 %value to i64
  store i64 %long, ptr addrspace(1) %place
  ret void
}

define spir_kernel void @run(ptr addrspace(1) %out, i32 %a, i32 %b) {
  %long_a = sext i32 %a to i64
  %long_b = sext i32 %b to i64
  %modulus = call i32 @_Z12__spirv_SModii(i32 %a, i32 %b)
  call void @put(ptr addrspace(1) %out, i64 0, i32 %modulus)
  %negative = call i32 @_Z12__spirv_SModii(i32 7, i32 -3)
  call void @put(ptr addrspace(1) %out, i64 1, i32 %negative)
  %remainder = call i32 @_Z12__spirv_SRemii(i32 %a, i32 %b)
  call void @put(ptr addrspace(1) %out, i64 2, i32 %remainder)
  %reversed = call i32 @llvm.bitreverse.i32(i32 %b)
  call void @put(ptr addrspace(1) %out, i64 3, i32 %reversed)
  %long_reversed = call i64 @llvm.bitreverse.i64(i64 %long_b)
  %fifth = getelementptr i64, ptr addrspace(1) %out, i64 4
  call void @_Z13__spirv_StorePU3AS1ll(ptr addrspace(1) %fifth, i64 %long_reversed)
  %field = call i64 @_Z24__spirv_BitFieldSExtractlii(i64 %long_a, i32 2, i32 %b)
  %short_field = trunc i64 %field to i32
  call void @put(ptr addrspace(1) %out, i64 5, i32 %short_field)
  %ones = call i32 @_Z16__spirv_BitCountl(i64 %long_a)
  call void @put(ptr addrspace(1) %out, i64 6, i32 %ones)
  %differ = call i1 @_Z19__spirv_PtrNotEqualPU3AS1lS0_(ptr addrspace(1) %out, ptr addrspace(1) %fifth)
  call void @llvm.assume(i1 %differ)
  %one = zext i1 %differ to i32
  call void @put(ptr addrspace(1) %out, i64 7, i32 %one)
  %expected = call i32 @llvm.expect.i32(i32 %a, i32 0)
  call void @put(ptr addrspace(1) %out, i64 8, i32 %expected)
  %exact = call i32 @_Z12__spirv_SModii(i32 -6, i32 %b)
  call void @put(ptr addrspace(1) %out, i64 9, i32 %exact)
  %product = call i32 @_Z12__spirv_IMulii(i32 %a, i32 %b)
  call void @put(ptr addrspace(1) %out, i64 10, i32 %product)
  %lanes = insertelement <8 x i32> splat (i32 3), i32 %b, i32 0
  %dot = call i32 @_Z12__spirv_SDotDv8_iS_(<8 x i32> %lanes, <8 x i32> splat (i32 1))
  call void @put(ptr addrspace(1) %out, i64 11, i32 %dot)
  ret void
}

declare i32 @_Z12__spirv_SModii(i32, i32)
declare i32 @_Z12__spirv_SRemii(i32, i32)
declare i32 @_Z12__spirv_IMulii(i32, i32)
declare void @_Z13__spirv_StorePU3AS1ll(ptr addrspace(1), i64)
declare i64 @_Z24__spirv_BitFieldSExtractlii(i64, i32, i32)
declare i32 @_Z16__spirv_BitCountl(i64)
declare i1 @_Z19__spirv_PtrNotEqualPU3AS1lS0_(ptr addrspace(1), ptr addrspace(1))
declare i32 @_Z12__spirv_SDotDv8_iS_(<8 x i32>, <8 x i32>)

;--- lacking.ll
define spir_kernel void @run(ptr addrspace(1) %out) {
  %size = call i32 @_Z14__spirv_SizeOfPU3AS1i(ptr addrspace(1) %out)
  store i32 %size, ptr addrspace(1) %out
  ret void
}
declare i32 @_Z14__spirv_SizeOfPU3AS1i(ptr addrspace(1))

;--- wide.ll
define spir_kernel void @run(ptr addrspace(1) %out, <8 x i32> %lanes) {
  %pair = call {<8 x i32>, <8 x i32>} @_Z17__spirv_IAddCarryDv8_jS_(<8 x i32> %lanes, <8 x i32> %lanes)
  store {<8 x i32>, <8 x i32>} %pair, ptr addrspace(1) %out
  ret void
}
declare {<8 x i32>, <8 x i32>} @_Z17__spirv_IAddCarryDv8_jS_(<8 x i32>, <8 x i32>)

;--- device.ll
define spir_kernel void @run() {
  call void @_Z22__spirv_ControlBarrieriii(i32 1, i32 1, i32 0)
  ret void
}
declare void @_Z22__spirv_ControlBarrieriii(i32, i32, i32)

;--- variable.ll
define spir_kernel void @run(i32 %scope) {
  call void @_Z22__spirv_ControlBarrieriii(i32 %scope, i32 2, i32 0)
  ret void
}
declare void @_Z22__spirv_ControlBarrieriii(i32, i32, i32)
