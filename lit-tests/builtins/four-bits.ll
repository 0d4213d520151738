; Numbers of 4 bits are converted in core SPIR-V, alone, in vectors or packed.
; RUN: %translate %s | FileCheck %s --implicit-check-not=Import --implicit-check-not=OpExtension
; RUN: run-kernel %t.spv --kernel widen out:f16[16] out:x8[8] out:x8[8] x64=fedcba9876543210 \
; RUN:   --kernel narrow out:x64[1] out:x8[1] in:f16=0.25,0.26,0.75,1.25,1.3,1.75,2.5,3.5,5,5.1,1000,inf,-0.1,-0.74,-3,-7 \
; RUN:   | FileCheck %s --check-prefix=RESULT
; CHECK: OpEntryPoint

declare <16 x half> @__builtin_spirv_ConvertE2M1ToFP16EXT(i64)
declare <8 x i8> @__builtin_spirv_ConvertE2M1ToE4M3EXT(<8 x i4>)
declare <8 x i8> @__builtin_spirv_ConvertInt4ToE5M2INTEL(i32)
declare i64 @__builtin_spirv_ConvertFP16ToE2M1EXT(<16 x half>)
declare i8 @__builtin_spirv_ConvertInt4ToInt8INTEL(i4)
declare i4 @__builtin_spirv_ConvertFP16ToInt4INTEL(half)

; RESULT: widen[0]: 0 0.5 1 1.5 2 3 4 6 -0 -0.5 -1 -1.5 -2 -3 -4 -6
; RESULT: widen[1]: 00 30 38 3c 40 44 48 4c
; RESULT: widen[2]: c8 c7 c6 c5 c4 c2 c0 bc
define spir_kernel void @widen(ptr addrspace(1) %halves, ptr addrspace(1) %e4m3, ptr addrspace(1) %e5m2, i64 %all) {
  %wide = call <16 x half> @__builtin_spirv_ConvertE2M1ToFP16EXT(i64 %all)
  store <16 x half> %wide, ptr addrspace(1) %halves
  %low = trunc i64 %all to i32
  %lanes = bitcast i32 %low to <8 x i4>
  %positive = call <8 x i8> @__builtin_spirv_ConvertE2M1ToE4M3EXT(<8 x i4> %lanes)
  store <8 x i8> %positive, ptr addrspace(1) %e4m3
  %high = or i32 %low, u0x88888888
  %negative = call <8 x i8> @__builtin_spirv_ConvertInt4ToE5M2INTEL(i32 %high)
  store <8 x i8> %negative, ptr addrspace(1) %e5m2
  ret void
}

; RESULT: narrow[0]: fd98777664432210
; RESULT: narrow[1]: f9
define spir_kernel void @narrow(ptr addrspace(1) %floats, ptr addrspace(1) %integer, ptr addrspace(1) %in) {
  %halves = load <16 x half>, ptr addrspace(1) %in
  %packed = call i64 @__builtin_spirv_ConvertFP16ToE2M1EXT(<16 x half> %halves)
  store i64 %packed, ptr addrspace(1) %floats
  %last = extractelement <16 x half> %halves, i32 15
  %small = call i4 @__builtin_spirv_ConvertFP16ToInt4INTEL(half %last)
  %byte = call i8 @__builtin_spirv_ConvertInt4ToInt8INTEL(i4 %small)
  store i8 %byte, ptr addrspace(1) %integer
  ret void
}
