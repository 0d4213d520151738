target triple = "spir64"

declare spir_func i64 @compute(i32)

define spir_kernel void @run(ptr addrspace(1) %out) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %result = call spir_func i64 @compute(i32 %i)
  %target = getelementptr i64, ptr addrspace(1) %out, i32 %i
  store i64 %result, ptr addrspace(1) %target
  %next = add i32 %i, 1
  %more = icmp ult i32 %next, 4
  br i1 %more, label %loop, label %done
done:
  ret void
}
