; llvmpipe rounds an address in local memory down, so for Mesa an access goes in aligned pieces.
; RUN: %translate %s | FileCheck %s --check-prefix=PLAIN
; RUN: %translate %s --driver mesa | FileCheck %s
; RUN: run-kernel %t.spv --kernel loads out:hex[32] in:hex[32]=pattern local:hex[32] \
; RUN:   --kernel stores out:hex[32] in:hex[32]=pattern local:hex[32] \
; RUN:   --kernel copies out:hex[32] in:hex[32]=pattern local:hex[32] | FileCheck %s --check-prefix=RESULT

; PLAIN-NOT: __llvm2spv_copy

; The input is 0b 30 55 7a 9f c4 e9 0e 33 58 7d a2 c7 ec 11 36 5b 80 a5 ca ef 14 39 5e 83 a8 cd f2 17 3c 61 86.
; RESULT: loads[0]: 30557a9fc4e90e33557a9fc4e90e33589fc4e90e33587da27a9fc4e90e{{$}}
; RESULT: stores[0]: 0b0b30557a9fc4e90e580b30557a9fc4e90ea5caef0b30557aa8cdf2173c6186{{$}}
; RESULT: copies[0]: 0b0b30557a9fc4e90e33587dc7ec11365b800b30557a9fc4e90ecdf2173c6186{{$}}

; A copy that is aligned for words stays.
; CHECK-LABEL: %loads = OpFunction
; CHECK:       OpCopyMemorySized
; CHECK-COUNT-8: OpLoad %uchar
define spir_kernel void @loads(ptr addrspace(1) %out, ptr addrspace(1) %in, ptr addrspace(3) %shared) {
  call void @llvm.memcpy.p3.p1.i64(ptr addrspace(3) align 4 %shared, ptr addrspace(1) align 4 %in, i64 32, i1 false)
  %at.1 = getelementptr i8, ptr addrspace(3) %shared, i64 1
  %double = load double, ptr addrspace(3) %at.1, align 1
  store double %double, ptr addrspace(1) %out
  %at.2 = getelementptr i8, ptr addrspace(3) %shared, i64 2
  %vector = load <2 x i32>, ptr addrspace(3) %at.2, align 2
  %out.8 = getelementptr i8, ptr addrspace(1) %out, i64 8
  store <2 x i32> %vector, ptr addrspace(1) %out.8
  %at.4 = getelementptr i8, ptr addrspace(3) %shared, i64 4
  %pointer = load ptr addrspace(1), ptr addrspace(3) %at.4, align 4
  %out.16 = getelementptr i8, ptr addrspace(1) %out, i64 16
  store ptr addrspace(1) %pointer, ptr addrspace(1) %out.16
  %at.3 = getelementptr i8, ptr addrspace(3) %shared, i64 3
  %packed = load <{ i8, i32 }>, ptr addrspace(3) %at.3, align 1
  %out.24 = getelementptr i8, ptr addrspace(1) %out, i64 24
  store <{ i8, i32 }> %packed, ptr addrspace(1) %out.24
  ret void
}

define spir_kernel void @stores(ptr addrspace(1) %out, ptr addrspace(1) %in, ptr addrspace(3) %shared) {
  call void @llvm.memcpy.p3.p1.i64(ptr addrspace(3) align 4 %shared, ptr addrspace(1) align 4 %in, i64 32, i1 false)
  %double = load double, ptr addrspace(1) %in
  %at.1 = getelementptr i8, ptr addrspace(3) %shared, i64 1
  store double %double, ptr addrspace(3) %at.1, align 1
  %vector = load <2 x float>, ptr addrspace(1) %in
  %at.10 = getelementptr i8, ptr addrspace(3) %shared, i64 10
  store <2 x float> %vector, ptr addrspace(3) %at.10, align 2
  %array = load [2 x i16], ptr addrspace(1) %in
  %at.21 = getelementptr i8, ptr addrspace(3) %shared, i64 21
  store [2 x i16] %array, ptr addrspace(3) %at.21, align 1
  call void @llvm.memcpy.p1.p3.i64(ptr addrspace(1) align 4 %out, ptr addrspace(3) align 4 %shared, i64 32, i1 false)
  ret void
}

; CHECK-LABEL: %copies = OpFunction
; CHECK-COUNT-2: OpFunctionCall %void %__llvm2spv_copy
define spir_kernel void @copies(ptr addrspace(1) %out, ptr addrspace(1) %in, ptr addrspace(3) %shared) {
  call void @llvm.memcpy.p3.p1.i64(ptr addrspace(3) align 4 %shared, ptr addrspace(1) align 4 %in, i64 32, i1 false)
  %at.1 = getelementptr i8, ptr addrspace(3) %shared, i64 1
  call void @llvm.memcpy.p3.p1.i64(ptr addrspace(3) %at.1, ptr addrspace(1) %in, i64 11, i1 false)
  %at.18 = getelementptr i8, ptr addrspace(3) %shared, i64 18
  call void @llvm.memcpy.p3.p1.i64(ptr addrspace(3) align 2 %at.18, ptr addrspace(1) align 2 %in, i64 8, i1 false)
  call void @llvm.memcpy.p1.p3.i64(ptr addrspace(1) align 4 %out, ptr addrspace(3) align 4 %shared, i64 32, i1 false)
  ret void
}
