"""Optimizes bitcode further, in ways that clang does not for SPIR, to get other IR for the same checksum."""

import random
import subprocess
from pathlib import Path

# SPIR has no cost model, so only another target's makes the vectorizers act. The data layout stays.
TARGET = ["-mtriple=x86_64", "-mattr=+avx512f,+avx512bw,+avx512vl", "-disable-simplify-libcalls"]
EAGER = ["-slp-threshold=-20", "-slp-vectorize-non-power-of-2", "-force-vector-width=4"]
LEVELS = ["default<O1>", "default<O3>", "default<Oz>", "lto<O2>"]
MODULE_PASSES = ["globalopt", "ipsccp", "deadargelim", "constmerge", "cgscc(argpromotion)", "cgscc(inline)"]
FUNCTION_PASSES = """
    sroa mem2reg reg2mem instcombine<no-verify-fixpoint> aggressive-instcombine early-cse gvn gvn-hoist sink memcpyopt
    dse reassociate jump-threading correlated-propagation
    simplifycfg<switch-to-lookup;hoist-common-insts;sink-common-insts> lower-switch fix-irreducible unify-loop-exits
    flatten-cfg mergereturn div-rem-pairs loop-mssa(licm) loop(loop-rotate) loop(indvars) loop(loop-idiom)
    loop(loop-reduce) loop-unroll loop-vectorize slp-vectorizer load-store-vectorizer vector-combine scalarizer
    separate-const-offset-from-gep slsr nary-reassociate infer-alignment
""".split()  # noqa: SIM905


def pipeline(rng: random.Random) -> str:
    steps = [f"function({name})" for name in rng.choices(FUNCTION_PASSES, k=rng.randint(2, 12))]
    steps += rng.choices(MODULE_PASSES, k=rng.randint(0, 3)) + rng.choices(LEVELS, k=rng.randint(0, 1))
    rng.shuffle(steps)
    return ",".join(steps)


def reoptimize(bitcode: Path, rng: random.Random) -> bool:
    """Rewrites the file, and tells whether LLVM got through."""
    flags = [*TARGET, *(flag for flag in EAGER if rng.random() < 0.5), f"-passes={pipeline(rng)}"]
    steps = [["-passes=forceattrs", "-force-remove-attribute=optnone"], flags, ["-mtriple=spir64"]]
    commands = (["opt-22", *step, str(bitcode), "-o", str(bitcode)] for step in steps)
    return all(subprocess.run(command, capture_output=True).returncode == 0 for command in commands)
