; Numbered and quoted names, attributes that hold types, and stars in comments and strings.
; RUN: %translate %s | FileCheck %s
; RUN: cp %t.spv %t.plain.spv
; RUN: (printf '\xef\xbb\xbf'; sed 's/$/\r/' %s) > %t.crlf.ll && llvm2spv %t.crlf.ll -o - | cmp - %t.plain.spv
; RUN: llvm-as-14 %s -o %t.bc && %translate %t.bc | FileCheck %s

; CHECK-DAG: OpName [[QUOTED:%[a-zA-Z0-9_]+]] "a \"b\"; c*"
; CHECK-DAG: [[NUMBERED:%[a-zA-Z0-9_]+]] = OpTypeStruct %ushort [[TO_NUMBERED:%[a-zA-Z0-9_]+]]{{$}}
; CHECK-DAG: [[TO_NUMBERED]] = OpTypePointer CrossWorkgroup [[NUMBERED]]{{$}}
; CHECK-DAG: [[QUOTED]] = OpTypeStruct %_ptr_Workgroup_double %_ptr_Function_uchar{{$}}
; CHECK-DAG: [[BY_VALUE:%[a-zA-Z0-9_]+]] = OpTypePointer Function [[QUOTED]]{{$}}
; CHECK-DAG: OpTypeFunction %_ptr_CrossWorkgroup_v2float %_ptr_Workgroup_ulong{{$}}
; CHECK-DAG: OpTypeFunction %void [[TO_NUMBERED]] [[BY_VALUE]]{{$}}

target datalayout = "e-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024"
target triple = "spir64-unknown-unknown"

%0 = type { i16, %0 addrspace(1)* }
%"a \22b\22; c*" = type { double addrspace(3)*, ; float*,
                          void (i32*, ...)* }

define internal spir_func noalias dereferenceable_or_null(8) <2 x float> addrspace(1)* @0(i64 addrspace(3)* align(8)) {
declare:
  ret <2 x float> addrspace(1)* undef
}

define spir_kernel void @"run\20it"(%0 addrspace(1)* %list, %"a \22b\22; c*"* byval(%"a \22b\22; c*") align 8 %pair) {
  %copy = load %0, %0 addrspace(1)* %list
  store volatile %0 %copy, %0 addrspace(1)* %list
  call spir_func <2 x float> addrspace(1)* @0(i64 addrspace(3)* undef)
  ret void
}
