"""Just enough of OpenCL to run the kernels of a SPIR-V module on the first device."""

import ctypes
from collections.abc import Mapping, Sequence
from ctypes import byref, c_int, c_size_t, c_uint, c_uint64, c_void_p, sizeof
from dataclasses import dataclass

from hosts import DriverError, Local

DEVICE_TYPE_ALL = 0xFFFFFFFF
MEM_READ_WRITE, MEM_COPY_HOST_PTR = 1 << 0, 1 << 5
PROGRAM_BUILD_LOG = 0x1183
QUEUE_PROPERTIES = 0x1093
QUEUE_OUT_OF_ORDER, QUEUE_ON_DEVICE, QUEUE_ON_DEVICE_DEFAULT = 1 << 0, 1 << 2, 1 << 3
# By the kind of image, and the number of its extents. The last extent of an array counts its layers.
IMAGE_TYPES = {("image", 1): 0x10F4, ("image", 2): 0x10F1, ("image", 3): 0x10F2, ("layers", 2): 0x10F5}
IMAGE_TYPES |= {("layers", 3): 0x10F3, ("texels", 1): 0x10F6}
CHANNELS_RGBA = 0x10B5
CHANNEL_TYPES = {"i8": 0x10D7, "i16": 0x10D8, "i32": 0x10D9, "u8": 0x10DA, "u16": 0x10DB, "u32": 0x10DC}
CHANNEL_TYPES |= {"f16": 0x10DD, "f32": 0x10DE}
ADDRESSING_MODES = {"none": 0x1130, "edge": 0x1131, "clamp": 0x1132, "repeat": 0x1133, "mirror": 0x1134}
FILTER_MODES = {"nearest": 0x1140, "linear": 0x1141}


class OpenCLError(DriverError):
    """A call that the runtime turned down."""


class ImageDescription(ctypes.Structure):
    _fields_ = (
        ("type", c_uint),
        ("extent", c_size_t * 3),
        ("array_size_and_pitches", c_size_t * 3),
        ("levels_and_samples", c_uint * 2),
        ("buffer", c_void_p),
    )


@dataclass
class Handle:
    """A sampler, a pipe or a queue."""

    handle: c_void_p


@dataclass
class Memory(Handle):
    """A buffer, or an image if it has an extent."""

    size: int
    extent: Sequence[int] | None = None


# Bytes are passed by value.
Argument = Handle | Local | bytes


def sizes(values: Sequence[int]) -> ctypes.Array[c_size_t]:
    return (c_size_t * len(values))(*values)


