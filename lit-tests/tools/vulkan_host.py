"""Runs the kernels of a Vulkan module as `opencl` does those of an OpenCL module. Start it with `on-driver lavapipe`.

It knows a module only through `llvm2spv reflect`.
"""

import itertools
import json
import os
import struct
import subprocess
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from hosts import Local
from vulkan_device import Buffer, Dispatch, Instance, LogicalDevice, VulkanError

__all__ = ["Argument", "Device", "Local", "Memory", "Program", "VulkanError"]

# The most work-items in a group whose size the caller leaves open.
MAX_CHOSEN_GROUP = 128


class Memory:
    """A buffer. Modules with different features run on different logical devices, and it moves to where it is used."""

    def __init__(self, contents: bytes) -> None:
        self.contents: bytes | memoryview = contents
        self.buffer: Buffer | None = None

    def address_on(self, device: LogicalDevice) -> int:
        if not self.buffer or self.buffer.device is not device:
            self.buffer = Buffer(device, bytes(self.contents))
            self.contents = self.buffer.contents
        return self.buffer.address


# Bytes are passed by value, and None is a null pointer.
Argument = Memory | Local | bytes | None


@dataclass
class Program:
    reflection: dict[str, Any]
    device: LogicalDevice
    shader: Any
    # One for each of the reflection's.
    buffers: list[Buffer]


class Span(NamedTuple):
    """Work-groups of one size, along one dimension."""

    first_item: int
    first_group: int
    groups: int
    group_size: int


def spans(items: int, group_size: int) -> list[Span]:
    """The whole groups, and then the smaller one if there is one."""
    groups, rest = divmod(items, group_size)
    both = Span(0, 0, groups, group_size), Span(items - rest, groups, 1, rest)
    return [span for span in both if span.groups and span.group_size]


def in_three_dimensions(values: Sequence[int], default: int) -> list[int]:
    return [*values, default, default, default][:3]


def chosen_group_size(global_size: Sequence[int]) -> list[int]:
    room, sizes = MAX_CHOSEN_GROUP, []
    for items in global_size:
        sizes.append(next(size for size in range(room, 0, -1) if items % size == 0))
        room //= sizes[-1]
    return sizes


def reflect(module: bytes) -> dict[str, Any]:
    run = subprocess.run([os.environ["LLVM2SPV"], "reflect", "-"], input=module, capture_output=True)
    if run.returncode:
        raise VulkanError(run.stderr.decode(errors="replace").strip())
    reflection: dict[str, Any] = json.loads(run.stdout)
    return reflection


def own_buffer(device: LogicalDevice, description: dict[str, Any]) -> Buffer:
    buffer = Buffer(device, bytes.fromhex(description["data"]))
    for relocation in description["relocations"]:
        address = buffer.address + relocation["object_offset"]
        struct.pack_into("<Q", buffer.contents, relocation["pointer_offset"], address)
    return buffer


