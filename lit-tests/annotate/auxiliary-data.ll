; Attributes and metadata survive in NonSemantic.AuxData, whose instructions follow the last function.
; RUN: %translate %s --strict | not grep NonSemantic
; RUN: %translate %s --spirv-preserve-auxdata 2> %t.log | FileCheck %s
; RUN: FileCheck %s --check-prefix=WARNS --implicit-check-not=warning < %t.log
; RUN: run-kernel %t.spv --not-on rusticl 'no initialized variables' | FileCheck %s --check-prefix=RESULT
; RUN: llvm2spv link %t.spv -o %t.linked && spirv-val %t.linked
; RESULT: run[0]: 05{{$}}
; WARNS: warning: {{.*}} in @helper: !nested is not preserved

; CHECK: OpExtension "SPV_KHR_non_semantic_info"
; CHECK: [[SET:%.*]] = OpExtInstImport "NonSemantic.AuxData"
; CHECK-DAG: [[ID:%[0-9]+]] = OpString "unique-id"
; CHECK-DAG: [[NAME:%[0-9]+]] = OpString "counter"
; CHECK-DAG: [[RANGE:%[0-9]+]] = OpString "range"
; CHECK-DAG: [[NOUNWIND:%[0-9]+]] = OpString "nounwind"
; CHECK-DAG: [[SINGLE:%[0-9]+]] = OpString "single-task"
; CHECK-DAG: [[ASPECTS:%[0-9]+]] = OpString "sycl_used_aspects"
; CHECK-DAG: [[NOTE:%[0-9]+]] = OpString "note"
; CHECK-COUNT-2: OpFunctionEnd
; CHECK-NEXT: OpExtInst %void [[SET]] 3 %counter [[ID]] [[NAME]]{{$}}
; CHECK-NEXT: OpExtInst %void [[SET]] 2 %counter [[RANGE]] %ulong_1 %ulong_16{{$}}
; CHECK-NEXT: OpExtInst %void [[SET]] 0 %helper [[NOTE]] [[NAME]] %true{{$}}
; CHECK-NEXT: OpExtInst %void [[SET]] 1 %run [[NOUNWIND]]{{$}}
; CHECK-NEXT: OpExtInst %void [[SET]] 1 %run [[SINGLE]]{{$}}
; CHECK-NEXT: OpExtInst %void [[SET]] 0 %run [[ASPECTS]] %uint_6{{$}}
; CHECK-NOT: OpExtInst

@counter = addrspace(1) global i8 5, !range !{i64 1, i64 16} "unique-id"="counter"

define spir_func i8 @helper() !note !{!"counter", i1 true} !nested !{!{i32 1}} {
  %value = load i8, ptr addrspace(1) @counter
  ret i8 %value
}

define spir_kernel void @run(ptr addrspace(1) %out, ptr addrspace(1) %in) nounwind "single-task" !sycl_used_aspects !{!{!"fp64", i32 6}} {
  %value = call spir_func i8 @helper()
  store i8 %value, ptr addrspace(1) %out
  ret void
}
