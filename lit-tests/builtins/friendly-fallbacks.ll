; A `__spirv_*` name has the fallbacks of its operation, for every type that the instruction takes.
; RUN: %translate %s --spirv-ext=+all | FileCheck %s --check-prefix=NATIVE
; RUN: %translate %s | not grep OpExtension
; RUN: run-kernel %t.spv --kernel bits 'out:x32[5]' x32=12345687 --kernel dots 'out:i32[3]' i32=-300 | FileCheck %s

; NATIVE: OpBitFieldInsert
; NATIVE: OpBitFieldSExtract
; NATIVE: OpBitFieldUExtract
; NATIVE: OpBitReverse
; NATIVE: OpExpectKHR
; NATIVE: OpAssumeTrueKHR
; NATIVE: OpSUDot
; NATIVE: OpUDotAccSat
; NATIVE: OpSDot

declare i32 @__spirv_BitFieldInsert(i32, i32, i32, i32)
declare i32 @__spirv_BitFieldSExtract(i32, i8, i64)
declare i32 @__spirv_BitFieldUExtract(i32, i64, i8)
declare i32 @__spirv_BitReverse(i32)
declare i32 @__spirv_ExpectKHR(i32, i32)
declare void @__spirv_AssumeTrueKHR(i1)

; CHECK: bits[0]: 1234fff7 ffffff87 00000068 e16a2c48 12345687
define spir_kernel void @bits(ptr addrspace(1) %out, i32 %x) {
  %inserted = call i32 @__spirv_BitFieldInsert(i32 %x, i32 -1, i32 4, i32 12)
  %signed = call i32 @__spirv_BitFieldSExtract(i32 %x, i8 0, i64 8)
  %unsigned = call i32 @__spirv_BitFieldUExtract(i32 %x, i64 4, i8 8)
  %reversed = call i32 @__spirv_BitReverse(i32 %x)
  %same = call i32 @__spirv_ExpectKHR(i32 %x, i32 0)
  %is_set = icmp ne i32 %x, 0
  call void @__spirv_AssumeTrueKHR(i1 %is_set)
  %1 = insertvalue [5 x i32] poison, i32 %inserted, 0
  %2 = insertvalue [5 x i32] %1, i32 %signed, 1
  %3 = insertvalue [5 x i32] %2, i32 %unsigned, 2
  %4 = insertvalue [5 x i32] %3, i32 %reversed, 3
  %5 = insertvalue [5 x i32] %4, i32 %same, 4
  store [5 x i32] %5, ptr addrspace(1) %out
  ret void
}

declare i32 @__spirv_SUDot(<2 x i16>, <2 x i16>)
declare i32 @__spirv_UDotAccSat(<2 x i16>, <2 x i16>, i32)
declare i32 @__spirv_SDot(i32, i32, i32)

; -300 * 65535 + 2 * 3; a sum that saturates; and the bytes -44, -2, -1, -1 with themselves.
; CHECK: dots[0]: -19660494 -1 1942
define spir_kernel void @dots(ptr addrspace(1) %out, i32 %x) {
  %short = trunc i32 %x to i16
  %pair = insertelement <2 x i16> <i16 poison, i16 2>, i16 %short, i32 0
  %mixed = call i32 @__spirv_SUDot(<2 x i16> %pair, <2 x i16> <i16 -1, i16 3>)
  %saturated = call i32 @__spirv_UDotAccSat(<2 x i16> %pair, <2 x i16> <i16 1, i16 1>, i32 -2)
  %packed = call i32 @__spirv_SDot(i32 %x, i32 %x, i32 0)
  %1 = insertvalue [3 x i32] poison, i32 %mixed, 0
  %2 = insertvalue [3 x i32] %1, i32 %saturated, 1
  %3 = insertvalue [3 x i32] %2, i32 %packed, 2
  store [3 x i32] %3, ptr addrspace(1) %out
  ret void
}
