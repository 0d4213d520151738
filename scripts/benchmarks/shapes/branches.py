"""Shapes of control flow that is hard to structure for Vulkan."""

from .text import END, PTR, Lines, kernel, listed, shape


def step(i: int) -> str:
    """Opens the block `b{i}`, with a value `%v{i}` and a condition `%c{i}`."""
    return f"b{i}: %v{i} = load volatile i64, {PTR} %p %c{i} = icmp eq i64 %v{i}, %x"


@shape()
def else_if_chain(n: int) -> Lines:
    yield f"{kernel()} br label %b0"
    for i in range(n):
        yield f"{step(i)} br i1 %c{i}, label %t{i}, label %b{i + 1} t{i}: store i64 %x, {PTR} %q br label %done"
    yield f"b{n}: br label %done done: %r = phi i64 [0, %b{n}], {listed(f'[%v{i}, %t{i}]' for i in range(n))}"
    yield f"store i64 %r, {PTR} %p {END}"


@shape()
def nested_ifs(n: int) -> Lines:
    """Each value is used after all the inner levels."""
    yield f"{kernel()} br label %b0"
    for i in range(n):
        yield f"{step(i)} br i1 %c{i}, label %b{i + 1}, label %a{i}"
        yield f"a{i + 1}: store i64 %v{i}, {PTR} %q br label %a{i}"
    yield f"b{n}: br label %a{n} a0: {END}"


@shape()
def crossing_jumps(n: int) -> Lines:
    """Each block of the first half may jump to one of the second, past all that lie between."""
    half = n // 2
    yield f"{kernel()} br label %b0"
    for i in range(half):
        yield f"{step(i)} br i1 %c{i}, label %b{i + 1}, label %j{i}"
    yield f"b{half}: br label %j0"
    for i in range(half):
        before = f"j{i - 1}" if i else f"b{half}"
        yield f"j{i}: %r{i} = phi i64 [%v{i}, %b{i}], [0, %{before}] store i64 %r{i}, {PTR} %q br label %j{i + 1}"
    yield f"j{half}: {END}"


@shape()
def loop_with_many_exits(n: int) -> Lines:
    """Each exit has a target and a value of its own, and a barrier keeps the target out of the loop."""
    yield f"declare spir_func void @_Z7barrierj(i32) {kernel()} br label %b0"
    for i in range(n):
        yield f"{step(i)} br i1 %c{i}, label %e{i}, label %b{(i + 1) % n}"
        yield f"e{i}: call spir_func void @_Z7barrierj(i32 1) store i64 %v{i}, {PTR} %q ret void"
    yield "}"


@shape()
def falling_cases(n: int) -> Lines:
    yield f"{kernel()} switch i64 %x, label %b0 [{' '.join(f'i64 {i}, label %b{i}' for i in range(1, n))}]"
    for i in range(n):
        entries = f"[%v{i - 1}, %b{i - 1}], " if i else ""
        yield f"b{i}: %a{i} = phi i64 {entries}[{i}, %entry] %v{i} = mul i64 %a{i}, %x br label %b{i + 1}"
    yield f"b{n}: store i64 %v{n - 1}, {PTR} %p {END}"
