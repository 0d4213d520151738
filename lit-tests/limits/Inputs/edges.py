"""For each limit, writes NAME-at.ll, which just reaches it, and NAME-past.ll, which passes it by one."""

from pathlib import Path

TRIPLE = 'target triple = "spir64"\n'


def repeated(item, count):
    return ", ".join([item] * count)


def copy(ty):
    return f"define spir_func void @f(ptr %p, ptr %q) {{ %v = load {ty}, ptr %p store {ty} %v, ptr %q ret void }}"


def variable(ty):
    return f"@g = addrspace(1) global {ty} zeroinitializer"


def constant_sum(depth):
    address = "ptrtoint (ptr addrspace(1) @g to i64)"
    value = address
    for level in range(depth - 1):
        value = f"{('add', 'xor')[level % 2]} (i64 {value}, i64 {address})"
    return f"{variable('i8')} define spir_func i64 @f() {{ ret i64 {value} }}"


def array_value(length):
    return f"""define spir_func void @f(ptr %p, i1 %c) {{
      %v = select i1 %c, [{length} x i8] c"{"ab".ljust(length, "c")}", [{length} x i8] zeroinitializer
      store [{length} x i8] %v, ptr %p ret void }}"""


def struct_value(members):
    ty = f"{{ {repeated('i8', members)} }}"
    return f"define spir_func {ty} @f({ty} %v) {{ ret {ty} %v }}"


def call_of_printf(arguments):
    return f"""@format = addrspace(2) constant [1 x i8] zeroinitializer declare i32 @printf(ptr addrspace(2), ...)
      define spir_kernel void @k() {{
        call i32 (ptr addrspace(2), ...) @printf(ptr addrspace(2) @format, {repeated("i32 1", arguments)})
        ret void }}"""


def internal_name(length):
    name = "@" + "g" * length
    return f"{name} = internal addrspace(1) global i8 0 @p = addrspace(1) global ptr addrspace(1) {name}"


def switch(cases):
    labels = " ".join(f"i64 {case}, label %yes" for case in range(cases))
    return f"define spir_func i32 @f(i64 %x) {{ switch i64 %x, label %no [{labels}] yes: ret i32 1 no: ret i32 0 }}"


def nested_arrays(depth):
    return "[1 x " * depth + "i8" + "]" * depth


def chain(depth):
    return f"""{variable(nested_arrays(depth))}
      define spir_func i8 @f() {{ %v = load i8, ptr addrspace(1) @g ret i8 %v }}"""


def extraction(depth):
    ty = nested_arrays(depth)
    return f"define spir_func i8 @f({ty} %a) {{ %v = extractvalue {ty} %a, {repeated('0', depth)} ret i8 %v }}"


def insertion(depth):
    ty = nested_arrays(depth)
    return f"define spir_func {ty} @f({ty} %a) {{ %v = insertvalue {ty} %a, i8 1, {repeated('0', depth)} ret {ty} %v }}"


EDGES = {
    "type-nesting": (256, lambda n: variable(nested_arrays(n))),
    "constant-nesting": (256, constant_sum),
    "integer": (4096, lambda n: copy(f"i{n}")),
    "vector": (4096, lambda n: copy(f"<{n} x i8>")),
    "type-size": (2**48, lambda n: variable(f"[{n} x i8]")),
    "alloca-size": (2**48, lambda n: f"define spir_func ptr @f() {{ %v = alloca i8, i64 {n} ret ptr %v }}"),
    "words": (65_535 - 6, call_of_printf),
    "elements": (65_535 - 3, array_value),
    "cases": (16_383, switch),
    "members": (16_383, struct_value),
    "parameters": (255, lambda n: f"define spir_func void @f({repeated('i32', n)}) {{ ret void }}"),
    "struct-levels": (255, lambda n: variable("{" * n + "i8" + "}" * n)),
    "chain": (255, chain),
    "extraction": (255, extraction),
    "insertion": (255, insertion),
    "kernel-name": (65_535, lambda n: f"define spir_kernel void @{'k' * n}() {{ ret void }}"),
    "linked-name": (65_535, lambda n: f"@{'g' * n} = addrspace(1) global i32 0"),
    "debug-name": (65_535, internal_name),
}

for name, (limit, module) in EDGES.items():
    Path(f"{name}-at.ll").write_text(TRIPLE + module(limit))
    Path(f"{name}-past.ll").write_text(TRIPLE + module(limit + 1))
