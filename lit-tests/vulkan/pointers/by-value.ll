; The callee's copy of a `byval` argument is private, so the parameter must be able to point there.
; RUN: %vulkan %s > /dev/null
; RUN: run-kernel %t.vk.spv --kernel run out:i32=1,2 | FileCheck %s
; RUN: sed '/= addrspacecast/d; s/%%generic/%%out/; s/addrspace(4)/addrspace(1)/' %s > %t.global.ll
; RUN: not %vulkan %t.global.ll 2>&1 | FileCheck %s --check-prefix=GLOBAL
; CHECK: run[0]: 1 1{{$}}
; GLOBAL: @take{{.*}}a `byval` parameter must be a private or generic pointer
define internal i32 @take(ptr addrspace(4) byval(i32) %copy) noinline {
  %value = load i32, ptr addrspace(4) %copy
  store volatile i32 7, ptr addrspace(4) %copy
  ret i32 %value
}

define spir_kernel void @run(ptr addrspace(1) %out) {
  %generic = addrspacecast ptr addrspace(1) %out to ptr addrspace(4)
  %value = call i32 @take(ptr addrspace(4) byval(i32) %generic)
  %second = getelementptr i32, ptr addrspace(1) %out, i32 1
  store i32 %value, ptr addrspace(1) %second
  ret void
}
