; ModuleID = 'list.cl'
source_filename = "list.cl"
target datalayout = "e-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024"
target triple = "spir64"

%struct.Node = type { i32, %struct.Node addrspace(1)* }

; Function Attrs: convergent nofree norecurse nosync nounwind
define dso_local spir_kernel void @reverse(i32 addrspace(1)* nocapture noundef writeonly %0, i32 addrspace(1)* nocapture noundef readonly %1, %struct.Node addrspace(1)* noundef %2, i32 noundef %3) local_unnamed_addr #0 !kernel_arg_addr_space !3 !kernel_arg_access_qual !4 !kernel_arg_type !5 !kernel_arg_base_type !5 !kernel_arg_type_qual !6 {
  %5 = icmp sgt i32 %3, 0
  br i1 %5, label %8, label %18

6:                                                ; preds = %8
  %7 = icmp eq %struct.Node addrspace(1)* %12, null
  br i1 %7, label %18, label %19

8:                                                ; preds = %4, %8
  %9 = phi i32 [ %16, %8 ], [ 0, %4 ]
  %10 = phi %struct.Node addrspace(1)* [ %12, %8 ], [ null, %4 ]
  %11 = zext i32 %9 to i64
  %12 = getelementptr inbounds %struct.Node, %struct.Node addrspace(1)* %2, i64 %11
  %13 = getelementptr inbounds i32, i32 addrspace(1)* %1, i64 %11
  %14 = load i32, i32 addrspace(1)* %13, align 4, !tbaa !7
  %15 = tail call spir_func %struct.Node addrspace(1)* @push(%struct.Node addrspace(1)* noundef %12, %struct.Node addrspace(1)* noundef %10, i32 noundef %14)
  %16 = add nuw nsw i32 %9, 1
  %17 = icmp slt i32 %16, %3
  br i1 %17, label %8, label %6

18:                                               ; preds = %19, %4, %6
  ret void

19:                                               ; preds = %6, %19
  %20 = phi %struct.Node addrspace(1)* [ %26, %19 ], [ %12, %6 ]
  %21 = phi i32 addrspace(1)* [ %24, %19 ], [ %0, %6 ]
  %22 = getelementptr inbounds %struct.Node, %struct.Node addrspace(1)* %20, i64 0, i32 0
  %23 = load i32, i32 addrspace(1)* %22, align 8, !tbaa !11
  %24 = getelementptr inbounds i32, i32 addrspace(1)* %21, i64 1
  store i32 %23, i32 addrspace(1)* %21, align 4, !tbaa !7
  %25 = getelementptr inbounds %struct.Node, %struct.Node addrspace(1)* %20, i64 0, i32 1
  %26 = load %struct.Node addrspace(1)*, %struct.Node addrspace(1)* addrspace(1)* %25, align 8, !tbaa !14
  %27 = icmp eq %struct.Node addrspace(1)* %26, null
  br i1 %27, label %18, label %19
}

; Function Attrs: mustprogress nofree noinline norecurse nosync nounwind willreturn writeonly
define internal spir_func %struct.Node addrspace(1)* @push(%struct.Node addrspace(1)* noundef returned writeonly %0, %struct.Node addrspace(1)* noundef %1, i32 noundef %2) unnamed_addr #1 {
  %4 = getelementptr inbounds %struct.Node, %struct.Node addrspace(1)* %0, i64 0, i32 0
  store i32 %2, i32 addrspace(1)* %4, align 8, !tbaa !11
  %5 = getelementptr inbounds %struct.Node, %struct.Node addrspace(1)* %0, i64 0, i32 1
  store %struct.Node addrspace(1)* %1, %struct.Node addrspace(1)* addrspace(1)* %5, align 8, !tbaa !14
  ret %struct.Node addrspace(1)* %0
}

attributes #0 = { convergent nofree norecurse nosync nounwind "frame-pointer"="all" "min-legal-vector-width"="0" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "uniform-work-group-size"="true" }
attributes #1 = { mustprogress nofree noinline norecurse nosync nounwind willreturn writeonly "frame-pointer"="all" "min-legal-vector-width"="0" "no-trapping-math"="true" "stack-protector-buffer-size"="8" }

!llvm.module.flags = !{!0, !1}
!opencl.ocl.version = !{!2}
!opencl.spir.version = !{!2}

!0 = !{i32 1, !"wchar_size", i32 4}
!1 = !{i32 7, !"frame-pointer", i32 2}
!2 = !{i32 1, i32 2}
!3 = !{i32 1, i32 1, i32 1, i32 0}
!4 = !{!"none", !"none", !"none", !"none"}
!5 = !{!"int*", !"int*", !"struct Node*", !"int"}
!6 = !{!"", !"const", !"", !""}
!7 = !{!8, !8, i64 0}
!8 = !{!"int", !9, i64 0}
!9 = !{!"omnipotent char", !10, i64 0}
!10 = !{!"Simple C/C++ TBAA"}
!11 = !{!12, !8, i64 0}
!12 = !{!"Node", !8, i64 0, !13, i64 8}
!13 = !{!"any pointer", !9, i64 0}
!14 = !{!12, !13, i64 8}
