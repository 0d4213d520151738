"""Runs modules on an OpenCL runtime that lives in a process of its own, since runtimes crash and hang."""

import os
import signal
import sys
from concurrent.futures.process import BrokenProcessPool, ProcessPoolExecutor
from functools import cache
from pathlib import Path

sys.path.append(str(Path(__file__).resolve().parents[2] / "lit-tests/tools"))
import opencl  # noqa: E402

# Every kernel is `run(global ulong *checksum, global A *, global B *, constant C *, local D *)`.
BUFFER = bytes((37 * index + 11) % 256 for index in range(1024))
CPU_SECONDS = 10
# Nothing is ever released, so a process is retired before it grows large.
RUNS_PER_PROCESS = 100

device = cache(opencl.Device)


def execute(vendors: str | None, module: bytes, options: str) -> int | str:
    if vendors:
        os.environ["OCL_ICD_VENDORS"] = vendors
    signal.setitimer(signal.ITIMER_PROF, CPU_SECONDS)
    buffers = [device().buffer(contents) for contents in (bytes(8), BUFFER, BUFFER, BUFFER)]
    try:
        program = device().build(module, options)
        device().run(program, "run", [*buffers, opencl.Local(len(BUFFER))], local_size=[1])
    except opencl.OpenCLError as error:
        return str(error)
    return int.from_bytes(device().read(buffers[0]), "little")


class Runtime:
    """The runtime whose `.icd` file is in the folder `vendors`, or the default one."""

    def __init__(self, vendors: str | None = None) -> None:
        self.vendors = vendors
        self.process = ProcessPoolExecutor(1)
        self.runs = 0

    def restart(self) -> None:
        self.process.shutdown()
        self.process, self.runs = ProcessPoolExecutor(1), 0

    def run(self, module: Path, options: str = "") -> int | str:
        """Gives the checksum, or why there is none."""
        if self.runs == RUNS_PER_PROCESS:
            self.restart()
        self.runs += 1
        try:
            return self.process.submit(execute, self.vendors, module.read_bytes(), options).result()
        except BrokenProcessPool:
            self.restart()
            return f"the runtime crashed, or took over {CPU_SECONDS} s"
