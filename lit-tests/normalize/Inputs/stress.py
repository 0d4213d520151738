"""Translates and validates the random modules that llvm-stress makes from a range of seeds."""

import argparse
import subprocess
import sys
import tempfile
from pathlib import Path


def failure(seed, size, folder):
    module = folder / "stress.ll"
    subprocess.run(["llvm-stress-22", f"-seed={seed}", f"-size={size}", "-o", module], check=True)
    done = subprocess.run(
        ["translate-checked", folder / "stress.spv", module], capture_output=True, text=True, check=False
    )
    return f"seed {seed}: {done.stderr.strip()}" if done.returncode else None


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("count", type=int)
    parser.add_argument("--first", type=int, default=1, metavar="SEED")
    parser.add_argument("--size", type=int, default=100, help="about how many instructions a module has")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        seeds = range(options.first, options.first + options.count)
        failures = [report for seed in seeds if (report := failure(seed, options.size, Path(scratch)))]
    print(*failures, f"{options.count - len(failures)} of {options.count} modules are valid", sep="\n")
    return 1 if failures else 0


if __name__ == "__main__":
    sys.exit(main())
