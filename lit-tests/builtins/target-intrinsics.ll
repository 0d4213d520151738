; What clang makes of `__builtin_spirv_*`.
; RUN: %translate %s | FileCheck %s --implicit-check-not=Import
; RUN: run-kernel %t.spv --kernel run out:i64[7] --global 6,4 --local 3,2 --offset 10,20 | FileCheck %s --check-prefix=RESULT
; CHECK: OpControlBarrier %uint_2 %uint_2 %uint_784
; The last work-item writes.
; RESULT: run[0]: 15 1 1 3 4 20 2{{$}}
define spir_kernel void @run(ptr addrspace(1) %out) {
  %x = call i64 @llvm.spv.thread.id.i64(i32 0)
  %y = call i32 @llvm.spv.thread.id.i32(i32 1)
  %local = call i64 @llvm.spv.thread.id.in.group.i64(i32 1)
  %group = call i64 @llvm.spv.group.id.i64(i32 0)
  %size = call i64 @llvm.spv.workgroup.size.i64(i32 0)
  %total = call i64 @llvm.spv.global.size.i64(i32 1)
  %offset = call i64 @llvm.spv.global.offset.i64(i32 1)
  %groups = call i64 @llvm.spv.num.workgroups.i64(i32 0)
  call void @llvm.spv.group.memory.barrier.with.group.sync()
  %last_x = icmp eq i64 %x, 15
  %last_y = icmp eq i32 %y, 23
  %last = and i1 %last_x, %last_y
  br i1 %last, label %write, label %done
write:
  %a = insertvalue [7 x i64] poison, i64 %x, 0
  %b = insertvalue [7 x i64] %a, i64 %local, 1
  %c = insertvalue [7 x i64] %b, i64 %group, 2
  %d = insertvalue [7 x i64] %c, i64 %size, 3
  %e = insertvalue [7 x i64] %d, i64 %total, 4
  %f = insertvalue [7 x i64] %e, i64 %offset, 5
  %g = insertvalue [7 x i64] %f, i64 %groups, 6
  store [7 x i64] %g, ptr addrspace(1) %out
  br label %done
done:
  ret void
}

; RUN: %translate %S/Inputs/target-intrinsics.ll | FileCheck %s --check-prefix=OTHERS
; OTHERS: OpLoad %uint %__spirv_BuiltInSubgroupLocalInvocationId
; OTHERS: OpLoad %ulong %__spirv_BuiltInLocalInvocationIndex
; OTHERS: OpGroupNonUniformBallot %v4uint %uint_3
; OTHERS: OpGroupNonUniformShuffle %float %uint_3
; OTHERS: OpGenericCastToPtrExplicit {{.*}} Workgroup
; OTHERS: OpExtInst %float {{%.*}} length
