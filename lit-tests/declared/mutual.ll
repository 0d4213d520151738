; Three structs in a ring, and one outside it that needs no forward pointer.
; RUN: %translate %s | FileCheck %s --implicit-check-not=OpBitcast
; RUN: llvm-as-14 %s -o %t.bc && %translate %t.bc | FileCheck %s --implicit-check-not=OpBitcast
; CHECK: OpTypeForwardPointer
; CHECK-DAG: %struct_Vertex = OpTypeStruct %v4float %_ptr_CrossWorkgroup_struct_Face{{$}}
; CHECK-DAG: [[ENDS:%[a-zA-Z0-9_]+]] = OpTypeArray %_ptr_CrossWorkgroup_struct_Vertex %uint_2
; CHECK-DAG: %struct_Edge = OpTypeStruct [[ENDS]]{{$}}
; CHECK-DAG: %struct_Colour = OpTypeStruct %uchar %uchar %uchar{{$}}
; CHECK-DAG: %struct_Face = OpTypeStruct %_ptr_CrossWorkgroup_struct_Edge %_ptr_CrossWorkgroup_struct_Colour{{$}}
; CHECK: OpTypeFunction %void %_ptr_CrossWorkgroup_struct_Face %_ptr_CrossWorkgroup_struct_Vertex{{$}}

target datalayout = "e-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024"
target triple = "spir64-unknown-unknown"

%struct.Face = type { %struct.Edge addrspace(1)*, %struct.Colour addrspace(1)* }
%struct.Edge = type { [2 x %struct.Vertex addrspace(1)*] }
%struct.Vertex = type { <4 x float>, %struct.Face addrspace(1)* }
%struct.Colour = type { i8, i8, i8 }

define spir_kernel void @mesh(%struct.Face addrspace(1)* %faces, %struct.Vertex addrspace(1)* %vertices) {
  ret void
}
