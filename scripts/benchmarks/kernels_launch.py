"""How the kernels of kernels.cl are launched.

As a script under `on-driver`, it takes a module and a number of runs. For each kernel it prints a line of JSON, with
the least CPU time of a dispatch and the output.
"""

import json
import random
import struct
import sys
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

from measuring import ROOT

sys.path.append(str(ROOT / "lit-tests/tools"))
import hosts

SOURCE = ROOT / "scripts/benchmarks/kernels.cl"
SIDE, GROUP_SIZE = 512, 64
WORK_ITEMS = {
    "matrix_multiply": SIDE * SIDE,
    "n_body": 4096,
    "hash": SIDE * SIDE,
    "stencil": SIDE * SIDE,
    "pointer_walk": 16 * SIDE,
    "unroll_hints": SIDE * SIDE,
    "restricted": SIDE,
    "pure_calls": 128 * SIDE,
    "block_copies": 64 * SIDE,
    "mandelbrot": SIDE * SIDE,
}


def input_bytes() -> bytes:
    rng = random.Random(0)
    return struct.pack(f"{SIDE * SIDE}f", *(rng.random() for _ in range(SIDE * SIDE)))


class Clock:
    def __init__(self, runs: int) -> None:
        self.runs, self.least = runs, 0.0

    def measure(self, dispatch: Callable[[], None]) -> None:
        """The first dispatch does not count, since Mesa generates the machine code in it."""
        dispatch()
        times = []
        for _ in range(self.runs):
            start = time.process_time()
            dispatch()
            times.append(time.process_time() - start)
        self.least = min(times)


def timed_vulkan_device(clock: Clock) -> Any:
    """It submits the same commands again and again, so that the pipeline is made once."""
    import vulkan_device
    import vulkan_host

    class TimedDevice(vulkan_device.LogicalDevice):
        def submit(self, commands: Any) -> None:
            clock.measure(partial(super().submit, commands))

    return vulkan_host.Device(TimedDevice)


def main(module: Path, clock: Clock) -> None:
    is_vulkan = hosts.DRIVER == hosts.VULKAN_DRIVER
    device = timed_vulkan_device(clock) if is_vulkan else hosts.device()
    program, contents = device.build(module.read_bytes()), input_bytes()
    source = device.buffer(contents)
    for kernel, items in WORK_ITEMS.items():
        out = device.buffer(bytes(len(contents)))
        launch = partial(device.run, program, kernel, [out, source], [items], [GROUP_SIZE])
        if is_vulkan:
            launch()
        else:
            clock.measure(launch)
        print(json.dumps({"kernel": kernel, "seconds": clock.least, "output": device.read(out).hex()}))


if __name__ == "__main__":
    main(Path(sys.argv[1]), Clock(int(sys.argv[2])))
