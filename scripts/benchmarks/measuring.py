"""What the benchmarks share: where the tools are, the cost of a process, and Markdown tables."""

import os
import re
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
TARGET = Path(os.environ.get("CARGO_TARGET_DIR") or ROOT / "target")
CACHE = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache")
TOOLS = Path(os.environ.get("LLVM2SPV_TOOLS") or CACHE / "llvm2spv-test").absolute()
LLVM2SPV = os.environ.get("LLVM2SPV") or str(TARGET / "release/llvm2spv")
WHICH_BUILD = "It runs $LLVM2SPV, or else the release build, and the tools from scripts/support/install-test-tools."

# Of the stages that `--timings` prints: those from bytes to a checked module, and the rest of the translation.
READING_STAGES = ["parse", "read", "verify"]
LATER_STAGES = ["builtins", "normalize", "annotate", "infer", "address", "emit"]

Command = Sequence[str | Path]


class CommandError(Exception):
    """A command that did not exit with 0."""


@dataclass
class Seconds:
    wall: float
    cpu: float


def use_tools(*programs: str, built: Sequence[str] = ()) -> None:
    """Puts the test tools on PATH and selects the OpenCL runtime. Exits if llvm2spv or a program is missing."""
    os.environ["PATH"] = f"{TOOLS / 'bin'}{os.pathsep}{os.environ['PATH']}"
    os.environ["OCL_ICD_VENDORS"] = os.environ.get("LLVM2SPV_ICD_VENDORS") or str(TOOLS / "vendors")
    # A peer that crashes would spend seconds on its backtrace.
    os.environ["LLVM_DISABLE_SYMBOLIZATION"] = "1"
    remedies = {
        "cargo build --release --bins --examples": [LLVM2SPV, *built],
        "scripts/support/install-test-tools": programs,
    }
    for remedy, needed in remedies.items():
        if missing := [program for program in needed if not shutil.which(program)]:
            sys.exit(f"{', '.join(missing)} not found; run {remedy}")


@contextmanager
def work_folder(keep: Path | None) -> Iterator[Path]:
    """The folder that the user asked to keep, or else a temporary one."""
    with tempfile.TemporaryDirectory() as scratch:
        folder = keep or Path(scratch)
        folder.mkdir(parents=True, exist_ok=True)
        yield folder


def messages(command: Command) -> str:
    """Runs a command, and gives its standard error."""
    run = subprocess.run(command, capture_output=True, errors="replace")
    if run.returncode:
        raise CommandError(run.stderr.strip().partition("\n")[0] or f"exit {run.returncode}")
    return run.stderr


def seconds(command: Command) -> Seconds:
    """Times a whole process. `posix_spawn` adds the least to it."""
    quiet = [(os.POSIX_SPAWN_OPEN, stream, os.devnull, os.O_WRONLY, 0) for stream in (1, 2)]
    program, environment = shutil.which(command[0]) or command[0], dict(os.environb)
    start = time.perf_counter()
    _, status, usage = os.wait4(os.posix_spawn(program, tuple(command), environment, file_actions=quiet), 0)
    wall = time.perf_counter() - start
    if status:
        raise CommandError(f"{command[0]}: exit {os.waitstatus_to_exitcode(status)}")
    return Seconds(wall, usage.ru_utime + usage.ru_stime)


def peak_bytes(command: Command) -> int:
    """Peak resident memory. Linux counts what a process held before `exec`, so the parent must be a small program."""
    return int(messages(["time", "--format=\n%M", *command]).split()[-1]) << 10


def stage_seconds(module: Path, output: Path, *flags: str) -> dict[str, float]:
    """The wall time of each of llvm2spv's stages, on one thread."""
    report = messages([LLVM2SPV, "--timings", "--single-threaded", *flags, module, "-o", output])
    return {name: float(number) / 1e3 for name, number in re.findall(r"(?m)^(\w+) +([\d.]+) ms", report)}


def milliseconds(time: float) -> str:
    return f"{time * 1e3:,.{2 if time < 0.01 else 1 if time < 0.1 else 0}f} ms"


def megabytes(size: float) -> str:
    return f"{size / 1e6:,.1f} MB"


def print_row(*cells: str) -> None:
    print(f"| {' | '.join(cells)} |", flush=True)


def print_table(heading: Sequence[str], rows: Iterable[Sequence[str]] = ()) -> None:
    """The first column names a row and the others hold figures. `print_row` adds to the table."""
    print()
    print_row(*heading)
    print("|---|" + "--:|" * (len(heading) - 1))
    for row in rows:
        print_row(*row)
