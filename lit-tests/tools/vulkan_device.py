"""Vulkan's objects for one compute dispatch, under the validation layer. Any message of the layer is an error.

A structure keeps alive what its own members point to, but a copy of it in another structure or in a list does not. So
each that has pointers gets a name here.
"""

import contextlib
import struct
import weakref
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import vulkan as vk
from hosts import DriverError

FEATURE_STRUCTURES = [
    vk.VkPhysicalDeviceVulkan11Features,
    vk.VkPhysicalDeviceVulkan12Features,
    vk.VkPhysicalDeviceVulkan13Features,
    vk.VkPhysicalDeviceShaderAtomicFloatFeaturesEXT,
    vk.VkPhysicalDeviceShaderAtomicFloat2FeaturesEXT,
    vk.VkPhysicalDeviceShaderClockFeaturesKHR,
]
COMPUTE = vk.VK_SHADER_STAGE_COMPUTE_BIT
HOST_MEMORY = vk.VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT | vk.VK_MEMORY_PROPERTY_HOST_COHERENT_BIT
# That of OpenCL's largest type, long16.
ALIGNMENT = 128


class VulkanError(DriverError):
    """What the driver, the validation layer or the host objects to."""


class Instance:
    """The first physical device, and the layer."""

    def __init__(self) -> None:
        self.messages: list[str] = []
        application = vk.VkApplicationInfo(apiVersion=vk.VK_MAKE_VERSION(1, 3, 0))
        instance = vk.VkInstanceCreateInfo(
            pApplicationInfo=application,
            ppEnabledLayerNames=["VK_LAYER_KHRONOS_validation"],
            ppEnabledExtensionNames=["VK_EXT_debug_utils"],
        )
        messenger = vk.VkDebugUtilsMessengerCreateInfoEXT(
            messageSeverity=vk.VK_DEBUG_UTILS_MESSAGE_SEVERITY_WARNING_BIT_EXT
            | vk.VK_DEBUG_UTILS_MESSAGE_SEVERITY_ERROR_BIT_EXT,
            messageType=vk.VK_DEBUG_UTILS_MESSAGE_TYPE_GENERAL_BIT_EXT
            | vk.VK_DEBUG_UTILS_MESSAGE_TYPE_VALIDATION_BIT_EXT
            | vk.VK_DEBUG_UTILS_MESSAGE_TYPE_PERFORMANCE_BIT_EXT,
            pfnUserCallback=self.receive,
        )
        with self.checked():
            self.handle = vk.vkCreateInstance(instance, None)
            self.gpu = vk.vkEnumeratePhysicalDevices(self.handle)[0]
            vk.vkGetInstanceProcAddr(self.handle, "vkCreateDebugUtilsMessengerEXT")(self.handle, messenger, None)
        self.properties_1_2 = vk.VkPhysicalDeviceVulkan12Properties()
        self.properties_1_1 = vk.VkPhysicalDeviceVulkan11Properties(pNext=self.properties_1_2)
        properties = vk.VkPhysicalDeviceProperties2(pNext=self.properties_1_1)
        vk.lib.vkGetPhysicalDeviceProperties2(self.gpu, vk.ffi.addressof(properties))

    def receive(self, _severity: int, _kind: int, data: Any, _user_data: Any) -> bool:
        """Returns true, which keeps the call from the driver."""
        self.messages.append(vk.ffi.string(data.pMessage).decode(errors="replace"))
        return True

    @contextlib.contextmanager
    def checked(self) -> Iterator[None]:
        try:
            yield
        except (vk.VkError, vk.VkException) as error:
            self.messages.append(type(error).__name__)
        finally:
            # The bindings raise a KeyError for a call that the layer has stopped.
            if self.messages:
                messages, self.messages = self.messages, []
                raise VulkanError("\n".join(messages))

    def require(self, properties: Sequence[str], subgroup_operations: Sequence[str]) -> None:
        supported = self.properties_1_1.subgroupSupportedOperations
        lacking = [name for name in properties if not getattr(self.properties_1_2, name)]
        lacking += [name for name in subgroup_operations if not supported & getattr(vk.lib, name)]
        if lacking:
            raise VulkanError(f"the device lacks {', '.join(lacking)}")


