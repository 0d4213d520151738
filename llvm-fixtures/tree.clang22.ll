; ModuleID = 'tree.cl'
source_filename = "tree.cl"
target datalayout = "e-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024-G1"
target triple = "spir64"

%struct.Branch = type { [2 x ptr addrspace(1)], ptr addrspace(1), i32 }

; Function Attrs: nofree norecurse nosync nounwind memory(readwrite, inaccessiblemem: none, target_mem0: none, target_mem1: none)
define dso_local spir_kernel void @sort(ptr addrspace(1) noundef writeonly align 4 captures(none) %0, ptr addrspace(1) noundef readonly align 4 captures(none) %1, ptr addrspace(1) noundef align 8 initializes((0, 12)) %2, ptr addrspace(1) noundef align 8 %3, i32 noundef %4) local_unnamed_addr #0 !kernel_arg_addr_space !7 !kernel_arg_access_qual !8 !kernel_arg_type !9 !kernel_arg_base_type !9 !kernel_arg_type_qual !10 {
  %6 = alloca [16 x ptr addrspace(1)], align 8
  store ptr addrspace(1) addrspacecast (ptr addrspace(4) null to ptr addrspace(1)), ptr addrspace(1) %2, align 8, !tbaa !11
  %7 = getelementptr inbounds nuw i8, ptr addrspace(1) %2, i64 8
  store i32 0, ptr addrspace(1) %7, align 8, !tbaa !15
  %8 = icmp sgt i32 %4, 0
  br i1 %8, label %13, label %9

9:                                                ; preds = %5
  call void @llvm.lifetime.start.p0(ptr nonnull %6) #4
  br label %47

10:                                               ; preds = %13
  %11 = load ptr addrspace(1), ptr addrspace(1) %2, align 8, !tbaa !16
  call void @llvm.lifetime.start.p0(ptr nonnull %6) #4
  %12 = icmp eq ptr addrspace(1) %11, addrspacecast (ptr addrspace(4) null to ptr addrspace(1))
  br i1 %12, label %47, label %21

13:                                               ; preds = %5, %13
  %14 = phi i32 [ %19, %13 ], [ 0, %5 ]
  %15 = zext nneg i32 %14 to i64
  %16 = getelementptr inbounds nuw %struct.Branch, ptr addrspace(1) %3, i64 %15
  %17 = getelementptr inbounds nuw i32, ptr addrspace(1) %1, i64 %15
  %18 = load i32, ptr addrspace(1) %17, align 4, !tbaa !3
  tail call spir_func void @insert(ptr addrspace(1) noundef align 8 %2, ptr addrspace(1) noundef %16, i32 noundef %18) #4
  %19 = add nuw nsw i32 %14, 1
  %20 = icmp slt i32 %19, %4
  br i1 %20, label %13, label %10

21:                                               ; preds = %10, %39
  %22 = phi i1 [ %44, %39 ], [ true, %10 ]
  %23 = phi ptr addrspace(1) [ %43, %39 ], [ %11, %10 ]
  %24 = phi i32 [ %41, %39 ], [ 0, %10 ]
  %25 = phi ptr addrspace(1) [ %40, %39 ], [ %0, %10 ]
  br i1 %22, label %26, label %30

26:                                               ; preds = %21
  %27 = add nsw i32 %24, 1
  %28 = sext i32 %24 to i64
  %29 = getelementptr inbounds ptr addrspace(1), ptr %6, i64 %28
  store ptr addrspace(1) %23, ptr %29, align 8, !tbaa !16
  br label %39

30:                                               ; preds = %21
  %31 = add nsw i32 %24, -1
  %32 = sext i32 %31 to i64
  %33 = getelementptr inbounds ptr addrspace(1), ptr %6, i64 %32
  %34 = load ptr addrspace(1), ptr %33, align 8, !tbaa !16
  %35 = getelementptr inbounds nuw i8, ptr addrspace(1) %34, i64 24
  %36 = load i32, ptr addrspace(1) %35, align 8, !tbaa !17
  %37 = getelementptr inbounds nuw i8, ptr addrspace(1) %25, i64 4
  store i32 %36, ptr addrspace(1) %25, align 4, !tbaa !3
  %38 = getelementptr inbounds nuw i8, ptr addrspace(1) %34, i64 8
  br label %39

