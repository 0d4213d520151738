; A `__spirv_*` name gets the form that drivers take, as the OpenCL C name of its operation does.
; RUN: %translate %s | FileCheck %s

declare float @__spirv_ocl_fmax_common(float, float)
declare float @__spirv_ocl_fmin_common(float, float)

; CHECK-LABEL: %extremes = OpFunction
; CHECK: OpExtInst %float {{%[0-9]+}} fmax %
; CHECK: OpExtInst %float {{%[0-9]+}} fmin %
define spir_func float @extremes(float %x, float %y) {
  %greater = call float @__spirv_ocl_fmax_common(float %x, float %y)
  %less = call float @__spirv_ocl_fmin_common(float %greater, float %y)
  ret float %less
}

declare <2 x i32> @__spirv_GroupNonUniformBroadcast(i32, <2 x i32>, i32)

; Before SPIR-V 1.5 an index that is not constant takes a shuffle, and OpenCL shuffles only scalars.
; CHECK-LABEL: %broadcast = OpFunction
; CHECK-COUNT-2: OpGroupNonUniformShuffle %uint %uint_3
; CHECK: OpCompositeConstruct %v2uint
define spir_func <2 x i32> @broadcast(<2 x i32> %value, i32 %index) {
  %result = call <2 x i32> @__spirv_GroupNonUniformBroadcast(i32 3, <2 x i32> %value, i32 %index)
  ret <2 x i32> %result
}

declare i32 @__spirv_GroupNonUniformRotateKHR(i32, i32, i32, i32)

; CHECK-LABEL: %rotate = OpFunction
; CHECK: [[SOURCE:%[0-9]+]] = OpExtInst %uint {{%[0-9]+}} bitselect
; CHECK: OpGroupNonUniformShuffle %uint %uint_3 {{%[^ ]+}} [[SOURCE]]
define spir_func i32 @rotate(i32 %value, i32 %distance) {
  %result = call i32 @__spirv_GroupNonUniformRotateKHR(i32 3, i32 %value, i32 %distance, i32 4)
  ret i32 %result
}

declare i32 @__spirv_GroupNonUniformIAdd(i32, i32, i32, i32)
declare i32 @__spirv_SpecConstant(i32, i32)

; CHECK-LABEL: %clusters = OpFunction
; CHECK-DAG: ClusteredReduce {{%[^ ]+}} %uint_2
; CHECK-DAG: ClusteredReduce {{%[^ ]+}} %uint_4
; CHECK: [[CHOSEN:%[0-9]+]] = OpSelect %uint {{%[0-9]+ %[0-9]+ %[0-9]+}}
; CHECK: ClusteredReduce [[CHOSEN]] %{{[0-9]+}}
define spir_func i32 @clusters(i32 %value, i1 %is_small) {
  %size = select i1 %is_small, i32 2, i32 4
  %sum = call i32 @__spirv_GroupNonUniformIAdd(i32 3, i32 3, i32 %value, i32 %size)
  %specialized = call i32 @__spirv_SpecConstant(i32 1, i32 8)
  %result = call i32 @__spirv_GroupNonUniformIAdd(i32 3, i32 3, i32 %sum, i32 %specialized)
  ret i32 %result
}

declare i32 @__spirv_ReadPipe(target("spirv.Pipe", 0), ptr addrspace(1), i32, i32)

; CHECK-LABEL: %packet = OpFunction
; CHECK: [[PACKET:%[0-9]+]] = OpPtrCastToGeneric %_ptr_Generic_uchar
; CHECK: OpReadPipe %uint {{%[^ ]+}} [[PACKET]]
define spir_func float @packet(target("spirv.Pipe", 0) %pipe, ptr addrspace(1) %where) {
  call i32 @__spirv_ReadPipe(target("spirv.Pipe", 0) %pipe, ptr addrspace(1) %where, i32 4, i32 4)
  %result = load float, ptr addrspace(1) %where
  ret float %result
}

declare void @__spirv_CaptureEventProfilingInfo(target("spirv.DeviceEvent"), i32, ptr addrspace(1))

; CHECK-LABEL: %profile = OpFunction
; CHECK: [[BYTES:%[0-9]+]] = OpBitcast %_ptr_CrossWorkgroup_uchar
; CHECK: OpCaptureEventProfilingInfo {{%[^ ]+}} %uint_1 [[BYTES]]
define spir_func i64 @profile(target("spirv.DeviceEvent") %event, ptr addrspace(1) %times) {
  call void @__spirv_CaptureEventProfilingInfo(target("spirv.DeviceEvent") %event, i32 1, ptr addrspace(1) %times)
  %first = load i64, ptr addrspace(1) %times
  ret i64 %first
}

declare i32 @__spirv_GroupNonUniformLogicalAnd(i32, i32, i32)

; CHECK-LABEL: %integers_as_booleans = OpFunction
; CHECK: [[TRUTH:%[0-9]+]] = OpINotEqual %bool
; CHECK: OpGroupNonUniformLogicalAnd %bool %uint_3 Reduce [[TRUTH]]
define spir_func i32 @integers_as_booleans(i32 %value) {
  %all = call i32 @__spirv_GroupNonUniformLogicalAnd(i32 3, i32 0, i32 %value)
  ret i32 %all
}

declare float @__spirv_AtomicFAddEXT(ptr addrspace(1), i32, i32, float)

; The pointer is one to floats even where a loop on integers stands in for the instruction.
; CHECK-LABEL: %float_sum = OpFunction
; CHECK-NEXT: OpFunctionParameter %_ptr_CrossWorkgroup_float
define spir_func float @float_sum(ptr addrspace(1) %sum) {
  %old = call float @__spirv_AtomicFAddEXT(ptr addrspace(1) %sum, i32 1, i32 0, float 1.0)
  ret float %old
}
