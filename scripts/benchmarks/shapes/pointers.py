"""Shapes that load inference and the type map."""

from .text import END, PTR, Lines, kernel, listed, previous, shape


@shape(10_000)
def struct_ring(n: int) -> Lines:
    """Opaque pointers: only the member accesses show that each struct points to the next."""
    yield from (f"%s{i} = type {{ i32, {PTR} }}" for i in range(n))
    yield f"{kernel()} br label %loop loop: %first = phi {PTR} [%p, %entry], [%v{n - 1}, %loop]"
    for i in range(n):
        yield f"%a{i} = getelementptr inbounds %s{i}, {PTR} {previous(i, '%first')}, i32 0, i32 1"
        yield f"%v{i} = load {PTR}, {PTR} %a{i}"
    yield f"br i1 %c, label %loop, label %done done: {END}"


@shape()
def byte_offset_ring(n: int) -> Lines:
    """No struct is left, so each is rebuilt from its accesses. All of them point to one wide object."""
    yield f"{kernel()} br label %loop loop: %first = phi {PTR} [%p, %entry], [%v{n - 1}, %loop]"
    for i in range(n):
        here = previous(i, "%first")
        yield f"store {PTR} %q, {PTR} {here} %a{i} = getelementptr i8, {PTR} {here}, i64 8"
        yield f"%v{i} = load {PTR}, {PTR} %a{i}"
        yield f"%b{i} = getelementptr i32, {PTR} %q, i64 {i} store i32 1, {PTR} %b{i}"
    yield f"br i1 %c, label %loop, label %done done: {END}"


@shape(10_000, "llvm-as-14")
def typed_struct_ring(n: int) -> Lines:
    yield from (f"%s{i} = type {{ i32, %s{(i + 1) % n} addrspace(1)* }}" for i in range(n))
    yield "define spir_kernel void @run(%s0 addrspace(1)* %p) {"
    yield f"%a = getelementptr %s0, %s0 addrspace(1)* %p, i32 0, i32 0 store i32 1, i32 addrspace(1)* %a {END}"


@shape(assembler="llvm-as-14")
def typed_struct_web(n: int) -> Lines:
    """Many cycles, some of them through arrays."""
    for i in range(n):
        after, before, far = (f"%s{index % n} addrspace(1)*" for index in (i + 1, i - 1, i * 7))
        yield f"%s{i} = type {{ {after}, {before}, [2 x {far}] }}"
    yield f"define spir_kernel void @run(%s0 addrspace(1)* %p) {{ {END}"


@shape()
def offset_chain(n: int) -> Lines:
    """Every link is used, so a walk to the root from each would be quadratic."""
    yield kernel()
    yield from (f"%v{i} = getelementptr i32, {PTR} {previous(i)}, i64 1 store i32 1, {PTR} %v{i}" for i in range(n))
    yield END


@shape()
def object_size_chain(n: int) -> Lines:
    yield f"{kernel()} %first = alloca [{n} x i8]"
    for i in range(n):
        yield f"%v{i} = getelementptr i8, ptr {previous(i, '%first')}, i64 1"
        yield f"%s{i} = call i64 @llvm.objectsize(ptr %v{i}, i1 0, i1 0, i1 0) store i64 %s{i}, {PTR} %p"
    yield END


@shape()
def variable_offset_chain(n: int) -> Lines:
    yield kernel()
    for i in range(n):
        ty = ["i32", "[3 x i16]", "i8"][i % 3]
        yield f"%v{i} = getelementptr {ty}, {PTR} {previous(i)}, i64 %x store i16 1, {PTR} %v{i}"
    yield END


@shape()
def offset_chain_across_blocks(n: int) -> Lines:
    yield kernel()
    for i in range(n):
        yield f"%v{i} = getelementptr i32, {PTR} {previous(i)}, i64 %x br i1 %c, label %b{i}, label %j{i}"
        yield f"b{i}: store float 1.0, {PTR} %v{i} store i8 1, {PTR} %p br label %j{i} j{i}:"
    yield END


@shape()
def select_chain(n: int) -> Lines:
    yield kernel()
    for i in range(n):
        yield f"%a{i} = getelementptr i8, {PTR} {previous(i)}, i64 4"
        yield f"%v{i} = select i1 %c, {PTR} %a{i}, {PTR} {previous(i)}"
    yield f"store float 1.0, {PTR} %v{n - 1} {END}"


@shape()
def load_chain(n: int) -> Lines:
    """A pointer to a pointer to a pointer, and so on."""
    yield kernel()
    yield from (f"%v{i} = load {PTR}, {PTR} {previous(i)}" for i in range(n))
    yield f"store float 1.0, {PTR} %v{n - 1} {END}"


@shape()
def alloca_chain(n: int) -> Lines:
    yield f"{kernel()} %first = alloca float"
    yield from (f"%v{i} = alloca ptr store ptr {previous(i, '%first')}, ptr %v{i}" for i in range(n))
    yield END


@shape()
def cast_chain(n: int) -> Lines:
    yield kernel()
    for i in range(n):
        yield f"%g{i} = addrspacecast {PTR} {previous(i)} to ptr addrspace(4) store i32 1, ptr addrspace(4) %g{i}"
        yield f"%a{i} = getelementptr i8, ptr addrspace(4) %g{i}, i64 4"
        yield f"%v{i} = addrspacecast ptr addrspace(4) %a{i} to {PTR}"
    yield END


@shape()
def aggregate_chain(n: int) -> Lines:
    pair = f"{{ {PTR}, [2 x {PTR}] }}"
    yield kernel()
    for i in range(n):
        yield f"%a{i} = insertvalue {pair} {f'%a{i - 1}' if i else 'poison'}, {PTR} {previous(i)}, 0"
        yield f"%v{i} = extractvalue {pair} %a{i}, 0"
    yield f"store float 1.0, {PTR} %v{n - 1} {END}"


@shape()
def many_views_of_a_pointer(n: int) -> Lines:
    """No struct fits, so each is tried against the uses of all the others."""
    yield from (f"%s{i} = type {{ [{i + 1} x i16], {'float' if i % 2 else 'i64'} }}" for i in range(n))
    yield kernel()
    yield from (f"%v{i} = getelementptr %s{i}, {PTR} %p, i64 %x, i32 1 store i32 1, {PTR} %v{i}" for i in range(n))
    yield END


@shape()
def wide_struct(n: int) -> Lines:
    yield f"%s = type {{ {listed(PTR if i % 2 else 'i8' for i in range(n))} }} {kernel()}"
    for i in range(1, n, 2):
        yield f"%v{i} = getelementptr %s, {PTR} %p, i64 0, i32 {i} store {PTR} %q, {PTR} %v{i}"
    yield END


@shape()
def many_values_of_a_wide_struct(n: int) -> Lines:
    """Nothing may be done once for each member of each value."""
    ty = f"{{ {listed([PTR] * (n // 10))} }}"
    yield f"%s = type {ty} {kernel()}"
    for i in range(n):
        yield f"%a{i} = alloca %s %v{i} = load %s, {PTR} %p store %s %v{i}, ptr %a{i}"
    yield END
