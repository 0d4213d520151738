"""Runs the kernels of a Vulkan module as `opencl` does those of an OpenCL module. Start it with `on-driver lavapipe`.

It knows a module only through `llvm2spv reflect`.
"""

import itertools
import json
import os
import struct
import subprocess
from collections.abc import Sequence
from contextlib import ExitStack
from dataclasses import dataclass
from typing import Any, NamedTuple

import vulkan_descriptors as descriptors
from hosts import Local
from opencl import CHANNEL_TYPES, CHANNELS_RGBA
from vulkan_device import Buffer, Descriptor, Dispatch, Instance, LogicalDevice, VulkanError
from vulkan_printf import printed

__all__ = ["Argument", "Device", "Local", "Memory", "Program", "VulkanError"]

# The most work-items in a group whose size the caller leaves open.
MAX_CHOSEN_GROUP = 128


class Memory:
    """A buffer. Modules with different features run on different logical devices, and it moves to where it is used."""

    def __init__(self, contents: bytes) -> None:
        self.contents: bytes | memoryview = contents
        self.buffer: Buffer | None = None

    def on(self, device: LogicalDevice) -> Buffer:
        if not self.buffer or self.buffer.device is not device:
            self.buffer = Buffer(device, bytes(self.contents))
            self.contents = self.buffer.contents
        return self.buffer


class Image(Memory):
    def __init__(self, channel_type: str, extent: Sequence[int], contents: bytes, is_array: bool) -> None:
        self.is_array = is_array
        super().__init__(contents)
        self.channel_type, self.extent = channel_type, extent


@dataclass
class Sampler:
    bits: int


