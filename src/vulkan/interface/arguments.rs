//! Where the host puts each argument of a kernel, and how the entry point reads it.

use rspirv::spirv::{self, NonsemanticClspvreflectionOp as Reflection};

use super::block::{Block, Slot, Variable};
use super::launch::Header;
use super::source::{self, Source};
use super::specialization::Specializations;
use crate::error::{Error, Result};
use crate::ir::{
    Attributes, Builder, Decoration, Flags, Function, FunctionId, Module, Name, Op, Space, TypeId,
    Value,
};
use crate::limits;
use crate::vulkan::images::Descriptors;
use crate::vulkan::{Settings, variables};

#[derive(Clone, Copy)]
pub enum Passing {
    Pointer(Slot),
    /// A scalar or a vector.
    Number(Slot),
    /// The kernel gets the address of a copy, which has this alignment.
    Struct(Slot, u32),
    Local {
        variable: Value,
        length_id: u32,
    },
    /// An image or sampler, with its set and binding. The kernel gets its `number`.
    Descriptor {
        op: Reflection,
        place: [u32; 2],
        number: i64,
    },
}

pub struct Argument {
    pub passing: Passing,
    pub ty: TypeId,
    pub name: Name,
    pub source: Option<Source>,
}

/// A push constant that tells something of an image or sampler, and the variable that it goes to.
pub struct PushedFact {
    pub op: Reflection,
    pub ordinal: u32,
    pub slot: Slot,
    variable: Value,
}

pub struct Arguments {
    pub list: Vec<Argument>,
    pub facts: Vec<PushedFact>,
    pub push_constants: Block,
    /// Holds all arguments if the push constants cannot. With its set and binding.
    pub uniform_buffer: Option<(Block, [u32; 2])>,
}

impl Arguments {
    pub fn place(
        module: &mut Module,
        kernel: FunctionId,
        header: &Header,
        descriptors: &Descriptors,
        settings: &Settings,
        specializations: &mut Specializations,
    ) -> Result<Self> {
        let mut arguments = Self {
            list: Vec::new(),
            facts: Vec::new(),
            push_constants: header.block.clone(),
            uniform_buffer: None,
        };
        let mut passings = arguments.add_descriptors(module, kernel, descriptors);
        check_size(
            &arguments.push_constants,
            "push constants",
            settings.push_constant_bytes,
        )?;
        let function = &module.functions[kernel];
        let (mut block, mut pushed) = (arguments.push_constants.clone(), passings.clone());
        add_slots(module, function, &mut block, &mut pushed)?;
        if block.size() <= settings.push_constant_bytes {
            (arguments.push_constants, passings) = (block, pushed);
        } else {
            // clvk keeps the facts and the buffer's contents in one array, so their offsets must differ.
            block = match arguments.facts.is_empty() {
                true => Block::default(),
                false => arguments.push_constants.clone(),
            };
            add_slots(module, function, &mut block, &mut passings)?;
            check_size(&block, "a uniform buffer", settings.uniform_buffer_bytes)?;
            let binding = descriptors.parameters_of(kernel).len() as u32;
            arguments.uniform_buffer = Some((block, [descriptors.argument_set, binding]));
        }
        for (index, passing) in passings.into_iter().enumerate() {
            let function = &module.functions[kernel];
            let ty = module.types[function.signature].parameters[index];
            let name = function.parameters[index].name.clone();
            let source = source::of_parameter(module, function, index);
            let passing = passing.unwrap_or_else(|| add_local(module, &name, specializations));
            arguments.list.push(Argument {
                passing,
                ty,
                name,
                source,
            });
        }
        Ok(arguments)
    }

    /// Gives none for each argument that is no image or sampler.
    fn add_descriptors(
        &mut self,
        module: &Module,
        kernel: FunctionId,
        descriptors: &Descriptors,
    ) -> Vec<Option<Passing>> {
        let mut passings = vec![None; module.functions[kernel].parameters.len()];
        for parameter in descriptors.parameters_of(kernel) {
            passings[parameter.ordinal as usize] = Some(Passing::Descriptor {
                op: parameter.reflection(),
                place: [descriptors.argument_set, parameter.binding],
                number: parameter.number(),
            });
            for &(op, variable) in &parameter.facts {
                self.facts.push(PushedFact {
                    op,
                    ordinal: parameter.ordinal,
                    slot: self.push_constants.add(4, 4),
                    variable,
                });
            }
        }
        passings
    }

