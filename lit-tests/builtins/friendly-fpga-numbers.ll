; The arithmetic for FPGAs needs only the grammar, unless it has a width that SPIR-V lacks.
; RUN: %translate %s --spirv-ext=+all | FileCheck %s
; RUN: sed 's/i16/i13/g' %s > %t.odd.ll && not %translate %t.odd.ll --spirv-ext=+all 2>&1 | FileCheck %s --check-prefix=ODD
; CHECK: OpArbitraryFloatExpINTEL %ushort {{%.*}} 10 10 0 0 0
; CHECK: OpFixedSqrtALTERA %ushort {{%.*}} 1 2 2 0 0
; ODD: this belongs to SPV_INTEL_arbitrary_precision_floating_point, which is not supported
declare i16 @__spirv_ArbitraryFloatExpINTEL(i16, i32, i32, i32, i32, i32)
declare i16 @__spirv_FixedSqrtALTERA(i16, i1, i32, i32, i32, i32)

define i16 @f(i16 %x) {
  %power = call i16 @__spirv_ArbitraryFloatExpINTEL(i16 %x, i32 10, i32 10, i32 0, i32 0, i32 0)
  %root = call i16 @__spirv_FixedSqrtALTERA(i16 %power, i1 true, i32 2, i32 2, i32 0, i32 0)
  ret i16 %root
}
