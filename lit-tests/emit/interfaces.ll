; An entry point lists the built-in variables that it reaches, and from 1.4 on every variable.
; RUN: %translate %s | FileCheck %s
; RUN: %translate %s --spirv-max-version=1.3 | FileCheck %s --check-prefix=OLD --implicit-check-not=NoSignedWrap
; CHECK: Version: 1.4
; CHECK: OpEntryPoint Kernel %deep "deep" %target %pointer %{{[^ ]+$}}
; CHECK: OpEntryPoint Kernel %idle "idle"{{$}}
; CHECK: NoSignedWrap
; OLD: Version: 1.0
; OLD: OpEntryPoint Kernel %deep "deep" %{{[^ ]+$}}

@target = internal addrspace(1) global i64 0
@pointer = internal addrspace(1) global ptr addrspace(1) @target

declare spir_func i64 @_Z13get_global_idj(i32)

define internal spir_func void @helper() {
  %id = call spir_func i64 @_Z13get_global_idj(i32 0)
  %next = add nsw i64 %id, 1
  %to = load ptr addrspace(1), ptr addrspace(1) @pointer
  store i64 %next, ptr addrspace(1) %to
  ret void
}

define spir_kernel void @deep() {
  call spir_func void @helper()
  ret void
}

define spir_kernel void @idle() {
  ret void
}
