; Intel's runtime never finishes building this unless the local parameter has an alignment, which clang 14 never states.
; RUN: %translate %s | FileCheck %s
; RUN: run-kernel %t.spv --kernel run 'out:u8[1]' 'in:hex[256]=pattern' 'local:u8[64]' | FileCheck %s --check-prefix=RESULT
; CHECK: OpDecorate %{{.*}} Alignment 1
; RESULT: run[0]: 7{{$}}
define spir_kernel void @run(ptr addrspace(1) %out, ptr addrspace(1) %in, ptr addrspace(3) %shared) {
entry:
  store i8 7, ptr addrspace(3) %shared
  br label %loop
loop:
  %p = phi ptr addrspace(3) [ %shared, %entry ], [ %q, %loop ]
  %i = phi i64 [ 0, %entry ], [ %j, %loop ]
  %at = getelementptr i8, ptr addrspace(1) %in, i64 %i
  %c = load i8, ptr addrspace(1) %at
  %step = getelementptr i8, ptr addrspace(3) %p, i64 1
  %odd = trunc i8 %c to i1
  %q = select i1 %odd, ptr addrspace(3) %p, ptr addrspace(3) %step
  store volatile i8 %c, ptr addrspace(3) %step
  %j = add i64 %i, 1
  %more = icmp ne i8 %c, 122
  br i1 %more, label %loop, label %done
done:
  %r = load i8, ptr addrspace(3) %shared
  store i8 %r, ptr addrspace(1) %out
  ret void
}
