; What is exported, imported, kept to the module and left out.
; RUN: %translate %s | FileCheck %s --implicit-check-not=unused --implicit-check-not='LinkageAttributes "{{hidden|inline}}"'
; RUN: %translate %s --spirv-ext=+SPV_KHR_linkonce_odr | FileCheck %s --check-prefix=ODR
; CHECK-DAG: OpDecorate %shared LinkageAttributes "shared" Export
; CHECK-DAG: OpDecorate %foreign LinkageAttributes "foreign" Import
; CHECK-DAG: OpDecorate %counter LinkageAttributes "counter" Export
; CHECK-DAG: OpDecorate %elsewhere LinkageAttributes "elsewhere" Import
; CHECK-DAG: OpDecorate %instance LinkageAttributes "instance" Export
; CHECK-DAG: %hidden = OpFunction %void DontInline
; CHECK-DAG: %inline = OpFunction %void Inline
; ODR: OpDecorate %inline LinkageAttributes "inline" LinkOnceODR

@shared = addrspace(1) global i32 1
@foreign = external addrspace(1) global i32
@counter = linkonce_odr addrspace(1) global i32 0
@unused.table = internal addrspace(2) constant i32 3

declare spir_func void @elsewhere(ptr addrspace(1), ptr addrspace(1))
declare spir_func fp128 @unused.function()

define internal spir_func void @hidden() noinline {
  call spir_func void @elsewhere(ptr addrspace(1) @foreign, ptr addrspace(1) @counter)
  ret void
}

define linkonce_odr spir_func void @inline() alwaysinline {
  ret void
}

define weak_odr spir_func void @instance() {
  ret void
}
