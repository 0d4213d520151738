; ModuleID = 'tree.cl'
source_filename = "tree.cl"
target datalayout = "e-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024"
target triple = "spir64"

%struct.Tree = type { %struct.Branch addrspace(1)*, i32 }
%struct.Branch = type { [2 x %struct.Branch addrspace(1)*], %struct.Tree addrspace(1)*, i32 }

; Function Attrs: convergent nofree norecurse nosync nounwind
define dso_local spir_kernel void @sort(i32 addrspace(1)* nocapture noundef writeonly %0, i32 addrspace(1)* nocapture noundef readonly %1, %struct.Tree addrspace(1)* noundef %2, %struct.Branch addrspace(1)* noundef %3, i32 noundef %4) local_unnamed_addr #0 !kernel_arg_addr_space !3 !kernel_arg_access_qual !4 !kernel_arg_type !5 !kernel_arg_base_type !5 !kernel_arg_type_qual !6 {
  %6 = alloca [16 x %struct.Branch addrspace(1)*], align 8
  %7 = getelementptr inbounds %struct.Tree, %struct.Tree addrspace(1)* %2, i64 0, i32 0
  store %struct.Branch addrspace(1)* null, %struct.Branch addrspace(1)* addrspace(1)* %7, align 8, !tbaa !7
  %8 = getelementptr inbounds %struct.Tree, %struct.Tree addrspace(1)* %2, i64 0, i32 1
  store i32 0, i32 addrspace(1)* %8, align 8, !tbaa !13
  %9 = icmp sgt i32 %4, 0
  br i1 %9, label %16, label %10

10:                                               ; preds = %5
  %11 = bitcast [16 x %struct.Branch addrspace(1)*]* %6 to i8*
  call void @llvm.lifetime.start.p0i8(i64 128, i8* nonnull %11) #4
  br label %24

12:                                               ; preds = %16
  %13 = load %struct.Branch addrspace(1)*, %struct.Branch addrspace(1)* addrspace(1)* %7, align 8, !tbaa !14
  %14 = bitcast [16 x %struct.Branch addrspace(1)*]* %6 to i8*
  call void @llvm.lifetime.start.p0i8(i64 128, i8* nonnull %14) #4
  %15 = icmp eq %struct.Branch addrspace(1)* %13, null
  br i1 %15, label %24, label %32

16:                                               ; preds = %5, %16
  %17 = phi i32 [ %22, %16 ], [ 0, %5 ]
  %18 = zext i32 %17 to i64
  %19 = getelementptr inbounds %struct.Branch, %struct.Branch addrspace(1)* %3, i64 %18
  %20 = getelementptr inbounds i32, i32 addrspace(1)* %1, i64 %18
  %21 = load i32, i32 addrspace(1)* %20, align 4, !tbaa !15
  tail call spir_func void @insert(%struct.Tree addrspace(1)* noundef %2, %struct.Branch addrspace(1)* noundef %19, i32 noundef %21)
  %22 = add nuw nsw i32 %17, 1
  %23 = icmp slt i32 %22, %4
  br i1 %23, label %16, label %12

24:                                               ; preds = %51, %10, %12
  %25 = phi %struct.Branch addrspace(1)* [ null, %12 ], [ null, %10 ], [ %13, %51 ]
  %26 = phi i32 addrspace(1)* [ %0, %12 ], [ %0, %10 ], [ %52, %51 ]
  %27 = bitcast [16 x %struct.Branch addrspace(1)*]* %6 to i8*
  %28 = getelementptr inbounds %struct.Branch, %struct.Branch addrspace(1)* %25, i64 0, i32 1
  %29 = load %struct.Tree addrspace(1)*, %struct.Tree addrspace(1)* addrspace(1)* %28, align 8, !tbaa !16
  %30 = getelementptr inbounds %struct.Tree, %struct.Tree addrspace(1)* %29, i64 0, i32 1
  %31 = load i32, i32 addrspace(1)* %30, align 8, !tbaa !13
  store i32 %31, i32 addrspace(1)* %26, align 4, !tbaa !15
  call void @llvm.lifetime.end.p0i8(i64 128, i8* nonnull %27) #4
  ret void

