"""Random expressions without side effects. Each has its text, and a function that evaluates it on the machine."""

import random
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from typing import TypeVar

from .c_types import INT, SPACES, UNSIGNED, Array, Member, Pointer, Record, Scalar, Type, Types, Vector, declare
from .machine import (
    Address,
    Bytes,
    Machine,
    Undefined,
    can_point,
    decode_integer,
    encode_integer,
    encode_pointer,
    require,
)

# `N(k)` is k, read from a table so that clang cannot know it.
HIDDEN = range(-8, 9)
T = TypeVar("T")


@dataclass
class Place:
    """An lvalue."""

    text: str
    type: Type
    space: str
    locate: Callable[[], Address]


@dataclass
class Value:
    text: str
    evaluate: Callable[[], Bytes]


@dataclass
class Number:
    text: str
    evaluate: Callable[[], int]


def retry(make: Callable[[], T], times: int = 20) -> T:
    for _ in range(times):
        with suppress(Undefined):
            return make()
    raise Undefined


def literal(value: int) -> Number:
    return Number(str(value), lambda: value)


def member_of(place: Place, member: Member) -> Place:
    return Place(f"{place.text}.{member.name}", member.type, place.space, lambda: place.locate().plus(member.offset))


def pointed_to(text: str, type: Type, space: str, locate: Callable[[], Address]) -> Place:
    """A place behind a pointer. Unlike a member of a packed record, it must be aligned."""

    def checked() -> Address:
        address = locate()
        require(address.suits(type) and can_point(space, address.block.space))
        return address

    return Place(text, type, space, checked)


