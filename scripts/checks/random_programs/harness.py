"""Takes programs through clang, llvm2spv, spirv-val and the drivers, and compares each checksum with the right one."""

import argparse
import itertools
import os
import random
import re
import shutil
import subprocess
import sys
import tempfile
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache, partial
from pathlib import Path

from hosts import DEBUG_INFO, DRIVERS, OPENCL_DRIVERS, VULKAN_DRIVER, target_options

from .optimizer import reoptimize
from .runtime import Runtime

HERE = Path(__file__).resolve().parent
ROOT = HERE.parents[2]
LLVM2SPV = os.environ.get("LLVM2SPV", str(ROOT / "target/debug/llvm2spv"))
SECONDS = 120
LAVAPIPE_LANES = 8
OPENCL = ["--target=spir64", "-emit-llvm", "-w"]
# The least that each driver needs. Mesa takes only this form of debug info.
PLAIN_FLAGS = {"intel": [], "rusticl": ["--spirv-debug-info-version=nonsemantic-shader-100"], VULKAN_DRIVER: []}
TAILORED_FLAGS = {"intel": ["--driver=intel-cpu"], "rusticl": ["--driver=mesa"], VULKAN_DRIVER: []}
# The one refusal that a program may meet; docs/llvm-ir.md has the reason.
CYCLIC_INITIALIZER = "the initializer reaches the variable's own address"


@dataclass
class Program:
    source: str
    checksum: int
    flags: tuple[str, ...] = ()
    # Changes the IR's text after clang has optimized it.
    rewrite: Callable[[str], str] | None = None


@dataclass
class Language:
    flag: str
    # The drivers that cannot run its programs, each with the reason.
    not_on: dict[str, str]


OPENCL_1_2 = Language("-cl-std=CL1.2", {})
OPENCL_2_0 = Language("-cl-std=CL2.0", {"rusticl": "no generic pointers, and no variables in global memory"})


@dataclass
class Configuration:
    clang: int
    level: int
    debug: bool

    def command(self) -> list[str]:
        return [f"clang-{self.clang}", f"-O{self.level}", *["-g"] * self.debug]

    def __str__(self) -> str:
        return "".join(self.command())


CONFIGURATIONS = [Configuration(clang, level, g) for g in (False, True) for level in range(4) for clang in (14, 22)]


class Unusable(Exception):
    """A program that tells nothing about llvm2spv."""


class Refused(Exception):
    """A program that SPIR-V cannot hold."""


class Failed(Exception):
    """A finding, of some kind that is counted."""

    def __init__(self, kind: str, details: str) -> None:
        super().__init__(f"{kind}: {details}")
        self.kind = kind


def call(*command: str | Path) -> subprocess.CompletedProcess[str]:
    return subprocess.run(command, capture_output=True, text=True, errors="replace", timeout=SECONDS)


def run_on_host(compiler: list[str], source: Path) -> int | str:
    """Gives the checksum, or why there is none."""
    executable = source.with_name("host")
    if call(*compiler, "-w", source, HERE / "host.c", "-o", executable).returncode:
        return "does not compile on the host"
    run = call(executable)
    return "does not finish on the host" if run.returncode else int(run.stdout)


def compile_program(program: Program, language: Language, configuration: Configuration, folder: Path) -> Path:
    source, text, bitcode = (folder / f"program.{suffix}" for suffix in ("cl", "ll", "bc"))
    source.write_text(program.source)
    output = ["-S", "-o", str(text)] if program.rewrite else ["-c", "-o", str(bitcode)]
    flags = [*OPENCL, language.flag, *program.flags]
    if (clang := call(*configuration.command(), *flags, source, *output)).returncode:
        error = re.search(r"error: (.*)", clang.stderr)
        # Without the quoted names and types, errors of one kind count together.
        cause = re.sub(r" *(\(.*\)|'.*')", "", error[1]) if error else "a crash"
        raise Unusable(f"clang rejects it: {cause}")
    if program.rewrite:
        text.write_text(program.rewrite(text.read_text()))
        subprocess.run([f"llvm-as-{configuration.clang}", text, "-o", bitcode], check=True)
    return bitcode


def cached(entry: Path, folder: Path, make: Callable[[], int]) -> int:
    """Remembers what `make` does: it puts a program in the folder and gives its checksum, or finds it unusable."""
    outcome, files = entry / "outcome", ["program.cl", "program.bc"]
    if not outcome.exists():
        entry.mkdir(parents=True, exist_ok=True)
        try:
            text = str(make())
            for name in files:
                shutil.copy(folder / name, entry)
        except Unusable as cause:
            text = str(cause)
        outcome.write_text(text)
    if not (text := outcome.read_text()).isdigit():
        raise Unusable(text)
    for name in files:
        shutil.copy(entry / name, folder)
    return int(text)