def feature_chain(names: Sequence[str]) -> list[Any]:
    """Linked structures in which just these features are on."""
    chain = [vk.VkPhysicalDeviceFeatures2()]
    others = [structure() for structure in FEATURE_STRUCTURES]
    for name in names:
        holder = next((each for each in [chain[0].features, *others] if hasattr(each, name)), None)
        if holder is None:
            raise VulkanError(f"the host does not know the feature {name}")
        setattr(holder, name, True)
        if any(holder is each for each in others) and not any(holder is each for each in chain):
            chain[-1].pNext = vk.ffi.addressof(holder)
            chain.append(holder)
    return chain


class Descriptor:
    """Something to bind, of the type `kind`. `info` has the members of `VkWriteDescriptorSet` that say what it is."""

    kind: int
    info: dict[str, Any]

    def before(self, commands: Any) -> None:
        """Records what must come before the dispatch."""

    def after(self, commands: Any) -> None:
        """Records what must follow it."""


def barrier(commands: Any, image_barriers: Sequence[Any] = ()) -> None:
    """Whatever came before is done, and visible to the device and the host."""
    writes = vk.VK_ACCESS_MEMORY_WRITE_BIT
    memory = vk.VkMemoryBarrier(srcAccessMask=writes, dstAccessMask=writes | vk.VK_ACCESS_MEMORY_READ_BIT)
    stages = vk.VK_PIPELINE_STAGE_ALL_COMMANDS_BIT
    later = stages | vk.VK_PIPELINE_STAGE_HOST_BIT
    vk.vkCmdPipelineBarrier(commands, stages, later, 0, 1, [memory], 0, None, len(image_barriers), image_barriers)


@dataclass
class Dispatch:
    entry_point: str
    spec_constants: Mapping[int, int]
    push_constants: bytes
    # By set and binding.
    descriptors: Mapping[tuple[int, int], Descriptor]
    groups: Sequence[int]


