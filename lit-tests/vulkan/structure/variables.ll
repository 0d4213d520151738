; Values of every kind reach their uses after a guard has come between.

; RUN: %vulkan %s | FileCheck %s
; RUN: run-kernel %t.vk.spv --kernel run out:i32[8] in:i32[16]=iota --global 8 | FileCheck %s --check-prefix=RESULT

; CHECK: OpVariable %_ptr_Function_ulong Function
; RESULT: run[0]: 108 108 108 8 -1 -1 -1 -1{{$}}

declare spir_func i64 @_Z13get_global_idj(i32)
declare spir_func i32 @_Z20sub_group_reduce_addi(i32)

define spir_kernel void @run(ptr addrspace(1) %out, ptr addrspace(1) %in) {
entry:
  %id = call spir_func i64 @_Z13get_global_idj(i32 0)
  %own = getelementptr i32, ptr addrspace(1) %out, i64 %id
  br label %loop

loop:
  %i = phi i64 [ %id, %entry ], [ %next, %test ]
  %is_beyond = icmp ugt i64 %i, 3
  br i1 %is_beyond, label %missed, label %test

test:
  %at = getelementptr i32, ptr addrspace(1) %in, i64 %i
  %has_moved = icmp ne i64 %i, %id
  %pair = load <2 x i32>, ptr addrspace(1) %at, align 4
  %are_three = icmp eq <2 x i32> %pair, splat (i32 3)
  %part = insertvalue { i1, [1 x ptr addrspace(1)] } poison, i1 %has_moved, 0
  %both = insertvalue { i1, [1 x ptr addrspace(1)] } %part, ptr addrspace(1) %at, 1, 0
  %is_found = extractelement <2 x i1> %are_three, i32 0
  %next = add i64 %i, 1
  br i1 %is_found, label %found, label %loop

; The sub-group operation keeps this block out of the loop.
found:
  %lanes = call spir_func i32 @_Z20sub_group_reduce_addi(i32 1)
  %flag = extractvalue { i1, [1 x ptr addrspace(1)] } %both, 0
  %place = extractvalue { i1, [1 x ptr addrspace(1)] } %both, 1, 0
  %three = load i32, ptr addrspace(1) %place
  %ones = zext <2 x i1> %are_three to <2 x i32>
  %one = extractelement <2 x i32> %ones, i32 0
  %hundred = select i1 %flag, i32 100, i32 0
  %seven = add i32 %lanes, %three
  %eight = add i32 %seven, %one
  %result = add i32 %eight, %hundred
  store i32 %result, ptr addrspace(1) %own
  ret void

missed:
  %others = call spir_func i32 @_Z20sub_group_reduce_addi(i32 1)
  %minus_one = sub i32 3, %others
  store i32 %minus_one, ptr addrspace(1) %own
  ret void
}