39:                                               ; preds = %30, %26
  %40 = phi ptr addrspace(1) [ %25, %26 ], [ %37, %30 ]
  %41 = phi i32 [ %27, %26 ], [ %31, %30 ]
  %42 = phi ptr addrspace(1) [ %23, %26 ], [ %38, %30 ]
  %43 = load ptr addrspace(1), ptr addrspace(1) %42, align 8, !tbaa !16
  %44 = icmp ne ptr addrspace(1) %43, addrspacecast (ptr addrspace(4) null to ptr addrspace(1))
  %45 = icmp ne i32 %41, 0
  %46 = select i1 %44, i1 true, i1 %45
  br i1 %46, label %21, label %47

47:                                               ; preds = %39, %9, %10
  %48 = phi ptr addrspace(1) [ addrspacecast (ptr addrspace(4) null to ptr addrspace(1)), %10 ], [ addrspacecast (ptr addrspace(4) null to ptr addrspace(1)), %9 ], [ %11, %39 ]
  %49 = phi ptr addrspace(1) [ %0, %10 ], [ %0, %9 ], [ %40, %39 ]
  %50 = getelementptr inbounds nuw i8, ptr addrspace(1) %48, i64 16
  %51 = load ptr addrspace(1), ptr addrspace(1) %50, align 8, !tbaa !20
  %52 = getelementptr inbounds nuw i8, ptr addrspace(1) %51, i64 8
  %53 = load i32, ptr addrspace(1) %52, align 8, !tbaa !15
  store i32 %53, ptr addrspace(1) %49, align 4, !tbaa !3
  call void @llvm.lifetime.end.p0(ptr nonnull %6) #4
  ret void
}

; Function Attrs: alwaysinline nofree norecurse nosync nounwind memory(readwrite, inaccessiblemem: none, target_mem0: none, target_mem1: none)
define dso_local spir_func void @__clang_ocl_kern_imp_sort(ptr addrspace(1) noundef writeonly align 4 captures(none) %0, ptr addrspace(1) noundef readonly align 4 captures(none) %1, ptr addrspace(1) noundef align 8 initializes((0, 12)) %2, ptr addrspace(1) noundef align 8 %3, i32 noundef %4) local_unnamed_addr #1 !kernel_arg_addr_space !7 !kernel_arg_access_qual !8 !kernel_arg_type !9 !kernel_arg_base_type !9 !kernel_arg_type_qual !10 {
  %6 = alloca [16 x ptr addrspace(1)], align 8
  store ptr addrspace(1) addrspacecast (ptr addrspace(4) null to ptr addrspace(1)), ptr addrspace(1) %2, align 8, !tbaa !11
  %7 = getelementptr inbounds nuw i8, ptr addrspace(1) %2, i64 8
  store i32 0, ptr addrspace(1) %7, align 8, !tbaa !15
  %8 = icmp sgt i32 %4, 0
  br i1 %8, label %13, label %9

9:                                                ; preds = %5
  call void @llvm.lifetime.start.p0(ptr nonnull %6) #4
  br label %21

10:                                               ; preds = %13
  %11 = load ptr addrspace(1), ptr addrspace(1) %2, align 8, !tbaa !16
  call void @llvm.lifetime.start.p0(ptr nonnull %6) #4
  %12 = icmp eq ptr addrspace(1) %11, addrspacecast (ptr addrspace(4) null to ptr addrspace(1))
  br i1 %12, label %21, label %28

13:                                               ; preds = %5, %13
  %14 = phi i32 [ %19, %13 ], [ 0, %5 ]
  %15 = zext nneg i32 %14 to i64
  %16 = getelementptr inbounds nuw %struct.Branch, ptr addrspace(1) %3, i64 %15
  %17 = getelementptr inbounds nuw i32, ptr addrspace(1) %1, i64 %15
  %18 = load i32, ptr addrspace(1) %17, align 4, !tbaa !3
  tail call spir_func void @insert(ptr addrspace(1) noundef %2, ptr addrspace(1) noundef %16, i32 noundef %18) #4
  %19 = add nuw nsw i32 %14, 1
  %20 = icmp slt i32 %19, %4
  br i1 %20, label %13, label %10