class Expressions:
    def __init__(self, rng: random.Random, types: Types, machine: Machine) -> None:
        self.rng, self.types, self.machine = rng, types, machine
        self.roots: list[Place] = []
        self.counters: list[str] = []

    def variable(self, name: str, type: Type, space: str = "private") -> Place:
        return Place(name, type, space, lambda: self.machine.variables[name])

    def number(self, value: int) -> Number:
        """Something that equals `value` now, and may differ in a loop's next iteration."""
        match self.rng.randrange(6):
            case 0 | 1 | 2 if self.counters:
                name, scale = self.rng.choice(self.counters), self.rng.choice([1, 1, 1, -1, 2])

                def scaled() -> int:
                    return scale * decode_integer(self.machine.load(self.machine.variables[name], INT))

                rest = value - scaled()
                return Number(f"({scale} * {name} + {rest})", lambda: scaled() + rest)
            case 0 if value in HIDDEN:
                return Number(f"N({value})", lambda: value)
            case 1:
                factor, scale = self.rng.choice(HIDDEN), self.rng.choice([1, -1, 2, 3, 4, 8, 12, -16])
                return Number(f"((long)N({factor}) * {scale} + {value - factor * scale})", lambda: value)
            case _:
                return literal(value)

    def condition(self) -> Number:
        bit = self.rng.randrange(64)
        return Number(f"(sum >> {bit} & 1)", lambda: self.machine.checksum >> bit & 1)

    def element(self, place: Place, type: Array) -> Place:
        index = self.number(self.rng.randrange(type.count))

        def locate() -> Address:
            require(index.evaluate() in range(type.count))
            return place.locate().plus(index.evaluate() * type.element.size)

        return Place(f"{place.text}[{index.text}]", type.element, place.space, locate)

    def follow(self, place: Place, type: Pointer, index: Number) -> Place:
        def locate() -> Address:
            if not (target := self.machine.target(self.machine.load(place.locate(), type), type)):
                raise Undefined
            return target.plus(index.evaluate() * type.pointee.size)

        text = f"(*{place.text})" if index.text == "0" else f"{place.text}[{index.text}]"
        return pointed_to(text, type.pointee, type.space, locate)

    def pun(self, place: Place, type: Type) -> Place:
        """Another type at or near a place, reached in units of any size or through an integer."""
        unit = self.rng.choice([UNSIGNED[1], UNSIGNED[1], place.type, type, self.types.any()])
        start = pointed_to(place.text, unit, place.space, place.locate)
        back_to_start = -(place.locate().offset // unit.size)
        count = self.number(self.rng.choice([0, 0, back_to_start, self.rng.randint(-3, 3), self.rng.randint(-24, 24)]))
        if self.rng.random() < 0.15:
            moved = f"(ulong)&{place.text} + {count.text} * {unit.size}L"
        else:
            moved = f"({declare(Pointer(place.space, unit))})&{place.text} + {count.text}"
        text = f"(*({declare(Pointer(place.space, type))})({moved}))"
        return pointed_to(text, type, place.space, lambda: start.locate().plus(count.evaluate() * unit.size))

    def cast_space(self, place: Place, space: str) -> Place:
        if space == place.space:
            return place
        require(can_point(space, place.space) or can_point(place.space, space))
        return pointed_to(f"(*({declare(Pointer(space, place.type))})&{place.text})", place.type, space, place.locate)

    def either(self, first: Place) -> Place:
        second, condition = self.place_of(first.type, first.space), self.condition()
        text = f"(*({condition.text} ? &{first.text} : &{second.text}))"
        return pointed_to(text, first.type, first.space, lambda: (first if condition.evaluate() else second).locate())

    def step(self, place: Place) -> Place:
        """A place that is inside this one, behind it or near it."""
        match self.rng.randrange(24), place.type:
            case 0 | 1, _:
                place = self.pun(place, self.types.any())
            case 2, _:
                place = self.cast_space(place, self.rng.choice(SPACES))
            case _, Record() as record:
                place = member_of(place, self.rng.choice(record.members))
            case _, Array() as array:
                place = self.element(place, array)
            case _, Pointer() as pointer:
                index = self.number(self.rng.choice([-2, -1, 1, 2, 3])) if self.rng.random() < 0.3 else literal(0)
                place = self.follow(place, pointer, index)
            case _:
                raise Undefined
        place.locate()
        return place

    def walk(self, root: Place) -> list[Place]:
        path = [root]
        with suppress(Undefined):
            while len(path) < 8:
                path.append(retry(lambda: self.step(path[-1]), 2))
        return path

    def place(self, accept: Callable[[Place], bool] = lambda _: True) -> Place:
        def search() -> Place:
            # The newest variables are the parameters and the cursors. The longer path has followed more pointers.
            roots = self.rng.choice(self.roots), self.rng.choice(self.roots[-5:])
            found = [place for place in max(map(self.walk, roots), key=len) if accept(place)]
            require(found)
            return self.rng.choice([found[-1], self.rng.choice(found)])

        require(self.roots)
        return retry(search)

    def place_of(self, type: Type, space: str | None = None) -> Place:
        """A place of this type if there is one, and otherwise a pun."""

        def reachable(place: Place) -> bool:
            return not space or (can_point(space, place.locate().block.space))

        def convert(place: Place) -> Place:
            place = self.cast_space(place, space or place.space)
            require(place.locate().suits(type))
            return place

        try:
            return convert(self.place(lambda place: place.type == type and reachable(place)))
        except Undefined:
            near = self.place(reachable)
            return retry(lambda: convert(self.pun(near, type)))

    def address_of(self, place: Place) -> Value:
        aligned = pointed_to(place.text, place.type, place.space, place.locate)
        return Value(f"&{place.text}", lambda: encode_pointer(aligned.locate(), place.space))

    def load(self, place: Place) -> Value:
        def evaluate() -> Bytes:
            data = self.machine.load(place.locate(), place.type)
            # Only a record may be copied with parts that have no value.
            match place.type:
                case Pointer() as pointer:
                    self.machine.target(data, pointer)
                case Vector(lane, count):
                    decode_integer(data[: lane.size * count])
                case Scalar():
                    decode_integer(data)
            return data

        return Value(place.text, evaluate)

    def constant(self, type: Scalar) -> Value:
        bits = self.rng.choice([0, self.rng.getrandbits(7), self.rng.getrandbits(8 * type.size - 2)])
        text = f"{bits}{'L' * (type.size == 8)}"
        if type.is_float:
            text = f"__builtin_bit_cast({type.name}, {text})"
        return Value(text, lambda: encode_integer(bits, type.size))

    def null(self, type: Pointer) -> Value:
        return Value("0", lambda: encode_pointer(None, type.space))

    def braces(self, type: Type, leaf: Callable[[Scalar | Pointer], Value]) -> Value:
        """An initializer, which gives a union one member."""
        parts: list[tuple[str, int, Type]]
        match type:
            case Vector(part, count) | Array(part, count):
                parts = [("", index * part.size, part) for index in range(count)]
            case Record():
                members = [self.rng.choice(type.members)] if type.is_union else type.members
                parts = [(f".{member.name} = ", member.offset, member.type) for member in members]
            case _:
                return leaf(type)
        values = [(label, offset, self.braces(part, leaf)) for label, offset, part in parts]

        def evaluate() -> Bytes:
            known = {at: byte for _, offset, value in values for at, byte in enumerate(value.evaluate(), offset)}
            return [known.get(at) for at in range(type.size)]

        return Value(f"{{{', '.join(label + value.text for label, _, value in values)}}}", evaluate)

    def fresh(self, type: Scalar | Pointer) -> Value:
        """A value that is not loaded."""
        if isinstance(type, Pointer):
            with suppress(Undefined):
                require(self.rng.random() < 0.95)
                place = self.place_of(type.pointee, type.space)
                return self.address_of(self.either(place) if self.rng.random() < 0.15 else place)
            return self.null(type)
        if type.is_float or self.rng.random() < 0.4:
            return self.constant(type)
        return Value(f"({type.name})sum", lambda: encode_integer(self.machine.checksum, type.size))

    def value(self, type: Type) -> Value:
        require(not isinstance(type, Array))
        if isinstance(type, Scalar | Pointer):
            with suppress(Undefined):
                require(self.rng.random() < 0.4)
                loaded = self.load(self.place(lambda place: place.type == type))
                loaded.evaluate()
                return loaded
            return self.fresh(type)
        return self.load(self.place_of(type))
