; Without the extension, a format that never changes is copied to constant memory.
; RUN: %translate %s | not grep OpExtension
; RUN: run-kernel %t.spv --kernel run i32=5 | FileCheck %s
; CHECK: private 5
; CHECK: global 5
@in_private = private constant [12 x i8] c"private %d\0A\00"
@in_global = internal addrspace(1) constant [11 x i8] c"global %d\0A\00"

declare spir_func i32 @printf(ptr, ...)
declare spir_func i32 @_Z18__spirv_ocl_printfPU3AS4Kcz(ptr addrspace(4), ...)

define spir_kernel void @run(i32 %n) {
  call spir_func i32 (ptr, ...) @printf(ptr @in_private, i32 %n)
  %generic = addrspacecast ptr addrspace(1) @in_global to ptr addrspace(4)
  call spir_func i32 (ptr addrspace(4), ...) @_Z18__spirv_ocl_printfPU3AS4Kcz(ptr addrspace(4) %generic, i32 %n)
  ret void
}
