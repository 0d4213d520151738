"""Random types that invite flat indexing: headers, matrices, unions of two shapes, and trailing arrays."""

import random

from .c_types import MAX_RECORD_BYTES, SCALARS, VECTORS, Array, Record, Type, Types


class FlatTypes(Types):
    """None holds a pointer, so every byte of an object can be read."""

    def __init__(self, rng: random.Random) -> None:
        self.rng = rng
        self.records = []
        # An index runs on from one member into the next most often where the two have one element type.
        self.scalars = [rng.choice(SCALARS)] * 3 + rng.sample(SCALARS, 2)
        for index in range(rng.randint(3, 6)):
            kind, members = rng.choice([self.header, self.header, self.two_shapes, self.with_trailing_array])()
            record = Record(f"{kind} R{index}", packed=rng.random() < 0.1)
            for member in members:
                if not record.members or record.size + member.size <= MAX_RECORD_BYTES:
                    record.add(member)
            self.records.append(record)

    def header(self) -> tuple[str, list[Type]]:
        return "struct", [self.any() for _ in range(self.rng.randint(2, 5))]

    def two_shapes(self) -> tuple[str, list[Type]]:
        matrix = self.matrix()
        element = self.rng.choice(self.scalars)
        shapes: list[Type] = [matrix, Array(element, max(1, matrix.size // element.size))]
        return "union", self.rng.sample(shapes, 2)

    def with_trailing_array(self) -> tuple[str, list[Type]]:
        return "struct", [*self.rng.choices(self.scalars, k=2), Array(self.rng.choice(self.scalars), 1)]

    def row(self) -> Array:
        return Array(self.rng.choice(self.scalars), self.rng.randint(2, 4))

    def matrix(self) -> Array:
        return Array(self.row(), self.rng.randint(2, 3))

    def any(self) -> Type:
        match self.rng.randrange(12):
            case 0 | 1 | 2:
                return self.row()
            case 3 | 4:
                return self.matrix()
            case 5 | 6 if self.records:
                record = self.rng.choice(self.records)
                return record if self.rng.randrange(3) < 2 else Array(record, 2)
            case 7:
                return self.rng.choice(VECTORS)
            case _:
                return self.rng.choice(self.scalars)
