"""The list of shapes, and the LLVM text that they have in common."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass

Lines = Iterator[str]
Generator = Callable[[int], Lines]

PTR = "ptr addrspace(1)"
TARGET = """target triple = "spir64-unknown-unknown"
target datalayout = "e-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024"
"""
END = "ret void }"


@dataclass
class Shape:
    generate: Generator
    size: int
    assembler: str

    def text(self, size: int) -> str:
        return TARGET + "\n".join(self.generate(size)) + "\n"


SHAPES: dict[str, Shape] = {}


def shape(size: int = 2_000, assembler: str = "llvm-as-22") -> Callable[[Generator], Generator]:
    """Lists a shape, with the smaller of the two sizes at which it is measured."""

    def register(generate: Generator) -> Generator:
        SHAPES[generate.__name__.replace("_", "-")] = Shape(generate, size, assembler)
        return generate

    return register


def kernel(name: str = "run", attachments: str = "") -> str:
    """Opens a kernel with two buffers `%p` and `%q`, an integer `%x` and a condition `%c`."""
    return f"define spir_kernel void @{name}({PTR} %p, {PTR} %q, i64 %x) {attachments} {{ entry: %c = icmp eq i64 %x, 1"


def listed(items: Iterable[str]) -> str:
    return ", ".join(items)


def previous(index: int, first: str = "%p") -> str:
    """The value before `%v{index}` in a chain."""
    return f"%v{index - 1}" if index else first
