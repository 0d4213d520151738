//! Where the host puts each argument of a kernel, and how the entry point reads it.

use rspirv::spirv::Decoration;

use super::add_variable;
use super::block::{Block, Slot, Variable};
use super::launch::Header;
use super::specialization::Specializations;
use crate::error::{Error, Result};
use crate::ir::{
    Attributes, Builder, Flags, Function, FunctionId, GlobalId, Module, Name, Op, Space, TypeId,
    Value,
};
use crate::limits;

/// What every device has.
const PUSH_CONSTANT_BYTES: u32 = 128;

#[derive(Clone, Copy)]
pub enum Passing {
    Pointer(Slot),
    /// A scalar or a vector.
    Number(Slot),
    /// The kernel gets the address of a copy, which has this alignment.
    Struct(Slot, u32),
    Local {
        variable: GlobalId,
        length_id: u32,
    },
}

pub struct Argument {
    pub passing: Passing,
    pub ty: TypeId,
    pub name: Name,
    /// What `clGetKernelArgInfo` tells, if the input has it: the type's name, and then three qualifiers.
    pub source: Option<(Name, [u32; 3])>,
}

pub struct Arguments {
    pub list: Vec<Argument>,
    push_constants: Block,
    /// Holds all arguments, if the push constants cannot.
    uniform_buffer: Option<Block>,
}

impl Arguments {
    pub fn place(
        module: &mut Module,
        kernel: FunctionId,
        header: &Header,
        specializations: &mut Specializations,
    ) -> Result<Self> {
        let function = &module.functions[kernel];
        let count = function.parameters.len();
        let mut push_constants = header.block.clone();
        let mut slots = add_slots(module, function, &mut push_constants)?;
        let mut uniform_buffer = None;
        if push_constants.size() > PUSH_CONSTANT_BYTES {
            push_constants = header.block.clone();
            slots = add_slots(module, function, uniform_buffer.insert(Block::default()))?;
        }
        let mut list = Vec::with_capacity(count);
        for (index, passing) in slots.into_iter().enumerate() {
            let function = &module.functions[kernel];
            let ty = module.types[function.signature].parameters[index];
            let name = function.parameters[index].name.clone();
            let source = super::description::argument_source(module, function, index);
            let passing = passing.unwrap_or_else(|| add_local(module, &name, specializations));
            list.push(Argument {
                passing,
                ty,
                name,
                source,
            });
        }
        Ok(Self {
            list,
            push_constants,
            uniform_buffer,
        })
    }

    pub fn are_in_uniform_buffer(&self) -> bool {
        self.uniform_buffer.is_some()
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

    pub fn push_constants(&self, module: &mut Module) -> Variable {
        self.push_constants.declare(module, Space::PushConstant)
    }

    /// What the kernel is called with.
    pub fn read(
        &self,
        builder: &mut Builder,
        push_constants: &Variable,
        variables: &[Value],
    ) -> Vec<Value> {
        let buffer = self.uniform_buffer.as_ref();
        let buffer = buffer.map(|block| block.declare(builder.module, Space::Uniform));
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
            Passing::Local { variable, .. } => builder.module.address_of_global(variable),
        };
        self.list.iter().map(read).collect()
    }
}

/// Gives none for a `local` argument, which takes no room.
fn add_slots(
    module: &Module,
    kernel: &Function,
    block: &mut Block,
) -> Result<Vec<Option<Passing>>> {
    let types = &module.types;
    let mut slots = Vec::new();
    for (parameter, &ty) in kernel
        .parameters
        .iter()
        .zip(&types[kernel.signature].parameters)
    {
        let by_value = parameter.attributes.contains(Attributes::BY_VALUE);
        slots.push(
            match (parameter.storage.filter(|_| by_value), types.space(ty)) {
                (Some(storage), Some(Space::Private)) => {
                    let size = types.size(storage) as usize;
                    limits::check("an argument", size, "bytes", limits::ARGUMENT_BYTES)?;
                    let align = parameter.align.max(types.align(storage) as u32).max(4);
                    Some(Passing::Struct(block.add(size as u32, 4), align))
                }
                (None, Some(Space::Local)) => None,
                (None, Some(Space::Global | Space::Constant | Space::Generic)) => {
                    Some(Passing::Pointer(block.add(8, 8)))
                }
                (_, Some(_)) => {
                    return Err(Error::unsupported(
                        "a host has no pointer to the address space of this kernel's parameter",
                    ));
                }
                (_, None) => {
                    let scalar_bytes = types.size(types.scalar(ty)) as u32;
                    Some(Passing::Number(
                        block.add(types.size(ty) as u32, scalar_bytes),
                    ))
                }
            },
        );
    }
    Ok(slots)
}

fn add_local(module: &mut Module, name: &[u8], specializations: &mut Specializations) -> Passing {
    let length_id = specializations.fresh_id();
    let storage = module.types.array(TypeId::I32, 1);
    let decorations = [(Decoration::SpecId, length_id)];
    let variable = add_variable(module, name.into(), Space::Local, storage, &decorations);
    Passing::Local {
        variable,
        length_id,
    }
}