32:                                               ; preds = %12, %51
  %33 = phi i1 [ %56, %51 ], [ true, %12 ]
  %34 = phi %struct.Branch addrspace(1)* [ %55, %51 ], [ %13, %12 ]
  %35 = phi i32 [ %53, %51 ], [ 0, %12 ]
  %36 = phi i32 addrspace(1)* [ %52, %51 ], [ %0, %12 ]
  br i1 %33, label %37, label %42

37:                                               ; preds = %32
  %38 = add nsw i32 %35, 1
  %39 = sext i32 %35 to i64
  %40 = getelementptr inbounds [16 x %struct.Branch addrspace(1)*], [16 x %struct.Branch addrspace(1)*]* %6, i64 0, i64 %39
  store %struct.Branch addrspace(1)* %34, %struct.Branch addrspace(1)** %40, align 8, !tbaa !14
  %41 = getelementptr inbounds %struct.Branch, %struct.Branch addrspace(1)* %34, i64 0, i32 0, i64 0
  br label %51

42:                                               ; preds = %32
  %43 = add nsw i32 %35, -1
  %44 = sext i32 %43 to i64
  %45 = getelementptr inbounds [16 x %struct.Branch addrspace(1)*], [16 x %struct.Branch addrspace(1)*]* %6, i64 0, i64 %44
  %46 = load %struct.Branch addrspace(1)*, %struct.Branch addrspace(1)** %45, align 8, !tbaa !14
  %47 = getelementptr inbounds %struct.Branch, %struct.Branch addrspace(1)* %46, i64 0, i32 2
  %48 = load i32, i32 addrspace(1)* %47, align 8, !tbaa !18
  %49 = getelementptr inbounds i32, i32 addrspace(1)* %36, i64 1
  store i32 %48, i32 addrspace(1)* %36, align 4, !tbaa !15
  %50 = getelementptr inbounds %struct.Branch, %struct.Branch addrspace(1)* %46, i64 0, i32 0, i64 1
  br label %51

51:                                               ; preds = %42, %37
  %52 = phi i32 addrspace(1)* [ %36, %37 ], [ %49, %42 ]
  %53 = phi i32 [ %38, %37 ], [ %43, %42 ]
  %54 = phi %struct.Branch addrspace(1)* addrspace(1)* [ %41, %37 ], [ %50, %42 ]
  %55 = load %struct.Branch addrspace(1)*, %struct.Branch addrspace(1)* addrspace(1)* %54, align 8, !tbaa !14
  %56 = icmp ne %struct.Branch addrspace(1)* %55, null
  %57 = icmp ne i32 %53, 0
  %58 = select i1 %56, i1 true, i1 %57
  br i1 %58, label %32, label %24
}

; Function Attrs: argmemonly mustprogress nofree nosync nounwind willreturn
declare void @llvm.lifetime.start.p0i8(i64 immarg, i8* nocapture) #1

; Function Attrs: nofree noinline norecurse nosync nounwind
define internal spir_func void @insert(%struct.Tree addrspace(1)* noundef %0, %struct.Branch addrspace(1)* noundef %1, i32 noundef %2) unnamed_addr #2 {
  %4 = getelementptr inbounds %struct.Tree, %struct.Tree addrspace(1)* %0, i64 0, i32 0
  %5 = load %struct.Branch addrspace(1)*, %struct.Branch addrspace(1)* addrspace(1)* %4, align 8, !tbaa !14
  %6 = icmp eq %struct.Branch addrspace(1)* %5, null
  br i1 %6, label %16, label %7

7:                                                ; preds = %3, %7
  %8 = phi %struct.Branch addrspace(1)* [ %14, %7 ], [ %5, %3 ]
  %9 = getelementptr inbounds %struct.Branch, %struct.Branch addrspace(1)* %8, i64 0, i32 2
  %10 = load i32, i32 addrspace(1)* %9, align 8, !tbaa !18
  %11 = icmp slt i32 %10, %2
  %12 = zext i1 %11 to i64
  %13 = getelementptr inbounds %struct.Branch, %struct.Branch addrspace(1)* %8, i64 0, i32 0, i64 %12
  %14 = load %struct.Branch addrspace(1)*, %struct.Branch addrspace(1)* addrspace(1)* %13, align 8, !tbaa !14
  %15 = icmp eq %struct.Branch addrspace(1)* %14, null
  br i1 %15, label %16, label %7

