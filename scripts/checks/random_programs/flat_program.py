"""A whole program that indexes flatly, and keeps to what Mesa has: no generic pointer, and no global variable."""

import random

from .c_types import Array, Record, Scalar
from .flat_expressions import FlatExpressions
from .flat_types import FlatTypes
from .machine import MULTIPLIER, Address, Machine, require
from .pointer_program import BUFFER_SPACES, Writer
from .statements import Maker, Statement, Statements, braced, sequence

STATEMENTS = 16
# Byte i of a buffer is 37 i + 11, and 173 is the inverse of 37.
PRELUDE = f"""\
#define N(k) ((int)hidden[(k - 11) * 173 & 255])
#define sum (*out)
#define mix(value) mix_into(out, value)
static void mix_into(global ulong *out, ulong value) {{ sum = (sum ^ sum >> 29 ^ value) * {MULTIPLIER}UL + 1; }}
#define DIGEST(space) __attribute__((noinline)) \\
  void digest_##space(global ulong *out, space uchar *bytes, int count) {{ while (count--) mix(*bytes++); }}
DIGEST(global) DIGEST(local) DIGEST(private)
__attribute__((noinline)) void fill(local uchar *bytes, int count) {{ while (count--) bytes[count] = count; }}"""


class FlatStatements(Statements):
    make: FlatExpressions
    context = {"out": "global ulong *out", "hidden": "constant char *hidden"}
    has_generic_space = False

    def two_ways(self) -> Statement:
        """Reaches some bytes as the type declares them and by a flat index, and shows that the ways meet."""
        whole = self.make.place(lambda place: isinstance(place.type, Record | Array))
        declared = self.make.descent(whole)[-1]
        anchor = self.rng.choice(self.make.descent(whole))
        element = self.make.flat_element(declared)
        require(isinstance(declared.type, Scalar) and isinstance(element, Scalar))
        distance = declared.locate().offset - anchor.locate().offset
        flat = self.make.flat(anchor, element, self.make.number(distance // element.size))
        first, second = self.rng.sample([declared, flat], 2)
        before = self.rng.choice([self.observe_place, self.overwrite])
        return sequence([before(first), self.overwrite(second), self.observe_place(first)])

    def weights(self) -> dict[Maker, int]:
        weights: dict[Maker, int] = {self.two_ways: 10, self.observe: 8, self.assign: 8, self.declare_copy: 5}
        weights |= {self.declare_fresh: 2, self.call_again: 3, self.link: 1, self.branch: 1}
        weights |= {self.compare: 1, self.copy_record: 1, self.move_bytes: 1}
        return weights | dict.fromkeys([self.loop, self.call_new], 1 if self.depth else 5)


class FlatWriter(Writer):
    @staticmethod
    def expressions(rng: random.Random) -> FlatExpressions:
        return FlatExpressions(rng, FlatTypes(rng), Machine())

    def digest_call(self, text: str, start: Address, count: int) -> str:
        space = start.block.space
        return f"digest_{space}(out, ({space} uchar *){text} + {start.offset}, {count});"

    def private_variable(self, statements: Statements) -> str:
        type = self.object_type()
        declaration = statements.perform(statements.declaration(type, self.make.braces(type, self.make.fresh)))
        # The others' addresses need not escape, so that an optimizer may take them apart.
        if declaration.declares and self.rng.random() < 0.5:
            self.outputs[f"&{declaration.declares.text}"] = declaration.declares.locate()
        return declaration.text

    def program(self) -> tuple[str, int]:
        constants = [self.variable(f"c{index}", "constant") for index in range(self.rng.randint(0, 1))]
        statements = FlatStatements(self.make)
        parameters = [self.parameter(f"a{index}", space) for index, space in enumerate(BUFFER_SPACES)]
        lines = ["constant char *hidden = (constant char *)a2;", "sum = 1;", self.fill("a3", self.outputs["a3"])]
        lines += [self.variable(f"l{index}", "local") for index in range(self.rng.randint(1, 2))]
        lines += [self.private_variable(statements) for _ in range(self.rng.randint(1, 3))]
        lines += [statements.block(STATEMENTS).text, statements.perform(sequence(self.digests())).text]
        kernel = f"kernel void run(global ulong *out, {', '.join(parameters)}) " + braced("\n".join(lines))
        functions = [function.definition for function in statements.functions]
        parts = [PRELUDE, *self.types.definitions(), *constants, *functions, kernel, ""]
        return "\n".join(parts), self.machine.checksum
