; With SPV_INTEL_variable_length_array an alloca of a run-time count stays where it is, and so do the
; saving and restoring of the stack around it.
; RUN: rm -rf %t.parts && split-file %s %t.parts
; RUN: %translate %t.parts/loop.ll --spirv-ext=+SPV_INTEL_variable_length_array | FileCheck %t.parts/loop.ll
; RUN: run-kernel %t.spv --vulkan-refuses 'the count of an alloca' \
; RUN:   --not-on rusticl 'no SPV_INTEL_variable_length_array' --kernel run out:i32[1] i32=100 \
; RUN:   | FileCheck %t.parts/loop.ll --check-prefix=RESULT
; RUN: %translate %t.parts/generic.ll --spirv-ext=+SPV_INTEL_variable_length_array | FileCheck %t.parts/generic.ll
; RUN: not %translate %t.parts/loop.ll 2>&1 | FileCheck %s --check-prefix=REFUSED
; REFUSED: known only at run time
; REFUSED: --spirv-ext=+SPV_INTEL_variable_length_array

;--- loop.ll
; CHECK: OpCapability VariableLengthArrayINTEL
; CHECK: OpDecorate %[[ARRAY:.*]] Alignment 16
; CHECK: %run = OpFunction
; CHECK: OpVariable
; CHECK: OpPhi
; CHECK: %[[STATE:.*]] = OpSaveMemoryINTEL
; CHECK: %[[ARRAY]] = OpVariableLengthArrayINTEL %_ptr_Function_uint
; CHECK: OpRestoreMemoryINTEL %[[STATE]]
; RESULT: run[0]: 4950
define spir_kernel void @run(ptr addrspace(1) %out, i32 %rounds) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %count, %loop ]
  %count = add i32 %i, 1
  %state = call ptr @llvm.stacksave.p0()
  %array = alloca i32, i32 %count, align 16
  %fixed = alloca i32
  %last = getelementptr i32, ptr %array, i32 %i
  store volatile i32 %i, ptr %last
  store volatile i32 -1, ptr %fixed
  %value = load volatile i32, ptr %last
  %before = load i32, ptr addrspace(1) %out
  %after = add i32 %before, %value
  store i32 %after, ptr addrspace(1) %out
  call void @llvm.stackrestore.p0(ptr %state)
  %more = icmp ult i32 %count, %rounds
  br i1 %more, label %loop, label %done
done:
  ret void
}

; A function that allocates nothing at run time has no stack to save.
; CHECK: %fixed = OpFunction
; CHECK-NOT: MemoryINTEL
define void @fixed() {
  %state = call ptr @llvm.stacksave.p0()
  %array = alloca i32, i32 4
  call void @llvm.stackrestore.p0(ptr %state)
  ret void
}

;--- generic.ll
; The stack stays private where the other pointers of space 0 become generic.
; CHECK: OpSaveMemoryINTEL %_ptr_Function_uchar
; CHECK: %[[ARRAY:.*]] = OpVariableLengthArrayINTEL %_ptr_Function_uint
; CHECK: OpPtrCastToGeneric {{%.*}} %[[ARRAY]]
; CHECK: %[[STATE:.*]] = OpGenericCastToPtr %_ptr_Function_uchar
; CHECK: OpRestoreMemoryINTEL %[[STATE]]
@counter = global i32 0
declare void @use(ptr)
define void @f(i24 %count) {
  %state = call ptr @llvm.stacksave.p0()
  %array = alloca i32, i24 %count
  call void @use(ptr %array)
  call void @use(ptr @counter)
  call void @llvm.stackrestore.p0(ptr %state)
  ret void
}
