"""Writes TYPE-USE.ll: a few bytes of IR for each use of each huge type."""

from itertools import product
from pathlib import Path

PTR = "ptr addrspace(1)"
KERNEL = f"define spir_kernel void @k({PTR} %p, {PTR} %q, i32 %x) {{ entry: %c = icmp eq i32 %x, 0"


def tower(leaf, level):
    """Each level holds two of the one below."""
    levels = (f"%t{n + 1} = type {level.format(f'{{ %t{n}, %t{n} }}')}" for n in range(20))
    return "\n".join([f"%t0 = type {leaf}", *levels, "%huge = type [1000000 x %t20]"])


TYPES = {
    "long": "%huge = type [1000000000 x i32]",
    "square": "%huge = type [60000 x [60000 x i32]]",
    "pointers": f"%huge = type [60000 x [60000 x {PTR}]]",
    "empty": "%huge = type [60000 x [60000 x [1000000000000 x {}]]]",
    "named": tower(f"{{ i8, {PTR} }}", "{}"),
    "literal": tower(f"{{ i8, {PTR} }}", "[1 x {}]"),
}
USES = {
    "variable": "@g = addrspace(1) global { i24, %huge, %huge } { i24 1, %huge zeroinitializer, %huge undef }",
    "parameter": f"define spir_kernel void @k(%huge %v, {PTR} %q) {{ store %huge %v, {PTR} %q ret void }}",
    "clear": f"{KERNEL} store %huge zeroinitializer, {PTR} %q ret void }}",
    "select": f"""{KERNEL} %v = load %huge, {PTR} %p %s = select i1 %c, %huge %v, %huge zeroinitializer
      %f = freeze %huge %s store %huge %f, {PTR} %q ret void }}""",
    "phi": f"""{KERNEL} %v = load %huge, {PTR} %p br i1 %c, label %side, label %join side: br label %join
      join: %s = phi %huge [%v, %entry], [zeroinitializer, %side] store %huge %s, {PTR} %q ret void }}""",
}

for ty, use in product(TYPES, USES):
    Path(f"{ty}-{use}.ll").write_text(f'target triple = "spir64"\n{TYPES[ty]}\n{USES[use]}\n')
