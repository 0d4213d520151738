; ModuleID = 'blur.cl'
source_filename = "blur.cl"
target datalayout = "e-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024-G1"
target triple = "spir64"

@weights = dso_local local_unnamed_addr addrspace(2) constant [3 x float] [float 2.500000e-01, float 5.000000e-01, float 2.500000e-01], align 4
@blur.found = internal addrspace(3) global i32 undef, align 4

; Function Attrs: convergent norecurse nounwind
define dso_local spir_kernel void @blur(target("spirv.Image", void, 1, 0, 0, 0, 0, 0, 1) %0, target("spirv.Image", void, 1, 0, 0, 0, 0, 0, 0) %1, ptr addrspace(1) noundef align 4 %2, float noundef %3) local_unnamed_addr #0 !kernel_arg_addr_space !7 !kernel_arg_access_qual !8 !kernel_arg_type !9 !kernel_arg_base_type !9 !kernel_arg_type_qual !10 {
  %5 = tail call spir_func i64 @_Z12get_local_idj(i32 noundef 0) #5
  %6 = icmp eq i64 %5, 0
  br i1 %6, label %7, label %11

7:                                                ; preds = %4
  %8 = tail call spir_func i64 @_Z12get_local_idj(i32 noundef 1) #5
  %9 = icmp eq i64 %8, 0
  br i1 %9, label %10, label %11

10:                                               ; preds = %7
  store i32 0, ptr addrspace(3) @blur.found, align 4, !tbaa !3
  br label %11

11:                                               ; preds = %4, %10, %7
  %12 = phi i1 [ false, %7 ], [ true, %10 ], [ false, %4 ]
  tail call spir_func void @_Z7barrierj(i32 noundef 1) #6
  %13 = tail call spir_func i64 @_Z13get_global_idj(i32 noundef 0) #5
  %14 = tail call spir_func i64 @_Z13get_global_idj(i32 noundef 1) #5
  %15 = insertelement <2 x i64> poison, i64 %13, i64 0
  %16 = insertelement <2 x i64> %15, i64 %14, i64 1
  %17 = trunc <2 x i64> %16 to <2 x i32>
  %18 = tail call spir_func target("spirv.Sampler") @__translate_sampler_initializer(i32 18) #7
  %19 = add <2 x i32> %17, <i32 -1, i32 0>
  %20 = tail call spir_func <4 x float> @_Z11read_imagef14ocl_image2d_ro11ocl_samplerDv2_i(target("spirv.Image", void, 1, 0, 0, 0, 0, 0, 0) %1, target("spirv.Sampler") %18, <2 x i32> noundef %19) #8
  %21 = tail call spir_func <4 x float> @_Z3fmaDv4_fS_S_(<4 x float> noundef %20, <4 x float> noundef splat (float 2.500000e-01), <4 x float> noundef zeroinitializer) #5
  %22 = tail call spir_func target("spirv.Sampler") @__translate_sampler_initializer(i32 18) #7
  %23 = tail call spir_func <4 x float> @_Z11read_imagef14ocl_image2d_ro11ocl_samplerDv2_i(target("spirv.Image", void, 1, 0, 0, 0, 0, 0, 0) %1, target("spirv.Sampler") %22, <2 x i32> noundef %17) #8
  %24 = tail call spir_func <4 x float> @_Z3fmaDv4_fS_S_(<4 x float> noundef %23, <4 x float> noundef splat (float 5.000000e-01), <4 x float> noundef %21) #5
  %25 = tail call spir_func target("spirv.Sampler") @__translate_sampler_initializer(i32 18) #7
  %26 = add <2 x i32> %17, <i32 1, i32 0>
  %27 = tail call spir_func <4 x float> @_Z11read_imagef14ocl_image2d_ro11ocl_samplerDv2_i(target("spirv.Image", void, 1, 0, 0, 0, 0, 0, 0) %1, target("spirv.Sampler") %25, <2 x i32> noundef %26) #8
  %28 = tail call spir_func <4 x float> @_Z3fmaDv4_fS_S_(<4 x float> noundef %27, <4 x float> noundef splat (float 2.500000e-01), <4 x float> noundef %24) #5
  tail call spir_func void @_Z12write_imagef14ocl_image2d_woDv2_iDv4_f(target("spirv.Image", void, 1, 0, 0, 0, 0, 0, 1) %0, <2 x i32> noundef %17, <4 x float> noundef %28) #6
  %29 = extractelement <4 x float> %28, i64 0
  %30 = fcmp ogt float %29, %3
  br i1 %30, label %31, label %33

31:                                               ; preds = %11
  %32 = tail call spir_func i32 @_Z10atomic_incPU3AS3Vj(ptr addrspace(3) noundef @blur.found) #6
  br label %33

