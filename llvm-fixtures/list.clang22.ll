; ModuleID = 'list.cl'
source_filename = "list.cl"
target datalayout = "e-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024-G1"
target triple = "spir64"

%struct.Node = type { i32, ptr addrspace(1) }

; Function Attrs: nofree norecurse nosync nounwind memory(readwrite, inaccessiblemem: none, target_mem0: none, target_mem1: none)
define dso_local spir_kernel void @reverse(ptr addrspace(1) noundef writeonly align 4 captures(none) %0, ptr addrspace(1) noundef readonly align 4 captures(none) %1, ptr addrspace(1) noundef align 8 %2, i32 noundef %3) local_unnamed_addr #0 !kernel_arg_addr_space !7 !kernel_arg_access_qual !8 !kernel_arg_type !9 !kernel_arg_base_type !9 !kernel_arg_type_qual !10 {
  %5 = icmp sgt i32 %3, 0
  br i1 %5, label %8, label %26

6:                                                ; preds = %8
  %7 = icmp eq ptr addrspace(1) %12, addrspacecast (ptr addrspace(4) null to ptr addrspace(1))
  br i1 %7, label %26, label %18

8:                                                ; preds = %4, %8
  %9 = phi i32 [ %16, %8 ], [ 0, %4 ]
  %10 = phi ptr addrspace(1) [ %12, %8 ], [ addrspacecast (ptr addrspace(4) null to ptr addrspace(1)), %4 ]
  %11 = zext nneg i32 %9 to i64
  %12 = getelementptr inbounds nuw %struct.Node, ptr addrspace(1) %2, i64 %11
  %13 = getelementptr inbounds nuw i32, ptr addrspace(1) %1, i64 %11
  %14 = load i32, ptr addrspace(1) %13, align 4, !tbaa !3
  %15 = tail call spir_func ptr addrspace(1) @push(ptr addrspace(1) noundef %12, ptr addrspace(1) noundef %10, i32 noundef %14) #3
  %16 = add nuw nsw i32 %9, 1
  %17 = icmp slt i32 %16, %3
  br i1 %17, label %8, label %6

18:                                               ; preds = %6, %18
  %19 = phi ptr addrspace(1) [ %24, %18 ], [ %12, %6 ]
  %20 = phi ptr addrspace(1) [ %22, %18 ], [ %0, %6 ]
  %21 = load i32, ptr addrspace(1) %19, align 8, !tbaa !11
  %22 = getelementptr inbounds nuw i8, ptr addrspace(1) %20, i64 4
  store i32 %21, ptr addrspace(1) %20, align 4, !tbaa !3
  %23 = getelementptr inbounds nuw i8, ptr addrspace(1) %19, i64 8
  %24 = load ptr addrspace(1), ptr addrspace(1) %23, align 8, !tbaa !15
  %25 = icmp eq ptr addrspace(1) %24, addrspacecast (ptr addrspace(4) null to ptr addrspace(1))
  br i1 %25, label %26, label %18

26:                                               ; preds = %18, %4, %6
  ret void
}

; Function Attrs: alwaysinline nofree norecurse nosync nounwind memory(readwrite, inaccessiblemem: none, target_mem0: none, target_mem1: none)
define dso_local spir_func void @__clang_ocl_kern_imp_reverse(ptr addrspace(1) noundef writeonly align 4 captures(none) %0, ptr addrspace(1) noundef readonly align 4 captures(none) %1, ptr addrspace(1) noundef align 8 %2, i32 noundef %3) local_unnamed_addr #1 !kernel_arg_addr_space !7 !kernel_arg_access_qual !8 !kernel_arg_type !9 !kernel_arg_base_type !9 !kernel_arg_type_qual !10 {
  %5 = icmp sgt i32 %3, 0
  br i1 %5, label %8, label %18

