; Exported aliases can be linked to, and constructors run by priority from one initializer kernel.
; RUN: %translate %s | FileCheck %s
; RUN: not %translate %s --spirv-max-version=1.0 2>&1 | FileCheck %s --check-prefix=OLD

; OLD: in @llvm.global_ctors: {{.*}}SPIR-V 1.1
; CHECK-DAG: OpExecutionMode [[INITIALIZER:%[^ ]+]] Initializer
; CHECK-DAG: OpExecutionMode %finish Finalizer
; CHECK-DAG: LinkageAttributes "level" Export
; CHECK-DAG: LinkageAttributes "again" Export
; CHECK: [[INITIALIZER]] = OpFunction
; CHECK: OpFunctionCall %void %early
; CHECK-NEXT: OpFunctionCall %void %late
@hidden = internal addrspace(1) global i32 0
@level = alias i32, ptr addrspace(1) @hidden
@again = alias void (), ptr @early
@llvm.global_ctors = appending global [2 x { i32, ptr, ptr }] [{ i32, ptr, ptr } { i32 200, ptr @late, ptr null }, { i32, ptr, ptr } { i32 100, ptr @early, ptr null }]
@llvm.global_dtors = appending global [1 x { i32, ptr, ptr }] [{ i32, ptr, ptr } { i32 100, ptr @finish, ptr null }]

define internal spir_func void @late() {
  store i32 2, ptr addrspace(1) @hidden
  ret void
}

define internal spir_func void @early() {
  store i32 1, ptr addrspace(1) @hidden
  ret void
}

define spir_kernel void @finish() {
  ret void
}