16:                                               ; preds = %7, %3
  %17 = phi %struct.Branch addrspace(1)* addrspace(1)* [ %4, %3 ], [ %13, %7 ]
  %18 = getelementptr inbounds %struct.Branch, %struct.Branch addrspace(1)* %1, i64 0, i32 1
  %19 = bitcast %struct.Branch addrspace(1)* %1 to i8 addrspace(1)*
  call void @llvm.memset.p1i8.i64(i8 addrspace(1)* noundef align 8 dereferenceable(16) %19, i8 0, i64 16, i1 false)
  store %struct.Tree addrspace(1)* %0, %struct.Tree addrspace(1)* addrspace(1)* %18, align 8, !tbaa !16
  %20 = getelementptr inbounds %struct.Branch, %struct.Branch addrspace(1)* %1, i64 0, i32 2
  store i32 %2, i32 addrspace(1)* %20, align 8, !tbaa !18
  store %struct.Branch addrspace(1)* %1, %struct.Branch addrspace(1)* addrspace(1)* %17, align 8, !tbaa !14
  %21 = getelementptr inbounds %struct.Tree, %struct.Tree addrspace(1)* %0, i64 0, i32 1
  %22 = load i32, i32 addrspace(1)* %21, align 8, !tbaa !13
  %23 = add nsw i32 %22, 1
  store i32 %23, i32 addrspace(1)* %21, align 8, !tbaa !13
  ret void
}

; Function Attrs: argmemonly mustprogress nofree nosync nounwind willreturn
declare void @llvm.lifetime.end.p0i8(i64 immarg, i8* nocapture) #1

; Function Attrs: argmemonly nofree nounwind willreturn writeonly
declare void @llvm.memset.p1i8.i64(i8 addrspace(1)* nocapture writeonly, i8, i64, i1 immarg) #3

attributes #0 = { convergent nofree norecurse nosync nounwind "frame-pointer"="all" "min-legal-vector-width"="0" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "uniform-work-group-size"="true" }
attributes #1 = { argmemonly mustprogress nofree nosync nounwind willreturn }
attributes #2 = { nofree noinline norecurse nosync nounwind "frame-pointer"="all" "min-legal-vector-width"="0" "no-trapping-math"="true" "stack-protector-buffer-size"="8" }
attributes #3 = { argmemonly nofree nounwind willreturn writeonly }
attributes #4 = { nounwind }

!llvm.module.flags = !{!0, !1}
!opencl.ocl.version = !{!2}
!opencl.spir.version = !{!2}

!0 = !{i32 1, !"wchar_size", i32 4}
!1 = !{i32 7, !"frame-pointer", i32 2}
!2 = !{i32 1, i32 2}
!3 = !{i32 1, i32 1, i32 1, i32 1, i32 0}
!4 = !{!"none", !"none", !"none", !"none", !"none"}
!5 = !{!"int*", !"int*", !"struct Tree*", !"struct Branch*", !"int"}
!6 = !{!"", !"const", !"", !"", !""}
!7 = !{!8, !9, i64 0}
!8 = !{!"Tree", !9, i64 0, !12, i64 8}
!9 = !{!"any pointer", !10, i64 0}
!10 = !{!"omnipotent char", !11, i64 0}
!11 = !{!"Simple C/C++ TBAA"}
!12 = !{!"int", !10, i64 0}
!13 = !{!8, !12, i64 8}
!14 = !{!9, !9, i64 0}
!15 = !{!12, !12, i64 0}
!16 = !{!17, !9, i64 16}
!17 = !{!"Branch", !10, i64 0, !9, i64 16, !12, i64 24}
!18 = !{!17, !12, i64 24}
