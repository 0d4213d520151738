"""A model of memory, byte by byte, that knows what a program computes and stops at anything undefined."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass

from .c_types import Pointer, Scalar, Type, alignment, leaves

MULTIPLIER = 0x9E3779B97F4A7C15


class Undefined(Exception):
    """The program may not do this, so the generator must try something else."""


def require(condition: object) -> None:
    if not condition:
        raise Undefined


@dataclass(eq=False)
class Block:
    """One lifetime of a variable, or a buffer."""

    space: str
    size: int
    alignment: int
    writable: bool = True


@dataclass(frozen=True)
class Address:
    block: Block
    offset: int = 0

    def plus(self, distance: int) -> "Address":
        require(0 <= self.offset + distance <= self.block.size)
        return Address(self.block, self.offset + distance)

    def suits(self, type: Type) -> bool:
        aligned = self.block.alignment % alignment(type) == 0 and self.offset % alignment(type) == 0
        return aligned and self.offset + type.size <= self.block.size


@dataclass(frozen=True)
class PointerByte:
    """Part of a pointer, whose bits are unknown. A null pointer has no target."""

    target: Address | None
    space: str
    index: int


# None is a byte without a value.
Bytes = Sequence[int | PointerByte | None]


def encode_integer(value: int, size: int) -> Bytes:
    return (value % (1 << 8 * size)).to_bytes(size, "little")


def decode_integer(data: Bytes, signed: bool = False) -> int:
    known = [byte for byte in data if isinstance(byte, int)]
    require(len(known) == len(data))
    return int.from_bytes(known, "little", signed=signed)


def widen(data: Bytes, type: Scalar) -> int:
    """The value of an integer, or the bits of a float."""
    return decode_integer(data, signed=not type.is_float and not type.name.startswith("u"))


def can_point(space: str, into: str) -> bool:
    return space == into or (space == "generic" and into != "constant")


def encode_pointer(target: Address | None, space: str) -> Bytes:
    require(target is None or can_point(space, target.block.space))
    return [PointerByte(target, space, index) for index in range(8)]


class Machine:
    def __init__(self) -> None:
        self.checksum = 1
        self.variables: dict[str, Address] = {}
        self.contents: dict[Block, Bytes] = {}

    def mix(self, value: int) -> None:
        self.checksum = ((self.checksum ^ self.checksum >> 29 ^ value) * MULTIPLIER + 1) % 2**64

    def allocate(self, block: Block, data: Bytes) -> Address:
        self.contents[block] = data
        return Address(block)

    def define(self, name: str, type: Type, data: Bytes, writable: bool = True) -> None:
        self.variables[name] = self.allocate(Block("private", type.size, alignment(type), writable), data)

    def read(self, address: Address, size: int) -> Bytes:
        require(address.block in self.contents)
        return self.contents[address.block][address.offset : address.plus(size).offset]

    def write(self, address: Address, data: Bytes) -> None:
        require(address.block in self.contents and address.block.writable)
        old = self.contents[address.block]
        self.contents[address.block] = [*old[: address.offset], *data, *old[address.plus(len(data)).offset :]]

    def target(self, data: Bytes, type: Pointer) -> Address | None:
        """Decodes a pointer. Every pointer that a program handles is null, or good for an access."""
        if not isinstance(first := data[0], PointerByte):
            raise Undefined
        require(data == encode_pointer(first.target, type.space))
        require(not first.target or (first.target.block in self.contents and first.target.suits(type.pointee)))
        return first.target

    def load(self, address: Address, type: Type) -> Bytes:
        """Reads a value. A copy need not keep padding."""
        data = self.read(address, type.size)
        kept = {offset + byte for offset, leaf in leaves(type) for byte in range(leaf.size)}
        return [byte if offset in kept else None for offset, byte in enumerate(data)]

    @contextmanager
    def scope(self) -> Iterator[None]:
        variables, blocks = dict(self.variables), set(self.contents)
        yield
        self.variables = variables
        self.contents = {block: data for block, data in self.contents.items() if block in blocks}

    @contextmanager
    def rehearsal(self) -> Iterator[None]:
        """Undoes all that happens inside."""
        saved = self.checksum, dict(self.variables), dict(self.contents)
        try:
            yield
        finally:
            self.checksum, self.variables, self.contents = saved
