"""Turns the records that a Vulkan kernel's `printf` leaves in its buffer into text."""

import io
import re
import struct
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

CONVERSION = re.compile(r"%(?P<flags>[-+ #0-9.]*)(?:v(?P<lanes>\d+))?(?P<length>hh|hl|h|l)?(?P<letter>[%a-zA-Z])")
LENGTHS = {"hh": 1, "h": 2, "hl": 4, "l": 8}
FLOATS = {2: "e", 4: "f", 8: "d"}


def scalar(flags: str, letter: str, data: bytes) -> str:
    if letter in "fFeEgG":
        (value,) = struct.unpack(FLOATS[len(data)], data)
    else:
        value = int.from_bytes(data[:1] if letter == "c" else data, "little", signed=letter in "di")
    return str(f"%{flags}{letter}" % value)


def convert(conversion: re.Match[str], arguments: Iterator[bytes], texts: Mapping[int, str]) -> str:
    flags, lanes, length, letter = conversion.groups()
    if letter == "%":
        return "%"
    data = next(arguments)
    if letter == "s":
        return f"%{flags}s" % texts[int.from_bytes(data, "little")]
    if lanes:
        size = LENGTHS[length]
        return ",".join(scalar(flags, letter, data[size * lane :][:size]) for lane in range(int(lanes)))
    # A float has the size that the record gives it.
    return scalar(flags, letter, data if letter in "fFeEgG" else data[: LENGTHS.get(length, 4)])


def printed(buffer: bytes, formats: Sequence[Mapping[str, Any]]) -> str:
    texts = {each["id"]: each["text"] for each in formats}
    sizes = {each["id"]: each["argument_sizes"] for each in formats}
    records = io.BytesIO(buffer[4:][: 4 * int.from_bytes(buffer[:4], "little")])

    def record(number: int) -> str:
        arguments = iter([records.read(size) for size in sizes[number]])
        return CONVERSION.sub(lambda conversion: convert(conversion, arguments, texts), texts[number])

    return "".join(record(int.from_bytes(word, "little")) for word in iter(lambda: records.read(4), b""))
