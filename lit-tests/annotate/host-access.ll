; Host access comes in two numberings, and is written in the one that is allowed. It keeps an unused variable.
; REQUIRES: spirv-tools-2026
; RUN: %translate %s --strict --spirv-ext=+SPV_INTEL_global_variable_host_access | FileCheck %s
; RUN: %translate %s --strict --spirv-ext=+all | FileCheck %s --implicit-check-not=variable_decorations
; CHECK: OpCapability GlobalVariableHostAccessINTEL
; CHECK: OpDecorate %draft HostAccessINTEL ReadWriteINTEL "abc"
; CHECK: OpDecorate %unused HostAccessINTEL NoneINTEL "def"

; The draft is in no grammar, so spirv-val cannot read it, and its operands show as words.
; RUN: llvm2spv %s --strict --spirv-ext=+SPV_INTEL_global_variable_decorations -o %t.spv
; RUN: llvm2spv link %t.spv -S | FileCheck %s --check-prefix=DRAFT
; RUN: llvm2spv legalize %t.spv -S | FileCheck %s --check-prefix=DRAFT
; DRAFT: OpCapability !0x1802
; DRAFT: OpExtension "SPV_INTEL_global_variable_decorations"
; DRAFT-DAG: OpDecorate %draft !0x1803 !0x2 !0x636261
; DRAFT-DAG: OpDecorate %unused !0x1803 !0x3 !0x666564

; RUN: %translate %s 2>&1 | FileCheck %s --check-prefix=WARNS
; WARNS: warning: {{.*}} in @draft: the decoration HostAccessINTEL is dropped; allow it with --spirv-ext=+SPV_INTEL_global_variable_host_access

target triple = "spir64"

@draft = addrspace(1) global i32 0, !spirv.Decorations !{!{i32 6147, i32 2, !"abc"}}
@unused = internal addrspace(1) global i32 7, !spirv.Decorations !{!{i32 6188, i32 0, !"def"}}