    /// The copies of the structs, in order. They are words, which keeps the bytes between members too.
    pub fn declare_variables(&self, builder: &mut Builder) -> Vec<Value> {
        let mut variables = Vec::new();
        for argument in &self.list {
            if let Passing::Struct(slot, align) = argument.passing {
                let words = slot.member_count().max(1);
                let storage = builder.module.types.array(TypeId::I32, words.into());
                variables.push(builder.push(Op::Alloca { storage, align }, argument.ty, &[]));
            }
        }
        variables
    }

    /// What the kernel is called with.
    pub fn read(
        &self,
        builder: &mut Builder,
        push_constants: &Variable,
        variables: &[Value],
    ) -> Vec<Value> {
        for fact in &self.facts {
            let value = push_constants.read(builder, fact.slot, TypeId::I32);
            builder.store(fact.variable, value, 4, Flags::empty());
        }
        let buffer = self.uniform_buffer.as_ref();
        let buffer =
            buffer.map(|(block, place)| block.declare_uniform_buffer(builder.module, *place));
        let block = buffer.as_ref().unwrap_or(push_constants);
        let mut variables = variables.iter().copied();
        let read = |argument: &Argument| match argument.passing {
            Passing::Pointer(slot) | Passing::Number(slot) => {
                block.read(builder, slot, argument.ty)
            }
            Passing::Struct(slot, _) => {
                let copy = variables.next().expect("each struct has a variable");
                for index in 0..slot.member_count() {
                    let word = block.member(builder, slot, index);
                    let address = builder.offset(copy, 4 * u64::from(index));
                    builder.store(address, word, 4, Flags::INVENTED);
                }
                copy
            }
            Passing::Local { variable, .. } => variable,
            Passing::Descriptor { number, .. } => {
                let number = builder.number(TypeId::I64, number);
                builder.bits_as(number, argument.ty)
            }
        };
        self.list.iter().map(read).collect()
    }
}

fn check_size(block: &Block, kind: &str, limit: u32) -> Result<()> {
    let size = block.size();
    if size > limit {
        return Err(Error::limit(format!(
            "the kernel needs {size} bytes of {kind}, and the device has {limit}"
        )));
    }
    let what = "the block of the kernel's arguments";
    limits::check(
        what,
        block.member_count(),
        "members",
        limits::STRUCT_MEMBERS,
    )
}

/// Makes room for the arguments that have no passing yet, but for `local` ones.
fn add_slots(
    module: &Module,
    kernel: &Function,
    block: &mut Block,
    passings: &mut [Option<Passing>],
) -> Result<()> {
    let types = &module.types;
    for (index, passing) in passings.iter_mut().enumerate() {
        let (parameter, ty) = (
            &kernel.parameters[index],
            types[kernel.signature].parameters[index],
        );
        let by_value = parameter.attributes.contains(Attributes::BY_VALUE);
        *passing = Some(
            match (parameter.storage.filter(|_| by_value), types.space(ty)) {
                _ if passing.is_some() => continue,
                (None, Some(Space::Local)) => continue,
                (Some(storage), Some(Space::Private)) => {
                    let size = types.size(storage) as usize;
                    limits::check("an argument", size, "bytes", limits::ARGUMENT_BYTES)?;
                    let align = parameter.align.max(types.align(storage) as u32).max(4);
                    Passing::Struct(block.add(size as u32, 4), align)
                }
                (None, Some(Space::Global | Space::Constant | Space::Generic)) => {
                    Passing::Pointer(block.add(8, 8))
                }
                (_, Some(_)) => {
                    return Err(Error::unsupported(
                        "a host has no pointer to the address space of this kernel's parameter",
                    ));
                }
                (_, None) => {
                    let scalar_bytes = types.size(types.scalar(ty)) as u32;
                    Passing::Number(block.add(types.size(ty) as u32, scalar_bytes))
                }
            },
        );
    }
    Ok(())
}

fn add_local(module: &mut Module, name: &[u8], specializations: &mut Specializations) -> Passing {
    let length_id = specializations.fresh_id();
    let storage = module.types.array(TypeId::I32, 1);
    let decorations = vec![Decoration::new(spirv::Decoration::SpecId, &[length_id])];
    Passing::Local {
        variable: variables::add(module, name, Space::Local, storage, decorations),
        length_id,
    }
}
