"""Compares the kernels of integers.cl with Python's exact integers."""

import itertools
import random
import struct
import sys
from pathlib import Path

import vulkan_host

FORMATS = {"char": "b", "short": "h", "int": "i", "long": "q"}
TYPES = [(sign + name, 1) for name in FORMATS for sign in ("", "u")] + [("char", 2), ("uint", 4), ("long", 2)]
RANDOM_TRIPLES = 164


def exact(a, b, c, bits, least, is_vector):
    """The results in the kernel's order, before they wrap."""
    mask = (1 << bits) - 1

    def saturated(number):
        return min(max(number, least), least + mask)

    def rotated(amount):
        return (a & mask) << amount % bits | (a & mask) >> (bits - amount % bits)

    is_chosen = c >> (bits - 1) & 1 if is_vector else c
    remainder = abs(a) % abs(b & ~3 | 2)
    return [
        *[abs(a), abs(a - b), saturated(a + b), saturated(a - b)],
        *[(a + b) >> 1, (a + b + 1) >> 1, sorted([a, b, c])[1]],
        *[a * b >> bits, (a * b >> bits) + c, saturated(a * b + c)],
        *[rotated(b), rotated(5), rotated(64)],
        *[bits - (a & mask).bit_length(), (a & -a).bit_length() - 1 if a else bits, (a & mask).bit_count()],
        *[a & ~c | b & c, b if is_chosen else a, -remainder if a < 0 else remainder],
    ]


def operands(bits, least, generator):
    top = 1 << (bits - 1)
    edges = [0, 1, -1, top - 1, top, top + 1]
    triples = list(itertools.product(edges, repeat=3))
    for _ in range(RANDOM_TRIPLES):
        triples.append(tuple(generator.getrandbits(generator.randint(1, bits)) for _ in range(3)))
        triples.append(tuple(generator.getrandbits(bits) << generator.randrange(bits) for _ in range(3)))
    return [[(number - least) % (1 << bits) + least for number in triple] for triple in triples]


def main():
    device = vulkan_host.Device()
    program = device.build(Path(sys.argv[1]).read_bytes())
    generator = random.Random(1)
    wrong = total = 0
    for name, lanes in TYPES:
        is_unsigned = name.startswith("u")
        code = FORMATS[name[1:]].upper() if is_unsigned else FORMATS[name]
        bits = 8 * struct.calcsize(code)
        least = 0 if is_unsigned else -(1 << (bits - 1))
        triples = operands(bits, least, generator)
        count = len(triples)
        expected = [exact(a, b, c, bits, least, lanes > 1) for a, b, c in triples]
        given = device.buffer(struct.pack(f"{3 * count}{code}", *itertools.chain(*zip(*triples, strict=True))))
        out = device.buffer(bytes(count * len(expected[0]) * bits // 8))
        kernel = f"of_{name}{lanes if lanes > 1 else ''}"
        device.run(program, kernel, [out, given], global_size=[count // lanes])
        for index, (found,) in enumerate(struct.iter_unpack(code, device.read(out))):
            function, case = divmod(index, count)
            total += 1
            if (found - expected[case][function]) % (1 << bits):
                wrong += 1
                print(f"{kernel}: function {function} of {triples[case]} gives {found}")
    print(f"{wrong} of {total} results are wrong")


main()
