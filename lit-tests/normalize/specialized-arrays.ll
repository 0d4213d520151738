; An alloca whose count is a specialization constant is a variable of an array type with that length.
; RUN: %translate %s | FileCheck %s --implicit-check-not=OpExtension
; RUN: on-driver intel %S/Inputs/specialize.py %t.spv 40 plain computed | FileCheck %s --check-prefix=RESULT
; RUN: on-driver rusticl %S/Inputs/specialize.py %t.spv 40 plain computed | FileCheck %s --check-prefix=RESULT
; Even where the extension for run-time lengths is allowed.
; RUN: %translate %s --spirv-ext=+SPV_INTEL_variable_length_array | FileCheck %s --implicit-check-not=OpExtension

; CHECK: OpDecorate %[[ALIGNED:.*]] Alignment 32
; CHECK: %[[COUNT:.*]] = OpSpecConstant %uint 2
; CHECK: %[[ARRAY:.*]] = OpTypeArray %uint %[[COUNT]]
; CHECK: %[[POINTER:.*]] = OpTypePointer Function %[[ARRAY]]
; CHECK: OpSpecConstantOp %ulong IMul

; Two arrays that overlapped, or were too short, would change the sums.
; RESULT: plain 1567
; RESULT: computed 7140

declare spir_func i32 @_Z20__spirv_SpecConstantii(i32, i32)

; CHECK: %plain = OpFunction
; CHECK: %[[ALIGNED]] = OpVariable %[[POINTER]] Function
; CHECK: OpBitcast {{%.*}} %[[ALIGNED]]
define spir_kernel void @plain(ptr addrspace(1) %out) {
  %count = call spir_func i32 @_Z20__spirv_SpecConstantii(i32 0, i32 2)
  %wide = zext i32 %count to i64
  %first = alloca i32, i32 %count, align 32
  %scalar = alloca i32
  %second = alloca i32, i64 %wide
  call void @llvm.lifetime.start.p0(ptr %first)
  store volatile i32 7, ptr %scalar
  call void @fill(ptr %first, i32 %count)
  call void @fill(ptr %second, i32 %count)
  %a = call i32 @sum(ptr %first, i32 %count)
  %b = call i32 @sum(ptr %second, i32 %count)
  %c = load volatile i32, ptr %scalar
  call void @llvm.lifetime.end.p0(ptr %first)
  %ab = add i32 %a, %b
  %total = add i32 %ab, %c
  store i32 %total, ptr addrspace(1) %out
  ret void
}

define spir_kernel void @computed(ptr addrspace(1) %out) {
  %rows = call spir_func i32 @_Z20__spirv_SpecConstantii(i32 0, i32 2)
  br label %later
later:
  %wide = sext i32 %rows to i64
  %count = mul i64 %wide, 3
  %array = alloca i32, i64 %count
  %narrow = trunc i64 %count to i32
  call void @fill(ptr %array, i32 %narrow)
  %total = call i32 @sum(ptr %array, i32 %narrow)
  store i32 %total, ptr addrspace(1) %out
  ret void
}

; No array may be empty by default.
define spir_kernel void @empty(ptr addrspace(1) %out) {
  %count = call spir_func i32 @_Z20__spirv_SpecConstantii(i32 1, i32 0)
  %array = alloca i32, i32 %count
  call void @fill(ptr %array, i32 %count)
  ret void
}

define internal void @fill(ptr %array, i32 %count) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %slot = getelementptr i32, ptr %array, i32 %i
  store volatile i32 %i, ptr %slot
  %next = add i32 %i, 1
  %more = icmp ult i32 %next, %count
  br i1 %more, label %loop, label %done
done:
  ret void
}

define internal i32 @sum(ptr %array, i32 %count) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %before = phi i32 [ 0, %entry ], [ %after, %loop ]
  %slot = getelementptr i32, ptr %array, i32 %i
  %value = load volatile i32, ptr %slot
  %after = add i32 %before, %value
  %next = add i32 %i, 1
  %more = icmp ult i32 %next, %count
  br i1 %more, label %loop, label %done
done:
  ret i32 %after
}