# Bytes are passed by value, and None is a null pointer.
Argument = Memory | Sampler | Local | bytes | None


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

    def __init__(
        self, program: Program, kernel: dict[str, Any], arguments: Sequence[Argument], cleanup: ExitStack
    ) -> None:
        self.device, self.cleanup = program.device, cleanup
        self.descriptors: dict[tuple[int, int], Descriptor] = {}
        self.pushed = bytearray(kernel["push_constant_size"])
        self.uniform_buffers: dict[tuple[int, int], bytearray] = {}
        self.spec_constants: dict[int, int] = {}
        if len(arguments) != len(kernel["arguments"]):
            raise VulkanError(f"{kernel['name']} takes {len(kernel['arguments'])} arguments, not {len(arguments)}")
        for description, argument in zip(kernel["arguments"], arguments, strict=True):
            self.set_argument(description, argument)
        for description, buffer in zip(program.reflection["buffers"], program.buffers, strict=True):
            self.write(description, struct.pack("<Q", buffer.address))
        for place, block in self.uniform_buffers.items():
            self.descriptors[place] = descriptors.UniformBuffer(Buffer(self.device, bytes(block)))
        for sampler in program.reflection["literal_samplers"]:
            self.bind(sampler, descriptors.Sampler(self.device, cleanup, sampler["bits"]))

    def set_argument(self, description: dict[str, Any], argument: Argument) -> None:
        match description["kind"], argument:
            case "pointer", Memory() as memory:
                self.write(description, struct.pack("<Q", memory.on(self.device).address))
            case "pointer", None:
                self.write(description, bytes(8))
            case "value", bytes(value) if len(value) == description["size"]:
                self.write(description, value)
            case "local", Local(size):
                self.spec_constants[description["spec_id"]] = -(-size // description["element_size"])
            case kind, Image() as image if kind.endswith(("_image", "_texel_buffer")):
                bound = self.image_descriptor(image, kind)
                self.bind(description, bound)
                self.push(description, "channel_order", CHANNELS_RGBA)
                self.push(description, "channel_data_type", CHANNEL_TYPES[image.channel_type])
            case "sampler", Sampler(bits):
                if self.push(description, "sampler_bits", bits):
                    bits |= descriptors.NORMALIZED
                self.bind(description, descriptors.Sampler(self.device, self.cleanup, bits))
            case _:
                raise VulkanError(f"{argument!r} does not fit the argument {description}")

    def bind(self, place: dict[str, Any], descriptor: Descriptor) -> None:
        self.descriptors[place["set"], place["binding"]] = descriptor

    def image_descriptor(self, image: Image, kind: str) -> Descriptor:
        texels, is_storage = image.on(self.device), kind.startswith("storage")
        if kind.endswith("_texel_buffer"):
            return descriptors.TexelBuffer(texels, self.cleanup, image.channel_type, is_storage)
        return descriptors.Image(texels, self.cleanup, image.channel_type, image.extent, image.is_array, is_storage)

    def push(self, argument: dict[str, Any], fact: str, value: int) -> bool:
        """Tells whether the kernel asks for this fact."""
        offset = argument["pushed"][fact]
        if offset is not None:
            struct.pack_into("<I", self.pushed, offset, value)
        return offset is not None

    def write(self, place: dict[str, Any], value: bytes) -> None:
        start, end = place["offset"], place["offset"] + place["size"]
        block = self.pushed
        if descriptor := place.get("uniform_buffer"):
            block = self.uniform_buffers.setdefault((descriptor["set"], descriptor["binding"]), bytearray())
            block += bytes(max(0, end + -end % 16 - len(block)))
        memoryview(block)[start:end] = value

    def dispatch(self, name: str, groups: Sequence[int]) -> Dispatch:
        return Dispatch(name, self.spec_constants, bytes(self.pushed), self.descriptors, groups)


def dispatch_regions(
    program: Program, name: str, parameters: Parameters, items: list[int], group: list[int], start: list[int]
) -> None:
    size_ids = program.reflection["spec_constants"]["workgroup_size"]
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
        if size_ids:
            parameters.spec_constants |= {key: span.group_size for key, span in zip(size_ids, region, strict=True)}
        program.device.run(program.shader, parameters.dispatch(name, [span.groups for span in region]))


class Device:
    """The driver's first device."""

    def __init__(self, logical_device: type[LogicalDevice] = LogicalDevice) -> None:
        self.instance, self.logical_device = Instance(), logical_device
        self.logical_devices: dict[tuple[str, ...], LogicalDevice] = {}

    def build(self, module: bytes) -> Program:
        reflection = reflect(module)
        needs = reflection["device"]
        self.instance.require(needs["properties"], needs["subgroup_operations"])
        key = (*needs["extensions"], *needs["features"])
        if key not in self.logical_devices:
            self.logical_devices[key] = self.logical_device(self.instance, needs["extensions"], needs["features"])
        device = self.logical_devices[key]
        buffers = [own_buffer(device, description) for description in reflection["buffers"]]
        return Program(reflection, device, device.shader(module), buffers)

    def buffer(self, contents: bytes) -> Memory:
        return Memory(contents)

    def image(self, channel_type: str, extent: Sequence[int], contents: bytes, kind: str = "image") -> Image:
        return Image(channel_type, extent, contents, is_array=kind == "layers")

    def sampler(self, normalized: bool, addressing: str, filtering: str) -> Sampler:
        return Sampler(normalized | descriptors.ADDRESSING_BITS[addressing] | descriptors.FILTER_BITS[filtering])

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

        ids, printf = program.reflection["spec_constants"], program.reflection["printf"]
        fixed = {"work_dim": len(global_size), "subgroup_max_size": self.instance.properties_1_1.subgroupSize}
        with self.instance.checked(), ExitStack() as cleanup:
            parameters = Parameters(program, kernel, arguments, cleanup)
            parameters.spec_constants |= {ids[fact]: value for fact, value in fixed.items() if ids[fact] is not None}
            if printf:
                records = Buffer(program.device, bytes(printf["buffer_size"]))
                parameters.write(printf, struct.pack("<Q", records.address))
            dispatch_regions(program, name, parameters, items, group, start)
            if printf:
                print(printed(bytes(records.contents), printf["formats"]), end="", flush=True)
