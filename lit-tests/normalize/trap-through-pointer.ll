; No caller goes on after a trap in a function that was called through a pointer.
; RUN: %translate %s --spirv-ext=+SPV_INTEL_function_pointers > /dev/null
; RUN: run-kernel %t.spv --vulkan-refuses 'no function pointers' \
; RUN:   --not-on rusticl 'no function pointers' --kernel run out:i32[1] i32=0 \
; RUN:   --kernel run out:i32[1] i32=1 --kernel run out:i32[1] i32=3 | FileCheck %s
; REQUIRES: spirv-tools-2026
; CHECK:      run[0]: 10{{$}}
; CHECK-NEXT: run[0]: 21{{$}}
; CHECK-NEXT: run[0]: -1{{$}}

define internal spir_func i32 @harmless(i32 %n) {
  ret i32 10
}

define internal spir_func i32 @checking(i32 %n) {
  %ok = icmp eq i32 %n, 1
  br i1 %ok, label %fine, label %fail
fail:
  call void @llvm.trap()
  unreachable
fine:
  ret i32 20
}

define internal spir_func i32 @apply(ptr %f, i32 %n) noinline {
  %result = call spir_func i32 %f(i32 %n)
  %sum = add i32 %result, %n
  ret i32 %sum
}

define spir_kernel void @run(ptr addrspace(1) %out, i32 %n) {
  store i32 -1, ptr addrspace(1) %out
  %is.odd = trunc i32 %n to i1
  %f = select i1 %is.odd, ptr @checking, ptr @harmless
  %result = call spir_func i32 @apply(ptr %f, i32 %n)
  store i32 %result, ptr addrspace(1) %out
  ret void
}
