//! Reads the instructions of NonSemantic.ClspvReflection.

use hashbrown::HashMap;
use rspirv::spirv::NonsemanticClspvreflectionOp as Fact;

use super::operands::{Operands, damaged};
use super::reflection::{
    Argument, ArgumentInfo, ArgumentKind, Binding, Buffer, BufferKind, Kernel, LiteralSampler,
    Printf, PrintfFormat, PushConstant, PushConstantKind, PushedOffsets, Reflection, Relocation,
};
use crate::error::{Error, Result};
use crate::spirv::module::{Id, Module, quoted};

/// The name of the instruction set, which goes on with its revision.
const SET: &[u8] = b"NonSemantic.ClspvReflection.";
const POINTER_SIZE: u32 = 8;
const WORD_SIZE: u32 = 4;
const LAUNCH_FACT_SIZE: u32 = 12;

pub fn instruction_set(module: &Module) -> Option<Id> {
    let code = &module.code;
    let mut sets = module.instruction_sets.iter().copied();
    let set = sets.find(|&set| code.string(set, 2).starts_with(SET))?;
    Some(code[set][1])
}

pub fn read(module: &Module) -> Result<Reflection> {
    let code = &module.code;
    let Some(set) = instruction_set(module) else {
        return Err(Error::unsupported(
            "this module has no NonSemantic.ClspvReflection instructions",
        ));
    };
    let mut reader = Reader::default();
    for &inst in module.globals.iter().chain(&module.epilogue) {
        if inst.is_extended() && code[inst][3] == set {
            reader.read(Operands::of(code, inst)?)?;
        }
    }
    reader.finish()
}

#[derive(Default)]
struct Reader {
    reflection: Reflection,
    /// The position of each kernel in `reflection`.
    kernels: HashMap<Id, usize>,
    /// How many parameters each kernel has, if it says so.
    parameter_counts: Vec<Option<u32>>,
    infos: HashMap<Id, ArgumentInfo>,
    relocations: Vec<Relocation>,
    /// By the kernel's position and the argument's ordinal.
    pushed_offsets: HashMap<(usize, u32), PushedOffsets>,
    formats: Vec<PrintfFormat>,
}

impl Reader {
    fn read(&mut self, mut operands: Operands) -> Result<()> {
        use PushConstantKind as Pushed;
        let operands = &mut operands;
        let ids = &mut self.reflection.spec_constants;
        match operands.fact {
            Fact::Kernel => self.kernel(operands)?,
            Fact::ArgumentInfo => self.argument_info(operands)?,
            Fact::ArgumentPointerPushConstant => {
                self.argument(operands, |rest| rest.pushed().map(ArgumentKind::Pointer))?
            }
            Fact::ArgumentPodPushConstant => {
                self.argument(operands, |rest| rest.pushed().map(ArgumentKind::Value))?
            }
            Fact::ArgumentPointerUniform => self.argument(operands, |rest| {
                rest.in_uniform_buffer().map(ArgumentKind::Pointer)
            })?,
            Fact::ArgumentPodUniform => self.argument(operands, |rest| {
                rest.in_uniform_buffer().map(ArgumentKind::Value)
            })?,
            Fact::ArgumentWorkgroup => self.argument(operands, local_array)?,
            Fact::ArgumentSampledImage => self.descriptor(operands, ArgumentKind::SampledImage)?,
            Fact::ArgumentStorageImage => self.descriptor(operands, ArgumentKind::StorageImage)?,
            Fact::ArgumentUniformTexelBuffer => {
                self.descriptor(operands, ArgumentKind::UniformTexelBuffer)?
            }
            Fact::ArgumentStorageTexelBuffer => {
                self.descriptor(operands, ArgumentKind::StorageTexelBuffer)?
            }
            Fact::ArgumentSampler => self.descriptor(operands, ArgumentKind::Sampler)?,
            Fact::ImageArgumentInfoChannelOrderPushConstant => {
                self.pushed_offset(operands, |offsets| &mut offsets.channel_order)?
            }
            Fact::ImageArgumentInfoChannelDataTypePushConstant => {
                self.pushed_offset(operands, |offsets| &mut offsets.channel_data_type)?
            }
            Fact::NormalizedSamplerMaskPushConstant => {
                self.pushed_offset(operands, |offsets| &mut offsets.sampler_bits)?
            }
            Fact::LiteralSampler => self.reflection.literal_samplers.push(LiteralSampler {
                binding: operands.binding()?,
                bits: operands.number()?,
            }),
            Fact::PrintfBufferPointerPushConstant => {
                self.reflection.printf = Some(Printf {
                    offset: operands.number()?,
                    size: operands.size(POINTER_SIZE)?,
                    buffer_size: operands.number()?,
                    formats: Vec::new(),
                })
            }
            Fact::PrintfInfo => self.formats.push(PrintfFormat {
                id: operands.number()?,
                text: operands.text()?,
                argument_sizes: operands.remaining_numbers()?,
            }),
            Fact::PropertyRequiredWorkgroupSize => {
                let kernel = self.named_kernel(operands)?;
                self.reflection.kernels[kernel].required_workgroup_size =
                    Some(operands.three_numbers()?);
            }
            Fact::SpecConstantWorkgroupSize => ids.workgroup_size = Some(operands.three_numbers()?),
            Fact::SpecConstantWorkDim => ids.work_dim = Some(operands.number()?),
            Fact::SpecConstantSubgroupMaxSize => ids.subgroup_max_size = Some(operands.number()?),
            Fact::PushConstantGlobalOffset => self.pushed(operands, Pushed::GlobalOffset)?,
            Fact::PushConstantEnqueuedLocalSize => {
                self.pushed(operands, Pushed::EnqueuedLocalSize)?
            }
            Fact::PushConstantGlobalSize => self.pushed(operands, Pushed::GlobalSize)?,
            Fact::PushConstantNumWorkgroups => self.pushed(operands, Pushed::NumWorkgroups)?,
            Fact::PushConstantRegionOffset => self.pushed(operands, Pushed::RegionOffset)?,
            Fact::PushConstantRegionGroupOffset => {
                self.pushed(operands, Pushed::RegionGroupOffset)?
            }
            Fact::ConstantDataPointerPushConstant => {
                self.buffer(operands, BufferKind::ConstantData)?
            }
            Fact::ProgramScopeVariablePointerPushConstant => {
                self.buffer(operands, BufferKind::ProgramScopeVariables)?
            }
            Fact::ProgramScopeVariablePointerRelocation => self.relocations.push(Relocation {
                object_offset: operands.number()?,
                pointer_offset: operands.number()?,
                pointer_size: operands.size(POINTER_SIZE)?,
            }),
            // To pass over one would hide a duty from the host.
            fact => {
                return Err(Error::unsupported(format!(
                    "the reflection has {fact:?}, which llvm2spv does not write"
                )));
            }
        }
        Ok(())
    }

