"""The kinds of descriptor that the Vulkan host binds. Their objects live until `cleanup` ends."""

from collections.abc import Sequence
from contextlib import ExitStack
from typing import Any

import vulkan as vk
from vulkan_device import Buffer, Descriptor, LogicalDevice, barrier

NUMBER_FORMATS = {"i": "SINT", "u": "UINT", "f": "SFLOAT"}
# The bits of a sampler in OpenCL C.
NORMALIZED = 1
ADDRESSING_BITS = {"none": 0, "edge": 2, "clamp": 4, "repeat": 6, "mirror": 8}
FILTER_BITS = {"nearest": 0x10, "linear": 0x20}
ADDRESS_MODES = {
    ADDRESSING_BITS["none"]: vk.VK_SAMPLER_ADDRESS_MODE_CLAMP_TO_EDGE,
    ADDRESSING_BITS["edge"]: vk.VK_SAMPLER_ADDRESS_MODE_CLAMP_TO_EDGE,
    ADDRESSING_BITS["clamp"]: vk.VK_SAMPLER_ADDRESS_MODE_CLAMP_TO_BORDER,
    ADDRESSING_BITS["repeat"]: vk.VK_SAMPLER_ADDRESS_MODE_REPEAT,
    ADDRESSING_BITS["mirror"]: vk.VK_SAMPLER_ADDRESS_MODE_MIRRORED_REPEAT,
}


class UniformBuffer(Descriptor):
    kind = vk.VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER

    def __init__(self, buffer: Buffer) -> None:
        self.buffer = buffer
        self.info = {"pBufferInfo": [vk.VkDescriptorBufferInfo(buffer.handle, buffer.start, buffer.size)]}


class Sampler(Descriptor):
    kind = vk.VK_DESCRIPTOR_TYPE_SAMPLER

    def __init__(self, device: LogicalDevice, cleanup: ExitStack, bits: int) -> None:
        filtering = vk.VK_FILTER_LINEAR if bits & FILTER_BITS["linear"] else vk.VK_FILTER_NEAREST
        mode = ADDRESS_MODES[bits & 0xE]
        description = vk.VkSamplerCreateInfo(
            magFilter=filtering,
            minFilter=filtering,
            addressModeU=mode,
            addressModeV=mode,
            addressModeW=mode,
            unnormalizedCoordinates=not bits & NORMALIZED,
        )
        sampler = device.create(cleanup, "Sampler", description)
        self.info = {"pImageInfo": [vk.VkDescriptorImageInfo(sampler=sampler)]}


def rgba_format(channel_type: str) -> int:
    bits, numbers = channel_type[1:], NUMBER_FORMATS[channel_type[0]]
    return int(getattr(vk, f"VK_FORMAT_R{bits}G{bits}B{bits}A{bits}_{numbers}"))


class TexelBuffer(Descriptor):
    def __init__(self, texels: Buffer, cleanup: ExitStack, channel_type: str, is_storage: bool) -> None:
        self.kind = getattr(vk, f"VK_DESCRIPTOR_TYPE_{'STORAGE' if is_storage else 'UNIFORM'}_TEXEL_BUFFER")
        description = vk.VkBufferViewCreateInfo(
            buffer=texels.handle, format=rgba_format(channel_type), offset=texels.start, range=texels.size
        )
        self.info = {"pTexelBufferView": [texels.device.create(cleanup, "BufferView", description)]}


class Image(Descriptor):
    """An RGBA image, whose texels are copied from a buffer before a dispatch and back after it."""

    def __init__(
        self,
        texels: Buffer,
        cleanup: ExitStack,
        channel_type: str,
        extent: Sequence[int],
        is_array: bool,
        is_storage: bool,
    ) -> None:
        extent, layer_count = (extent[:-1], extent[-1]) if is_array else (extent, 1)
        self.texels, device = texels, texels.device
        self.kind = vk.VK_DESCRIPTOR_TYPE_STORAGE_IMAGE if is_storage else vk.VK_DESCRIPTOR_TYPE_SAMPLED_IMAGE
        texel_format = rgba_format(channel_type)
        size = vk.VkExtent3D(*[*extent, 1, 1][:3])
        usage = vk.VK_IMAGE_USAGE_STORAGE_BIT if is_storage else vk.VK_IMAGE_USAGE_SAMPLED_BIT
        description = vk.VkImageCreateInfo(
            imageType=getattr(vk, f"VK_IMAGE_TYPE_{len(extent)}D"),
            format=texel_format,
            extent=size,
            mipLevels=1,
            arrayLayers=layer_count,
            samples=vk.VK_SAMPLE_COUNT_1_BIT,
            usage=usage | vk.VK_IMAGE_USAGE_TRANSFER_SRC_BIT | vk.VK_IMAGE_USAGE_TRANSFER_DST_BIT,
        )
        self.image = device.create(cleanup, "Image", description)
        memory = device.allocate(vk.vkGetImageMemoryRequirements(device.handle, self.image))
        cleanup.callback(vk.vkFreeMemory, device.handle, memory, None)
        vk.vkBindImageMemory(device.handle, self.image, memory, 0)

        self.whole = vk.VkImageSubresourceRange(vk.VK_IMAGE_ASPECT_COLOR_BIT, 0, 1, 0, layer_count)
        description = vk.VkImageViewCreateInfo(
            image=self.image,
            viewType=getattr(vk, f"VK_IMAGE_VIEW_TYPE_{len(extent)}D{'_ARRAY' if is_array else ''}"),
            format=texel_format,
            subresourceRange=self.whole,
        )
        view = device.create(cleanup, "ImageView", description)
        self.info = {"pImageInfo": [vk.VkDescriptorImageInfo(imageView=view, imageLayout=vk.VK_IMAGE_LAYOUT_GENERAL)]}
        layers = vk.VkImageSubresourceLayers(vk.VK_IMAGE_ASPECT_COLOR_BIT, 0, 0, layer_count)
        self.copy = vk.VkBufferImageCopy(bufferOffset=texels.start, imageSubresource=layers, imageExtent=size)

    def change_layout(self, commands: Any, old: int, new: int) -> None:
        access = vk.VK_ACCESS_MEMORY_READ_BIT | vk.VK_ACCESS_MEMORY_WRITE_BIT
        change = vk.VkImageMemoryBarrier(
            srcAccessMask=access,
            dstAccessMask=access,
            oldLayout=old,
            newLayout=new,
            image=self.image,
            subresourceRange=self.whole,
        )
        barrier(commands, [change])

    def before(self, commands: Any) -> None:
        layout = vk.VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL
        self.change_layout(commands, vk.VK_IMAGE_LAYOUT_UNDEFINED, layout)
        vk.vkCmdCopyBufferToImage(commands, self.texels.handle, self.image, layout, 1, [self.copy])
        self.change_layout(commands, layout, vk.VK_IMAGE_LAYOUT_GENERAL)

    def after(self, commands: Any) -> None:
        layout = vk.VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL
        self.change_layout(commands, vk.VK_IMAGE_LAYOUT_GENERAL, layout)
        vk.vkCmdCopyImageToBuffer(commands, self.image, layout, self.texels.handle, 1, [self.copy])
