"""Counts a module's misrounded quotients and roots: on the device as it is, and on its two loose forms."""

import math
import random
import sys
from array import array
from pathlib import Path

import hosts

sys.path.append(str(Path(__file__).resolve().parents[4] / "scripts/checks"))
from accuracy.loose_device import loosen  # noqa: E402

COUNT = 2**16
LANES = 8
SPECIAL = [0.0, -0.0, 1.0, -1.0, 3.0, 2.0**-126, 2.0**127, 4 - 2.0**-22, math.inf, -math.inf, math.nan]


def quotient(x, y):
    return x * math.copysign(math.inf, y) if y == 0 else x / y


def root(x):
    return math.nan if x < 0 else math.sqrt(x)


def count_wrong(results, exact):
    """A double has over twice a float's digits, so rounding its quotient or root again is correct."""
    return sum(repr(got) != repr(wanted) for got, wanted in zip(array("f", results), array("f", exact), strict=True))


def arguments(generator, special):
    """Normal numbers follow the special ones, since a device may flush the others."""
    numbers = array("f", generator.randbytes(8 * COUNT))
    return array("f", special + [number for number in numbers if abs(number) >= 2.0**-126])[:COUNT]


generator = random.Random(1)
xs = arguments(generator, [x for x in SPECIAL for _ in SPECIAL])
ys = arguments(generator, SPECIAL * len(SPECIAL))
device = hosts.device()
module = Path(sys.argv[1]).read_bytes()
for variant in (module, loosen(module, 1), loosen(module, -1)):
    buffers = [device.buffer(data) for data in (bytes(4 * COUNT), bytes(4 * COUNT), xs.tobytes(), ys.tobytes())]
    device.run(device.build(variant), "run", buffers, global_size=[COUNT // LANES])
    wrong_quotients = count_wrong(device.read(buffers[0]), map(quotient, xs, ys))
    wrong_roots = count_wrong(device.read(buffers[1]), map(root, xs))
    print(f"{wrong_quotients} wrong quotients, {wrong_roots} wrong roots")
