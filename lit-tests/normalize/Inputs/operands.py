"""Scalar and vector types of LLVM, and edge values for them."""

import math
import struct
from dataclasses import dataclass

FLOATS = {16: ("half", "e", 10), 32: ("float", "f", 23), 64: ("double", "d", 52)}


@dataclass(frozen=True)
class Type:
    bits: int
    lanes: int | None = None
    is_float: bool = False

    def __str__(self):
        scalar = FLOATS[self.bits][0] if self.is_float else f"i{self.bits}"
        return f"<{self.lanes} x {scalar}>" if self.lanes else scalar

    @property
    def suffix(self):
        """The type in the name of an intrinsic."""
        return f"{f'v{self.lanes}' if self.lanes else ''}{'f' if self.is_float else 'i'}{self.bits}"

    @property
    def count(self):
        return self.lanes or 1

    @property
    def size(self):
        """The bytes that a store writes."""
        return (self.bits * self.count + 7) // 8

    @property
    def scalar(self):
        return Type(self.bits, None, self.is_float)

    def integers(self, bits):
        return Type(bits, self.lanes)

    def constant(self, number):
        return f"splat (i{self.bits} {number})" if self.lanes else str(number)

    def pack(self, lanes):
        whole = sum(lane % (1 << self.bits) << index * self.bits for index, lane in enumerate(lanes))
        return whole.to_bytes(self.size, "little")

    def unpack(self, data):
        """The lanes in hexadecimal, with all NaNs alike."""
        whole = int.from_bytes(data[: self.size], "little")
        lanes = [(whole >> index * self.bits) % (1 << self.bits) for index in range(self.count)]
        return ["nan" if self.is_float and math.isnan(self.number(lane)) else hex(lane) for lane in lanes]

    def number(self, encoding):
        return struct.unpack("<" + FLOATS[self.bits][1], encoding.to_bytes(self.bits // 8, "little"))[0]

    def encoding(self, number):
        try:
            return int.from_bytes(struct.pack("<" + FLOATS[self.bits][1], number), "little")
        except OverflowError:
            return self.encoding(math.copysign(math.inf, number))

    def edge_value(self, random):
        """The bits of one lane."""
        return (self.edge_float(random) if self.is_float else self.edge_integer(random)) % (1 << self.bits)

    def edge_integer(self, random):
        power, sign = 1 << random.randrange(self.bits), 1 << self.bits - 1
        limb = 1 << random.randrange(0, self.bits, 64)
        tie = power + (power >> random.choice([11, 24, 53])) + random.randrange(2)
        anything = random.getrandbits(self.bits)
        edges = [0, 1, -1, sign, sign - 1, power, power - 1, -power, limb, limb - 1, tie]
        return random.choice([*edges, anything, anything, anything, anything % power, -(anything % power)])

    def edge_float(self, random):
        fraction, infinity = FLOATS[self.bits][2], self.encoding(math.inf)
        power = self.encoding(2.0 ** random.choice([0, 1, 7, 8, 23, 24, 31, 32, 63, 64, 99, 100, 127, 128]))
        edges = [0, 0, 1, (1 << fraction) - 1, 1 << fraction, infinity - 1, infinity, self.encoding(math.nan)]
        numbers = [random.randrange(8) + 0.5, random.uniform(0, 300), 2 ** random.uniform(0, 140)]
        magnitude = random.choice([random.choice(edges), power, power - 1, *map(self.encoding, numbers)])
        return magnitude | random.getrandbits(1) << self.bits - 1
