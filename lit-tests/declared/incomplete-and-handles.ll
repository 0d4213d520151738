; A packed recursive struct with a pointer to an incomplete type, beside OpenCL's handle types.
; RUN: %translate %s | FileCheck %s --implicit-check-not=OpBitcast
; RUN: llvm-as-14 %s -o %t.bc && %translate %t.bc | FileCheck %s --implicit-check-not=OpBitcast
; CHECK: OpDecorate %struct_Job CPacked
; CHECK: OpTypeForwardPointer %_ptr_CrossWorkgroup_struct_Job
; CHECK: %struct_Job = OpTypeStruct %uchar %_ptr_CrossWorkgroup_struct_Job %_ptr_CrossWorkgroup_struct_Secret{{$}}
; CHECK: [[IMAGE:%[0-9]+]] = OpTypeImage %void 2D 0 0 0 0 Unknown ReadOnly
; CHECK: [[SAMPLER:%[0-9]+]] = OpTypeSampler
; CHECK: OpTypeFunction %void %_ptr_CrossWorkgroup_struct_Job [[IMAGE]] [[SAMPLER]]

target datalayout = "e-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024"
target triple = "spir64-unknown-unknown"

%struct.Job = type <{ i8, %struct.Job addrspace(1)*, %struct.Secret addrspace(1)* }>
%struct.Secret = type opaque
%opencl.image2d_ro_t = type opaque
%opencl.sampler_t = type opaque

define spir_kernel void @draw(%struct.Job addrspace(1)* %job, %opencl.image2d_ro_t addrspace(1)* %image, %opencl.sampler_t addrspace(2)* %sampler) {
  ret void
}
