; What Vulkan cannot place in a struct, or only with a feature that the kernel does not use, is reached by arithmetic.

; RUN: %translate %s > /dev/null
; RUN: %vulkan %s | FileCheck %s --implicit-check-not='OpCapability {{Int8|Int16|Float64|Float16}}'
; RUN: run-kernel %t.spv %t.vk.spv --kernel run out:x32[8] in:hex[256]=pattern i32=2 | FileCheck %s --check-prefix=RESULT

; CHECK: OpMemberDecorate %Mixed 0 Offset 4
; CHECK: OpMemberDecorate %Mixed 1 Offset 16
; CHECK: %Mixed = OpTypeStruct %uint %uint{{$}}
; RESULT: run[0]: fed9b48f ba95704b ba95704b 7a55300b 0ee9c49f a27d5833

%Mixed = type { i8, i32, double, i32, half }
%Packed = type <{ i32, i64 }>

define spir_kernel void @run(ptr addrspace(1) %out, ptr addrspace(1) %in, i32 %index) {
  %in_first = getelementptr %Mixed, ptr addrspace(1) %in, i32 %index, i32 1
  %first = load i32, ptr addrspace(1) %in_first
  %in_second = getelementptr %Mixed, ptr addrspace(1) %in, i32 %index, i32 3
  %second = load i32, ptr addrspace(1) %in_second
  %bytes = mul i32 %index, 32
  %in_third = getelementptr i8, ptr addrspace(1) %in, i32 %bytes
  %third = load i32, ptr addrspace(1) %in_third
  %packed = load %Packed, ptr addrspace(1) %in, align 4
  %value.0 = insertvalue { i32, i32, i32, %Packed } poison, i32 %first, 0
  %value.1 = insertvalue { i32, i32, i32, %Packed } %value.0, i32 %second, 1
  %value.2 = insertvalue { i32, i32, i32, %Packed } %value.1, i32 %third, 2
  %value = insertvalue { i32, i32, i32, %Packed } %value.2, %Packed %packed, 3
  store { i32, i32, i32, %Packed } %value, ptr addrspace(1) %out, align 4
  ret void
}
