//! The records by which a host knows the module.

use rspirv::spirv::NonsemanticClspvreflectionOp as Reflection;

use super::arguments::{Argument, Arguments, Passing};
use super::block::{BINDING, DESCRIPTOR_SET, Slot};
use super::data::Data;
use super::launch::{Fact, Header};
use super::modes::required_size;
use super::specialization::Specializations;
use crate::ir::interface::{Field, Interface};
use crate::ir::{Function, FunctionId, Module, Name, Space};

pub struct Kernel {
    pub entry: FunctionId,
    /// As OpenCL C spells them.
    pub attributes: Name,
    pub arguments: Arguments,
}

pub struct Description {
    pub(super) kernels: Vec<Kernel>,
    pub(super) header: Header,
    pub(super) data: Data,
    pub(super) specializations: Specializations,
}

impl Description {
    /// Runs once the `local` arguments have their types.
    pub fn write(&self, module: &Module) -> Interface {
        let mut interface = Interface {
            records: Vec::new(),
            workgroup_size: Some(self.specializations.workgroup_size),
        };
        let size_ids = &self.specializations.workgroup_size_ids;
        interface.add_numbers(Reflection::SpecConstantWorkgroupSize, size_ids);
        if let Some(id) = self.specializations.work_dim_id {
            interface.add_numbers(Reflection::SpecConstantWorkDim, &[id]);
        }
        for &(fact, slot) in &self.header.slots {
            if let Some(op) = fact.reflection() {
                interface.add_numbers(op, &[slot.offset, slot.size]);
            } else if fact == Fact::Data {
                describe_data(&mut interface, &self.data, slot);
            }
        }
        for kernel in &self.kernels {
            describe_kernel(&mut interface, module, kernel);
        }
        interface
    }
}

fn describe_data(interface: &mut Interface, data: &Data, slot: Slot) {
    // Only the buffer of variables has relocations.
    let op = if data.is_written || !data.relocations.is_empty() {
        Reflection::ProgramScopeVariablePointerPushConstant
    } else {
        Reflection::ConstantDataPointerPushConstant
    };
    let text = Field::Text(hex::encode(&data.bytes).into_bytes().into());
    interface.add(
        op,
        [Field::Number(slot.offset), Field::Number(slot.size), text],
    );
    for &(place, target) in &data.relocations {
        let op = Reflection::ProgramScopeVariablePointerRelocation;
        interface.add_numbers(op, &[target, place, slot.size]);
    }
}

fn describe_kernel(interface: &mut Interface, module: &Module, kernel: &Kernel) {
    let (function, arguments) = (&module.functions[kernel.entry], &kernel.arguments);
    let flags = 0;
    let fields = [
        Field::Kernel(kernel.entry),
        Field::Text(function.name.clone()),
        Field::Number(arguments.list.len() as u32),
        Field::Number(flags),
        Field::Text(kernel.attributes.clone()),
    ];
    let record = interface.add(Reflection::Kernel, fields);
    if let Some(size) = required_size(function) {
        let fields = [record.clone()].into_iter().chain(size.map(Field::Number));
        interface.add(Reflection::PropertyRequiredWorkgroupSize, fields);
    }
    for (ordinal, argument) in (0..).zip(&arguments.list) {
        let info = describe_source(interface, argument);
        let (op, numbers) = place_of(module, argument.passing, arguments.are_in_uniform_buffer());
        let mut fields = vec![record.clone(), Field::Number(ordinal)];
        fields.extend(numbers.into_iter().map(Field::Number));
        fields.push(info);
        interface.add(op, fields);
    }
}

fn describe_source(interface: &mut Interface, argument: &Argument) -> Field {
    let mut fields = vec![Field::Text(argument.name.clone())];
    if let Some((type_name, qualifiers)) = &argument.source {
        fields.push(Field::Text(type_name.clone()));
        fields.extend(qualifiers.map(Field::Number));
    }
    interface.add(Reflection::ArgumentInfo, fields)
}

fn place_of(module: &Module, passing: Passing, in_uniform_buffer: bool) -> (Reflection, Vec<u32>) {
    use Reflection::*;
    let (slot, pushed, uniform) = match passing {
        Passing::Pointer(slot) => (slot, ArgumentPointerPushConstant, ArgumentPointerUniform),
        Passing::Number(slot) | Passing::Struct(slot, _) => {
            (slot, ArgumentPodPushConstant, ArgumentPodUniform)
        }
        Passing::Local {
            variable,
            length_id,
        } => {
            let element_size = module.types.size(module.globals[variable].storage) as u32;
            return (ArgumentWorkgroup, vec![length_id, element_size]);
        }
    };
    if in_uniform_buffer {
        (
            uniform,
            vec![DESCRIPTOR_SET, BINDING, slot.offset, slot.size],
        )
    } else {
        (pushed, vec![slot.offset, slot.size])
    }
}

/// The name of a parameter's type, and its address, access and type qualifiers as `cl.h` numbers them.
pub fn argument_source(
    module: &Module,
    kernel: &Function,
    index: usize,
) -> Option<(Name, [u32; 3])> {
    let type_name = kernel.argument_text("kernel_arg_type", index)?;
    let address = match module
        .types
        .space(module.types[kernel.signature].parameters[index])
    {
        Some(Space::Global | Space::Generic) => 0x119B,
        Some(Space::Local) => 0x119C,
        Some(Space::Constant) => 0x119D,
        _ => 0x119E,
    };
    let no_access = 0x11A3;
    let qualifiers = [("const", 1), ("restrict", 2), ("volatile", 4)].into_iter();
    let stated = qualifiers.filter(|(word, _)| kernel.has_qualifier(index, word));
    let type_bits = stated.map(|(_, bit)| bit).sum();
    Some((type_name.as_bytes().into(), [address, no_access, type_bits]))
}
