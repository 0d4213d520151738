"""The drivers that tests run on, and what the hosts for OpenCL and for Vulkan have in common."""

import os
from dataclasses import dataclass
from typing import Any

OPENCL_DRIVERS = ("intel", "rusticl")
VULKAN_DRIVER = "lavapipe"
DRIVERS = (*OPENCL_DRIVERS, VULKAN_DRIVER)
# The driver that `on-driver` has started this process for, if it has.
DRIVER = os.environ.get("LLVM2SPV_TEST_DRIVER")
# Debian 12's validation layer wrongly refuses a DebugTypePointer to anything but a scalar. So a Vulkan module that
# imports this set goes to spirv-val, and the one that runs is translated with --strip-debug.
DEBUG_INFO = b"NonSemantic.Shader.DebugInfo"


class DriverError(Exception):
    """A module or a launch that could not be run."""


@dataclass
class Local:
    """An argument in work-group memory."""

    size: int


def target_options(driver: str | None = DRIVER) -> list[str]:
    """What tells llvm2spv and translate-checked to make a module that the driver takes."""
    return ["--target-env=vulkan1.2"] if driver == VULKAN_DRIVER else []


def device() -> Any:
    """An `opencl.Device` or a `vulkan_host.Device`. Only the Python that `on-driver` starts has Vulkan's bindings."""
    if DRIVER == VULKAN_DRIVER:
        import vulkan_host

        return vulkan_host.Device()
    import opencl

    return opencl.Device()
