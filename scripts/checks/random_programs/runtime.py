"""Runs modules on an OpenCL runtime that lives in a process of its own, since runtimes crash and hang."""

import os
import signal
import sys
from concurrent.futures.process import BrokenProcessPool, ProcessPoolExecutor
from ctypes import byref, c_char_p, c_void_p
from functools import cache
from pathlib import Path

sys.path.append(str(Path(__file__).resolve().parents[3] / "lit-tests/tools"))
import opencl  # noqa: E402

# Every kernel is `run(global ulong *checksum, global A *, global B *, constant C *, local D *)`.
BUFFER = bytes((37 * index + 11) % 256 for index in range(1024))
CPU_SECONDS = 10
# Nothing is ever released, so a process is retired before it grows large.
RUNS_PER_PROCESS = 100

device = cache(opencl.Device)


def build(path: Path, options: str) -> c_void_p:
    if path.suffix == ".spv":
        return device().build(path.read_bytes(), options)
    program = device().create(
        "clCreateProgramWithSource", device().context, 1, byref(c_char_p(path.read_bytes())), None
    )
    device().call("clBuildProgram", program, 0, None, options.encode(), None, None)
    return program


def execute(vendors: str | None, path: Path, options: str) -> int | str:
    if vendors:
        os.environ["OCL_ICD_VENDORS"] = vendors
    signal.setitimer(signal.ITIMER_PROF, CPU_SECONDS)
    buffers = [device().buffer(contents) for contents in (bytes(8), BUFFER, BUFFER, BUFFER)]
    try:
        program = build(path, options)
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

    def run(self, path: Path, options: str = "") -> int | str:
        """Runs a module or a source file. Gives the checksum, or why there is none."""
        if self.runs == RUNS_PER_PROCESS:
            self.restart()
        self.runs += 1
        try:
            return self.process.submit(execute, self.vendors, path, options).result()
        except BrokenProcessPool:
            self.restart()
            return f"the runtime crashed, or took over {CPU_SECONDS} s"