class LogicalDevice:
    """A device with just the given extensions and features, so that the layer objects to the use of any other."""

    def __init__(self, instance: Instance, extensions: Sequence[str], features: Sequence[str]) -> None:
        self.instance = instance
        # A driver need not list an extension that is part of its version. The layer knows which are.
        offered = {each.extensionName for each in vk.vkEnumerateDeviceExtensionProperties(instance.gpu, None)}
        families = vk.vkGetPhysicalDeviceQueueFamilyProperties(instance.gpu)
        family = next(index for index, each in enumerate(families) if each.queueFlags & vk.VK_QUEUE_COMPUTE_BIT)
        queue = vk.VkDeviceQueueCreateInfo(queueFamilyIndex=family, queueCount=1, pQueuePriorities=[1.0])
        chain = feature_chain(features)
        device = vk.VkDeviceCreateInfo(
            pNext=chain[0],
            pQueueCreateInfos=[queue],
            ppEnabledExtensionNames=[name for name in extensions if name in offered],
        )
        with instance.checked():
            self.handle = vk.vkCreateDevice(instance.gpu, device, None)
            self.queue = vk.vkGetDeviceQueue(self.handle, family, 0)
            self.pool = vk.vkCreateCommandPool(self.handle, vk.VkCommandPoolCreateInfo(queueFamilyIndex=family), None)

    def shader(self, module: bytes) -> Any:
        with self.instance.checked():
            code = vk.VkShaderModuleCreateInfo(codeSize=len(module), pCode=module)
            return vk.vkCreateShaderModule(self.handle, code, None)

    def create(self, cleanup: contextlib.ExitStack, kind: str, description: Any) -> Any:
        """An object that lives until `cleanup` ends."""
        handle = getattr(vk, f"vkCreate{kind}")(self.handle, description, None)
        cleanup.callback(getattr(vk, f"vkDestroy{kind}"), self.handle, handle, None)
        return handle

    def allocate(self, needs: Any) -> Any:
        kinds = vk.vkGetPhysicalDeviceMemoryProperties(self.instance.gpu)
        kind = next(
            index
            for index in range(kinds.memoryTypeCount)
            if needs.memoryTypeBits >> index & 1 and kinds.memoryTypes[index].propertyFlags & HOST_MEMORY == HOST_MEMORY
        )
        flags = vk.VkMemoryAllocateFlagsInfo(flags=vk.lib.VK_MEMORY_ALLOCATE_DEVICE_ADDRESS_BIT)
        allocation = vk.VkMemoryAllocateInfo(pNext=flags, allocationSize=needs.size, memoryTypeIndex=kind)
        return vk.vkAllocateMemory(self.handle, allocation, None)

    def run(self, shader: Any, dispatch: Dispatch) -> None:
        """Dispatches and waits."""
        with self.instance.checked(), contextlib.ExitStack() as cleanup:
            set_layouts, sets = self.descriptor_sets(cleanup, dispatch.descriptors)
            size = len(dispatch.push_constants)
            ranges = [vk.VkPushConstantRange(COMPUTE, 0, size)] if size else []
            description = vk.VkPipelineLayoutCreateInfo(pSetLayouts=set_layouts, pPushConstantRanges=ranges)
            layout = self.create(cleanup, "PipelineLayout", description)
            pipeline = self.pipeline(shader, layout, dispatch)
            cleanup.callback(vk.vkDestroyPipeline, self.handle, pipeline, None)
            with self.submitted_commands() as commands:
                for descriptor in dispatch.descriptors.values():
                    descriptor.before(commands)
                point = vk.VK_PIPELINE_BIND_POINT_COMPUTE
                vk.vkCmdBindPipeline(commands, point, pipeline)
                if sets:
                    vk.vkCmdBindDescriptorSets(commands, point, layout, 0, len(sets), sets, 0, None)
                if size:
                    vk.lib.vkCmdPushConstants(commands, layout, COMPUTE, 0, size, dispatch.push_constants)
                vk.vkCmdDispatch(commands, *dispatch.groups)
                barrier(commands)
                for descriptor in dispatch.descriptors.values():
                    descriptor.after(commands)

    def descriptor_sets(
        self, cleanup: contextlib.ExitStack, descriptors: Mapping[tuple[int, int], Descriptor]
    ) -> tuple[list[Any], list[Any]]:
        """The layouts, and the sets."""
        if not descriptors:
            return [], []
        bindings: list[list[Any]] = [[] for _ in range(max(descriptors)[0] + 1)]
        for (group, binding), descriptor in descriptors.items():
            bindings[group].append(vk.VkDescriptorSetLayoutBinding(binding, descriptor.kind, 1, COMPUTE))
        descriptions = [vk.VkDescriptorSetLayoutCreateInfo(pBindings=of_set) for of_set in bindings]
        layouts = [self.create(cleanup, "DescriptorSetLayout", description) for description in descriptions]
        sizes = [vk.VkDescriptorPoolSize(descriptor.kind, 1) for descriptor in descriptors.values()]
        description = vk.VkDescriptorPoolCreateInfo(maxSets=len(layouts), pPoolSizes=sizes)
        pool = self.create(cleanup, "DescriptorPool", description)
        allocation = vk.VkDescriptorSetAllocateInfo(descriptorPool=pool, pSetLayouts=layouts)
        sets = list(vk.vkAllocateDescriptorSets(self.handle, allocation))
        for (group, binding), each in descriptors.items():
            write = vk.VkWriteDescriptorSet(
                dstSet=sets[group], dstBinding=binding, descriptorCount=1, descriptorType=each.kind, **each.info
            )
            vk.vkUpdateDescriptorSets(self.handle, 1, [write], 0, None)
        return layouts, sets

    def pipeline(self, shader: Any, layout: Any, dispatch: Dispatch) -> Any:
        constants = dispatch.spec_constants
        data = struct.pack(f"<{len(constants)}I", *constants.values())
        entries = [vk.VkSpecializationMapEntry(spec_id, 4 * index, 4) for index, spec_id in enumerate(constants)]
        specialization = vk.VkSpecializationInfo(
            pMapEntries=entries, dataSize=len(data), pData=vk.ffi.from_buffer(data)
        )
        stage = vk.VkPipelineShaderStageCreateInfo(
            stage=COMPUTE, module=shader, pName=dispatch.entry_point, pSpecializationInfo=specialization
        )
        description = vk.VkComputePipelineCreateInfo(stage=stage, layout=layout)
        return vk.vkCreateComputePipelines(self.handle, vk.VK_NULL_HANDLE, 1, [description], None)[0]

    @contextlib.contextmanager
    def submitted_commands(self) -> Iterator[Any]:
        allocation = vk.VkCommandBufferAllocateInfo(commandPool=self.pool, commandBufferCount=1)
        commands = vk.vkAllocateCommandBuffers(self.handle, allocation)[0]
        vk.vkBeginCommandBuffer(commands, vk.VkCommandBufferBeginInfo())
        yield commands
        barrier(commands)
        vk.vkEndCommandBuffer(commands)
        self.submit(commands)
        vk.vkFreeCommandBuffers(self.handle, self.pool, 1, [commands])

    def submit(self, commands: Any) -> None:
        submission = vk.VkSubmitInfo(pCommandBuffers=[commands])
        vk.vkQueueSubmit(self.queue, 1, [submission], vk.VK_NULL_HANDLE)
        vk.vkQueueWaitIdle(self.queue)