def translate(bitcode: Path, driver: str, is_tailored: bool, *more_inputs: str) -> Path:
    flags = [*more_inputs, *(TAILORED_FLAGS if is_tailored else PLAIN_FLAGS)[driver]]
    module = translate_with(bitcode, driver, flags)
    if driver == VULKAN_DRIVER and DEBUG_INFO in module.read_bytes():
        return translate_with(bitcode, driver, [*flags, "--strip-debug"])
    return module


def translate_with(bitcode: Path, driver: str, flags: list[str]) -> Path:
    module = bitcode.with_name(f"{driver}.spv" if bitcode.stem == "program" else f"{bitcode.stem}.spv")
    try:
        run = call(LLVM2SPV, bitcode, *target_options(driver), *flags, "-o", module)
    except subprocess.TimeoutExpired:
        raise Failed("no module", f"llvm2spv is still running after {SECONDS} s") from None
    if run.returncode == 1 and CYCLIC_INITIALIZER in run.stderr:
        raise Refused(CYCLIC_INITIALIZER)
    if run.returncode:
        raise Failed("no module", f"exit {run.returncode}: {run.stderr!r:.300}")
    environment = [word for option in target_options(driver) for word in option.split("=")]
    if (validator := call("spirv-val", *environment, module)).returncode:
        raise Failed("invalid output", f"{validator.stderr!r:.300}")
    return module


def run_bitcode_on_host(bitcode: Path) -> int | str:
    """To the host's back end, all address spaces are one."""
    text = bitcode.with_suffix(".host.ll")
    listing = call("llvm-dis-22", bitcode, "-o", "-").stdout
    listing = re.sub(r"\bspir_(func|kernel) |^target .*", "", listing, flags=re.MULTILINE)
    text.write_text(re.sub(r'"target-features"="[^"]*"', "nounwind", listing))
    return run_on_host(["clang-22", "-O0"], text)


def run_module_on_host(module: Path) -> int | str:
    """Takes the runtime out of the picture. This fails for a module that calls builtins."""
    bitcode = module.with_name("read-back.bc")
    if not shutil.which("llvm-spirv-19") or call("llvm-spirv-19", "-r", module, "-o", bitcode).returncode:
        return "llvm-spirv-19 is missing, or cannot read it"
    return run_bitcode_on_host(bitcode)


def run_in_full_sub_group(runtime: Runtime, bitcode: Path) -> int | str:
    """Lavapipe 22 lets lanes without a work-item go on looping, and then cuts every later loop short."""
    copy = Path(shutil.copy(bitcode, bitcode.with_name("full-sub-group.bc")))
    module = translate(copy, runtime.driver, False, str(HERE / "full_sub_group.cl"))
    return runtime.run(module, kernel="run_first", items=LAVAPIPE_LANES)


def opinion_of(other: Runtime, first: Runtime, module: Path, bitcode: Path) -> int | str:
    """What another runtime makes of the module or, if it is of another API, of its own translation."""
    if target_options(other.driver) == target_options(first.driver):
        return other.run(module)
    try:
        return other.run(translate(bitcode, other.driver, is_tailored=False))
    except (Refused, Failed) as cause:
        return str(cause)


