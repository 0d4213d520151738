"""Print a module with long chains of structs, typedefs, pointers, blocks and inlined calls."""

LENGTH = 1000
print("""
define spir_kernel void @run(ptr addrspace(1) %ring, ptr addrspace(1) %typedefs, ptr addrspace(1) %pointers) !dbg !3 {
  ret void, !dbg !17
}
!llvm.dbg.cu = !{!1}
!llvm.module.flags = !{!0}
!0 = !{i32 2, !"Debug Info Version", i32 3}
!1 = distinct !DICompileUnit(language: DW_LANG_OpenCL, file: !2, emissionKind: FullDebug)
!2 = !DIFile(filename: "a.cl", directory: "")
!3 = distinct !DISubprogram(name: "run", file: !2, type: !4, spFlags: DISPFlagDefinition, unit: !1)
!4 = !DISubroutineType(types: !{null, !10, !13, !14})
!5 = !DIBasicType(name: "int", size: 32, encoding: DW_ATE_signed)
""")
for link in range(1, LENGTH + 1):
    at, last = f"!{link}", link == LENGTH
    typedef, pointer, block = ("!5", "!5", "!3") if last else (f"!{link + 1}{part}" for part in (3, 4, 6))
    call = "" if last else f", inlinedAt: !{link + 1}7"
    print(f"""
{at}0 = distinct !DIDerivedType(tag: DW_TAG_pointer_type, baseType: {at}1, size: 64, dwarfAddressSpace: 1)
{at}1 = distinct !DICompositeType(tag: DW_TAG_structure_type, name: "S{link}", size: 64, elements: !{{{at}2}})
{at}2 = distinct !DIDerivedType(tag: DW_TAG_member, name: "next", baseType: !{link % LENGTH + 1}0, size: 64)
{at}3 = distinct !DIDerivedType(tag: DW_TAG_typedef, name: "T{link}", baseType: {typedef})
{at}4 = distinct !DIDerivedType(tag: DW_TAG_pointer_type, baseType: {pointer}, size: 64, dwarfAddressSpace: 1)
{at}6 = distinct !DILexicalBlock(scope: {block}, file: !2, line: {link})
{at}7 = distinct !DILocation(line: {link}, scope: {"!16" if link == 1 else "!3"}{call})""")
