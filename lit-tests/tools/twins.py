"""Finds the input that `translate-checked` made an OpenCL module from, and translates it for Vulkan."""

import hashlib
import subprocess
import sys
from pathlib import Path

from hosts import DEBUG_INFO, VULKAN_DRIVER, target_options


def translate_for_vulkan(module: Path, twin: Path, *options: str) -> subprocess.CompletedProcess[str]:
    """The options that the module was made with are about OpenCL's drivers, and are left out."""
    digest = hashlib.sha256(module.read_bytes()).hexdigest()
    kept = next(module.parent.glob(f"inputs/{digest}.*"), None)
    if not kept:
        sys.exit(
            f"run-kernel: %translate did not make {module}, so its input is unknown; "
            f"give a Vulkan module too, or say --not-on {VULKAN_DRIVER} REASON"
        )
    command = ["translate-checked", *target_options(VULKAN_DRIVER), str(twin), str(kept), *options]
    return subprocess.run(command, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True)


def make_twin(module: Path) -> Path:
    twin = module.with_suffix(".twin.vk")
    run = translate_for_vulkan(module, twin)
    if not run.returncode and DEBUG_INFO in twin.read_bytes():
        run = translate_for_vulkan(module, twin, "--strip-debug")
    if run.returncode:
        sys.exit(f"{run.stderr}run-kernel: no Vulkan module; if that is right, say --vulkan-refuses MESSAGE")
    return twin


def expect_refusal(module: Path, message: str) -> None:
    run = translate_for_vulkan(module, module.with_suffix(".twin.vk"))
    if run.returncode != 1 or not run.stderr.startswith("llvm2spv: ") or message not in run.stderr:
        sys.exit(f"{run.stderr}run-kernel: the input of {module} is not refused for Vulkan with `{message}`")
