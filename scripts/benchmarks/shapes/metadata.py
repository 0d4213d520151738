"""Shapes of TBAA, kernel signatures and debug info. Nodes from !100 on are the shape's own."""

from .text import END, PTR, Lines, kernel, listed, previous, shape

TBAA = """!0 = !{!"Simple C/C++ TBAA"} !1 = !{!"omnipotent char", !0, i64 0}
!2 = !{!"int", !1, i64 0} !3 = !{!"any pointer", !1, i64 0}"""
# !4 is the kernel's subprogram, and !5 its first line.
DEBUG = """!llvm.dbg.cu = !{!0} !llvm.module.flags = !{!2}
!0 = distinct !DICompileUnit(language: DW_LANG_OpenCL, file: !1, emissionKind: FullDebug)
!1 = !DIFile(filename: "shape.cl", directory: "/") !2 = !{i32 2, !"Debug Info Version", i32 3}
!3 = !DISubroutineType(types: !{null}) !5 = !DILocation(line: 1, scope: !4)
!4 = distinct !DISubprogram(name: "run", file: !1, type: !3, spFlags: DISPFlagDefinition, unit: !0)
!6 = !DIBasicType(name: "int", size: 32, encoding: DW_ATE_signed)"""
DEBUG_KERNEL = kernel(attachments="!dbg !4")


def node(index: int, part: int = 0) -> str:
    return f"!{100 + 4 * index + part}"


def variable(name: str, ty: str) -> str:
    return f'!DILocalVariable(name: "{name}", scope: !4, file: !1, type: {ty})'


def pointer_to(ty: str) -> str:
    return f"!DIDerivedType(tag: DW_TAG_pointer_type, baseType: {ty}, size: 64, dwarfAddressSpace: 1)"


@shape()
def tbaa_structs(n: int) -> Lines:
    """A chain of structs that only TBAA names."""
    yield f"{TBAA} {kernel()}"
    for i in range(n):
        yield f"%a{i} = getelementptr i8, {PTR} {previous(i)}, i64 8"
        yield f"%v{i} = load {PTR}, {PTR} %a{i}, !tbaa {node(i, 1)}"
    yield END
    for i in range(n):
        yield f'{node(i)} = !{{!"s{i}", !2, i64 0, !3, i64 8}} {node(i, 1)} = !{{{node(i)}, !3, i64 8}}'


@shape()
def tbaa_gap(n: int) -> Lines:
    """Many accesses fall into one member that TBAA calls char."""
    yield f'{TBAA} !4 = !{{!"s", !2, i64 0, !1, i64 8, !2, i64 {8 * n + 8}}} !5 = !{{!4, !2, i64 0}}'
    yield f"{kernel()} store i32 1, {PTR} %p, !tbaa !5"
    for i in range(n):
        yield f"%v{i} = getelementptr i8, {PTR} %p, i64 {8 * n - 8 * i} store {('i16 1', 'i64 1')[i % 2]}, {PTR} %v{i}"
    yield END


@shape()
def kernel_signatures(n: int) -> Lines:
    for i in range(n // 2):
        yield f'%struct.s{i} = type {{ i32, float }} {node(i)} = !{{!"struct s{i}*", !"struct other{i}*", !"long"}}'
        yield kernel(f"k{i}", f"!kernel_arg_type {node(i)} !kernel_arg_base_type {node(i)}")
        yield f"%a = getelementptr %struct.s{i}, {PTR} %p, i64 %x, i32 1 store float 1.0, {PTR} %a {END}"


@shape()
def debug_scopes(n: int) -> Lines:
    yield f"{DEBUG} {DEBUG_KERNEL}"
    yield from (f"store i64 %x, {PTR} %p, !dbg !DILocation(line: {i + 1}, scope: {node(i)})" for i in range(n))
    yield END
    yield from (f"{node(i)} = distinct !DILexicalBlock(scope: !4, file: !1, line: {i + 1})" for i in range(n))


@shape(500)
def nested_debug_scopes(n: int) -> Lines:
    """Only the innermost scope and call are used: LLVM's verifier walks outwards from each location."""
    yield DEBUG
    for i in range(n):
        scope, caller = (node(i - 1), node(i - 1, 1)) if i else ("!4", "!5")
        yield f"{node(i)} = distinct !DILexicalBlock(scope: {scope}, file: !1, line: {i + 1})"
        yield f"{node(i, 1)} = distinct !DILocation(line: {i + 1}, scope: !4, inlinedAt: {caller})"
    yield DEBUG_KERNEL
    yield f"store i64 %x, {PTR} %p, !dbg !DILocation(line: 1, scope: {node(n - 1)}, inlinedAt: {node(n - 1, 1)}) {END}"


@shape()
def debug_variables(n: int) -> Lines:
    yield f"{DEBUG} {DEBUG_KERNEL}"
    for i in range(n):
        yield f"%v{i} = alloca i32 #dbg_declare(ptr %v{i}, {variable(f'v{i}', '!6')}, !DIExpression(), !5)"
        yield f"#dbg_value(i32 {i}, {variable('shared', '!6')}, !DIExpression(), !5) store i32 1, ptr %v{i}, !dbg !5"
    yield END


@shape()
def debug_struct_ring(n: int) -> Lines:
    yield DEBUG
    for i in range(n):
        member = (
            f'!DIDerivedType(tag: DW_TAG_member, name: "next", baseType: {pointer_to(node((i + 1) % n))}, size: 64)'
        )
        yield f'{node(i)} = distinct !DICompositeType(tag: DW_TAG_structure_type, name: "s{i}", size: 64,'
        yield f"elements: !{{{member}}})"
    yield f"{DEBUG_KERNEL} #dbg_value({PTR} %p, {variable('p', pointer_to(node(0)))}, !DIExpression(), !5) {END}"


@shape()
def debug_wide_struct(n: int) -> Lines:
    """Many variables point to one struct with many members."""
    members = (
        f'!DIDerivedType(tag: DW_TAG_member, name: "m{i}", baseType: !6, size: 32, offset: {32 * i})'
        for i in range(n // 10)
    )
    yield f'{DEBUG} !7 = distinct !DICompositeType(tag: DW_TAG_structure_type, name: "s", size: {32 * (n // 10)},'
    yield f"elements: !{{{listed(members)}}}) !8 = {pointer_to('!7')} {DEBUG_KERNEL}"
    for i in range(n):
        yield f"%v{i} = load {PTR}, {PTR} %p #dbg_value({PTR} %v{i}, {variable(f'v{i}', '!8')}, !DIExpression(), !5)"
    yield END
