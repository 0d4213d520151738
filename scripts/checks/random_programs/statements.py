"""Random statements. Each is run on the machine as it is made, and dropped if it does something undefined."""

import itertools
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass

from .c_types import INT, UNSIGNED, Array, Pointer, Record, Scalar, Type, Vector, declare
from .expressions import Expressions, Place, Value, literal, member_of, pointed_to, retry
from .machine import Bytes, Undefined, encode_integer, require, widen

MAX_DEPTH = 3


@dataclass
class Statement:
    text: str
    run: Callable[[], None]
    declares: Place | None = None


Maker = Callable[[], Statement]


@dataclass
class Function:
    name: str
    parameters: list[Place]
    body: Statement
    result_type: Type
    result: Value
    definition: str


def sequence(statements: list[Statement]) -> Statement:
    def run() -> None:
        for statement in statements:
            statement.run()

    return Statement("\n".join(statement.text for statement in statements), run)


def braced(text: str) -> str:
    return "{\n  " + text.replace("\n", "\n  ") + "\n}"


def is_value(place: Place) -> bool:
    return not isinstance(place.type, Array)


class Statements:
    # What every function takes before its own parameters: each name, and its declaration.
    context: dict[str, str] = {}
    has_generic_space = True

    def __init__(self, expressions: Expressions) -> None:
        self.make, self.rng, self.machine = expressions, expressions.rng, expressions.machine
        self.program_scope = list(expressions.roots)
        self.functions: list[Function] = []
        self.serials = itertools.count()
        self.depth = 0

    def name(self, prefix: str) -> str:
        return f"{prefix}{next(self.serials)}"

    @contextmanager
    def nested(self) -> Iterator[None]:
        """An inner scope, whose statements are only tried out."""
        require(self.depth < MAX_DEPTH)
        saved = list(self.make.roots), list(self.make.counters), self.depth
        self.depth += 1
        try:
            with self.machine.rehearsal():
                yield
        finally:
            self.make.roots, self.make.counters, self.depth = saved

    def observe(self) -> Statement:
        return self.observe_place(self.make.place(lambda place: isinstance(place.type, Scalar | Vector)))

    def observe_place(self, place: Place) -> Statement:
        value, text, start, scalar = self.make.load(place), place.text, 0, place.type
        if isinstance(scalar, Vector):
            lane = self.rng.randrange(scalar.count)
            text, start, scalar = f"{text}.s{lane}", lane * scalar.lane.size, scalar.lane
        assert isinstance(scalar, Scalar)
        if scalar.is_float:
            text = f"__builtin_astype({text}, {UNSIGNED[scalar.size].name})"
        part = slice(start, start + scalar.size)
        return Statement(f"mix({text});", lambda: self.machine.mix(widen(value.evaluate()[part], scalar)))

    def compare(self) -> Statement:
        """Observes the distance between two places of one object."""
        first = self.make.place()
        second = self.make.place(lambda place: place.locate().block is first.locate().block)
        space = first.space if first.space == second.space else "generic"
        left, right = (f"({space} uchar *)&{place.text}" for place in (first, second))
        operator = self.rng.choice(["-", "==", "<"])

        def run() -> None:
            require(first.locate().block is second.locate().block)
            distance = first.locate().offset - second.locate().offset
            self.machine.mix({"-": distance, "==": distance == 0, "<": distance < 0}[operator])

        return Statement(f"mix({left} {operator} {right});", run)

    def store(self, place: Place, value: Value) -> Statement:
        require(place.space != "constant")
        return Statement(f"{place.text} = {value.text};", lambda: self.machine.write(place.locate(), value.evaluate()))

    def overwrite(self, place: Place) -> Statement:
        return self.store(place, self.make.value(place.type))

    def assign(self) -> Statement:
        return self.overwrite(self.make.place(lambda place: isinstance(place.type, Scalar | Vector)))

    def link(self) -> Statement:
        place = self.make.place(lambda place: isinstance(place.type, Pointer) and place.locate().block.writable)
        return self.overwrite(place)

    def copy_record(self) -> Statement:
        target = self.make.place(lambda place: isinstance(place.type, Record))
        source = self.make.place_of(target.type)

        def evaluate() -> Bytes:
            here, there = target.locate(), source.locate()
            require(here.block is not there.block or abs(here.offset - there.offset) >= target.type.size)
            return self.machine.load(there, target.type)

        return self.store(target, Value(source.text, evaluate))

    def move_bytes(self) -> Statement:
        target, source = self.make.place(), self.make.place()
        size = self.rng.choice([target.type.size, source.type.size, self.rng.randint(1, 24)])
        # clang takes the alignment of a pointer's type for granted.
        to, origin = (pointed_to(place.text, place.type, place.space, place.locate) for place in (target, source))
        if self.rng.random() < 0.25:
            byte = self.rng.choice([0, 0x5A])
            text = f"__builtin_memset(&{to.text}, {byte}, {size});"
            return Statement(text, lambda: self.machine.write(to.locate(), [byte] * size))
        text = f"__builtin_memmove(&{to.text}, &{origin.text}, {size});"
        return Statement(text, lambda: self.machine.write(to.locate(), self.machine.read(origin.locate(), size)))

    def declaration(self, type: Type, value: Value) -> Statement:
        name = self.name("v")
        text = f"{declare(type, name)} = {value.text};"
        return Statement(
            text, lambda: self.machine.define(name, type, value.evaluate()), self.make.variable(name, type)
        )

    def argument(self) -> tuple[Type, Value]:
        """Mostly an address, and otherwise a copy."""
        if self.rng.random() < 0.3:
            place = self.make.place(is_value)
            return place.type, self.make.load(place)
        place = self.make.place(lambda place: not isinstance(place.type, Scalar) or self.rng.random() < 0.2)
        if self.has_generic_space and place.space != "constant" and self.rng.random() < 0.4:
            place = self.make.cast_space(place, "generic")
        return Pointer(place.space, place.type), self.make.address_of(place)

    def declare_copy(self) -> Statement:
        return self.declaration(*self.argument())

    def declare_fresh(self) -> Statement:
        type = self.make.types.any()
        require(type.size <= 96)
        return self.declaration(type, self.make.braces(type, self.make.fresh))

    def scoped(self, body: Statement) -> None:
        with self.machine.scope():
            body.run()

    def branch(self) -> Statement:
        condition, arms = self.make.condition(), []
        for _ in range(2):
            with self.nested():
                arms.append(self.block(self.rng.randint(1, 2)))
        text = f"if {condition.text} {braced(arms[0].text)} else {braced(arms[1].text)}"
        return Statement(text, lambda: self.scoped(arms[1 - condition.evaluate()]))

    def advance(self, cursor: Place) -> Statement:
        """Moves a pointer along a list or an array."""
        assert isinstance(pointer := cursor.type, Pointer)
        path = self.make.walk(cursor)[1:]
        found = [self.make.load(place) for place in path if place.type == pointer]
        found += [self.make.address_of(place) for place in path if Pointer(place.space, place.type) == pointer]
        found = [value for value in found if value.text != f"&(*{cursor.text})"]
        require(found)
        return self.store(cursor, self.rng.choice(found))

    def maybe_advance(self) -> list[Statement]:
        cursors = [root for root in self.make.roots if isinstance(root.type, Pointer)][-3:]
        with suppress(Undefined):
            require(cursors)
            return [retry(lambda: self.perform(self.advance(self.rng.choice(cursors))), 5)]
        return []

    def loop(self, step: Statement | None = None) -> Statement:
        counter = self.name("i")
        with self.nested():
            self.machine.define(counter, INT, encode_integer(0, INT.size), writable=False)
            self.make.counters.append(counter)
            body = sequence([self.block(self.rng.randint(1, 3)), *([step] if step else self.maybe_advance())])

        def iterate(times: int) -> None:
            for index in range(times):
                with self.machine.scope():
                    self.machine.define(counter, INT, encode_integer(index, INT.size), writable=False)
                    body.run()

        for times in range(self.rng.randint(2, 8), 1, -1):
            with suppress(Undefined), self.machine.rehearsal():
                iterate(times)
                break
        else:
            raise Undefined
        bound = self.rng.choice([str(times), f"N({times})"])
        text = f"for (int {counter} = 0; {counter} < {bound}; {counter}++) {braced(body.text)}"
        return Statement(text, lambda: iterate(times))

    def ring(self) -> Statement:
        """Links records into a ring, and goes round it."""
        record = self.rng.choice(self.make.types.records)
        member = self.rng.choice(record.members)
        if not isinstance(pointer := member.type, Pointer) or pointer.pointee is not record:
            raise Undefined
        nodes = [self.make.place_of(record, pointer.space) for _ in range(3)]
        with self.nested():
            statements = [
                self.perform(self.store(member_of(node, member), self.make.address_of(following)))
                for node, following in itertools.pairwise([*nodes, nodes[0]])
            ]
            statements.append(self.perform(self.declaration(pointer, self.make.address_of(nodes[0]))))
            cursor = self.make.roots[-1]
            step = self.store(cursor, self.make.load(member_of(self.make.follow(cursor, pointer, literal(0)), member)))
            whole = sequence([*statements, self.loop(step)])
        return Statement(whole.text, whole.run, cursor)

    def bind(self, parameters: list[Place], arguments: list[Value]) -> None:
        for parameter, data in zip(parameters, [argument.evaluate() for argument in arguments], strict=True):
            self.machine.define(parameter.text, parameter.type, data)

    def call(self, function: Function, arguments: list[Value]) -> Statement:
        def evaluate() -> Bytes:
            with self.machine.scope():
                self.bind(function.parameters, arguments)
                function.body.run()
                result = function.result.evaluate()
            if isinstance(function.result_type, Pointer):
                self.machine.target(result, function.result_type)
            return result

        passed = [*self.context, *(argument.text for argument in arguments)]
        text = f"{function.name}({', '.join(passed)})"
        return self.declaration(function.result_type, Value(text, evaluate))

    def call_new(self) -> Statement:
        types, arguments = zip(*(self.argument() for _ in range(self.rng.randint(1, 3))), strict=True)
        parameters = [self.make.variable(self.name("p"), type) for type in types]
        with self.nested():
            self.bind(parameters, list(arguments))
            self.make.roots, self.make.counters = [*self.program_scope, *parameters], []
            body = self.block(self.rng.randint(1, 5))
            result_type, result = self.argument()
        name = self.name("f")
        prefix = self.rng.choice(["static ", ""]) + self.rng.choice(["__attribute__((noinline)) "] * 2 + [""])
        declared = [*self.context.values(), *(declare(parameter.type, parameter.text) for parameter in parameters)]
        head = declare(result_type, f"{name}({', '.join(declared)})")
        definition = f"{prefix}{head} " + braced(f"{body.text}\nreturn {result.text};")
        self.functions.append(Function(name, parameters, body, result_type, result, definition))
        return self.call(self.functions[-1], list(arguments))

    def call_again(self) -> Statement:
        require(self.functions)
        function = self.rng.choice(self.functions)
        return self.call(function, [self.make.value(parameter.type) for parameter in function.parameters])

    def perform(self, statement: Statement) -> Statement:
        with self.machine.rehearsal():
            statement.run()
        statement.run()
        if statement.declares:
            self.make.roots.append(statement.declares)
        return statement

    def weights(self) -> dict[Maker, int]:
        weights: dict[Maker, int] = {self.observe: 10, self.link: 10, self.assign: 5, self.declare_copy: 4}
        weights |= {self.declare_fresh: 2, self.compare: 1, self.copy_record: 2, self.move_bytes: 1}
        weights |= {self.call_again: 4, self.branch: 1, self.ring: 6}
        return weights | dict.fromkeys([self.loop, self.call_new], 1 if self.depth else 6)

    def statement(self) -> Statement:
        weights = self.weights()
        known = len(self.functions)
        try:
            return self.perform(self.rng.choices(list(weights), list(weights.values()))[0]())
        except Undefined:
            del self.functions[known:]
            raise

    def links(self, count: int) -> Statement:
        """Stores pointers, so that later statements have some to follow."""
        statements = []
        for _ in range(count):
            with suppress(Undefined):
                statements.append(self.perform(self.link()))
        return sequence(statements)

    def block(self, length: int) -> Statement:
        return sequence([retry(self.statement, 100) for _ in range(length)])
