"""Usage: on-driver DRIVER edge_values.py OUTPUT CLANG_FLAG...

Runs every conversion, and vload_half and vstore_half, on edge values, and compares them with exact arithmetic.
"""

import math
import os
import random
import struct
import subprocess
import sys
from fractions import Fraction

IS_VULKAN = os.environ["LLVM2SPV_TEST_DRIVER"] == "lavapipe"
MODES = ["", "_rte", "_rtz", "_rtp", "_rtn"]
ROUND = {"_rte": round, "_rtz": math.trunc, "_rtp": math.ceil, "_rtn": math.floor}
UNSIGNED = {8: "uchar", 16: "ushort", 32: "uint", 64: "ulong"}
NAN = "nan"


class Integer:
    def __init__(self, name, width):
        self.name, self.width = name, width
        self.least = 0 if name.startswith("u") else -(1 << width - 1)
        self.greatest = self.least + (1 << width) - 1

    def decode(self, bits):
        return bits if bits <= self.greatest else bits - (1 << self.width)

    def encode(self, number, _is_negative, mode, saturates=False):
        """None where the result is undefined."""
        if number is NAN:
            return 0 if saturates else None
        if abs(number) != math.inf:
            number = ROUND[mode or "_rtz"](number)
        clamped = max(self.least, min(self.greatest, number))
        return clamped % (1 << self.width) if saturates or clamped == number else None

    def samples(self, rng):
        numbers = {65503, 65504, 65505, 65519, 65520}
        for power in range(self.width):
            numbers |= {(1 << power) + step for step in (-1, 0, 1)}
        for digits in (11, 24, 53):
            for top in range(digits, self.width, 5):
                ties = [1 << top | odd << top - digits for odd in (1, 3)]
                numbers |= {tie + step for tie in ties for step in (-1, 0, 1)}
        numbers |= {rng.getrandbits(self.width) for _ in range(20)}
        return sorted({sign * number % (1 << self.width) for number in numbers for sign in (1, -1)})