def option_parser(description: str | None) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(description=description, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--first", type=int, default=0, metavar="SEED")
    parser.add_argument("--count", type=int, default=100, help="how many usable programs to check")
    parser.add_argument("--all-configurations", action="store_true", help="compile each program in all 16 ways")
    parser.add_argument("--reoptimize", action="store_true", help="run random passes of opt after clang")
    parser.add_argument("--driver", choices=DRIVERS, help="judge by this driver, and not by those for OpenCL")
    parser.add_argument("--tailored", action="store_true", help="tell llvm2spv which driver each module is for")
    parser.add_argument("--full-sub-group", action="store_true", help="on lavapipe, leave no lane without a work-item")
    parser.add_argument("--second-runtime", metavar="FOLDER", help="ask the runtime whose .icd file is here, too")
    parser.add_argument("--second-vulkan", metavar="MANIFEST", help="ask this Vulkan driver, too")
    parser.add_argument("--cache", type=Path, metavar="FOLDER", help="keep compiled programs here, and reuse them")
    parser.add_argument("--keep", type=Path, default=ROOT / "target/random-programs", metavar="FOLDER")
    return parser


class Campaign:
    def __init__(
        self, name: str, generate: Callable[[int, Path], Program], language: Language, options: argparse.Namespace
    ) -> None:
        self.name, self.generate, self.language, self.options = name, generate, language, options
        if options.driver in language.not_on:
            sys.exit(f"not on {options.driver}: {language.not_on[options.driver]}")
        # All of these give an opinion on a failure. The judges must give the checksum.
        self.runtimes = [Runtime(driver) for driver in DRIVERS if driver not in language.not_on]
        # lavapipe compiles these programs slowly, and judges only on request.
        judges = [options.driver] if options.driver else OPENCL_DRIVERS
        self.judges = [runtime for runtime in self.runtimes if runtime.driver in judges]
        if options.second_runtime:
            self.runtimes.append(Runtime("intel", options.second_runtime))
        if options.second_vulkan:
            self.runtimes.append(Runtime(VULKAN_DRIVER, options.second_vulkan))
        self.verdicts: Counter[str] = Counter()
        self.causes: Counter[str] = Counter()

    def check(self, runtime: Runtime, checksum: int, bitcode: Path) -> None:
        module = translate(bitcode, runtime.driver, self.options.tailored)
        fills_lanes = self.options.full_sub_group and runtime.driver == VULKAN_DRIVER
        result = run_in_full_sub_group(runtime, bitcode) if fills_lanes else runtime.run(module)
        if result == checksum:
            return
        on_host = run_bitcode_on_host(bitcode)
        if self.options.reoptimize and on_host != checksum:
            raise Unusable("opt changes its result")
        opinions = {runtime.name: result}
        if runtime.driver == VULKAN_DRIVER:
            opinions[f"{runtime.name} in a full sub-group"] = run_in_full_sub_group(runtime, bitcode)
        else:
            source, flags = bitcode.with_suffix(".cl"), f"{self.language.flag} -w"
            opinions[f"{runtime.name} with -cl-opt-disable"] = runtime.run(module, "-cl-opt-disable")
            opinions[f"{runtime.name} on the source"] = runtime.run(source, flags)
        for other in self.runtimes:
            if other is not runtime:
                opinions[other.name] = opinion_of(other, runtime, module, bitcode)
        opinions["the bitcode on the host"] = on_host
        if runtime.driver != VULKAN_DRIVER:
            opinions["the module on the host"] = run_module_on_host(module)
        lines = [
            f"  {who}: {'right' if answer == checksum else f'{answer!r:.300}'}" for who, answer in opinions.items()
        ]
        kind = "wrong checksum" if isinstance(result, int) else "no checksum"
        raise Failed(f"{kind} on {runtime.name}", "\n".join([f"it must be {checksum}", *lines]))

    def judge(self, label: str, checksum: int, folder: Path) -> str:
        verdict = "right"
        for runtime in self.judges:
            try:
                self.check(runtime, checksum, folder / "program.bc")
            except Refused as cause:
                self.causes[f"refused on {runtime.name}: {cause}"] += 1
                verdict = "failed" if verdict == "failed" else "refused"
            except Failed as finding:
                kept = self.options.keep / label
                shutil.copytree(folder, kept, dirs_exist_ok=True)
                print(f"{kept}: {finding}", flush=True)
                self.causes[f"failed: {finding.kind}"] += 1
                verdict = "failed"
        return verdict

    def compile(self, seed: int, program: Callable[[], Program], configuration: Configuration, folder: Path) -> int:
        """Leaves the source and its bitcode in the folder, and gives the checksum."""
        bitcode = compile_program(program(), self.language, configuration, folder)
        if self.options.reoptimize and not reoptimize(bitcode, random.Random(seed)):
            raise Unusable("opt fails on it")
        return program().checksum

    def try_seed(self, seed: int) -> bool:
        """Tells whether the seed's program was usable."""
        every = self.options.all_configurations
        configurations = CONFIGURATIONS if every else [CONFIGURATIONS[seed % len(CONFIGURATIONS)]]
        with tempfile.TemporaryDirectory() as scratch:
            folder = Path(scratch)
            program = cache(partial(self.generate, seed, folder))
            try:
                for configuration in configurations:
                    label = f"{self.name}-{seed}-{configuration}{'-reoptimized' * self.options.reoptimize}"
                    make = partial(self.compile, seed, program, configuration, folder)
                    checksum = cached(self.options.cache / label, folder, make) if self.options.cache else make()
                    self.verdicts[self.judge(label, checksum, folder)] += 1
            except Unusable as cause:
                self.causes[f"replaced: {cause}"] += 1
                return False
        return True

    def run(self) -> int:
        first, count = self.options.first, self.options.count
        # The bound ends a run in which nothing is usable, as when a compiler is broken.
        usable = list(itertools.islice(filter(self.try_seed, range(first, first + 2 * count + 10)), count))
        for runtime in self.runtimes:
            runtime.stop()
        verdicts = ", ".join(f"{self.verdicts[verdict]} {verdict}" for verdict in ("right", "refused", "failed"))
        judges = " and ".join(runtime.name for runtime in self.judges)
        print(f"{len(usable)} programs, seeds {first} to {max(usable, default=first)}, on {judges}: {verdicts}")
        for driver, reason in self.language.not_on.items():
            print(f"  not on {driver}: {reason}")
        for cause, times in sorted(self.causes.items()):
            print(f"  {times} {cause}")
        return 1 if self.verdicts["failed"] or len(usable) < count else 0
