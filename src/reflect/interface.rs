//! Reads the instructions of NonSemantic.ClspvReflection, whose operands are all ids of constants and strings.

use std::fmt::Display;

use hashbrown::HashMap;
use rspirv::spirv::{NonsemanticClspvreflectionOp as Fact, Op};

use super::reflection::{
    Argument, ArgumentInfo, ArgumentKind, Binding, Buffer, BufferKind, Kernel, Place, PushConstant,
    PushConstantKind, Reflection, Relocation,
};
use crate::error::{Error, Result};
use crate::spirv::module::{Code, Id, Inst, Module, quoted};

/// The name of the instruction set, which goes on with its revision.
const SET: &[u8] = b"NonSemantic.ClspvReflection.";
const POINTER_SIZE: u32 = 8;
const LAUNCH_FACT_SIZE: u32 = 12;

pub fn read(module: &Module) -> Result<Reflection> {
    let code = &module.code;
    let mut sets = module.instruction_sets.iter().copied();
    let Some(set) = sets.find(|&set| code.string(set, 2).starts_with(SET)) else {
        return Err(Error::unsupported(
            "this module has no NonSemantic.ClspvReflection instructions",
        ));
    };
    let mut reader = Reader::default();
    for &inst in module.globals.iter().chain(&module.epilogue) {
        if inst.is_extended() && code[inst][3] == code[set][1] {
            reader.read(Operands::of(code, inst)?)?;
        }
    }
    reader.finish()
}

fn damaged(fault: impl Display) -> Error {
    Error::invalid(format!("malformed reflection: {fault}"))
}

/// The operands of one instruction that are not read yet.
struct Operands<'c> {
    code: &'c Code,
    fact: Fact,
    result: Id,
    rest: &'c [Id],
}

impl<'c> Operands<'c> {
    fn of(code: &'c Code, inst: Inst) -> Result<Self> {
        let words = &code[inst];
        let (result, number) = (words[2], words[4]);
        let Some(fact) = Fact::from_u32(number) else {
            return Err(Error::unsupported(format!(
                "%{result} is the unknown reflection instruction {number}"
            )));
        };
        Ok(Self {
            code,
            fact,
            result,
            rest: &words[5..],
        })
    }

    fn fault(&self, fault: impl Display) -> Error {
        damaged(format_args!("{:?} %{} {fault}", self.fact, self.result))
    }

    fn id(&mut self) -> Result<Id> {
        let first = self.rest.split_off_first();
        first.copied().ok_or_else(|| self.fault("lacks an operand"))
    }

    fn optional<T>(&mut self, read: fn(&mut Self) -> Result<T>) -> Result<Option<T>> {
        if self.rest.is_empty() {
            return Ok(None);
        }
        read(self).map(Some)
    }

    fn number(&mut self) -> Result<u32> {
        let id = self.id()?;
        let number = self.code.constant(id).and_then(|bits| bits.try_into().ok());
        number.ok_or_else(|| self.fault(format_args!("needs %{id} to be a 32-bit constant")))
    }

    fn three_numbers(&mut self) -> Result<[u32; 3]> {
        Ok([self.number()?, self.number()?, self.number()?])
    }

    /// The size of something that can have only one.
    fn size(&mut self, expected: u32) -> Result<u32> {
        match self.number()? {
            size if size == expected => Ok(size),
            size => Err(self.fault(format_args!("has the size {size}, and not {expected}"))),
        }
    }

    fn text(&mut self) -> Result<String> {
        let id = self.id()?;
        let string = self.code.definition(id);
        if string.op != Op::String {
            return Err(self.fault(format_args!("needs %{id} to be a string")));
        }
        Ok(String::from_utf8_lossy(&self.code.string(string, 2)).into_owned())
    }

    fn data(&mut self) -> Result<Vec<u8>> {
        hex::decode(self.text()?).map_err(|_| self.fault("has data that is not hexadecimal"))
    }

    fn pushed(&mut self) -> Result<Place> {
        Ok(Place {
            uniform_buffer: None,
            offset: self.number()?,
            size: self.number()?,
        })
    }

    fn in_uniform_buffer(&mut self) -> Result<Place> {
        let binding = Binding {
            set: self.number()?,
            binding: self.number()?,
        };
        Ok(Place {
            uniform_buffer: Some(binding),
            ..self.pushed()?
        })
    }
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
        kind: fn(&mut Operands) -> Result<ArgumentKind>,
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
            info,
        };
        self.reflection.kernels[kernel].arguments.push(argument);
        Ok(())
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

    fn finish(self) -> Result<Reflection> {
        let mut reflection = self.reflection;
        relocate(&mut reflection.buffers, self.relocations)?;
        let facts = reflection.push_constants.iter();
        let addresses = reflection.buffers.iter();
        let shared_end = facts
            .map(|fact| end(fact.offset, fact.size))
            .chain(addresses.map(|buffer| end(buffer.offset, buffer.size)))
            .max()
            .unwrap_or(0);
        for (kernel, count) in reflection.kernels.iter_mut().zip(self.parameter_counts) {
            order_arguments(kernel, count)?;
            kernel.push_constant_size = push_constant_size(kernel, shared_end)?;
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

fn push_constant_size(kernel: &Kernel, shared_end: u64) -> Result<u32> {
    let mut size = shared_end;
    for argument in &kernel.arguments {
        if let ArgumentKind::Pointer(place) | ArgumentKind::Value(place) = argument.kind
            && place.uniform_buffer.is_none()
        {
            size = size.max(end(place.offset, place.size));
        }
    }
    // Vulkan takes push constants in whole words.
    size.next_multiple_of(4).try_into().map_err(|_| {
        damaged(format_args!(
            "the push constants of the kernel {} end past 4 GiB",
            quoted(kernel.name.as_bytes())
        ))
    })
}
