"""Builds measure.c for one width, and calls it."""

import ctypes
import struct
import subprocess
from dataclasses import dataclass
from pathlib import Path

from .functions import Function

FORMATS = {16: "e", 32: "f", 64: "d"}
# A count of lanes that vectors of every length divide.
WHOLE_VECTORS = 48 * 64


@dataclass
class Worst:
    error: float
    case: str


class Reference:
    def __init__(self, functions: list[Function], width: int, folder: Path) -> None:
        self.functions, self.width = functions, width
        definitions = [
            f"FUNCTION({index}, ({it.reference}), ({it.size}), ({it.undefined}), {it.hard})"
            for index, it in enumerate(functions)
        ]
        rows = [
            f"{{expect_{index}, harden_{index}, {it.reach}, {it.bound(width)}, {it.arity()}, {it.lanes or 1}}},"
            for index, it in enumerate(functions)
        ]
        (folder / "functions.h").write_text(
            "\n".join([*definitions, "static const Function functions[] = {", *rows, "};"])
        )
        source, library = Path(__file__).with_name("measure.c"), folder / f"measure{width}.so"
        flags = ["-O1", "-ffp-contract=off", "-shared", "-fPIC", f"-DWIDTH={width}", f"-I{folder}"]
        subprocess.run(["clang-22", *flags, source, "-lm", "-o", library], check=True)
        self.library = ctypes.CDLL(str(library))
        self.library.judge.restype = ctypes.c_double

    def arguments(self, function: Function, seed: int, count: int) -> list[bytes]:
        """The arrays of x, y, z and n: the special values, and then at least `count` random ones."""
        index = self.functions.index(function)
        count = count * (function.lanes or 1) + self.library.special_count(index)
        count += -count % WHOLE_VECTORS
        arrays = [ctypes.create_string_buffer(count * size) for size in [self.width // 8] * 3 + [4]]
        self.library.generate(index, ctypes.c_long(seed), count, *arrays)
        return [array.raw for array in arrays]

    def judge(self, function: Function, arguments: list[bytes], results: bytes, flushes: bool) -> Worst:
        position = ctypes.c_int()
        index, count = self.functions.index(function), len(arguments[3]) // 4
        error = self.library.judge(index, flushes, count, *arguments, results, ctypes.byref(position))
        lanes = function.lanes or 1
        first = position.value - position.value % lanes

        def shown(array: bytes) -> str:
            numbers = struct.unpack_from(FORMATS[self.width] * lanes, array, first * self.width // 8)
            return " ".join(f"{number:.17g}" for number in numbers)

        given = [f"{name} = {shown(array)}" for name, array in zip("xyz"[: function.arity()], arguments, strict=False)]
        if ", n)" in function.call:
            given.append(f"n = {struct.unpack_from('i', arguments[3], 4 * first)[0]}")
        return Worst(error, f"{', '.join(given)} gives {shown(results)}")