class Device:
    """A context and a queue. Starting one takes half a second, so use it for many kernels."""

    def __init__(self) -> None:
        self.library = ctypes.CDLL("libOpenCL.so.1")
        platform, self.device = c_void_p(), c_void_p()
        self.call("clGetPlatformIDs", 1, byref(platform), None)
        self.call("clGetDeviceIDs", platform, c_uint64(DEVICE_TYPE_ALL), 1, byref(self.device), None)
        self.context = self.create("clCreateContext", None, 1, byref(self.device), None, None)
        self.queue = self.create("clCreateCommandQueueWithProperties", self.context, self.device, None)

    def call(self, function: str, *arguments: object) -> None:
        if status := self.library[function](*arguments):
            raise OpenCLError(f"{function} returned {status}")

    def create(self, function: str, *arguments: object) -> c_void_p:
        constructor, status = self.library[function], c_int()
        constructor.restype = c_void_p
        handle = constructor(*arguments, byref(status))
        if status.value:
            raise OpenCLError(f"{function} returned {status.value}")
        return c_void_p(handle)

    def build(self, module: bytes, options: str = "", constants: Mapping[int, bytes] | None = None) -> c_void_p:
        """`constants` has the value for each id of a specialization constant."""
        program = self.create("clCreateProgramWithIL", self.context, module, c_size_t(len(module)))
        for number, value in (constants or {}).items():
            self.call("clSetProgramSpecializationConstant", program, number, c_size_t(len(value)), value)
        try:
            self.call("clBuildProgram", program, 1, byref(self.device), options.encode(), None, None)
        except OpenCLError as error:
            log = ctypes.create_string_buffer(1 << 20)
            self.call("clGetProgramBuildInfo", program, self.device, PROGRAM_BUILD_LOG, c_size_t(len(log)), log, None)
            raise OpenCLError(f"{error}\n{log.value.decode(errors='replace')}") from None
        return program

    def buffer(self, contents: bytes) -> Memory:
        flags = c_uint64(MEM_READ_WRITE | MEM_COPY_HOST_PTR)
        return Memory(
            self.create("clCreateBuffer", self.context, flags, c_size_t(len(contents)), contents), len(contents)
        )

    def image(self, channel_type: str, extent: Sequence[int], contents: bytes, kind: str = "image") -> Memory:
        """An RGBA image. The kinds are those of `IMAGE_TYPES`."""
        flags = c_uint64(MEM_READ_WRITE | MEM_COPY_HOST_PTR)
        image_format = (c_uint * 2)(CHANNELS_RGBA, CHANNEL_TYPES[channel_type])
        description = ImageDescription(IMAGE_TYPES[kind, len(extent)], tuple(extent), (extent[-1], 0, 0))
        source: bytes | None = contents
        if kind == "texels":
            description.buffer, flags, source = self.buffer(contents).handle, c_uint64(0), None
        handle = self.create("clCreateImage", self.context, flags, image_format, byref(description), source)
        return Memory(handle, len(contents), [*extent, 1, 1][:3])

    def sampler(self, normalized: bool, addressing: str, filtering: str) -> Handle:
        modes = ADDRESSING_MODES[addressing], FILTER_MODES[filtering]
        return Handle(self.create("clCreateSampler", self.context, normalized, *modes))

    def pipe(self, packet_size: int, packets: int) -> Handle:
        return Handle(self.create("clCreatePipe", self.context, c_uint64(0), packet_size, packets, None))

    def default_device_queue(self) -> Handle:
        """Creates the queue that `get_default_queue` returns."""
        flags = QUEUE_OUT_OF_ORDER | QUEUE_ON_DEVICE | QUEUE_ON_DEVICE_DEFAULT
        properties = (c_uint64 * 3)(QUEUE_PROPERTIES, flags, 0)
        return Handle(self.create("clCreateCommandQueueWithProperties", self.context, self.device, properties))

    def run(
        self,
        program: c_void_p,
        name: str,
        arguments: Sequence[Argument],
        global_size: Sequence[int] = (1,),
        local_size: Sequence[int] | None = None,
        offset: Sequence[int] | None = None,
    ) -> None:
        """Runs a kernel and waits for it."""
        kernel = self.create("clCreateKernel", program, name.encode())
        for index, argument in enumerate(arguments):
            match argument:
                case Handle(handle):
                    self.call("clSetKernelArg", kernel, index, c_size_t(sizeof(handle)), byref(handle))
                case Local(size):
                    self.call("clSetKernelArg", kernel, index, c_size_t(size), None)
                case bytes():
                    self.call("clSetKernelArg", kernel, index, c_size_t(len(argument)), argument)
        ranges = [sizes(values) if values else None for values in (offset, global_size, local_size)]
        self.call("clEnqueueNDRangeKernel", self.queue, kernel, len(global_size), *ranges, 0, None, None)
        self.call("clFinish", self.queue)

    def read(self, memory: Memory) -> bytes:
        contents, zero = ctypes.create_string_buffer(memory.size), c_size_t(0)
        source, destination = (self.queue, memory.handle, True), (contents, 0, None, None)
        if memory.extent:
            self.call("clEnqueueReadImage", *source, sizes([0, 0, 0]), sizes(memory.extent), zero, zero, *destination)
        else:
            self.call("clEnqueueReadBuffer", *source, zero, c_size_t(memory.size), *destination)
        return contents.raw
