"""Runs operations on bfloat, and compares each result with the exact one, rounded once. Arguments go to llvm2spv.

A device may flush subnormal floats, so what it would compute as one is not compared.
"""

import math
import random
import struct
import subprocess
import sys
import tempfile
from fractions import Fraction
from pathlib import Path

import hosts

CASES = 2048
NAN, INFINITY, SIGN = 0x7FC0, 0x7F80, 0x8000
WIDTHS = {"bfloat": 16, "i32": 32, "float": 32, "i64": 64, "double": 64}
EDGES = [0, 1, 0x7F, 0x80, 0x3F80, 0x3F81, 0x3FFF, 0x4040, 0x7F7F, INFINITY, NAN]
chance = random.Random(1)


def value(ty, bits):
    if ty == "bfloat":
        return value("float", bits << 16)
    if ty.startswith("i"):
        return bits
    return struct.unpack("<f" if ty == "float" else "<d", bits.to_bytes(WIDTHS[ty] // 8, "little"))[0]


def signed(bits, width):
    return bits - (bits >> (width - 1) << width)


def rounded(number, mode="tonearest"):
    """The bits of the bfloat for a float, an integer or a Fraction."""
    if number != number:
        return NAN
    sign = SIGN if number < 0 or (number == 0 and math.copysign(1, number) < 0) else 0
    if abs(number) == math.inf:
        return sign | INFINITY
    magnitude = abs(Fraction(number))
    exponent = min(max(math.floor(magnitude * 2**126).bit_length() - 127, -126), 127)
    steps = magnitude / Fraction(2) ** (exponent - 7)
    is_away = mode == ("downward" if sign else "upward")
    if mode == "tonearest" or is_away:
        return sign | min(((exponent + 126) << 7) + (math.ceil(steps) if is_away else round(steps)), INFINITY)
    return sign | min(((exponent + 126) << 7) + math.floor(steps), INFINITY - 1)


def exactly(function):
    """Python's own floats settle infinities, NaNs and the sign of zero."""

    def compute(*numbers):
        if any(0 < abs(number) < 2**-126 for number in numbers):
            return None
        try:
            plain = function(*numbers)
        except (ZeroDivisionError, ValueError):
            return None
        if not all(map(math.isfinite, numbers)):
            return rounded(plain)
        exact = function(*map(Fraction, numbers))
        return None if 0 < abs(exact) < 2**-110 else rounded(exact or plain)

    return compute


def some_bfloat():
    if chance.random() < 0.1:
        return chance.choice(EDGES) | chance.choice([0, SIGN])
    exponent = chance.choice([chance.randrange(255), chance.randrange(120, 135)])
    # Short significands make products that lie between two bfloats.
    return chance.choice([0, SIGN]) | exponent << 7 | chance.choice([chance.randrange(128), 0x40])


def near_tie(ty):
    """Mostly on the middle between two bfloats, or one step of its own type from it."""
    width = WIDTHS[ty]
    if ty.startswith("i"):
        tie = (chance.randrange(256, 512) | 1) << chance.randrange(width - 8)
        tie *= chance.choice([1, -1])
    else:
        tie = some_bfloat() << 16 | chance.choice([0x8000, 0x8000, 0])
        if ty == "double":
            (tie,) = struct.unpack("<Q", struct.pack("<d", value("float", tie)))
    return chance.choice([tie, tie + 1, tie - 1, chance.getrandbits(width)]) % 2**width


def directed(ty, mode):
    call = f'call bfloat @llvm.fptrunc.round.bf16.f{WIDTHS[ty]}({ty} %a, metadata !"round.{mode}")'
    return [ty], call, lambda a: None if ty == "double" and abs(a) < 2**-126 else rounded(a, mode)


THREE = "(bfloat %a, bfloat %b, bfloat %c)"
OPERATIONS = [
    (["bfloat"] * 2, "fadd bfloat %a, %b", exactly(lambda a, b: a + b)),
    (["bfloat"] * 2, "fsub bfloat %a, %b", exactly(lambda a, b: a - b)),
    (["bfloat"] * 2, "fmul bfloat %a, %b", exactly(lambda a, b: a * b)),
    (["bfloat"] * 2, "fdiv bfloat %a, %b", exactly(lambda a, b: a / b)),
    (["bfloat"] * 3, f"call bfloat @llvm.fma.bf16{THREE}", exactly(lambda a, b, c: a * b + c)),
    (["bfloat"], "call bfloat @llvm.sqrt.bf16(bfloat %a)", exactly(math.sqrt)),
    (["bfloat"], "fneg bfloat %a", lambda a: rounded(-a)),
    (["bfloat"], "call bfloat @llvm.fabs.bf16(bfloat %a)", lambda a: rounded(abs(a))),
    (["bfloat"] * 2, "call bfloat @llvm.copysign.bf16(bfloat %a, bfloat %b)", lambda *ab: rounded(math.copysign(*ab))),
    (["float"], "fptrunc float %a to bfloat", rounded),
    (["double"], "fptrunc double %a to bfloat", lambda a: None if abs(a) < 2**-126 else rounded(a)),
    *[([ty], f"uitofp {ty} %a to bfloat", rounded) for ty in ["i32", "i64"]],
    (["i32"], "sitofp i32 %a to bfloat", lambda a: rounded(signed(a, 32))),
    (["i64"], "sitofp i64 %a to bfloat", lambda a: rounded(signed(a, 64))),
    *[directed(ty, mode) for ty in ["float", "double"] for mode in ["towardzero", "upward", "downward"]],
]


def kernel(index, types, instruction):
    loads = "".join(
        f"  %{name}.at = getelementptr [3 x i64], ptr addrspace(1) %in, i64 %id, i64 {position}\n"
        f"  %{name} = load {ty}, ptr addrspace(1) %{name}.at\n"
        for position, (name, ty) in enumerate(zip("abc", types, strict=False))
    )
    return f"""define spir_kernel void @k{index}(ptr addrspace(1) %out, ptr addrspace(1) %in) {{
  %id = call spir_func i64 @_Z13get_global_idj(i32 0)
{loads}  %result = {instruction}
  %target = getelementptr bfloat, ptr addrspace(1) %out, i64 %id
  store bfloat %result, ptr addrspace(1) %target
  ret void
}}
"""


def is_right(device, program, index, types, instruction, oracle):
    cases = [[some_bfloat() if ty == "bfloat" else near_tie(ty) for ty in types] for _ in range(CASES)]
    given = device.buffer(b"".join(struct.pack("<3Q", *[*case, 0, 0][:3]) for case in cases))
    out = device.buffer(bytes(2 * CASES))
    device.run(program, f"k{index}", [out, given], global_size=[CASES])
    compared = 0
    for case, found in zip(cases, struct.unpack(f"<{CASES}H", device.read(out)), strict=True):
        wanted = oracle(*map(value, types, case))
        if wanted is None:
            continue
        compared += 1
        if wanted != (NAN if found & ~SIGN > INFINITY else found):
            print(f"{instruction}: {[hex(bits) for bits in case]} gave {found:#x}, and not {wanted:#x}")
            return False
    return compared > CASES // 4


def main():
    device = hosts.device()
    with tempfile.TemporaryDirectory() as scratch:
        source, module = Path(scratch) / "bfloat.ll", Path(scratch) / "bfloat.spv"
        kernels = [kernel(index, types, text) for index, (types, text, _) in enumerate(OPERATIONS)]
        source.write_text("declare spir_func i64 @_Z13get_global_idj(i32)\n" + "".join(kernels))
        command = ["translate-checked", *hosts.target_options(), module, source, *sys.argv[1:]]
        subprocess.run(command, stdout=subprocess.DEVNULL, check=True)
        program = device.build(module.read_bytes())
    right = sum(is_right(device, program, index, *operation) for index, operation in enumerate(OPERATIONS))
    print(f"{right} of {len(OPERATIONS)} operations are right")
    return 0 if right == len(OPERATIONS) else 1


if __name__ == "__main__":
    sys.exit(main())
