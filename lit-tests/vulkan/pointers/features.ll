; Neither members that nothing uses nor aligned fills and moves ask for small types or doubles.

; RUN: %vulkan %s | FileCheck %s --implicit-check-not='OpCapability Int8' --implicit-check-not='OpCapability Float64'
; RUN: run-kernel %t.vk.spv --kernel run out:x32[3] in:i32=3 | FileCheck %s --check-prefix=RESULT
; CHECK: OpVariable %_ptr_Private__arr_float_uint_2000 Private
; RESULT: run[0]: {{0*}}3 40404040 {{0*}}7

define spir_kernel void @run(ptr addrspace(1) %out, ptr addrspace(1) %in) {
  %record = alloca { i8, i32, double }
  %floats = alloca [2000 x float]
  %count = load i32, ptr addrspace(1) %in
  %member = getelementptr i8, ptr %record, i64 4
  store volatile i32 %count, ptr %member
  %again = load volatile i32, ptr %member
  store i32 %again, ptr addrspace(1) %out

  call void @llvm.memset.p0.i64(ptr align 4 %floats, i8 64, i64 8000, i1 false)
  %third = getelementptr float, ptr %floats, i64 2
  store i32 7, ptr %third
  %second = getelementptr float, ptr %floats, i64 1
  %bytes = shl i32 %count, 2
  call void @llvm.memmove.p0.p0.i32(ptr align 4 %second, ptr align 4 %floats, i32 %bytes, i1 false)
  %two = load <2 x i32>, ptr %third, align 4
  %rest = getelementptr i32, ptr addrspace(1) %out, i64 1
  store <2 x i32> %two, ptr addrspace(1) %rest, align 4
  ret void
}