21:                                               ; preds = %46, %9, %10
  %22 = phi ptr addrspace(1) [ addrspacecast (ptr addrspace(4) null to ptr addrspace(1)), %10 ], [ addrspacecast (ptr addrspace(4) null to ptr addrspace(1)), %9 ], [ %11, %46 ]
  %23 = phi ptr addrspace(1) [ %0, %10 ], [ %0, %9 ], [ %47, %46 ]
  %24 = getelementptr inbounds nuw i8, ptr addrspace(1) %22, i64 16
  %25 = load ptr addrspace(1), ptr addrspace(1) %24, align 8, !tbaa !20
  %26 = getelementptr inbounds nuw i8, ptr addrspace(1) %25, i64 8
  %27 = load i32, ptr addrspace(1) %26, align 8, !tbaa !15
  store i32 %27, ptr addrspace(1) %23, align 4, !tbaa !3
  call void @llvm.lifetime.end.p0(ptr nonnull %6) #4
  ret void

28:                                               ; preds = %10, %46
  %29 = phi i1 [ %51, %46 ], [ true, %10 ]
  %30 = phi ptr addrspace(1) [ %50, %46 ], [ %11, %10 ]
  %31 = phi i32 [ %48, %46 ], [ 0, %10 ]
  %32 = phi ptr addrspace(1) [ %47, %46 ], [ %0, %10 ]
  br i1 %29, label %33, label %37

33:                                               ; preds = %28
  %34 = add nsw i32 %31, 1
  %35 = sext i32 %31 to i64
  %36 = getelementptr inbounds ptr addrspace(1), ptr %6, i64 %35
  store ptr addrspace(1) %30, ptr %36, align 8, !tbaa !16
  br label %46

37:                                               ; preds = %28
  %38 = add nsw i32 %31, -1
  %39 = sext i32 %38 to i64
  %40 = getelementptr inbounds ptr addrspace(1), ptr %6, i64 %39
  %41 = load ptr addrspace(1), ptr %40, align 8, !tbaa !16
  %42 = getelementptr inbounds nuw i8, ptr addrspace(1) %41, i64 24
  %43 = load i32, ptr addrspace(1) %42, align 8, !tbaa !17
  %44 = getelementptr inbounds nuw i8, ptr addrspace(1) %32, i64 4
  store i32 %43, ptr addrspace(1) %32, align 4, !tbaa !3
  %45 = getelementptr inbounds nuw i8, ptr addrspace(1) %41, i64 8
  br label %46

46:                                               ; preds = %37, %33
  %47 = phi ptr addrspace(1) [ %32, %33 ], [ %44, %37 ]
  %48 = phi i32 [ %34, %33 ], [ %38, %37 ]
  %49 = phi ptr addrspace(1) [ %30, %33 ], [ %45, %37 ]
  %50 = load ptr addrspace(1), ptr addrspace(1) %49, align 8, !tbaa !16
  %51 = icmp ne ptr addrspace(1) %50, addrspacecast (ptr addrspace(4) null to ptr addrspace(1))
  %52 = icmp ne i32 %48, 0
  %53 = select i1 %51, i1 true, i1 %52
  br i1 %53, label %28, label %21
}

; Function Attrs: mustprogress nocallback nofree nosync nounwind willreturn memory(argmem: readwrite)
declare void @llvm.lifetime.start.p0(ptr captures(none)) #2

; Function Attrs: nofree noinline norecurse nosync nounwind memory(readwrite, inaccessiblemem: none, target_mem0: none, target_mem1: none)
define internal spir_func void @insert(ptr addrspace(1) noundef %0, ptr addrspace(1) noundef %1, i32 noundef %2) unnamed_addr #3 {
  %4 = load ptr addrspace(1), ptr addrspace(1) %0, align 8, !tbaa !16
  %5 = icmp eq ptr addrspace(1) %4, addrspacecast (ptr addrspace(4) null to ptr addrspace(1))
  br i1 %5, label %15, label %6

