; One struct reached through four address spaces: four pointer types, each declared once.
; RUN: %translate %s | FileCheck %s --implicit-check-not=OpBitcast
; RUN: llvm-as-14 %s -o %t.bc && %translate %t.bc | FileCheck %s --implicit-check-not=OpBitcast
; CHECK-COUNT-4: OpTypeForwardPointer
; CHECK: %struct_Task = OpTypeStruct %_ptr_CrossWorkgroup_struct_Task %_ptr_Workgroup_struct_Task %_ptr_Generic_struct_Task %_ptr_UniformConstant_struct_Task{{$}}
; CHECK: OpTypeFunction %void %_ptr_Workgroup_struct_Task %_ptr_CrossWorkgroup_struct_Task{{$}}

target datalayout = "e-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024"
target triple = "spir64-unknown-unknown"

%struct.Task = type { %struct.Task addrspace(1)*, %struct.Task addrspace(3)*, %struct.Task addrspace(4)*, %struct.Task addrspace(2)* }

define spir_kernel void @queue(%struct.Task addrspace(3)* %near, %struct.Task addrspace(1)* %far) {
  ret void
}