    fn kernel(&mut self, operands: &mut Operands) -> Result<()> {
        let _function = operands.id()?;
        let name = operands.text()?;
        self.parameter_counts
            .push(operands.optional(Operands::number)?);
        let kernels = &mut self.reflection.kernels;
        self.kernels.insert(operands.result, kernels.len());
        kernels.push(Kernel {
            name,
            flags: operands.optional(Operands::number)?.unwrap_or(0),
            attributes: operands.optional(Operands::text)?.unwrap_or_default(),
            ..Kernel::default()
        });
        Ok(())
    }

    fn named_kernel(&self, operands: &mut Operands) -> Result<usize> {
        let id = operands.id()?;
        let position = self.kernels.get(&id).copied();
        position.ok_or_else(|| operands.fault(format_args!("needs %{id} to be an earlier Kernel")))
    }

    fn argument_info(&mut self, operands: &mut Operands) -> Result<()> {
        let info = ArgumentInfo {
            name: Some(operands.text()?),
            type_name: operands.optional(Operands::text)?,
            address_qualifier: operands.optional(Operands::number)?,
            access_qualifier: operands.optional(Operands::number)?,
            type_qualifier: operands.optional(Operands::number)?,
        };
        self.infos.insert(operands.result, info);
        Ok(())
    }

    fn argument(
        &mut self,
        operands: &mut Operands,
        kind: impl FnOnce(&mut Operands) -> Result<ArgumentKind>,
    ) -> Result<()> {
        let kernel = self.named_kernel(operands)?;
        let ordinal = operands.number()?;
        let kind = kind(operands)?;
        let info = match operands.optional(Operands::id)? {
            None => ArgumentInfo::default(),
            Some(id) => self.infos.get(&id).cloned().ok_or_else(|| {
                operands.fault(format_args!("needs %{id} to be an earlier ArgumentInfo"))
            })?,
        };
        let argument = Argument {
            ordinal,
            kind,
            pushed: PushedOffsets::default(),
            info,
        };
        self.reflection.kernels[kernel].arguments.push(argument);
        Ok(())
    }

    fn descriptor(
        &mut self,
        operands: &mut Operands,
        kind: fn(Binding) -> ArgumentKind,
    ) -> Result<()> {
        self.argument(operands, |rest| rest.binding().map(kind))
    }

    fn pushed_offset(
        &mut self,
        operands: &mut Operands,
        field: fn(&mut PushedOffsets) -> &mut Option<u32>,
    ) -> Result<()> {
        let argument = (self.named_kernel(operands)?, operands.number()?);
        *field(self.pushed_offsets.entry(argument).or_default()) = Some(operands.number()?);
        operands.size(WORD_SIZE).map(drop)
    }

