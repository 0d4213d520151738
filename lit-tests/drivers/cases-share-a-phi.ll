; Readers from Khronos 14 or older crash on a switch with several edges to a block that has a phi.

; RUN: %translate %s | FileCheck %s
; RUN: llvm-spirv-14 -r %t.spv -o %t.bc
; RUN: run-kernel %t.spv --kernel run out:i32[8] in:i32=3,700,12,13,5,1,2,9 --global 8 | FileCheck %s --check-prefix=RESULT
; RESULT: run[0]: 103 800 200 200 105 309 309 109{{$}}

; CHECK:      OpSwitch %{{[0-9]+}} [[SHARED:%[0-9]+]] 3 [[SHARED]] 700 [[SHARED]] 12 [[PLAIN:%[0-9]+]] 13 [[PLAIN]] 1 [[LOOP:%[0-9]+]] 2 [[LOOP]]
; CHECK:      [[SHARED]] = OpLabel
; CHECK-NEXT: OpBranch [[END:%[0-9]+]]
; A block without phis needs no such step.
; CHECK:      [[PLAIN]] = OpLabel
; CHECK-NEXT: OpBranch [[END]]
; CHECK:      [[END]] = OpLabel
; CHECK-NEXT: OpPhi %uint %{{[0-9]+}} [[SHARED]] %uint_200 [[PLAIN]]

define spir_kernel void @run(ptr addrspace(1) %out, ptr addrspace(1) %in) {
entry:
  %id = call spir_func i64 @_Z13get_global_idj(i32 0)
  %source = getelementptr i32, ptr addrspace(1) %in, i64 %id
  %x = load i32, ptr addrspace(1) %source
  %sum = add i32 %x, 100
  switch i32 %x, label %end [ i32 3, label %end  i32 700, label %end  i32 12, label %plain  i32 13, label %plain
                              i32 1, label %loop  i32 2, label %loop ]
plain:
  br label %end
loop:
  %count = phi i32 [ %x, %entry ], [ %x, %entry ], [ %next, %loop ], [ %next, %loop ]
  %next = add i32 %count, 1
  %total = add i32 %next, 305
  switch i32 %next, label %end [ i32 2, label %loop  i32 3, label %loop ]
end:
  %result = phi i32 [ %sum, %entry ], [ %sum, %entry ], [ %sum, %entry ], [ 200, %plain ], [ %total, %loop ]
  %target = getelementptr i32, ptr addrspace(1) %out, i64 %id
  store i32 %result, ptr addrspace(1) %target
  ret void
}

declare spir_func i64 @_Z13get_global_idj(i32)
