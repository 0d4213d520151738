"""The cases of the differential test: each operation that is rewritten, on many types.

A case is the code that computes `%r` from the operands `%a`, `%b` and `%c`.
"""

import math
from collections.abc import Callable
from dataclasses import dataclass
from itertools import product

from operands import Type

WIDTHS = [1, 2, 7, 8, 13, 16, 24, 32, 33, 48, 63, 64, 65, 96, 128, 129, 200, 256, 1024]
VECTORS = [(1, 1), (1, 4), (1, 11), (3, 5), (8, 32), (16, 6), (24, 3), (32, 1), (32, 4), (32, 5), (64, 7), (72, 2)]
INTEGER_VECTORS = [Type(*shape) for shape in VECTORS]
INTEGERS = [*map(Type, WIDTHS), *INTEGER_VECTORS]
FLOATS = [Type(bits, lanes, True) for bits, lanes in product([16, 32, 64], [None, 1, 4, 5])]
FLOAT_VECTORS = [t for t in FLOATS if t.lanes]
I32 = Type(32)


@dataclass
class Case:
    result: Type
    operands: list[Type]
    code: str
    # Given one lane of each operand, gives lanes for which the result is defined.
    mend: Callable = lambda *lanes: lanes


def intrinsic(name, result, operands, overloads, immediates=""):
    """The text parser declares an intrinsic where it is first called."""
    arguments = ", ".join(f"{t} %{letter}" for t, letter in zip(operands, "abc", strict=False))
    return f"call {result} @llvm.{name}.{'.'.join(t.suffix for t in overloads)}({arguments}{immediates})"


def uniform(name, t, count, immediates="", **options):
    return Case(t, [t] * count, "%r = " + intrinsic(name, t, [t] * count, [t], immediates), **options)


def divisible(t):
    least, minus_one = 1 << t.bits - 1, (1 << t.bits) - 1

    def mend(dividend, divisor):
        divisor = divisor or 1
        return (0 if (dividend, divisor) == (least, minus_one) else dividend), divisor

    return mend


def shiftable(t):
    return lambda value, amount: (value, amount % t.bits)


def arithmetic(random):
    for t in INTEGERS:
        for op in ["add", "sub", "mul", "and", "or", "xor"]:
            yield op, Case(t, [t, t], f"%r = {op} {t} %a, %b")
        for op in ["udiv", "sdiv", "urem", "srem"]:
            yield op, Case(t, [t, t], f"%r = {op} {t} %a, %b", divisible(t))
        for op in ["shl", "lshr", "ashr"]:
            yield op, Case(t, [t, t], f"%r = {op} {t} %a, %b", shiftable(t))
            yield f"{op} by constant", Case(t, [t], f"%r = {op} {t} %a, {t.constant(random.randrange(t.bits))}")
        for predicate in ["eq", "ne", "ugt", "uge", "ult", "ule", "sgt", "sge", "slt", "sle"]:
            yield predicate, Case(t.integers(1), [t, t], f"%r = icmp {predicate} {t} %a, %b")
        for condition in dict.fromkeys([Type(1), t.integers(1)]):
            yield "select", Case(t, [condition, t, t], f"%r = select {condition} %a, {t} %b, {t} %c")
        yield "freeze", Case(t, [t, t], f"%s = add {t} %a, %b\n%r = freeze {t} %s")
    for t in map(Type, WIDTHS):
        labels = dict.fromkeys([1, 0, (1 << t.bits) - 1, 1 << t.bits - 1])
        targets = " ".join(f"{t} {label}, label %{'xy'[index % 2]}" for index, label in enumerate(labels))
        code = f"switch {t} %a, label %z [{targets}]\nx: br label %z\ny: br label %z\n"
        yield "switch", Case(t, [t, t], code + f"z: %r = phi {t} [%a, %x], [%b, %y], [1, %entry]")


def convertible(source, target, signed):
    limit = 1 << target.bits - signed

    def mend(encoding):
        number = source.number(encoding)
        fits = math.isfinite(number) and -limit * signed <= math.trunc(number) < limit
        return (encoding if fits else 0,)

    return mend


