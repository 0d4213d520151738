; Debug types that contradict themselves and the code cost casts, and change no result.
; REQUIRES: spirv-tools-2026
; RUN: %translate %s --spirv-debug-info-version=nonsemantic-shader-100 > /dev/null
; RUN: %translate %s > /dev/null
; RUN: %translate %s --strip-debug | FileCheck %s
; RUN: run-kernel %t.spv --kernel run out:u32[5] | FileCheck %s --check-prefix=RESULT

; Members that overlap, hold their own struct or pass its end become padding.
; CHECK: %struct_Liar = OpTypeStruct %_arr_uchar_uint_4 %uint %_arr_uchar_uint_4{{$}}
; RESULT: run[0]: 0 1 0 0 2{{$}}
define spir_kernel void @run(ptr addrspace(1) %out) !dbg !3 {
  %second = getelementptr i8, ptr addrspace(1) %out, i64 4
  store i32 1, ptr addrspace(1) %second
  %beyond = getelementptr i8, ptr addrspace(1) %out, i64 16
  store i32 2, ptr addrspace(1) %beyond
  ret void
}

!llvm.dbg.cu = !{!1}
!llvm.module.flags = !{!0}
!0 = !{i32 2, !"Debug Info Version", i32 3}
!1 = distinct !DICompileUnit(language: DW_LANG_OpenCL, file: !2, emissionKind: FullDebug)
!2 = !DIFile(filename: "a.cl", directory: "")
!3 = distinct !DISubprogram(name: "run", file: !2, type: !4, spFlags: DISPFlagDefinition, unit: !1)
!4 = !DISubroutineType(types: !{null, !5})
!5 = !DIDerivedType(tag: DW_TAG_pointer_type, baseType: !6, size: 64, dwarfAddressSpace: 3)
!6 = distinct !DICompositeType(tag: DW_TAG_structure_type, name: "Liar", size: 96, elements: !{!9, !10, !11, !12, !13})
!7 = !DIBasicType(name: "long", size: 64, encoding: DW_ATE_signed)
!8 = !DIBasicType(name: "int", size: 32, encoding: DW_ATE_signed)
!9 = !DIDerivedType(tag: DW_TAG_member, name: "overlaps", baseType: !7, size: 64)
!10 = !DIDerivedType(tag: DW_TAG_member, name: "sound", baseType: !8, size: 32, offset: 32)
!11 = !DIDerivedType(tag: DW_TAG_member, name: "passes", baseType: !7, size: 64, offset: 64)
!12 = !DIDerivedType(tag: DW_TAG_member, name: "itself", baseType: !6, size: 96, offset: 64)
!13 = !DIDerivedType(tag: DW_TAG_member, name: "endless", baseType: !14, size: 32, offset: 18446744073709551608)
!14 = distinct !DIDerivedType(tag: DW_TAG_typedef, name: "loop", baseType: !14)
