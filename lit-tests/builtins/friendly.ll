; SPIR-V friendly IR, with plain and mangled names and no argument metadata.
; RUN: %translate %s | FileCheck %s --implicit-check-not=" Import"
; RUN: run-kernel %t.spv --kernel variables 'out:i64[6]' i64=1 --global 1,1 --offset 5,7 \
; RUN:   --kernel instructions 'out:i32[8]' f32=300.5 --global 4 --local 4 --kernel constants 'out:i32[3]' \
; RUN:   | FileCheck %s --check-prefix=RESULT

; CHECK-DAG: OpExecutionMode %instructions LocalSize 4 1 1
; CHECK-DAG: OpSource OpenCL_CPP 100000
; CHECK-DAG: BuiltIn GlobalInvocationId
; CHECK-DAG: OpDecorate [[ID:%[^ ]+]] SpecId 7
; CHECK-DAG: OpDecorate %counter Volatile
; CHECK-DAG: OpDecorate %counter UserSemantic "a counter"
; CHECK-DAG: FuncParamAttr NoAlias
; CHECK-DAG: FPRoundingMode RTP
; CHECK-DAG: [[ID]] = OpSpecConstant %uint 42
; CHECK-DAG: OpSpecConstantTrue
; CHECK-DAG: OpSpecConstantComposite

@__spirv_BuiltInGlobalInvocationId = external addrspace(1) constant <3 x i64>, align 32
@__spirv_BuiltInWorkDim = external addrspace(7) constant i32
@counter = addrspace(1) global i32 0, !spirv.Decorations !{!{i32 21}, !{i32 5635, !"a counter"}, !{i32 5825}}

declare spir_func i64 @_Z27__spirv_BuiltInGlobalOffseti(i32)
declare spir_func i64 @__spirv_BuiltInLocalInvocationIndex()

; RESULT: variables[0]: 7 7 7 5 2 5
define spir_kernel void @variables(ptr addrspace(1) %out, i64 %one) {
  %all = load <3 x i64>, ptr addrspace(4) addrspacecast (ptr addrspace(1) @__spirv_BuiltInGlobalInvocationId to ptr addrspace(4))
  %a = extractelement <3 x i64> %all, i32 1
  %b = load i64, ptr addrspace(1) getelementptr (i8, ptr addrspace(1) @__spirv_BuiltInGlobalInvocationId, i64 8)
  %lane = getelementptr i64, ptr addrspace(1) @__spirv_BuiltInGlobalInvocationId, i64 %one
  %c = load i64, ptr addrspace(1) %lane
  %low = load i32, ptr addrspace(1) @__spirv_BuiltInGlobalInvocationId
  %dimensions = load i32, ptr addrspace(7) @__spirv_BuiltInWorkDim
  %f = call spir_func i64 @_Z27__spirv_BuiltInGlobalOffseti(i32 0)
  %d = zext i32 %low to i64
  %e = zext i32 %dimensions to i64
  %1 = insertvalue [6 x i64] poison, i64 %a, 0
  %2 = insertvalue [6 x i64] %1, i64 %b, 1
  %3 = insertvalue [6 x i64] %2, i64 %c, 2
  %4 = insertvalue [6 x i64] %3, i64 %d, 3
  %5 = insertvalue [6 x i64] %4, i64 %e, 4
  %6 = insertvalue [6 x i64] %5, i64 %f, 5
  store [6 x i64] %6, ptr addrspace(1) %out
  ret void
}

declare spir_func i32 @_Z17__spirv_GroupIAddIiET_N5__spv5Scope4FlagEjS0_(i32, i32, i32)
declare spir_func i32 @__spirv_AtomicIAdd(ptr addrspace(1), i32, i32, i32)
declare spir_func float @__spirv_AtomicFAddEXT(ptr addrspace(1), i32, i32, float)
declare spir_func void @_Z22__spirv_ControlBarrierjjj(i32, i32, i32)
declare spir_func i8 @_Z34__spirv_ConvertFToU_Ruchar_sat_rtef(float)
declare spir_func <2 x i8> @_Z13__spirv_IsNanDv2_f(<2 x float>)
declare spir_func i1 @_Z11__spirv_AnyDv2_a(<2 x i8>)
declare spir_func float @_Z17__spirv_ocl_frexpfPU3AS1i(float, ptr addrspace(1))
declare spir_func <2 x i32> @__spirv_ocl_vloadn_Rint2(i64, ptr addrspace(1), i32)
declare spir_func ptr addrspace(1) @_Z41__spirv_GenericCastToPtrExplicit_ToGlobalPU3AS4vi(ptr addrspace(4), i32)

