"""Shapes of constants, variables and types."""

from .text import END, PTR, Lines, kernel, listed, shape


@shape(10_000)
def many_constants(n: int) -> Lines:
    yield kernel()
    for i in range(n):
        yield f"store i64 {i << 20}, {PTR} %p store <2 x float> <float {i}.0, float 0.5>, {PTR} %q"
    yield END


@shape()
def constant_table(n: int) -> Lines:
    yield f"%s = type {{ i8, i32, {PTR} }} @g = addrspace(1) global [{n} x i32] zeroinitializer"
    rows = (f"%s {{ i8 1, i32 {i}, {PTR} getelementptr (i32, {PTR} @g, i64 {i}) }}" for i in range(n))
    yield f"@table = addrspace(1) global [{n} x %s] [{listed(rows)}]"


@shape(50_000)
def long_array(n: int) -> Lines:
    yield f"@table = addrspace(2) constant [{n} x i32] [{listed(f'i32 {i}' for i in range(n))}]"


@shape()
def variable_chain(n: int) -> Lines:
    """Each initializer points to a variable that comes later."""
    yield from (f"@g{i} = addrspace(1) global {PTR} @g{i + 1}" for i in range(n))
    yield f"@g{n} = addrspace(1) global float 1.0 {kernel()} store {PTR} @g0, {PTR} %p {END}"


@shape()
def variable_list(n: int) -> Lines:
    """Variables of one struct type, where the paths from the first to the last are exponentially many."""
    yield f"%node = type {{ i32, {PTR}, {PTR} }}"
    for i in range(n):
        yield f"@g{i} = addrspace(1) global %node {{ i32 {i}, {PTR} @g{i + 1}, {PTR} @g{min(i + 2, n)} }}"
    yield f"@g{n} = addrspace(1) global %node zeroinitializer {kernel()} store {PTR} @g0, {PTR} %p {END}"


@shape()
def many_aliases(n: int) -> Lines:
    yield f"@g = addrspace(1) global [{n} x i32] zeroinitializer"
    yield from (f"@a{i} = internal alias i32, {PTR} getelementptr (i32, {PTR} @g, i64 {i})" for i in range(n))
    yield kernel()
    yield from (f"store i32 1, {PTR} @a{i}" for i in range(n))
    yield END


@shape()
def kernels_sharing_a_table(n: int) -> Lines:
    yield f"@table = addrspace(2) constant [{n // 2} x {{ i8, i32 }}] ["
    yield listed(f"{{ i8, i32 }} {{ i8 1, i32 {i} }}" for i in range(n // 2)) + "]"
    for i in range(n // 2):
        yield f"@l{i} = internal addrspace(3) global i8 undef {kernel(f'k{i}')}"
        yield f"%v = load i8, ptr addrspace(2) @table store i8 %v, ptr addrspace(3) @l{i} {END}"


def tower_height(n: int) -> int:
    """Lower in a small module, which spirv-val gets and takes exponential time for."""
    return min(25, n // 10)


@shape()
def doubling_structs(n: int) -> Lines:
    """Towers in which each struct holds two of the one below: a few lines name 2^25 pointers."""
    top = tower_height(n)
    for tower in range(n // top):
        yield f"%s{tower}.0 = type {{ i8, {PTR} }}"
        yield from (f"%s{tower}.{i + 1} = type {{ %s{tower}.{i}, %s{tower}.{i} }}" for i in range(top))
        yield f"@g{tower} = addrspace(1) global %s{tower}.{top} zeroinitializer {kernel(f'k{tower}')}"
        yield f"%a = getelementptr i8, {PTR} @g{tower}, i64 1000 store {PTR} %p, {PTR} %a"
        yield f"%v = load %s{tower}.{top}, {PTR} @g{tower} store %s{tower}.{top} %v, {PTR} %q {END}"


@shape()
def doubling_literal_structs(n: int) -> Lines:
    """The same with structs that have no name, whose pointers each variable infers for itself."""
    top = tower_height(n)
    yield f"%t0 = type [1 x {{ i8, {PTR} }}]"
    yield from (f"%t{i + 1} = type [1 x {{ %t{i}, %t{i} }}]" for i in range(top))
    yield kernel()
    for i in range(n // 10):
        yield f"%v{i} = alloca %t{i % (top + 1)} %a{i} = getelementptr i8, ptr %v{i}, i64 8 store {PTR} %p, ptr %a{i}"
    yield END


@shape(4_000)
def constant_fills(n: int) -> Lines:
    """No two have the same byte and length."""
    yield kernel()
    for i in range(n):
        yield f"call void @llvm.memset({PTR} %p, i8 {1 + i % 127}, i64 {4096 - i // 127}, i1 false)"
    yield END


@shape()
def many_array_types(n: int) -> Lines:
    yield kernel()
    for i in range(n):
        yield f"%v{i} = alloca [{i + 1} x i32] call void @llvm.memset(ptr %v{i}, i8 0, i64 {4 * i + 4}, i1 false)"
    yield END


@shape()
def many_used_variables(n: int) -> Lines:
    """Names that are not UTF-8, and differ only in the bytes that make them so."""
    names = ['@"g' + "".join(f"\\8{digit}" for digit in str(i)) + '"' for i in range(n)]
    yield from (f"{name} = internal addrspace(1) global i32 1" for name in names)
    yield f"@llvm.used = appending global [{n} x {PTR}] [{listed(f'{PTR} {name}' for name in names)}]"
    yield kernel()
    yield from (f"store i32 2, {PTR} {name}" for name in names)
    yield END


@shape()
def constant_stored_often(n: int) -> Lines:
    """One large value is stored by many functions."""
    ty = f"[{n // 10} x i32]"
    yield f"@table = internal addrspace(2) constant {ty} [{listed(f'i32 {i}' for i in range(n // 10))}]"
    for i in range(n):
        yield f"define spir_func void @f{i}(ptr %p) {{ %v = load {ty}, ptr addrspace(2) @table store {ty} %v, ptr %p"
        yield f"call void @llvm.memcpy(ptr %p, ptr addrspace(2) @table, i64 {n // 10 * 4}, i1 false) {END}"