class Parameters:
    """What the dispatches of one launch share."""

    def __init__(self, program: Program, kernel: dict[str, Any], arguments: Sequence[Argument]) -> None:
        self.device = program.device
        self.pushed = bytearray(kernel["push_constant_size"])
        self.uniform_buffers: dict[tuple[int, int], bytearray] = {}
        self.spec_constants: dict[int, int] = {}
        if len(arguments) != len(kernel["arguments"]):
            raise VulkanError(f"{kernel['name']} takes {len(kernel['arguments'])} arguments, not {len(arguments)}")
        for description, argument in zip(kernel["arguments"], arguments, strict=True):
            self.set_argument(description, argument)
        for description, buffer in zip(program.reflection["buffers"], program.buffers, strict=True):
            self.write(description, struct.pack("<Q", buffer.address))

    def set_argument(self, description: dict[str, Any], argument: Argument) -> None:
        match description["kind"], argument:
            case "pointer", Memory() as memory:
                self.write(description, struct.pack("<Q", memory.address_on(self.device)))
            case "pointer", None:
                self.write(description, bytes(8))
            case "value", bytes(value) if len(value) == description["size"]:
                self.write(description, value)
            case "local", Local(size):
                self.spec_constants[description["spec_id"]] = -(-size // description["element_size"])
            case _:
                raise VulkanError(f"{argument!r} does not fit the argument {description}")

    def write(self, place: dict[str, Any], value: bytes) -> None:
        start, end = place["offset"], place["offset"] + place["size"]
        block = self.pushed
        if descriptor := place.get("uniform_buffer"):
            block = self.uniform_buffers.setdefault((descriptor["set"], descriptor["binding"]), bytearray())
            block += bytes(max(0, end + -end % 16 - len(block)))
        memoryview(block)[start:end] = value

    def dispatch(self, name: str, groups: Sequence[int]) -> Dispatch:
        uniform_buffers = {place: bytes(block) for place, block in self.uniform_buffers.items()}
        return Dispatch(name, self.spec_constants, bytes(self.pushed), uniform_buffers, groups)


class Device:
    """The driver's first device."""

    def __init__(self) -> None:
        self.instance = Instance()
        self.logical_devices: dict[tuple[str, ...], LogicalDevice] = {}

    def build(self, module: bytes) -> Program:
        reflection = reflect(module)
        needs = reflection["device"]
        self.instance.require(needs["properties"], needs["subgroup_operations"])
        key = (*needs["extensions"], *needs["features"])
        if key not in self.logical_devices:
            self.logical_devices[key] = LogicalDevice(self.instance, needs["extensions"], needs["features"])
        device = self.logical_devices[key]
        buffers = [own_buffer(device, description) for description in reflection["buffers"]]
        return Program(reflection, device, device.shader(module), buffers)

    def buffer(self, contents: bytes) -> Memory:
        return Memory(contents)

    def read(self, memory: Memory) -> bytes:
        return bytes(memory.contents)

    def run(
        self,
        program: Program,
        name: str,
        arguments: Sequence[Argument],
        global_size: Sequence[int] = (1,),
        local_size: Sequence[int] | None = None,
        offset: Sequence[int] | None = None,
    ) -> None:
        """Runs a kernel and waits for it. If `local_size` leaves a rest, each region of equal groups is a dispatch."""
        kernel = next((kernel for kernel in program.reflection["kernels"] if kernel["name"] == name), None)
        if not kernel:
            raise VulkanError(f"the module has no kernel named {name}")
        required = kernel["required_workgroup_size"]
        items = in_three_dimensions(global_size, 1)
        group = in_three_dimensions(local_size or required or chosen_group_size(global_size), 1)
        start = in_three_dimensions(offset or [], 0)
        if required and group != required:
            raise VulkanError(f"{name} requires work-groups of {required}")

        parameters = Parameters(program, kernel, arguments)
        ids = program.reflection["spec_constants"]
        fixed = {"work_dim": len(global_size), "subgroup_max_size": self.instance.properties_1_1.subgroupSize}
        parameters.spec_constants |= {ids[fact]: value for fact, value in fixed.items() if ids[fact] is not None}
        for region in itertools.product(*map(spans, items, group)):
            facts = {
                "global_offset": start,
                "enqueued_local_size": group,
                "global_size": items,
                "num_workgroups": [-(-count // size) for count, size in zip(items, group, strict=True)],
                "region_offset": [first + span.first_item for first, span in zip(start, region, strict=True)],
                "region_group_offset": [span.first_group for span in region],
            }
            for constant in program.reflection["push_constants"]:
                parameters.write(constant, struct.pack("<3I", *facts[constant["kind"]]))
            if ids["workgroup_size"]:
                sizes = [span.group_size for span in region]
                parameters.spec_constants |= dict(zip(ids["workgroup_size"], sizes, strict=True))
            program.device.run(program.shader, parameters.dispatch(name, [span.groups for span in region]))