; 1073741824 is the float 2.
; RESULT: instructions[0]: 24 1073741824 9 255 1 301 24 1073741824
define spir_kernel void @instructions(ptr addrspace(1) %out, float %x) !spirv.ParameterDecorations !{!{!{i32 38, i32 4}}, !{}} {
  %id = call spir_func i64 @__spirv_BuiltInLocalInvocationIndex()
  %narrow = trunc i64 %id to i32
  %sum = call spir_func i32 @_Z17__spirv_GroupIAddIiET_N5__spv5Scope4FlagEjS0_(i32 2, i32 0, i32 %narrow)
  call spir_func i32 @__spirv_AtomicIAdd(ptr addrspace(1) %out, i32 1, i32 0, i32 %sum)
  %out1 = getelementptr i32, ptr addrspace(1) %out, i64 1
  call spir_func float @__spirv_AtomicFAddEXT(ptr addrspace(1) %out1, i32 1, i32 0, float 0.5)
  call spir_func void @_Z22__spirv_ControlBarrierjjj(i32 2, i32 2, i32 528)

  %out2 = getelementptr i32, ptr addrspace(1) %out, i64 2
  call spir_func float @_Z17__spirv_ocl_frexpfPU3AS1i(float %x, ptr addrspace(1) %out2)
  %out3 = getelementptr i32, ptr addrspace(1) %out, i64 3
  %byte = call spir_func i8 @_Z34__spirv_ConvertFToU_Ruchar_sat_rtef(float %x)
  store i8 %byte, ptr addrspace(1) %out3
  %out4 = getelementptr i32, ptr addrspace(1) %out, i64 4
  %pair = insertelement <2 x float> <float 0x7FF8000000000000, float poison>, float %x, i32 1
  %nans = call spir_func <2 x i8> @_Z13__spirv_IsNanDv2_f(<2 x float> %pair)
  %any = call spir_func i1 @_Z11__spirv_AnyDv2_a(<2 x i8> %nans)
  %word = zext i1 %any to i32
  store i32 %word, ptr addrspace(1) %out4
  %out5 = getelementptr i32, ptr addrspace(1) %out, i64 5
  %up = fptosi float %x to i32, !spirv.Decorations !{!{i32 39, i32 2}}
  store i32 %up, ptr addrspace(1) %out5

  %generic = addrspacecast ptr addrspace(1) %out to ptr addrspace(4)
  %global = call spir_func ptr addrspace(1) @_Z41__spirv_GenericCastToPtrExplicit_ToGlobalPU3AS4vi(ptr addrspace(4) %generic, i32 5)
  %first = call spir_func <2 x i32> @__spirv_ocl_vloadn_Rint2(i64 0, ptr addrspace(1) %global, i32 2)
  %out6 = getelementptr i32, ptr addrspace(1) %out, i64 6
  store <2 x i32> %first, ptr addrspace(1) %out6
  ret void
}

declare spir_func i32 @_Z20__spirv_SpecConstantii(i32, i32)
declare spir_func i1 @_Z20__spirv_SpecConstantib(i32, i1)
declare spir_func { i32, i32 } @_Z29__spirv_SpecConstantCompositeii(i32, i32)

; RESULT: constants[0]: 42 3 1
define spir_kernel void @constants(ptr addrspace(1) %out) {
  %number = call spir_func i32 @_Z20__spirv_SpecConstantii(i32 7, i32 42)
  %both = call spir_func { i32, i32 } @_Z29__spirv_SpecConstantCompositeii(i32 %number, i32 3)
  store { i32, i32 } %both, ptr addrspace(1) %out
  %flag = call spir_func i1 @_Z20__spirv_SpecConstantib(i32 8, i1 true)
  %word = zext i1 %flag to i32
  %out2 = getelementptr i32, ptr addrspace(1) %out, i64 2
  store i32 %word, ptr addrspace(1) %out2
  ret void
}

!spirv.ExecutionMode = !{!0}
!spirv.Source = !{!1}
!0 = !{ptr @instructions, i32 17, i32 4, i32 1, i32 1}
!1 = !{i32 4, i32 100000}
