"""Shapes of functions, calls and control flow."""

from .text import END, PTR, Lines, kernel, listed, previous, shape


def call_chain(n: int, last: str) -> Lines:
    for i in range(n):
        yield f"define internal spir_func void @f{i}({PTR} %p) {{ call spir_func void @f{i + 1}({PTR} %p) {END}"
    yield f"define internal spir_func void @f{n}({PTR} %p) {{ {last} {END}"


@shape(10_000)
def many_functions(n: int) -> Lines:
    for i in range(n):
        yield f"define spir_func i32 @f{i}({PTR} %p, i64 %x) {{ %a = getelementptr i32, {PTR} %p, i64 %x"
        yield f"%v = load i32, {PTR} %a %r = mul i32 %v, %v ret i32 %r }}"


@shape(10_000)
def huge_function(n: int) -> Lines:
    yield kernel()
    for i in range(n):
        yield f"%a{i} = getelementptr i64, {PTR} %p, i64 {previous(i, '%x')} %l{i} = load i64, {PTR} %a{i}"
        yield f"%v{i} = xor i64 %l{i}, %x store i64 %v{i}, {PTR} %q"
    yield END


@shape(10_000)
def call_chain_with_kernels(n: int) -> Lines:
    """Each kernel's interface lists the builtin and the variable at the far end."""
    yield "@counter = addrspace(1) global i64 0 declare spir_func i64 @_Z13get_global_idj(i32)"
    last = f"%id = call spir_func i64 @_Z13get_global_idj(i32 0) store i64 %id, {PTR} %p store i64 1, {PTR} @counter"
    yield from call_chain(n, last)
    for i in range(0, n, 10):
        yield f"{kernel(f'k{i}')} call spir_func void @f{i}({PTR} %p) {END}"


@shape()
def call_chain_with_variables(n: int) -> Lines:
    """Each function reaches the variables of all that follow it, but only one kernel lists them."""
    for i in range(n):
        own = f"@g{i} = addrspace(1) global i32 0" if i % 2 == 0 else ""
        yield f"{own} define internal spir_func void @f{i}() {{ store i32 1, {PTR} @g{i & ~1}"
        yield f"call spir_func void @f{i + 1}() {END}"
    yield f"define internal spir_func void @f{n}() {{ {END} {kernel()} call spir_func void @f0() {END}"


@shape()
def kernels_with_variables_on_a_chain(n: int) -> Lines:
    """As many variables as kernels, so a search from either would walk the whole chain each time."""
    yield "@counter = addrspace(1) global i64 0"
    yield from call_chain(n, f"store i64 1, {PTR} @counter")
    for i in range(n):
        yield f"@own{i} = internal addrspace(3) global i64 undef {kernel(f'k{i}')} %y = add nsw i64 %x, 1"
        yield f"store i64 %y, ptr addrspace(3) @own{i} call spir_func void @f0({PTR} %p) {END}"


@shape()
def alloca_passed_often(n: int) -> Lines:
    """Each call raises the question whether the callee keeps the address."""
    yield f"define spir_func void @fill(ptr %a) {{ {'store i32 1, ptr %a ' * n} {END}"
    yield f"{kernel()} br label %loop loop: %a = alloca i32 {'call spir_func void @fill(ptr %a) ' * n}"
    yield f"br i1 %c, label %loop, label %done done: {END}"


@shape()
def call_ring(n: int) -> Lines:
    yield from call_chain(n, f"store float 1.0, {PTR} %p call spir_func void @f0({PTR} %p)")


