"""The types of OpenCL C, with their layout and their spelling, and random ones."""

import random
from collections.abc import Iterator
from dataclasses import dataclass, field

MAX_RECORD_BYTES = 200


@dataclass(frozen=True)
class Scalar:
    name: str
    size: int

    @property
    def is_float(self) -> bool:
        return self.name in ("float", "double")


@dataclass(frozen=True)
class Vector:
    lane: Scalar
    count: int

    @property
    def name(self) -> str:
        return f"{self.lane.name}{self.count}"

    @property
    def size(self) -> int:
        return self.lane.size * (4 if self.count == 3 else self.count)


@dataclass(frozen=True)
class Pointer:
    space: str
    pointee: "Type"
    size: int = 8


@dataclass(frozen=True)
class Array:
    element: "Type"
    count: int

    @property
    def size(self) -> int:
        return self.element.size * self.count


@dataclass
class Member:
    name: str
    type: "Type"
    offset: int


@dataclass(eq=False)
class Record:
    """A struct or a union. It has no size until it has members."""

    name: str
    packed: bool
    members: list[Member] = field(default_factory=list)
    size: int = 0
    alignment: int = 1

    @property
    def is_union(self) -> bool:
        return self.name.startswith("union")

    def add(self, type: "Type") -> None:
        end = max((member.offset + member.type.size for member in self.members), default=0)
        boundary = 1 if self.packed else alignment(type)
        offset = 0 if self.is_union else round_up(end, boundary)
        self.alignment = max(self.alignment, boundary)
        self.members.append(Member(f"m{len(self.members)}", type, offset))
        self.size = round_up(max(end, offset + type.size), self.alignment)

    def definition(self) -> str:
        members = " ".join(f"{declare(member.type, member.name)};" for member in self.members)
        return f"{self.name} {{ {members} }}{' __attribute__((packed))' * self.packed};"


Type = Scalar | Vector | Pointer | Array | Record

UNSIGNED = {1: Scalar("uchar", 1), 2: Scalar("ushort", 2), 4: Scalar("uint", 4), 8: Scalar("ulong", 8)}
INT = Scalar("int", 4)
SCALARS = [*UNSIGNED.values(), INT, Scalar("short", 2), Scalar("long", 8), Scalar("float", 4), Scalar("double", 8)]
VECTORS = [Vector(lane, count) for lane in SCALARS for count in (2, 3, 4, 8) if lane.size * count <= 32]
SPACES = ["global"] * 4 + ["generic"] * 4 + ["private", "local", "constant"]


def round_up(value: int, multiple: int) -> int:
    return -(-value // multiple) * multiple


def alignment(type: Type) -> int:
    match type:
        case Array():
            return alignment(type.element)
        case Record():
            return type.alignment
        case _:
            return type.size


def leaves(type: Type, offset: int = 0) -> Iterator[tuple[int, Scalar | Pointer]]:
    """Every scalar and pointer in a type, with its offset. The other bytes are padding."""
    match type:
        case Vector(part, count) | Array(part, count):
            for index in range(count):
                yield from leaves(part, offset + index * part.size)
        case Record():
            for member in type.members:
                yield from leaves(member.type, offset + member.offset)
        case _:
            yield offset, type


def declare(type: Type, declarator: str = "", space: str = "") -> str:
    match type:
        case Pointer():
            inner = f"*{space} {declarator}" if space else f"*{declarator}"
            return declare(type.pointee, f"({inner})" if isinstance(type.pointee, Array) else inner, type.space)
        case Array():
            return declare(type.element, f"{declarator}[{type.count}]", space)
        case _:
            return f"{space} {type.name} {declarator}".strip()


class Types:
    """A program's records, which point to each other freely and hold earlier ones by value."""

    def __init__(self, rng: random.Random) -> None:
        self.rng = rng
        kinds = rng.choices(["struct", "union"], [3, 1], k=rng.randint(2, 6))
        self.records = [Record(f"{kind} R{index}", rng.random() < 0.2) for index, kind in enumerate(kinds)]
        self.complete: list[Record] = []
        for record in self.records:
            firsts: list[Type] = [self.pointer(), *self.complete[-1:], rng.choice(SCALARS)]
            record.add(rng.choice(firsts))
            for _ in range(rng.randint(1, 5)):
                member = Pointer(rng.choice(SPACES), record) if rng.random() < 0.3 else self.any()
                if record.size + member.size <= MAX_RECORD_BYTES:
                    record.add(member)
            self.complete.append(record)

    def pointer(self) -> Pointer:
        pointee = self.rng.choice(self.records) if self.rng.random() < 0.6 else self.any()
        return Pointer(self.rng.choice(SPACES), pointee)

    def any(self) -> Type:
        match self.rng.randrange(12):
            case 0 | 1 | 2:
                return self.pointer()
            case 3 | 4:
                element = self.any()
                return Array(element, self.rng.randint(1, 4)) if element.size <= MAX_RECORD_BYTES // 2 else element
            case 5 | 6 | 7 if self.complete:
                return self.rng.choice(self.complete)
            case 8:
                return self.rng.choice(VECTORS)
            case _:
                return self.rng.choice(SCALARS)

    def definitions(self) -> list[str]:
        return [f"{record.name};" for record in self.records] + [record.definition() for record in self.records]
