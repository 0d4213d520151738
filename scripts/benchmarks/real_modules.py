"""Real modules in three sizes, compiled by clang 19 from the kernels in Debian's darktable and hashcat packages.

They are other people's code, so they are fetched when first needed and kept under the tools folder.
"""

import os
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

from measuring import TOOLS

FOLDER = TOOLS / "benchmark"

# What hashcat's host program would define.
HASHCAT = ["KERNEL_STATIC", "INCLUDE_PATH=.", "XM2S(x)=#x", "M2S(x)=XM2S(x)", "DEVICE_TYPE=4", "LOCAL_MEM_TYPE=1"]
HASHCAT += [*(f"DGST_R{word}={word}" for word in range(4)), "DGST_ELEM=4", "KERN_TYPE=0", "FIXED_LOCAL_SIZE=8"]
HASHCAT += ["SCRYPT_N=1024", "SCRYPT_R=1", "SCRYPT_P=1", "SCRYPT_TMTO=1", "SCRYPT_TMP_ELEM=8", "VECT_SIZE=1"]
# For AMD, hashcat's library is static, and a module keeps what it calls. Otherwise it holds the whole library.
USED_PARTS = ["VENDOR_ID=1", "amd_bitalign(high,low,shift)=(uint)(upsample(high,low)>>((shift)%32))"]
WHOLE_LIBRARY = ["VENDOR_ID=64"]
MEDIUM = ["m00000_a0", "m01500_a3", "m03200", "m06211", "m08900", "m13100_a3", "m17200_a1", "m21700", "m22000"]
LARGE = ["m00000_a0", "m01800"]


@dataclass
class Recipe:
    package: str
    folder: str
    patterns: list[str]
    optimization: str
    defines: list[str]


def hashcat(modes: list[str], optimization: str, defines: list[str]) -> Recipe:
    files = [f"{mode}-pure.cl" for mode in modes]
    return Recipe("hashcat-data", "usr/share/hashcat/OpenCL", files, optimization, HASHCAT + defines)


SIZES = {
    "small": Recipe("darktable", "usr/share/darktable/kernels", ["*.cl"], "-O2", []),
    "medium": hashcat(MEDIUM, "-O2", USED_PARTS),
    "large": hashcat(LARGE, "-O0", WHOLE_LIBRARY),
}


def sources(recipe: Recipe) -> list[Path]:
    kernels = FOLDER / recipe.package
    if not kernels.exists():
        print(f"downloading {recipe.package}", file=sys.stderr)
        with tempfile.TemporaryDirectory(dir=FOLDER) as scratch:
            subprocess.run(["apt-get", "-qq", "download", recipe.package], cwd=scratch, check=True)
            subprocess.run(["dpkg-deb", "--extract", *Path(scratch).glob("*.deb"), scratch], check=True)
            Path(scratch, recipe.folder).rename(kernels)
    found = [sorted(kernels.glob(pattern)) for pattern in recipe.patterns]
    if not all(found):
        sys.exit(f"{kernels} lacks some of {' '.join(recipe.patterns)}")
    return [source for matches in found for source in matches]


def modules(size: str) -> list[Path]:
    recipe, folder = SIZES[size], FOLDER / size
    folder.mkdir(parents=True, exist_ok=True)
    clang = ["clang-19", "-c", "-emit-llvm", "--target=spir64", "-cl-std=CL1.2", "-w", recipe.optimization]
    clang += [f"-D{define}" for define in recipe.defines]

    def build(source: Path) -> Path:
        module = folder / f"{source.stem}.bc"
        if not module.exists():
            print(f"compiling {source.name}", file=sys.stderr)
            subprocess.run([*clang, source.name, "-o", module], cwd=source.parent, check=True)
        return module

    with ThreadPoolExecutor(os.cpu_count()) as pool:
        return list(pool.map(build, sources(recipe)))
