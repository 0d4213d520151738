"""A whole pointer-heavy program, and the checksum that it must give."""

import itertools
import random

from .c_types import SCALARS, Array, Pointer, Record, Scalar, Type, Types, alignment, declare
from .expressions import HIDDEN, Expressions, Place, Value, member_of
from .machine import MULTIPLIER, Address, Block, Machine, can_point, encode_pointer
from .runtime import BUFFER
from .statements import Statement, Statements, braced, sequence

LINKS, STATEMENTS = 16, 36
BUFFER_SPACES = ["global", "global", "constant", "local"]
# OpenCL aligns a buffer for its largest type.
BUFFER_ALIGNMENT = 128
PRELUDE = f"""\
global int hidden[] = {{{", ".join(map(str, HIDDEN))}}};
#define N(k) hidden[k + {-HIDDEN.start}]
static global ulong sum = 1;
static void mix(ulong value) {{ sum = (sum ^ sum >> 29 ^ value) * {MULTIPLIER}UL + 1; }}
__attribute__((noinline)) void digest(generic uchar *bytes, int count) {{ while (count--) mix(*bytes++); }}
__attribute__((noinline)) void fill(local uchar *bytes, int count) {{ while (count--) bytes[count] = count; }}"""


class Writer:
    def __init__(self, rng: random.Random) -> None:
        self.make = self.expressions(rng)
        self.rng, self.types, self.machine = rng, self.make.types, self.make.machine
        # The places whose addresses are constant expressions.
        self.static_places: list[Place] = []
        # The memory that goes into the checksum at the end, by the text of its address.
        self.outputs: dict[str, Address] = {}

    @staticmethod
    def expressions(rng: random.Random) -> Expressions:
        return Expressions(rng, Types(rng), Machine())

    def object_type(self) -> Type:
        record = self.rng.choice(self.types.records)
        return self.rng.choice([record, record, Array(record, self.rng.randint(2, 3)), self.types.any()])

    def add_static_places(self, place: Place) -> None:
        if place.locate().suits(place.type):
            self.static_places.append(place)
        match place.type:
            case Record() as record:
                for member in record.members:
                    self.add_static_places(member_of(place, member))
            case Array(element, count):
                index = self.rng.randrange(count)
                address = place.locate().plus(index * element.size)
                self.add_static_places(Place(f"{place.text}[{index}]", element, place.space, lambda: address))

    def static_value(self, type: Scalar | Pointer) -> Value:
        if isinstance(type, Scalar):
            return self.make.constant(type)
        near = [p for p in self.static_places if can_point(type.space, p.space) and p.locate().suits(type.pointee)]
        if not near:
            return self.make.null(type)
        place = self.rng.choice([place for place in near if place.type == type.pointee] or near)
        return Value(f"({declare(type)})&{place.text}", lambda: encode_pointer(place.locate(), type.space))

    def variable(self, name: str, space: str) -> str:
        """Declares a variable of the program or the work-group."""
        type = self.object_type()
        block = Block(space, type.size, max(alignment(type), self.rng.choice([1, 32])), writable=space != "constant")
        text = f"{declare(type, name, space)} __attribute__((aligned({block.alignment})))"
        place = self.make.variable(name, type, space)
        if space == "local":
            self.machine.variables[name] = self.machine.allocate(block, [None] * type.size)
            text += f";\n{self.fill(f'&{name}', place.locate())}"
        else:
            value = self.make.braces(type, self.static_value)
            self.machine.variables[name] = self.machine.allocate(block, value.evaluate())
            self.add_static_places(place)
            text = f"{self.rng.choice(['static ', ''])}{text} = {value.text};"
        self.make.roots.append(place)
        if block.writable:
            self.outputs[f"&{name}"] = place.locate()
        return text

    def fill(self, text: str, address: Address) -> str:
        self.machine.write(address, [index % 256 for index in range(address.block.size)])
        return f"fill((local uchar *){text}, {address.block.size});"

    def parameter(self, name: str, space: str) -> str:
        pointees: list[Type] = [*self.types.records * 4, *SCALARS[:3]]
        type = Pointer(space, self.rng.choice(pointees))
        address = self.machine.allocate(Block(space, len(BUFFER), BUFFER_ALIGNMENT, space != "constant"), BUFFER)
        self.machine.define(name, type, encode_pointer(address, space), writable=False)
        self.make.roots.append(self.make.variable(name, type))
        if address.block.writable:
            self.outputs[name] = address
        return declare(type, name)

    def digests(self) -> list[Statement]:
        """Mixes in the bytes whose values are known, so that a stray store shows."""
        statements = []
        for text, address in self.outputs.items():
            data = enumerate(self.machine.contents[address.block])
            for known, group in itertools.groupby(data, lambda item: isinstance(item[1], int)):
                offsets = [offset for offset, _ in group]
                if known:
                    statements.append(self.digest(text, address.plus(offsets[0]), len(offsets)))
        return statements

    def digest(self, text: str, start: Address, count: int) -> Statement:
        def run() -> None:
            for byte in self.machine.read(start, count):
                assert isinstance(byte, int)
                self.machine.mix(byte)

        return Statement(self.digest_call(text, start, count), run)

    def digest_call(self, text: str, start: Address, count: int) -> str:
        return f"digest((generic uchar *){text} + {start.offset}, {count});"

    def program(self) -> tuple[str, int]:
        spaces = self.rng.choices(["global", "constant"], [3, 1], k=self.rng.randint(1, 4))
        variables = [self.variable(f"g{index}", space) for index, space in enumerate(spaces)]
        statements = Statements(self.make)
        lines = [self.variable(f"l{index}", "local") for index in range(self.rng.randint(0, 2))]
        parameters = [self.parameter(f"a{index}", space) for index, space in enumerate(BUFFER_SPACES)]
        lines += [self.fill("a3", self.outputs["a3"]), statements.links(LINKS).text, statements.block(STATEMENTS).text]
        lines += [statements.perform(sequence(self.digests())).text, "*out = sum;"]
        kernel = f"kernel void run(global ulong *out, {', '.join(parameters)}) " + braced("\n".join(lines))
        functions = [function.definition for function in statements.functions]
        return "\n".join(
            [PRELUDE, *self.types.definitions(), *variables, *functions, kernel, ""]
        ), self.machine.checksum