6:                                                ; preds = %8
  %7 = icmp eq ptr addrspace(1) %12, addrspacecast (ptr addrspace(4) null to ptr addrspace(1))
  br i1 %7, label %18, label %19

8:                                                ; preds = %4, %8
  %9 = phi i32 [ %16, %8 ], [ 0, %4 ]
  %10 = phi ptr addrspace(1) [ %12, %8 ], [ addrspacecast (ptr addrspace(4) null to ptr addrspace(1)), %4 ]
  %11 = zext nneg i32 %9 to i64
  %12 = getelementptr inbounds nuw %struct.Node, ptr addrspace(1) %2, i64 %11
  %13 = getelementptr inbounds nuw i32, ptr addrspace(1) %1, i64 %11
  %14 = load i32, ptr addrspace(1) %13, align 4, !tbaa !3
  %15 = tail call spir_func ptr addrspace(1) @push(ptr addrspace(1) noundef %12, ptr addrspace(1) noundef %10, i32 noundef %14) #3
  %16 = add nuw nsw i32 %9, 1
  %17 = icmp slt i32 %16, %3
  br i1 %17, label %8, label %6

18:                                               ; preds = %19, %4, %6
  ret void

19:                                               ; preds = %6, %19
  %20 = phi ptr addrspace(1) [ %25, %19 ], [ %12, %6 ]
  %21 = phi ptr addrspace(1) [ %23, %19 ], [ %0, %6 ]
  %22 = load i32, ptr addrspace(1) %20, align 8, !tbaa !11
  %23 = getelementptr inbounds nuw i8, ptr addrspace(1) %21, i64 4
  store i32 %22, ptr addrspace(1) %21, align 4, !tbaa !3
  %24 = getelementptr inbounds nuw i8, ptr addrspace(1) %20, i64 8
  %25 = load ptr addrspace(1), ptr addrspace(1) %24, align 8, !tbaa !15
  %26 = icmp eq ptr addrspace(1) %25, addrspacecast (ptr addrspace(4) null to ptr addrspace(1))
  br i1 %26, label %18, label %19
}

; Function Attrs: mustprogress nofree noinline norecurse nosync nounwind willreturn memory(argmem: write)
define internal spir_func noundef ptr addrspace(1) @push(ptr addrspace(1) noundef returned writeonly captures(ret: address, provenance) initializes((0, 4), (8, 16)) %0, ptr addrspace(1) noundef %1, i32 noundef %2) unnamed_addr #2 {
  store i32 %2, ptr addrspace(1) %0, align 8, !tbaa !11
  %4 = getelementptr inbounds nuw i8, ptr addrspace(1) %0, i64 8
  store ptr addrspace(1) %1, ptr addrspace(1) %4, align 8, !tbaa !15
  ret ptr addrspace(1) %0
}

attributes #0 = { nofree norecurse nosync nounwind memory(readwrite, inaccessiblemem: none, target_mem0: none, target_mem1: none) "frame-pointer"="all" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "uniform-work-group-size"="true" }
attributes #1 = { alwaysinline nofree norecurse nosync nounwind memory(readwrite, inaccessiblemem: none, target_mem0: none, target_mem1: none) "frame-pointer"="all" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "uniform-work-group-size"="true" }
attributes #2 = { mustprogress nofree noinline norecurse nosync nounwind willreturn memory(argmem: write) "frame-pointer"="all" "no-trapping-math"="true" "stack-protector-buffer-size"="8" }
attributes #3 = { nounwind }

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
!8 = !{!"none", !"none", !"none", !"none"}
!9 = !{!"int*", !"int*", !"struct Node*", !"int"}
!10 = !{!"", !"const", !"", !""}
!11 = !{!12, !4, i64 0}
!12 = !{!"Node", !4, i64 0, !13, i64 8}
!13 = !{!"p1 _ZTS4Node", !14, i64 0}
!14 = !{!"any pointer", !5, i64 0}
!15 = !{!12, !13, i64 8}
