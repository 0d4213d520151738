; A location that SPIR-V cannot express ends the variable's value, and costs nothing else.
; RUN: %translate %s | FileCheck %s
; RUN: %translate %s --spirv-debug-info-version=nonsemantic-shader-100 > /dev/null

; CHECK: OpString "odd{{.}}{{.*}}name"
; CHECK: [[UNDEFINED:%[0-9]+]] = OpUndef %uint
; CHECK-DAG: [[PLAIN:%[0-9]+]] = {{.*}} DebugExpression{{$}}
; CHECK-DAG: [[ADD:%[0-9]+]] = {{.*}} DebugOperation PlusUconst 4
; CHECK-DAG: [[STACK:%[0-9]+]] = {{.*}} DebugOperation StackValue
; CHECK-DAG: [[SUM:%[0-9]+]] = {{.*}} DebugExpression [[ADD]] [[STACK]]
; CHECK-DAG: [[HIGH:%[0-9]+]] = {{.*}} DebugOperation Fragment 16 16
; CHECK-DAG: [[PART:%[0-9]+]] = {{.*}} DebugExpression [[HIGH]]
; CHECK-DAG: [[LOAD:%[0-9]+]] = {{.*}} DebugOperation Deref
; CHECK-DAG: [[INDIRECT:%[0-9]+]] = {{.*}} DebugExpression [[LOAD]]

define spir_kernel void @run(ptr addrspace(1) %out, i32 %n) !dbg !3 {
entry:
  ; CHECK: [[N:%n]] = OpFunctionParameter %uint
  ; CHECK: DebugValue [[X:%[0-9]+]] [[N]] [[SUM]]
  #dbg_value(i32 %n, !6, !DIExpression(DW_OP_plus_uconst, 4, DW_OP_stack_value), !7)
  ; CHECK-NEXT: DebugValue [[X]] %uint_7 [[PLAIN]]
  #dbg_value(i32 7, !6, !DIExpression(), !7)

  ; An operation that SPIR-V lacks, several operands, none, and one that is not defined yet.
  ; CHECK-NEXT: DebugValue [[X]] [[UNDEFINED]] [[PART]]
  #dbg_value(i32 %n, !6, !DIExpression(DW_OP_not, DW_OP_stack_value, DW_OP_LLVM_fragment, 16, 16), !7)
  ; CHECK-NEXT: DebugValue [[X]] [[UNDEFINED]] [[PLAIN]]
  #dbg_value(!DIArgList(i32 %n, i32 %n), !6, !DIExpression(DW_OP_LLVM_arg, 0, DW_OP_LLVM_arg, 1, DW_OP_plus), !7)
  ; CHECK-NEXT: DebugValue [[X]] [[UNDEFINED]] [[PLAIN]]
  #dbg_value(!DIArgList(), !6, !DIExpression(), !7)
  ; CHECK-NEXT: DebugValue [[X]] [[UNDEFINED]] [[PLAIN]]
  #dbg_value(i32 %twice, !6, !DIExpression(), !7)
  ; CHECK-NEXT: DebugValue [[X]]
  #dbg_value(half 1.0, !6, !DIExpression(), !7)
  #dbg_value(i128 1, !6, !DIExpression(), !7)
  #dbg_value(ptr addrspace(1) null, !6, !DIExpression(), !7)
  br label %first

last:
  #dbg_value(i32 %twice, !6, !DIExpression(), !7)
  #dbg_value(i32 %sometimes, !6, !DIExpression(), !7)
  ret void

first:
  ; CHECK: [[TWICE:%[0-9]+]] = OpIAdd
  %twice = add i32 %n, %n
  store i32 %twice, ptr addrspace(1) %out
  ; Only a variable or parameter can be declared.
  ; CHECK: [[ADDRESS:%[0-9]+]] = OpConvertUToPtr
  ; CHECK: DebugValue [[X]] [[ADDRESS]] [[INDIRECT]]
  %address = inttoptr i32 %n to ptr addrspace(1)
  #dbg_declare(ptr addrspace(1) %address, !6, !DIExpression(), !7)
  store i32 0, ptr addrspace(1) %address
  %is_small = icmp ult i32 %n, 9
  br i1 %is_small, label %small, label %last

  ; In the last block, one of the two values dominates its record.
  ; CHECK: DebugValue [[X]] [[TWICE]] [[PLAIN]]
  ; CHECK-NEXT: DebugValue [[X]] [[UNDEFINED]] [[PLAIN]]
small:
  %sometimes = mul i32 %n, %n
  store i32 %sometimes, ptr addrspace(1) %out
  br label %last
}

!llvm.dbg.cu = !{!1}
!llvm.module.flags = !{!0}
!0 = !{i32 2, !"Debug Info Version", i32 3}
!1 = distinct !DICompileUnit(language: DW_LANG_OpenCL, file: !2, emissionKind: FullDebug)
!2 = !DIFile(filename: "a.cl", directory: "")
!3 = distinct !DISubprogram(name: "run", file: !2, line: 1, type: !4, spFlags: DISPFlagDefinition, unit: !1)
!4 = !DISubroutineType(types: !{null})
!5 = !DIBasicType(name: "odd\00\FF\22, size: 1, name", size: 32, encoding: DW_ATE_signed)
!6 = !DILocalVariable(name: "x", scope: !3, file: !2, line: 2, type: !5)
!7 = !DILocation(line: 2, scope: !3)
