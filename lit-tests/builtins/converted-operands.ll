; Operands that differ from SPIR-V's only in form are converted.
; RUN: %translate %s | FileCheck %s

declare <2 x i32> @__spirv_ocl_vloadn_Rint2(i32, ptr addrspace(1), i32)
declare i32 @__spirv_GroupAny(i32, i32)
declare i32 @__write_pipe_2(target("spirv.Pipe", 1), ptr addrspace(1), i32, i32)

; CHECK: [[PACKET:%[0-9]+]] = OpPtrCastToGeneric
; CHECK: [[OFFSET:%[0-9]+]] = OpUConvert %ulong
; CHECK: vloadn [[OFFSET]]
; CHECK: [[TRUTH:%[0-9]+]] = OpINotEqual %bool
; CHECK: OpGroupAny %bool %uint_2 [[TRUTH]]
; CHECK: OpWritePipe %uint {{%[0-9]+}} [[PACKET]]
define spir_func void @f(i32 %n, ptr addrspace(1) %words, ptr addrspace(1) %bytes, target("spirv.Pipe", 1) %pipe) {
  call <2 x i32> @__spirv_ocl_vloadn_Rint2(i32 %n, ptr addrspace(1) %words, i32 2)
  call i32 @__spirv_GroupAny(i32 2, i32 %n)
  call i32 @__write_pipe_2(target("spirv.Pipe", 1) %pipe, ptr addrspace(1) %bytes, i32 4, i32 4)
  ret void
}
