; Calls for the instructions that LLVM has too, on pointers and on types that SPIR-V lacks.
; RUN: %translate %s > /dev/null
; RUN: run-kernel %t.spv --kernel run out:i32[5] i32=1 | FileCheck %s
; CHECK: run[0]: 1 7 9 8 7{{$}}
%holder = type { ptr addrspace(1), <2 x i32> }
%twin = type { ptr addrspace(1), <2 x i32> }

declare <3 x i32> @__spirv_CompositeConstruct_vector(i32, <2 x i32>)
declare %holder @__spirv_CompositeConstruct_struct(ptr addrspace(1), <2 x i32>)
declare %holder @__spirv_CompositeInsert(i32, %holder, i32, i32)
declare %twin @__spirv_CopyLogical(%holder)
declare ptr addrspace(1) @__spirv_CompositeExtract_pointer(%twin, i32)
declare <2 x i32> @__spirv_CompositeExtract_vector(%twin, i32)
declare <5 x i32> @__spirv_VectorShuffle(<3 x i32>, <2 x i32>, i32, i32, i32, i32, i32)
declare ptr addrspace(1) @__spirv_Select(i32, ptr addrspace(1), ptr addrspace(1))

define spir_kernel void @run(ptr addrspace(1) %out, i32 %one) {
  %three = call <3 x i32> @__spirv_CompositeConstruct_vector(i32 %one, <2 x i32> <i32 7, i32 8>)
  %made = call %holder @__spirv_CompositeConstruct_struct(ptr addrspace(1) %out, <2 x i32> <i32 7, i32 0>)
  %changed = call %holder @__spirv_CompositeInsert(i32 9, %holder %made, i32 1, i32 1)
  %copy = call %twin @__spirv_CopyLogical(%holder %changed)
  %pointer = call ptr addrspace(1) @__spirv_CompositeExtract_pointer(%twin %copy, i32 0)
  %two = call <2 x i32> @__spirv_CompositeExtract_vector(%twin %copy, i32 1)
  %five = call <5 x i32> @__spirv_VectorShuffle(<3 x i32> %three, <2 x i32> %two, i32 0, i32 3, i32 4, i32 2, i32 1)
  %target = call ptr addrspace(1) @__spirv_Select(i32 %one, ptr addrspace(1) %pointer, ptr addrspace(1) null)
  store <5 x i32> %five, ptr addrspace(1) %target, align 4
  ret void
}