6:                                                ; preds = %3, %6
  %7 = phi ptr addrspace(1) [ %13, %6 ], [ %4, %3 ]
  %8 = getelementptr inbounds nuw i8, ptr addrspace(1) %7, i64 24
  %9 = load i32, ptr addrspace(1) %8, align 8, !tbaa !17
  %10 = icmp sgt i32 %2, %9
  %11 = zext i1 %10 to i64
  %12 = getelementptr inbounds nuw ptr addrspace(1), ptr addrspace(1) %7, i64 %11
  %13 = load ptr addrspace(1), ptr addrspace(1) %12, align 8, !tbaa !16
  %14 = icmp eq ptr addrspace(1) %13, addrspacecast (ptr addrspace(4) null to ptr addrspace(1))
  br i1 %14, label %15, label %6

15:                                               ; preds = %6, %3
  %16 = phi ptr addrspace(1) [ %0, %3 ], [ %12, %6 ]
  %17 = getelementptr inbounds nuw i8, ptr addrspace(1) %1, i64 8
  store ptr addrspace(1) addrspacecast (ptr addrspace(4) null to ptr addrspace(1)), ptr addrspace(1) %17, align 8, !tbaa !16
  store ptr addrspace(1) addrspacecast (ptr addrspace(4) null to ptr addrspace(1)), ptr addrspace(1) %1, align 8, !tbaa !16
  %18 = getelementptr inbounds nuw i8, ptr addrspace(1) %1, i64 16
  store ptr addrspace(1) %0, ptr addrspace(1) %18, align 8, !tbaa !20
  %19 = getelementptr inbounds nuw i8, ptr addrspace(1) %1, i64 24
  store i32 %2, ptr addrspace(1) %19, align 8, !tbaa !17
  store ptr addrspace(1) %1, ptr addrspace(1) %16, align 8, !tbaa !16
  %20 = getelementptr inbounds nuw i8, ptr addrspace(1) %0, i64 8
  %21 = load i32, ptr addrspace(1) %20, align 8, !tbaa !15
  %22 = add nsw i32 %21, 1
  store i32 %22, ptr addrspace(1) %20, align 8, !tbaa !15
  ret void
}

; Function Attrs: mustprogress nocallback nofree nosync nounwind willreturn memory(argmem: readwrite)
declare void @llvm.lifetime.end.p0(ptr captures(none)) #2

attributes #0 = { nofree norecurse nosync nounwind memory(readwrite, inaccessiblemem: none, target_mem0: none, target_mem1: none) "frame-pointer"="all" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "uniform-work-group-size"="true" }
attributes #1 = { alwaysinline nofree norecurse nosync nounwind memory(readwrite, inaccessiblemem: none, target_mem0: none, target_mem1: none) "frame-pointer"="all" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "uniform-work-group-size"="true" }
attributes #2 = { mustprogress nocallback nofree nosync nounwind willreturn memory(argmem: readwrite) }
attributes #3 = { nofree noinline norecurse nosync nounwind memory(readwrite, inaccessiblemem: none, target_mem0: none, target_mem1: none) "frame-pointer"="all" "no-trapping-math"="true" "stack-protector-buffer-size"="8" }
attributes #4 = { nounwind }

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
!7 = !{i32 1, i32 1, i32 1, i32 1, i32 0}
!8 = !{!"none", !"none", !"none", !"none", !"none"}
!9 = !{!"int*", !"int*", !"struct Tree*", !"struct Branch*", !"int"}
!10 = !{!"", !"const", !"", !"", !""}
!11 = !{!12, !13, i64 0}
!12 = !{!"Tree", !13, i64 0, !4, i64 8}
!13 = !{!"p1 _ZTS6Branch", !14, i64 0}
!14 = !{!"any pointer", !5, i64 0}
!15 = !{!12, !4, i64 8}
!16 = !{!13, !13, i64 0}
!17 = !{!18, !4, i64 24}
!18 = !{!"Branch", !5, i64 0, !19, i64 16, !4, i64 24}
!19 = !{!"p1 _ZTS4Tree", !14, i64 0}
!20 = !{!18, !19, i64 16}
