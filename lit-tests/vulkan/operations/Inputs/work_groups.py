"""Compares the kernels of work-groups.cl with sums and extremes in Python."""

import itertools
import math
import random
import struct
import sys
from pathlib import Path

import vulkan_host


def sums(values, group, _):
    totals = list(itertools.accumulate(values, initial=0))
    width, height, _ = group
    depth = len(values) // (width * height)
    source = width // 2 + width * (height - 1 + height * (depth // 2))
    return [totals[-1:] * len(values), totals[1:], totals[:-1], [values[source]] * len(values)]


def votes(values, _, very_first):
    return [[very_first in values] * len(values), [very_first not in values] * len(values)]


def extremes(least, greatest):
    def scans(values, *_):
        return [
            list(itertools.accumulate(values[:-1], min, initial=greatest)),
            list(itertools.accumulate(values[:-1], max, initial=least)),
        ]

    return scans


# The kernel, its format, the lists that it gives for a group, the group's size, and the last global size.
CASES = [
    ("sums", "i", sums, (1, 1, 1), 2),
    ("sums", "i", sums, (65, 1, 1), 2),
    ("sums", "i", sums, (1024, 1, 1), 1),
    # The last group is smaller.
    ("sums", "i", sums, (5, 9, 3), 7),
    ("votes", "i", votes, (70, 1, 1), 2),
    ("extremes_of_uint", "I", extremes(0, 2**32 - 1), (70, 1, 1), 2),
    ("extremes_of_long", "q", extremes(-(2**63), 2**63 - 1), (70, 1, 1), 2),
    ("extremes_of_float", "f", extremes(-math.inf, math.inf), (70, 1, 1), 2),
]
MAX_LISTS = 4


def main():
    device = vulkan_host.Device()
    program = device.build(Path(sys.argv[1]).read_bytes())
    generator = random.Random(1)
    wrong = total = 0
    for kernel, code, lists_of, group, depth in CASES:
        items = (*group[:2], depth)
        count, size = math.prod(items), math.prod(group)
        values = generator.sample(range(0 if code == "I" else -9999, 9999), count)
        given = device.buffer(struct.pack(f"{count}{code}", *values))
        out = device.buffer(bytes(MAX_LISTS * count * struct.calcsize(code)))
        device.run(program, kernel, [out, given], global_size=items, local_size=group)
        found = list(struct.iter_unpack(f"{count}{code}", device.read(out)))
        for first in range(0, count, size):
            for index, expected in enumerate(lists_of(values[first : first + size], group, values[0])):
                total += 1
                if list(found[index][first : first + size]) != expected:
                    wrong += 1
                    print(f"{kernel}, groups of {group}: list {index} is wrong from work-item {first}")
    print(f"{wrong} of {total} lists are wrong")


main()
