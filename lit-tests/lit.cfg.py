"""The lit configuration. `scripts/lit` prepares the environment that it reads."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path
from typing import Any

import lit.formats

# lit defines these two before it runs this file.
config: Any = globals()["config"]
lit_config: Any = globals()["lit_config"]

REQUIRED_TOOLS = [
    *["FileCheck", "not", "split-file", "spirv-as", "spirv-dis", "spirv-val", "glslangValidator", "csmith"],
    *["clang-14", "clang-19", "clang-22", "llvm-as-14", "llvm-as-22", "llvm-spirv-14"],
]
INHERITED_VARIABLES = [
    *["HOME", "CARGO_HOME", "CARGO_TARGET_DIR", "RUSTUP_HOME", "OCL_ICD_VENDORS"],
    *["LLVM2SPV_TOOLS", "LLVM2SPV_ICD_VENDORS", "LLVM2SPV_VULKAN_DRIVER"],
]

if "LLVM2SPV" not in os.environ or "output" not in lit_config.params:
    lit_config.fatal("run the tests with scripts/lit")
if missing := [tool for tool in REQUIRED_TOOLS if not shutil.which(tool)]:
    lit_config.fatal(f"{', '.join(missing)} not found; run scripts/support/install-test-tools")

tests = Path(__file__).resolve().parent
root = tests.parent
product = Path(os.environ["LLVM2SPV"]).resolve()

config.name = "llvm2spv"
config.test_format = lit.formats.ShTest(execute_external=True, force_execute_external=True)
config.suffixes = [".ll", ".cl", ".clcpp", ".spvasm", ".test", ".comp", ".vert", ".frag", ".glsl"]
config.excludes = ["Inputs", "tools"]
config.test_source_root = str(tests)
config.test_exec_root = lit_config.params["output"]

config.environment["PATH"] = os.pathsep.join([str(product.parent), os.environ["PATH"]])
config.environment["LLVM2SPV"] = str(product)
config.environment["PYTHONPATH"] = str(tests / "tools")
config.environment["PYTHONPYCACHEPREFIX"] = str(Path(config.test_exec_root) / "pycache")
for name in INHERITED_VARIABLES:
    if name in os.environ:
        config.environment[name] = os.environ[name]

config.substitutions += [
    ("%root", str(root)),
    ("%fixtures", str(root / "llvm-fixtures")),
    ("%python", sys.executable),
    ("%c-api", f"-I{root}/capi/include -L{product.parent} -Wl,-rpath,{product.parent} -lllvm2spv"),
    ("%translate", "translate-checked %t.spv"),
    ("%vulkan", "translate-checked --target-env=vulkan1.2 %t.vk.spv"),
    ("%print-after", "print-after %t.spv"),
    ("%opencl", "-c -emit-llvm --target=spir64 -cl-std=CL2.0 -Xclang -finclude-default-header"),
]

validator = subprocess.run(["spirv-val", "--version"], capture_output=True, text=True, check=True).stdout
if (year := re.search(r"SPIRV-Tools v?(\d{4})\.", validator)) and int(year[1]) >= 2026:
    config.available_features.add("spirv-tools-2026")
if shutil.which("llvm-spirv-19"):
    config.available_features.add("llvm-spirv-19")