    fn pushed(&mut self, operands: &mut Operands, kind: PushConstantKind) -> Result<()> {
        self.reflection.push_constants.push(PushConstant {
            kind,
            offset: operands.number()?,
            size: operands.size(LAUNCH_FACT_SIZE)?,
        });
        Ok(())
    }

    fn buffer(&mut self, operands: &mut Operands, kind: BufferKind) -> Result<()> {
        self.reflection.buffers.push(Buffer {
            kind,
            offset: operands.number()?,
            size: operands.size(POINTER_SIZE)?,
            data: operands.data()?,
            relocations: Vec::new(),
        });
        Ok(())
    }

    fn finish(mut self) -> Result<Reflection> {
        let mut reflection = self.reflection;
        relocate(&mut reflection.buffers, self.relocations)?;
        if let Some(printf) = &mut reflection.printf {
            printf.formats = self.formats;
        }
        let shared_end = end_of_shared_push_constants(&reflection);
        for (position, kernel) in reflection.kernels.iter_mut().enumerate() {
            order_arguments(kernel, self.parameter_counts[position])?;
            for argument in &mut kernel.arguments {
                let offsets = self.pushed_offsets.remove(&(position, argument.ordinal));
                argument.pushed = offsets.unwrap_or_default();
            }
            kernel.push_constant_size = push_constant_size(kernel, shared_end)?;
        }
        if !self.pushed_offsets.is_empty() {
            return Err(damaged(
                "a push constant is about an argument that its kernel does not have",
            ));
        }
        Ok(reflection)
    }
}

fn local_array(operands: &mut Operands) -> Result<ArgumentKind> {
    let (spec_id, element_size) = (operands.number()?, operands.number()?);
    if element_size == 0 {
        return Err(operands.fault("has elements of no size"));
    }
    Ok(ArgumentKind::Local {
        spec_id,
        element_size,
    })
}

fn end(offset: u32, size: u32) -> u64 {
    u64::from(offset) + u64::from(size)
}

/// Gives the relocations to the buffer of variables.
fn relocate(buffers: &mut [Buffer], relocations: Vec<Relocation>) -> Result<()> {
    let variables = buffers
        .iter_mut()
        .find(|buffer| buffer.kind == BufferKind::ProgramScopeVariables);
    let size = variables.as_ref().map_or(0, |buffer| buffer.data.len());
    for relocation in &relocations {
        let offset = relocation.pointer_offset;
        if end(offset, relocation.pointer_size) > size as u64 {
            return Err(damaged(format_args!(
                "a relocation at byte {offset} is outside the {size} bytes of variables"
            )));
        }
    }
    if let Some(variables) = variables {
        variables.relocations = relocations;
    }
    Ok(())
}

/// Afterwards, an argument's position is its ordinal.
fn order_arguments(kernel: &mut Kernel, parameter_count: Option<u32>) -> Result<()> {
    kernel.arguments.sort_by_key(|argument| argument.ordinal);
    let count = parameter_count.unwrap_or(kernel.arguments.len() as u32);
    let ordinals = kernel.arguments.iter().map(|argument| argument.ordinal);
    if ordinals.ne(0..count) {
        return Err(damaged(format_args!(
            "the kernel {} does not describe each of its {count} arguments once",
            quoted(kernel.name.as_bytes())
        )));
    }
    Ok(())
}

fn end_of_shared_push_constants(reflection: &Reflection) -> u64 {
    let facts = reflection
        .push_constants
        .iter()
        .map(|fact| end(fact.offset, fact.size));
    let buffers = reflection
        .buffers
        .iter()
        .map(|buffer| end(buffer.offset, buffer.size));
    let printf = reflection
        .printf
        .iter()
        .map(|buffer| end(buffer.offset, buffer.size));
    facts.chain(buffers).chain(printf).max().unwrap_or(0)
}

fn push_constant_size(kernel: &Kernel, shared_end: u64) -> Result<u32> {
    let mut size = shared_end;
    for argument in &kernel.arguments {
        if let ArgumentKind::Pointer(place) | ArgumentKind::Value(place) = argument.kind
            && place.uniform_buffer.is_none()
        {
            size = size.max(end(place.offset, place.size));
        }
        let pushed = argument.pushed;
        let offsets = [
            pushed.channel_order,
            pushed.channel_data_type,
            pushed.sampler_bits,
        ];
        for offset in offsets.into_iter().flatten() {
            size = size.max(end(offset, WORD_SIZE));
        }
    }
    // Vulkan takes push constants in whole words.
    size.next_multiple_of(WORD_SIZE.into())
        .try_into()
        .map_err(|_| {
            damaged(format_args!(
                "the push constants of the kernel {} end past 4 GiB",
                quoted(kernel.name.as_bytes())
            ))
        })
}
