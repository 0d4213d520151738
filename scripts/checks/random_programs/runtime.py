"""Runs modules on a runtime that lives in a process of its own, since runtimes crash and hang."""

import os
import signal
import subprocess
import sys
from contextlib import suppress
from ctypes import byref, c_char_p
from functools import cache
from multiprocessing.connection import Connection, Pipe
from pathlib import Path

import hosts

TOOLS = Path(hosts.__file__).parent

# Every kernel is `run(global ulong *checksum, global A *, global B *, constant C *, local D *)`.
BUFFER = bytes((37 * index + 11) % 256 for index in range(1024))
CPU_SECONDS = 10
# Nothing is ever released, so a process is retired before it grows large.
RUNS_PER_PROCESS = 100

device = cache(hosts.device)


def build(path: Path, options: str) -> object:
    if hosts.DRIVER == hosts.VULKAN_DRIVER:
        return device().build(path.read_bytes())
    if path.suffix == ".spv":
        return device().build(path.read_bytes(), options)
    program = device().create(
        "clCreateProgramWithSource", device().context, 1, byref(c_char_p(path.read_bytes())), None
    )
    device().call("clBuildProgram", program, 0, None, options.encode(), None, None)
    return program


def execute(path: Path, options: str, kernel: str, items: int) -> int | str:
    signal.setitimer(signal.ITIMER_PROF, CPU_SECONDS)
    buffers = [device().buffer(contents) for contents in (bytes(8), BUFFER, BUFFER, BUFFER)]
    try:
        program = build(path, options)
        device().run(program, kernel, [*buffers, hosts.Local(len(BUFFER))], [items], [items])
    except hosts.DriverError as error:
        return str(error)
    return int.from_bytes(device().read(buffers[0]), "little")


def serve() -> None:
    """Answers requests on the socket that is the standard input. A driver may print to the standard output."""
    requests = Connection(os.dup(sys.stdin.fileno()))
    with suppress(EOFError):
        while True:
            requests.send(execute(*requests.recv()))


class Runtime:
    """One of the tests' drivers, or a substitute: a folder with an `.icd` file, or a Vulkan driver's manifest."""

    def __init__(self, driver: str, substitute: str | None = None) -> None:
        self.driver, self.substitute = driver, substitute
        self.name = substitute or driver
        self.start()

    def start(self) -> None:
        self.connection, other_end = Pipe()
        variable = "LLVM2SPV_VULKAN_DRIVER" if self.driver == hosts.VULKAN_DRIVER else "LLVM2SPV_ICD_VENDORS"
        environment = os.environ | {"PYTHONPATH": str(TOOLS)} | ({variable: self.substitute} if self.substitute else {})
        with other_end:
            command = [str(TOOLS / "on-driver"), self.driver, __file__]
            self.process = subprocess.Popen(command, stdin=other_end.fileno(), env=environment)
        self.runs = 0

    def stop(self) -> None:
        self.process.kill()
        self.process.wait()
        self.connection.close()

    def restart(self) -> None:
        self.stop()
        self.start()

    def run(self, path: Path, options: str = "", kernel: str = "run", items: int = 1) -> int | str:
        """Runs a module or a source file. Gives the checksum, or why there is none."""
        if self.runs == RUNS_PER_PROCESS:
            self.restart()
        self.runs += 1
        try:
            self.connection.send((path, options, kernel, items))
            answer: int | str = self.connection.recv()
        except (EOFError, ConnectionError):
            self.restart()
            return f"the driver crashed, or took over {CPU_SECONDS} s"
        return answer


if __name__ == "__main__":
    serve()
