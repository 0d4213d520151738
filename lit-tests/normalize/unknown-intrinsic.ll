; An intrinsic with no expansion is refused, unless it may be imported.
; RUN: not %translate %s 2>&1 | FileCheck %s --check-prefix=REFUSED
; RUN: not %translate %s --spirv-allow-unknown-intrinsics=llvm.nvvm. 2>&1 | FileCheck %s --check-prefix=REFUSED
; RUN: %translate %s --spirv-allow-unknown-intrinsics=llvm.genx. | FileCheck %s

; REFUSED: in @run, at `%id = {{.*}}@llvm.genx.lane has no equivalent in SPIR-V
; CHECK: OpDecorate [[IMPORT:%[^ ]+]] LinkageAttributes "llvm.genx.lane" Import
; CHECK: OpFunctionCall %uint [[IMPORT]]
declare i32 @llvm.genx.lane()

define spir_kernel void @run(ptr addrspace(1) %out) {
  %id = call i32 @llvm.genx.lane()
  store i32 %id, ptr addrspace(1) %out
  ret void
}