def conversions(random):
    for t in INTEGERS:
        for other in (t.integers(bits) for bits in random.sample(WIDTHS, 4) if bits != t.bits):
            for op in ["zext", "sext"] if other.bits > t.bits else ["trunc"]:
                yield op, Case(other, [t], f"%r = {op} {t} %a to {other}")
        for f, (letter, signed) in product((Type(bits, t.lanes, True) for bits in [16, 32, 64]), [("u", 0), ("s", 1)]):
            # Beyond 128 bits, LLVM's own conversion to a float does not overflow to infinity.
            in_range = (lambda n: (n % (1 << 127),)) if t.bits > 128 else Case.mend
            yield f"{letter}itofp", Case(f, [t], f"%r = {letter}itofp {t} %a to {f}", in_range)
            yield f"fpto{letter}i", Case(t, [f], f"%r = fpto{letter}i {f} %a to {t}", convertible(f, t, signed))
            if t.bits <= 128:
                yield f"fpto{letter}i.sat", Case(t, [f], "%r = " + intrinsic(f"fpto{letter}i.sat", t, [f], [t, f]))
    for total in [1, 4, 8, 15, 16, 24, 32, 48, 64, 96, 128, 160, 192, 256]:
        shapes = [Type(total), *(Type(bits, total // bits) for bits in range(1, total + 1) if total % bits == 0)]
        shapes += [Type(bits, total // bits, True) for bits in [32, 64] if total % bits == 0]
        for source, target in (random.sample([t for t in shapes if t.count <= 64], 2) for _ in range(6)):
            # Through an operation, so that the cast is not merely a load of another type.
            code = f"%s = select i1 %c, {source} %a, {source} %b\n%r = bitcast {source} %s to {target}"
            yield "bitcast", Case(target, [source, source, Type(1)], code)


def integer_intrinsics(random):
    for t in INTEGERS:
        for name in ["smin", "smax", "umin", "umax", "sadd.sat", "uadd.sat", "ssub.sat", "usub.sat"]:
            yield name, uniform(name, t, 2)
        for name in ["sshl.sat", "ushl.sat"]:
            yield name, uniform(name, t, 2, mend=shiftable(t))
        for name in ["abs", "ctlz", "cttz"]:
            yield name, uniform(name, t, 1, ", i1 false")
        for name in ["ctpop", "bitreverse", *["bswap"] * (t.bits % 16 == 0)]:
            yield name, uniform(name, t, 1)
        # lli cannot compile the remainder that a funnel shift of a wide, odd integer needs.
        for name in ["fshl", "fshr"] * (t.bits not in [129, 200]):
            amount = t.constant(random.getrandbits(min(t.bits, 12)))
            for kind, low, by in [
                ("", "%b", "%c"),
                ("rotate", "%a", "%c"),
                ("constant", random.choice(["%a", "%b"]), amount),
            ]:
                yield (
                    f"{name} {kind}",
                    Case(t, [t] * 3, f"%r = call {t} @llvm.{name}.{t.suffix}({t} %a, {t} {low}, {t} {by})"),
                )
        for name in ["scmp", "ucmp"]:
            result = t.integers(random.choice([2, 8, 32]))
            yield name, Case(result, [t, t], "%r = " + intrinsic(name, result, [t, t], [result, t]))
        for sign, op in product("su", ["add", "sub", "mul"]):
            name, pair = f"{sign}{op}.with.overflow", f"{{{t}, {t.integers(1)}}}"
            code = f"%s = {intrinsic(name, pair, [t, t], [t])}\n%r = extractvalue {pair} %s, "
            yield name, Case(t.integers(1), [t, t], code + "1")
        if t.bits in [7, 8, 16, 24, 32, 64] and not t.lanes:
            yield "clmul", uniform("clmul", t, 2)
            for name in ["smul.fix.sat", "umul.fix.sat", "sdiv.fix.sat", "udiv.fix.sat"]:
                yield name, uniform(name, t, 2, f", i32 {random.randrange(1, t.bits - 1)}", mend=divisible(t))


def float_intrinsics(random):
    for t in FLOATS:
        for name in ["minimum", "maximum", "minimumnum", "maximumnum", "copysign"]:
            yield name, uniform(name, t, 2)
        for name in ["floor", "ceil", "trunc", "round", "roundeven", "rint", "fabs"]:
            yield name, uniform(name, t, 1)
        for classes in [random.getrandbits(10), 1 << random.randrange(10), random.choice([3, 96, 144, 504, 516])]:
            code = "%r = " + intrinsic("is.fpclass", t.integers(1), [t], [t], f", i32 {classes}")
            yield "is.fpclass", Case(t.integers(1), [t], code)
        for predicate in ["true", "false", "one", "ule"]:
            yield f"fcmp {predicate}", Case(t.integers(1), [t, t], f"%r = fcmp {predicate} {t} %a, %b")
        if t.bits > 16:
            yield "canonicalize", uniform("canonicalize", t, 1)
            whole, exponent = t.integers(64), t.integers(32)
            for name in ["llrint"] if t.lanes else ["llrint", "llround"]:
                yield (
                    name,
                    Case(whole, [t], "%r = " + intrinsic(name, whole, [t], [whole, t]), convertible(t, whole, 1)),
                )
            code = "%r = " + intrinsic("ldexp", t, [t, exponent], [t, exponent])
            yield "ldexp", Case(t, [t, exponent], code, lambda x, n: (x, n % 80 - 40))
            for name, second, overloads in [("frexp", exponent, [t, exponent]), ("modf", t, [t])]:
                pair = f"{{{t}, {second}}}"
                for index, result in enumerate([t, second]):
                    code = f"%s = {intrinsic(name, pair, [t], overloads)}\n%r = extractvalue {pair} %s, {index}"
                    yield name, Case(result, [t], code, convertible(t, Type(200), 1))


def reductions(t):
    names = (
        ["fminimum", "fmaximum"] if t.is_float else ["add", "mul", "and", "or", "xor", "smin", "smax", "umin", "umax"]
    )
    for name in names:
        yield f"reduce.{name}", Case(t.scalar, [t], "%r = " + intrinsic(f"vector.reduce.{name}", t.scalar, [t], [t]))
    for name in ["fadd", "fmul"] * (t.is_float and t.bits > 16):
        code = "%r = " + intrinsic(f"vector.reduce.{name}", t.scalar, [t.scalar, t], [t])
        yield f"reduce.{name}", Case(t.scalar, [t.scalar, t], code)


def vectors(random):
    for t in INTEGER_VECTORS + FLOAT_VECTORS:
        yield from reductions(t)
        mask, index, double = t.integers(1), Type(random.choice([7, 32, 100])), Type(t.bits, 2 * t.lanes, t.is_float)
        lane = f"%i = urem {index} %c, {t.lanes}\n"
        yield "extractelement", Case(t.scalar, [t, t, index], f"{lane}%r = extractelement {t} %a, {index} %i")
        yield (
            "insertelement",
            Case(t, [t, t.scalar, index], f"{lane}%r = insertelement {t} %a, {t.scalar} %b, {index} %i"),
        )
        picks = [f"i32 {random.randrange(2 * t.lanes)}" for _ in range(random.choice([1, 4, 7]))]
        code = f"%r = shufflevector {t} %a, {t} %b, <{len(picks)} x i32> <{', '.join(picks)}>"
        yield "shufflevector", Case(Type(t.bits, len(picks), t.is_float), [t, t], code)
        yield "reverse", uniform("vector.reverse", t, 1)
        if t.lanes > 1:
            for name in ["vector.splice.left", "vector.splice.right"]:
                yield name, uniform(name, t, 2, f", i32 {random.randrange(1, t.lanes)}")
        yield "interleave", Case(double, [t, t], "%r = " + intrinsic("vector.interleave2", double, [t, t], [double]))
        code = f"%s = {intrinsic('vector.deinterleave2', f'{{{t}, {t}}}', [double], [double])}\n"
        yield "deinterleave", Case(t, [double], code + f"%r = extractvalue {{{t}, {t}}} %s, 1")
        yield (
            "vector.extract",
            Case(t, [double], "%r = " + intrinsic("vector.extract", t, [double], [t, double], f", i64 {t.lanes}")),
        )
        code = "%r = " + intrinsic("vector.insert", double, [double, t], [double, t], f", i64 {t.lanes}")
        yield "vector.insert", Case(double, [double, t], code)
        yield (
            "cttz.elts",
            Case(I32, [mask], "%r = " + intrinsic("experimental.cttz.elts", I32, [mask], [I32, mask], ", i1 false")),
        )
        code = "%r = " + intrinsic("get.active.lane.mask", mask, [I32, I32], [mask, I32])
        yield "active.lane.mask", Case(mask, [I32, I32], code, lambda base, count: (base % 9, count % 17 + 1))
        if t.bits in [8, 16, 32, 64]:
            yield from masked(t, mask)


def masked(t, mask):
    """Memory is a variable that starts as `%a`. Gathers and scatters take its lanes in reverse."""
    operands, order = [t, mask, t], ", ".join(f"i16 {lane}" for lane in reversed(range(t.lanes)))
    memory = (
        f"%m = alloca {t}\nstore {t} %a, ptr %m\n%p = getelementptr {t.scalar}, ptr %m, <{t.lanes} x i16> <{order}>\n"
    )
    start, each = "ptr %m", f"<{t.lanes} x ptr> %p"
    for name, place in [("load", start), ("expandload", start), ("gather", each)]:
        yield name, Case(t, operands, memory + f"%r = call {t} @llvm.masked.{name}({place}, {mask} %b, {t} %c)")
    for name, place in [("store", start), ("compressstore", start), ("scatter", each)]:
        code = f"call void @llvm.masked.{name}({t} %c, {place}, {mask} %b)\n%r = load {t}, ptr %m"
        yield name, Case(t, operands, memory + code)
    if t.lanes == 4:
        yield "compress", Case(t, operands, "%r = " + intrinsic("experimental.vector.compress", t, operands, [t]))


def atomics(random):
    integer = ["xchg", "add", "sub", "and", "nand", "or", "xor", "max", "min", "umax", "umin"]
    integer += ["uinc_wrap", "udec_wrap", "usub_cond", "usub_sat"]
    for t in [*map(Type, [8, 16, 32, 64]), *(t for t in FLOATS if not t.lanes)]:
        # The result is a window of 16 bytes, with the location at a random place in it.
        def around(operation, t=t):
            place = "ptr addrspace(1) %p"
            code = f"%p = getelementptr {t}, ptr addrspace(1) %out, i32 {random.randrange(64 // t.bits)}\n"
            code += f"store {t} %a, {place}\n{operation.replace('PLACE', place)}\n"
            code += f"%q = getelementptr i8, ptr addrspace(1) %out, i32 8\nstore {t} %old, ptr addrspace(1) %q\n"
            return Case(
                Type(t.bits, 128 // t.bits, t.is_float),
                [t] * 3,
                code + f"%r = load <{128 // t.bits} x {t}>, ptr addrspace(1) %out, align 8",
            )

        for op in ["xchg", "fadd", "fsub", "fmaximum", "fminimum"] if t.is_float else integer:
            ordering = random.choice(["monotonic", "acquire", "release", "acq_rel", "seq_cst"])
            yield f"atomicrmw {op}", around(f"%old = atomicrmw {op} PLACE, {t} %b {ordering}")
        align = f"align {t.size}"
        yield (
            "load and store",
            around(f"%old = load atomic {t}, PLACE acquire, {align}\nstore atomic {t} %b, PLACE release, {align}"),
        )
        if not t.is_float:
            code = f"%s = cmpxchg PLACE, {t} %b, {t} %c release acquire\n%found = extractvalue {{{t}, i1}} %s, 0\n"
            code += f"%hit = extractvalue {{{t}, i1}} %s, 1\n%old = select i1 %hit, {t} 77, {t} %found"
            yield "cmpxchg", around(code)


FAMILIES = {
    family.__name__: family
    for family in [arithmetic, conversions, integer_intrinsics, float_intrinsics, vectors, atomics]
}
