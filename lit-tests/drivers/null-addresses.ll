; Accesses through null and undefined pointers build on every driver, where they never run.
; RUN: %translate %s | FileCheck %s
; RUN: run-kernel %t.spv --kernel run out:i32 i32=0 | FileCheck %s --check-prefix=RESULT
; CHECK: [[NULL:%.+]] = OpConvertUToPtr
; CHECK: OpLoad %uint [[NULL]]
; RESULT: run[0]: 7

declare void @llvm.memcpy.p1.p1.i64(ptr addrspace(1), ptr addrspace(1), i64, i1)
declare spir_func <4 x i32> @_Z6vload4mPU3AS1Ki(i64, ptr addrspace(1))

define spir_kernel void @run(ptr addrspace(1) %out, i32 %n) {
entry:
  store i32 7, ptr addrspace(1) %out
  br i1 false, label %folded, label %test
folded:
  %loaded = load i32, ptr addrspace(1) null
  store i32 %loaded, ptr addrspace(1) %out
  br label %test
test:
  %never = icmp ne i32 %n, 0
  br i1 %never, label %dead, label %done
dead:
  store i32 %n, ptr addrspace(1) poison
  %element = getelementptr i32, ptr addrspace(1) undef, i32 %n
  store i32 %n, ptr addrspace(1) %element
  store i1 true, ptr poison
  %old = atomicrmw add ptr addrspace(1) null, i32 1 syncscope("device") monotonic
  call void @llvm.memcpy.p1.p1.i64(ptr addrspace(1) %out, ptr addrspace(1) null, i64 40, i1 false)
  %lanes = call spir_func <4 x i32> @_Z6vload4mPU3AS1Ki(i64 0, ptr addrspace(1) null)
  store <4 x i32> %lanes, ptr addrspace(1) %out
  br label %done
done:
  ret void
}
