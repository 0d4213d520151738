; The intrinsics of ordinary code become single instructions, which drivers compile well.
; RUN: %translate %s | FileCheck %s --check-prefixes=CHECK,FUSED --implicit-check-not=OpFunctionCall --implicit-check-not=KHR
; RUN: %translate %s --spirv-fp-contract=off | FileCheck %s --check-prefixes=CHECK,SEPARATE
; RUN: %translate %s --spirv-ext=+SPV_KHR_expect_assume,+SPV_KHR_bit_instructions | FileCheck %s --check-prefix=HINTS

; CHECK: [[ZEROS:%[^ ]+]] = OpConstantNull %_arr_uchar
; CHECK: OpVariable {{.*}} UniformConstant [[ZEROS]]
define spir_kernel void @run(ptr addrspace(1) %out, i32 %n, float %x) {
  %buffer = alloca [8 x i32]
; CHECK: OpLifetimeStart [[BUFFER:%[^ ]+]] 0
  call void @llvm.lifetime.start.p0(ptr %buffer)
; CHECK: OpCopyMemorySized [[BUFFER]] {{.*}} %ulong_32 Aligned 4
  call void @llvm.memset.p0.i64(ptr align 4 %buffer, i8 0, i64 32, i1 false)
; CHECK: OpCopyMemorySized {{.*}} [[BUFFER]] %ulong_32 Volatile|Aligned 4
  call void @llvm.memcpy.p1.p0.i64(ptr addrspace(1) align 16 %out, ptr align 4 %buffer, i64 32, i1 true)
; CHECK: OpLifetimeStop [[BUFFER]] 0
  call void @llvm.lifetime.end.p0(ptr %buffer)
; CHECK: OpExtInst %uint {{.*}} rotate {{.*}} %uint_27
  %rotated = call i32 @llvm.fshr.i32(i32 %n, i32 %n, i32 5)
; CHECK: OpSLessThan %bool
; CHECK-NEXT: OpSelect %uint
  %least = call i32 @llvm.smin.i32(i32 %rotated, i32 %n)
; HINTS: OpBitReverse %uint
  %reversed = call i32 @llvm.bitreverse.i32(i32 %least)
; HINTS: OpExpectKHR %uint
  %likely = call i32 @llvm.expect.i32(i32 %reversed, i32 0)
  %positive = icmp sgt i32 %n, 0
; HINTS: OpAssumeTrueKHR
  call void @llvm.assume(i1 %positive)
  %y = sitofp i32 %likely to float
; FUSED: OpExtInst %float {{.*}} mad
; SEPARATE: OpFMul
; SEPARATE-NEXT: OpFAdd
  %r = call float @llvm.fmuladd.f32(float %x, float %y, float %x)
  store float %r, ptr addrspace(1) %out
  ret void
}