@shape()
def kernels_calling_kernels(n: int) -> Lines:
    for i in range(n // 2):
        yield f"{kernel(f'k{i}')} call spir_kernel void @k{i + 1}({PTR} %p, {PTR} %q, i64 %x) {END}"
    yield f"{kernel(f'k{n // 2}')} store float 1.0, {PTR} %p {END}"


@shape()
def many_callers(n: int) -> Lines:
    """One parameter is given a different struct by each call."""
    yield from (f"%s{i} = type {{ i32, [{i % 50 + 1} x i8] }}" for i in range(n))
    yield f"define internal spir_func void @f(ptr %p) {{ store i32 1, ptr %p {END} {kernel()}"
    yield from (f"%v{i} = alloca %s{i} call spir_func void @f(ptr %v{i})" for i in range(n))
    yield END


@shape()
def many_builtin_calls(n: int) -> Lines:
    yield "declare spir_func i64 @_Z13get_global_idj(i32) declare spir_func i64 @_Z3maxll(i64, i64)"
    yield f'@format = addrspace(2) constant [4 x i8] c"%ld\\00" declare i32 @printf(ptr addrspace(2), ...) {kernel()}'
    for i in range(n):
        yield f"%i{i} = call spir_func i64 @_Z13get_global_idj(i32 {i % 3})"
        yield f"%v{i} = call spir_func i64 @_Z3maxll(i64 %i{i}, i64 {previous(i, '%x')})"
        yield f"call i32 (ptr addrspace(2), ...) @printf(ptr addrspace(2) @format, i64 %v{i})"
    yield END


@shape(10_000)
def phi_chain(n: int) -> Lines:
    yield f"{kernel()} br label %b0 b0: br label %j0 j0: %v0 = phi {PTR} [%p, %b0]"
    for i in range(1, n):
        yield f"br i1 %c, label %b{i}, label %j{i} b{i}: br label %j{i}"
        yield f"j{i}: %v{i} = phi {PTR} [%v{i - 1}, %j{i - 1}], [%q, %b{i}]"
    yield f"store float 1.0, {PTR} %v{n - 1} {END}"


@shape()
def phi_ring(n: int) -> Lines:
    yield f"{kernel()} br label %loop loop:"
    yield from (f"%v{i} = phi {PTR} [%p, %entry], [%v{(i + 1) % n}, %loop]" for i in range(n))
    yield f"store float 1.0, {PTR} %v0 br i1 %c, label %loop, label %done done: {END}"


@shape()
def huge_switch_and_phi(n: int) -> Lines:
    yield f"{kernel()} switch i64 %x, label %done [{' '.join(f'i64 {i}, label %b{i}' for i in range(n // 4))}]"
    yield from (f"b{i}: %v{i} = getelementptr i32, {PTR} %p, i64 {i} br label %done" for i in range(n // 4))
    yield f"done: %r = phi {PTR} [%q, %entry], {listed(f'[%v{i}, %b{i}]' for i in range(n // 4))}"
    yield f"store i32 1, {PTR} %r {END}"


@shape()
def switch_with_many_phis(n: int) -> Lines:
    """Splitting the switch changes the predecessor that each phi names."""
    yield f"{kernel()} switch i64 %x, label %done [{' '.join(f'i64 {i}, label %b{i}' for i in range(n))}]"
    yield from (f"b{i}: %v{i} = phi i64 [{i}, %entry] store i64 %v{i}, {PTR} %p ret void" for i in range(n))
    yield f"done: {END}"


@shape()
def blocks_in_reverse(n: int) -> Lines:
    """SPIR-V wants a block after those that dominate it."""
    yield f"{kernel()} br label %b0 b{n}: ret void"
    yield from (f"b{i}: store i64 %x, {PTR} %p br label %b{i + 1}" for i in reversed(range(n)))
    yield "}"


@shape()
def unreachable_blocks(n: int) -> Lines:
    yield f"{kernel()} br label %j0 j0:"
    for i in range(1, n):
        yield f"br label %j{i} b{i}: br label %j{i} j{i}: %v{i} = phi i64 [%x, %j{i - 1}], [0, %b{i}]"
    yield END


def loop_hints(n: int) -> Lines:
    yield f'!{n} = !{{!"llvm.loop.unroll.disable"}}'
    yield from (f"!{i} = distinct !{{!{i}, !{n}}}" for i in range(n))


@shape()
def many_loops(n: int) -> Lines:
    yield f"{kernel()} br label %b0"
    yield from (f"b{i}: br i1 %c, label %b{i}, label %b{i + 1}, !llvm.loop !{i}" for i in range(n))
    yield f"b{n}: {END}"
    yield from loop_hints(n)


@shape()
def nested_loops(n: int) -> Lines:
    yield f"{kernel()} br label %h0"
    yield from (f"h{i}: br label %h{i + 1}" for i in range(n))
    yield f"h{n}: br label %l{n}"
    yield from (f"l{i + 1}: br i1 %c, label %h{i}, label %l{i}, !llvm.loop !{i}" for i in reversed(range(n)))
    yield f"l0: {END}"
    yield from loop_hints(n)


@shape()
def rewritten_arithmetic(n: int) -> Lines:
    yield f"{kernel()} %wide = zext i64 %x to i200"
    yield from (f"%v{i} = add i200 {previous(i, '%wide')}, %wide" for i in range(n))
    yield f"store i200 %v{n - 1}, {PTR} %p {END}"


@shape()
def rewritten_into_loops(n: int) -> Lines:
    """Each instruction splits the one block that all are in."""
    yield kernel()
    for i in range(n):
        yield f"%v{i} = atomicrmw nand {PTR} %p, i64 %x monotonic"
        yield f"call void @llvm.memset({PTR} %q, i8 1, i64 %v{i}, i1 false)"
        yield f"call void @llvm.memmove({PTR} %q, {PTR} %p, i64 %v{i}, i1 false)"
    yield END


@shape()
def many_lifetimes(n: int) -> Lines:
    yield kernel()
    yield from (f"%v{i} = alloca i24" for i in range(n))
    for i in range(n):
        yield f"call void @llvm.lifetime.start(ptr %v{i}) store i24 1, ptr %v{i}"
        yield f"call void @llvm.lifetime.end(ptr %v{i}) br label %b{i} b{i}: %late{i} = alloca i32"
    yield END


@shape()
def sampler_chain(n: int) -> Lines:
    """A sampler is passed down a chain of calls, and each function makes another."""
    sampler = 'target("spirv.Sampler")'
    yield f"declare spir_func {sampler} @__translate_sampler_initializer(i32)"
    for i in range(n):
        yield f"define internal spir_func void @f{i}({sampler} %s) {{ %slot = alloca {sampler}"
        yield f"%own = call spir_func {sampler} @__translate_sampler_initializer(i32 18)"
        yield f"store {sampler} %own, ptr %slot"
        yield f"call spir_func void @f{i + 1}({sampler} %s) {END}"
    yield f"define internal spir_func void @f{n}({sampler} %s) {{ {END}"
    yield f"define spir_kernel void @run({sampler} %s) {{ call spir_func void @f0({sampler} %s) {END}"


@shape()
def trap_chain(n: int) -> Lines:
    yield from call_chain(n, "call void @llvm.trap()")
    yield f"{kernel()} call spir_func void @f0({PTR} %p) {END}"


@shape()
def many_checked_calls(n: int) -> Lines:
    """Each call may trap, and splits a block that one phi names."""
    yield f"define spir_func void @check() {{ call void @llvm.trap() {END} {kernel()} br label %b0"
    for i in range(n):
        yield f"b{i}: call spir_func void @check() br i1 %c, label %b{i + 1}, label %done"
    yield f"b{n}: br label %done done: %v = phi i32 {listed(f'[{i}, %b{i}]' for i in range(n + 1))}"
    yield f"store i32 %v, {PTR} %p {END}"


@shape()
def loops_with_two_entries(n: int) -> Lines:
    """Each block leads to both neighbours, so without its two ends the loop is such a loop again."""
    yield f"{kernel()} br i1 %c, label %b1, label %b{n}"
    for i in range(1, n + 1):
        left = f"[%v{i - 1}, %b{i - 1}]" if i > 1 else "[0, %entry]"
        right = f"[%v{i + 1}, %b{i + 1}]" if i < n else "[0, %entry]"
        yield f"b{i}: %a{i} = phi i64 {left}, {right} %v{i} = add i64 %a{i}, %x"
        yield f"br i1 %c, label %b{i - 1}, label %b{i + 1}"
    yield f"b0: store i64 %v1, {PTR} %p ret void b{n + 1}: {END}"


@shape()
def freezes_on_a_chain(n: int) -> Lines:
    """Each frozen value is computed from all before it, and from memory that has been written."""
    yield f"{kernel()} store i64 %x, {PTR} %q %first = load i64, {PTR} %p"
    for i in range(n):
        yield f"%v{i} = add nsw i64 {previous(i, '%first')}, 1 %f{i} = freeze i64 %v{i} store i64 %f{i}, {PTR} %q"
    yield END


@shape()
def products_through_memory(n: int) -> Lines:
    """Each sum may read every product before it."""
    yield kernel()
    for i in range(n):
        yield f"%l{i} = load float, {PTR} %p %s{i} = fadd contract float %l{i}, 1.0"
        yield f"%v{i} = fmul contract float %s{i}, %s{i} store float %v{i}, {PTR} %q"
    yield END