33:                                               ; preds = %31, %11
  tail call spir_func void @_Z7barrierj(i32 noundef 1) #6
  br i1 %12, label %34, label %37

34:                                               ; preds = %33
  %35 = load i32, ptr addrspace(3) @blur.found, align 4, !tbaa !3
  %36 = tail call spir_func i32 @_Z10atomic_addPU3AS1Vjj(ptr addrspace(1) noundef align 4 %2, i32 noundef %35) #6
  br label %37

37:                                               ; preds = %33, %34
  ret void
}

; Function Attrs: alwaysinline convergent norecurse nounwind
define dso_local spir_func void @__clang_ocl_kern_imp_blur(target("spirv.Image", void, 1, 0, 0, 0, 0, 0, 1) %0, target("spirv.Image", void, 1, 0, 0, 0, 0, 0, 0) %1, ptr addrspace(1) noundef align 4 %2, float noundef %3) local_unnamed_addr #1 !kernel_arg_addr_space !7 !kernel_arg_access_qual !8 !kernel_arg_type !9 !kernel_arg_base_type !9 !kernel_arg_type_qual !10 {
  %5 = tail call spir_func i64 @_Z12get_local_idj(i32 noundef 0) #5
  %6 = icmp eq i64 %5, 0
  br i1 %6, label %7, label %11

7:                                                ; preds = %4
  %8 = tail call spir_func i64 @_Z12get_local_idj(i32 noundef 1) #5
  %9 = icmp eq i64 %8, 0
  br i1 %9, label %10, label %11

10:                                               ; preds = %7
  store i32 0, ptr addrspace(3) @blur.found, align 4, !tbaa !3
  br label %11

11:                                               ; preds = %4, %10, %7
  %12 = phi i1 [ false, %7 ], [ true, %10 ], [ false, %4 ]
  tail call spir_func void @_Z7barrierj(i32 noundef 1) #6
  %13 = tail call spir_func i64 @_Z13get_global_idj(i32 noundef 0) #5
  %14 = tail call spir_func i64 @_Z13get_global_idj(i32 noundef 1) #5
  %15 = insertelement <2 x i64> poison, i64 %13, i64 0
  %16 = insertelement <2 x i64> %15, i64 %14, i64 1
  %17 = trunc <2 x i64> %16 to <2 x i32>
  %18 = tail call spir_func target("spirv.Sampler") @__translate_sampler_initializer(i32 18) #7
  %19 = add <2 x i32> %17, <i32 -1, i32 0>
  %20 = tail call spir_func <4 x float> @_Z11read_imagef14ocl_image2d_ro11ocl_samplerDv2_i(target("spirv.Image", void, 1, 0, 0, 0, 0, 0, 0) %1, target("spirv.Sampler") %18, <2 x i32> noundef %19) #8
  %21 = tail call spir_func <4 x float> @_Z3fmaDv4_fS_S_(<4 x float> noundef %20, <4 x float> noundef splat (float 2.500000e-01), <4 x float> noundef zeroinitializer) #5
  %22 = tail call spir_func target("spirv.Sampler") @__translate_sampler_initializer(i32 18) #7
  %23 = tail call spir_func <4 x float> @_Z11read_imagef14ocl_image2d_ro11ocl_samplerDv2_i(target("spirv.Image", void, 1, 0, 0, 0, 0, 0, 0) %1, target("spirv.Sampler") %22, <2 x i32> noundef %17) #8
  %24 = tail call spir_func <4 x float> @_Z3fmaDv4_fS_S_(<4 x float> noundef %23, <4 x float> noundef splat (float 5.000000e-01), <4 x float> noundef %21) #5
  %25 = tail call spir_func target("spirv.Sampler") @__translate_sampler_initializer(i32 18) #7
  %26 = add <2 x i32> %17, <i32 1, i32 0>
  %27 = tail call spir_func <4 x float> @_Z11read_imagef14ocl_image2d_ro11ocl_samplerDv2_i(target("spirv.Image", void, 1, 0, 0, 0, 0, 0, 0) %1, target("spirv.Sampler") %25, <2 x i32> noundef %26) #8
  %28 = tail call spir_func <4 x float> @_Z3fmaDv4_fS_S_(<4 x float> noundef %27, <4 x float> noundef splat (float 2.500000e-01), <4 x float> noundef %24) #5
  tail call spir_func void @_Z12write_imagef14ocl_image2d_woDv2_iDv4_f(target("spirv.Image", void, 1, 0, 0, 0, 0, 0, 1) %0, <2 x i32> noundef %17, <4 x float> noundef %28) #6
  %29 = extractelement <4 x float> %28, i64 0
  %30 = fcmp ogt float %29, %3
  br i1 %30, label %31, label %33