class Buffer:
    """Memory that the host sees as `contents`, and kernels at `address`."""

    def __init__(self, device: LogicalDevice, contents: bytes) -> None:
        self.device, self.size = device, len(contents)
        usage = vk.VK_BUFFER_USAGE_STORAGE_BUFFER_BIT | vk.VK_BUFFER_USAGE_UNIFORM_BUFFER_BIT
        usage |= vk.lib.VK_BUFFER_USAGE_SHADER_DEVICE_ADDRESS_BIT
        usage |= vk.VK_BUFFER_USAGE_UNIFORM_TEXEL_BUFFER_BIT | vk.VK_BUFFER_USAGE_STORAGE_TEXEL_BUFFER_BIT
        usage |= vk.VK_BUFFER_USAGE_TRANSFER_SRC_BIT | vk.VK_BUFFER_USAGE_TRANSFER_DST_BIT
        capacity = self.size + 2 * ALIGNMENT
        with device.instance.checked():
            self.handle = vk.vkCreateBuffer(device.handle, vk.VkBufferCreateInfo(size=capacity, usage=usage), None)
            memory = device.allocate(vk.vkGetBufferMemoryRequirements(device.handle, self.handle))
            vk.vkBindBufferMemory(device.handle, self.handle, memory, 0)
            mapped = memoryview(vk.vkMapMemory(device.handle, memory, 0, capacity, 0))
            query = vk.VkBufferDeviceAddressInfo(buffer=self.handle)
            base: int = vk.lib.vkGetBufferDeviceAddress(device.handle, vk.ffi.addressof(query))
        self.start = -base % ALIGNMENT
        self.address = base + self.start
        self.contents = mapped[self.start :][: self.size]
        self.contents[:] = contents
        weakref.finalize(self, self.release, device.handle, self.handle, memory)

    @staticmethod
    def release(device: Any, buffer: Any, memory: Any) -> None:
        vk.vkDestroyBuffer(device, buffer, None)
        vk.vkFreeMemory(device, memory, None)
