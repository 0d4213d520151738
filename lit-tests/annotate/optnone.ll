; `optnone` is a hint, which either name of its extension carries.
; RUN: %translate %s --strict | FileCheck %s --implicit-check-not=OptNone
; RUN: %translate %s --spirv-ext=+SPV_INTEL_optnone | FileCheck %s --check-prefixes=CHECK,KEPT -DNAME=INTEL
; RUN: %translate %s --spirv-ext=+SPV_INTEL_optnone,+SPV_EXT_optnone | FileCheck %s --check-prefixes=CHECK,KEPT -DNAME=EXT
; KEPT: OpCapability OptNone
; KEPT: OpExtension "SPV_[[NAME]]_optnone"
; CHECK: %plain = OpFunction %void DontInline %
; CHECK: OpFunction %void DontInline
; KEPT-SAME: |OptNone

define spir_func void @plain() noinline {
  ret void
}

define spir_kernel void @run() noinline optnone {
  call spir_func void @plain()
  ret void
}
