; Alias scopes are passed on where they hold for the whole run of a kernel.
; REQUIRES: spirv-tools-2026
; RUN: %translate %s --strict | not grep Alias
; RUN: %translate %s --strict --spirv-ext=+SPV_INTEL_memory_access_aliasing | FileCheck %s --implicit-check-not=Alias
; RUN: llvm2spv link %t.spv -o %t.linked && spirv-val %t.linked && spirv-dis %t.linked | grep -c DomainDecl | grep -x 2
; RUN: run-kernel %t.spv --not-on rusticl 'it lacks the extension' | FileCheck %s --check-prefix=RESULT
; RESULT: run[0]: 000b3b90{{$}}

; CHECK: OpCapability MemoryAccessAliasingINTEL
; CHECK: [[DOMAIN:%.*]] = OpAliasDomainDeclINTEL
; CHECK: [[SCOPE:%.*]] = OpAliasScopeDeclINTEL [[DOMAIN]]
; CHECK: [[ONCE:%.*]] = OpAliasScopeListDeclINTEL [[SCOPE]]{{$}}
; CHECK: [[PRUNED:%.*]] = OpAliasScopeListDeclINTEL [[SCOPE]]{{$}}
; CHECK: [[OWN_DOMAIN:%.*]] = OpAliasDomainDeclINTEL
; CHECK: [[OWN_SCOPE:%.*]] = OpAliasScopeDeclINTEL [[OWN_DOMAIN]]
; CHECK: [[ALWAYS:%.*]] = OpAliasScopeListDeclINTEL [[OWN_SCOPE]]{{$}}

; The scope that begins before the loop stays. That of each round goes, and so does one that holds no access.
; CHECK-LABEL: %run = OpFunction
; CHECK: OpLoad {{.*}} Aligned|AliasScopeINTELMask 1 [[ONCE]]{{$}}
; CHECK: OpLoad {{.*}} Aligned 1{{$}}
; CHECK: OpStore {{.*}} Aligned|NoAliasINTELMask 1 [[PRUNED]]{{$}}
define spir_kernel void @run(ptr addrspace(1) %out, ptr addrspace(1) %in) {
entry:
  call void @llvm.experimental.noalias.scope.decl(metadata !{!1})
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %next = add i64 %i, 1
  %from = getelementptr i8, ptr addrspace(1) %in, i64 %i
  %previous = getelementptr i8, ptr addrspace(1) %out, i64 %i
  %to = getelementptr i8, ptr addrspace(1) %out, i64 %next
  call void @llvm.experimental.noalias.scope.decl(metadata !{!2})
  %a = load i8, ptr addrspace(1) %from, !alias.scope !{!1}
  %b = load i8, ptr addrspace(1) %previous, !alias.scope !{!2}
  %sum = add i8 %a, %b
  store i8 %sum, ptr addrspace(1) %to, !noalias !{!1, !2, !3}
  %done = icmp eq i64 %next, 3
  br i1 %done, label %exit, label %loop
exit:
  ret void
}

; A driver may inline a function into a loop, so there only a scope without a declaration stays.
; CHECK-LABEL: %declared = OpFunction
define spir_func void @declared(ptr addrspace(1) %to, ptr addrspace(1) %from) {
  call void @llvm.experimental.noalias.scope.decl(metadata !{!3})
  %value = load i8, ptr addrspace(1) %from, !alias.scope !{!3}
  store i8 %value, ptr addrspace(1) %to, !noalias !{!3}
  ret void
}

; CHECK-LABEL: %undeclared = OpFunction
; CHECK: OpLoad {{.*}} Aligned|AliasScopeINTELMask 1 [[ALWAYS]]{{$}}
; CHECK: OpStore {{.*}} Aligned|NoAliasINTELMask 1 [[ALWAYS]]{{$}}
define spir_func void @undeclared(ptr addrspace(1) %to, ptr addrspace(1) %from) {
  %value = load i8, ptr addrspace(1) %from, !alias.scope !{!4}
  store i8 %value, ptr addrspace(1) %to, !noalias !{!4}
  ret void
}

!0 = distinct !{!0}
!1 = distinct !{!1, !0}
!2 = distinct !{!2, !0}
!3 = distinct !{!3, !0}
!4 = distinct !{!4, !0}