31:                                               ; preds = %11
  %32 = tail call spir_func i32 @_Z10atomic_incPU3AS3Vj(ptr addrspace(3) noundef @blur.found) #6
  br label %33

33:                                               ; preds = %31, %11
  tail call spir_func void @_Z7barrierj(i32 noundef 1) #6
  br i1 %12, label %34, label %37

34:                                               ; preds = %33
  %35 = load i32, ptr addrspace(3) @blur.found, align 4, !tbaa !3
  %36 = tail call spir_func i32 @_Z10atomic_addPU3AS1Vjj(ptr addrspace(1) noundef %2, i32 noundef %35) #6
  br label %37

37:                                               ; preds = %34, %33
  ret void
}

; Function Attrs: convergent mustprogress nofree nounwind willreturn memory(none)
declare dso_local spir_func i64 @_Z12get_local_idj(i32 noundef) local_unnamed_addr #2

; Function Attrs: convergent nounwind
declare dso_local spir_func void @_Z7barrierj(i32 noundef) local_unnamed_addr #3

; Function Attrs: convergent mustprogress nofree nounwind willreturn memory(none)
declare dso_local spir_func i64 @_Z13get_global_idj(i32 noundef) local_unnamed_addr #2

; Function Attrs: convergent mustprogress nofree nounwind willreturn memory(none)
declare dso_local spir_func <4 x float> @_Z3fmaDv4_fS_S_(<4 x float> noundef, <4 x float> noundef, <4 x float> noundef) local_unnamed_addr #2

; Function Attrs: convergent mustprogress nofree nounwind willreturn memory(read)
declare dso_local spir_func <4 x float> @_Z11read_imagef14ocl_image2d_ro11ocl_samplerDv2_i(target("spirv.Image", void, 1, 0, 0, 0, 0, 0, 0), target("spirv.Sampler"), <2 x i32> noundef) local_unnamed_addr #4

declare dso_local spir_func target("spirv.Sampler") @__translate_sampler_initializer(i32) local_unnamed_addr

; Function Attrs: convergent nounwind
declare dso_local spir_func void @_Z12write_imagef14ocl_image2d_woDv2_iDv4_f(target("spirv.Image", void, 1, 0, 0, 0, 0, 0, 1), <2 x i32> noundef, <4 x float> noundef) local_unnamed_addr #3

; Function Attrs: convergent nounwind
declare dso_local spir_func i32 @_Z10atomic_incPU3AS3Vj(ptr addrspace(3) noundef) local_unnamed_addr #3

; Function Attrs: convergent nounwind
declare dso_local spir_func i32 @_Z10atomic_addPU3AS1Vjj(ptr addrspace(1) noundef, i32 noundef) local_unnamed_addr #3

attributes #0 = { convergent norecurse nounwind "frame-pointer"="all" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "uniform-work-group-size"="true" }
attributes #1 = { alwaysinline convergent norecurse nounwind "frame-pointer"="all" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "uniform-work-group-size"="true" }
attributes #2 = { convergent mustprogress nofree nounwind willreturn memory(none) "frame-pointer"="all" "no-trapping-math"="true" "stack-protector-buffer-size"="8" }
attributes #3 = { convergent nounwind "frame-pointer"="all" "no-trapping-math"="true" "stack-protector-buffer-size"="8" }
attributes #4 = { convergent mustprogress nofree nounwind willreturn memory(read) "frame-pointer"="all" "no-trapping-math"="true" "stack-protector-buffer-size"="8" }
attributes #5 = { convergent nounwind willreturn memory(none) }
attributes #6 = { convergent nounwind }
attributes #7 = { nounwind }
attributes #8 = { convergent nounwind willreturn memory(read) }

!llvm.module.flags = !{!0, !1}
!opencl.ocl.version = !{!2}
!opencl.spir.version = !{!2}
!llvm.errno.tbaa = !{!3}

!0 = !{i32 1, !"wchar_size", i32 4}
!1 = !{i32 7, !"frame-pointer", i32 2}
!2 = !{i32 1, i32 2}
!3 = !{!4, !4, i64 0}
!4 = !{!"int", !5, i64 0}
!5 = !{!"omnipotent char", !6, i64 0}
!6 = !{!"Simple C/C++ TBAA"}
!7 = !{i32 1, i32 1, i32 1, i32 0}
!8 = !{!"write_only", !"read_only", !"none", !"none"}
!9 = !{!"image2d_t", !"image2d_t", !"uint*", !"float"}
!10 = !{!"", !"", !"", !""}
