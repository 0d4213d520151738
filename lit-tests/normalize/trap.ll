; A trap ends the function, and what was stored on the way to it stays.
; RUN: %translate %s | FileCheck %s --implicit-check-not=OpUnreachable
; RUN: run-kernel %t.spv --kernel run out:i32[1] i32=0 --kernel run out:i32[1] i32=1 | FileCheck %s --check-prefix=RESULT

; CHECK: OpEntryPoint
; RESULT: run[0]: -1
; RESULT: run[0]: 1
define internal spir_func void @panic(ptr addrspace(1) %out) noreturn {
  store i32 -1, ptr addrspace(1) %out
  call void @llvm.trap()
  unreachable
}

define spir_kernel void @run(ptr addrspace(1) %out, i32 %n) {
  %bad = icmp eq i32 %n, 0
  br i1 %bad, label %fail, label %fine
fail:
  call spir_func void @panic(ptr addrspace(1) %out)
  unreachable
fine:
  store i32 %n, ptr addrspace(1) %out
  ret void
}