class Float:
    def __init__(self, name, width, fraction, code):
        self.name, self.width, self.fraction, self.code = name, width, fraction, code
        self.bias = (1 << width - fraction - 2) - 1
        self.infinity = 2 * self.bias + 1 << fraction

    def decode(self, bits):
        number = struct.unpack("<" + self.code, bits.to_bytes(self.width // 8, "little"))[0]
        return NAN if math.isnan(number) else number if math.isinf(number) else Fraction(number)

    def encode(self, number, is_negative, mode, _saturates=False):
        if number is NAN:
            return NAN
        sign = is_negative << self.width - 1
        if abs(number) in (0, math.inf):
            return sign | (self.infinity if number else 0)
        # Each denominator is a power of two.
        exponent = max(abs(number.numerator).bit_length() - number.denominator.bit_length(), 1 - self.bias)
        steps = abs(ROUND[mode or "_rte"](number / Fraction(2) ** (exponent - self.fraction)))
        is_inward = mode in ("_rtz", "_rtp" if is_negative else "_rtn")
        return sign | min((exponent + self.bias - 1 << self.fraction) + steps, self.infinity - is_inward)

    def samples(self, rng):
        numbers = [Fraction(halves, 2) for halves in (1, 3, 5, 253, 255, 257, 509, 511, 65535, 131071)]
        numbers += [Fraction(2) ** power for power in (0, 7, 8, 15, 16, 31, 32, 63, 64)]
        for narrow in FLOATS:
            least_normal = 1 << narrow.fraction
            for bits in (0, 1, 2, least_normal - 1, least_normal, narrow.infinity // 2, narrow.infinity - 2):
                low, high = narrow.decode(bits), narrow.decode(bits + 1)
                numbers += [low, high, (low + high) / 2, high + (high - low) / 2]
        patterns = {self.encode(number, False, "") + step for number in numbers for step in (-1, 0, 1)} - {-1}
        patterns |= {self.infinity + step for step in (0, 1, 1 << self.fraction - 1)}
        patterns |= {rng.getrandbits(self.width - 1) for _ in range(20)}
        return sorted(bits | sign << self.width - 1 for bits in patterns for sign in (0, 1))


INTEGERS = [Integer(name[start:], width) for width, name in UNSIGNED.items() for start in (0, 1)]
FLOATS = HALF, FLOAT, DOUBLE = Float("half", 16, 10, "e"), Float("float", 32, 23, "f"), Float("double", 64, 52, "d")


def cases(source):
    """Each is a statement that makes `*out` of `x`, the result's type, its mode, and whether it saturates."""
    for target in [*INTEGERS, *FLOATS]:
        is_whole = source in INTEGERS and target in INTEGERS
        for saturation in ["_sat"] if is_whole else ["", "_sat"] if target in INTEGERS else [""]:
            for mode in [""] if is_whole else MODES:
                call = f"convert_{target.name}{saturation}{mode}(x)"
                yield f"*out = as_{UNSIGNED[target.width]}({call})", target, mode, bool(saturation)
    if source is HALF:
        yield "*out = as_uint(vload_half(0, (global half *)in))", FLOAT, "", False
    elif source in FLOATS:
        for mode in MODES:
            yield f"vstore_half{mode}(x, 0, (global half *)out)", HALF, mode, False


def kernel(source):
    statements = [statement for statement, *_ in cases(source)]
    yield f"kernel void from_{source.name}(global ulong *out, global ulong *in) {{"
    yield f"in += get_global_id(0); out += get_global_id(0) * {len(statements)};"
    yield f"{source.name} x = as_{source.name}(({UNSIGNED[source.width]})*in);"
    yield from (f"{statement}; out++;" for statement in statements)
    yield "}"


def may_flush(source, number, target, mode):
    """Whether the device's own instruction sees a denormal float or double, which it may take for zero."""
    if source not in (FLOAT, DOUBLE) or target is HALF or number in (NAN, 0):
        return False
    narrowest = FLOAT if target is FLOAT and mode in ("", "_rte") else source
    return abs(number) < narrowest.decode(1 << narrowest.fraction)


def differences(device, program, source):
    samples, own = source.samples(random.Random(0)), list(cases(source))
    out = device.buffer(bytes(8 * len(samples) * len(own)))
    given = device.buffer(struct.pack(f"<{len(samples)}Q", *samples))
    device.run(program, f"from_{source.name}", [out, given], [len(samples)])
    results = struct.iter_unpack(f"<{len(own)}Q", device.read(out))
    for bits, row in zip(samples, results, strict=True):
        number = source.decode(bits)
        is_negative = bool(bits >> source.width - 1) if source in FLOATS else number < 0
        for (statement, target, mode, saturates), result in zip(own, row, strict=True):
            # Intel's runtime gives the greatest integer here.
            if not IS_VULKAN and number is NAN and "convert_uint_sat" in statement:
                continue
            if "convert" in statement and may_flush(source, number, target, mode):
                continue
            expected = target.encode(number, is_negative, mode, saturates)
            if expected is NAN and target.decode(result) is NAN or expected in (None, result):
                continue
            yield f"{statement}: the {source.name} {bits:x} gives {result:x}, not {expected}"


def main():
    output, *flags = sys.argv[1:]
    sources = [*INTEGERS, *FLOATS]
    with open(f"{output}.cl", "w") as file:
        print("#pragma OPENCL EXTENSION cl_khr_fp16 : enable", file=file)
        for source in sources:
            print(*kernel(source), sep="\n", file=file)
    subprocess.run(["clang-22", *flags, f"{output}.cl", "-o", f"{output}.bc"], check=True)
    target = ["--target-env=vulkan1.2"] if IS_VULKAN else []
    translate = ["translate-checked", *target, f"{output}.spv", f"{output}.bc"]
    subprocess.run(translate, check=True, stdout=subprocess.DEVNULL)
    device = __import__("vulkan_host" if IS_VULKAN else "opencl").Device()
    with open(f"{output}.spv", "rb") as file:
        program = device.build(file.read())
    wrong = [line for source in sources for line in differences(device, program, source)]
    if wrong:
        sys.exit("\n".join(wrong))


main()
