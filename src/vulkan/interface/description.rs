//! The records by which a host knows the module.

use rspirv::spirv::NonsemanticClspvreflectionOp as Reflection;

use super::arguments::{Argument, Arguments, Passing};
use super::block::Slot;
use super::data::Data;
use super::launch::{Fact, Header};
use super::modes::required_size;
use super::specialization::Specializations;
use crate::ir::interface::{Field, Interface};
use crate::ir::{Constant, FunctionId, Module, Name};
use crate::vulkan::printf::Format;

pub struct Kernel {
    pub entry: FunctionId,
    pub body: FunctionId,
    /// As OpenCL C spells them.
    pub attributes: Name,
    pub prints: bool,
    pub arguments: Arguments,
}

pub struct Description {
    pub(super) kernels: Vec<Kernel>,
    pub(super) header: Header,
    pub(super) data: Data,
    pub(super) specializations: Specializations,
    pub(super) literal_samplers: Vec<u32>,
    pub(super) formats: Vec<Format>,
    pub(super) printf_bytes: u32,
}

impl Description {
    /// Runs once the `local` arguments have their types.
    pub fn write(&self, module: &Module) -> Interface {
        let mut interface = Interface {
            records: Vec::new(),
            kernels: self
                .kernels
                .iter()
                .map(|kernel| (kernel.entry, kernel.body))
                .collect(),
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
            } else {
                describe_printf(&mut interface, &self.formats, self.printf_bytes, slot);
            }
        }
        for (binding, &bits) in (0..).zip(&self.literal_samplers) {
            interface.add_numbers(Reflection::LiteralSampler, &[0, binding, bits]);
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

fn describe_printf(interface: &mut Interface, formats: &[Format], buffer_bytes: u32, slot: Slot) {
    let numbers = [slot.offset, slot.size, buffer_bytes];
    interface.add_numbers(Reflection::PrintfBufferPointerPushConstant, &numbers);
    for (number, format) in (0..).zip(formats) {
        let mut fields = vec![Field::Number(number), Field::Text(format.text.clone())];
        fields.extend(format.argument_sizes.iter().copied().map(Field::Number));
        interface.add(Reflection::PrintfInfo, fields);
    }
}

fn describe_kernel(interface: &mut Interface, module: &Module, kernel: &Kernel) {
    let (function, arguments) = (&module.functions[kernel.entry], &kernel.arguments);
    // The one flag is `MayUsePrintf`.
    let flags = kernel.prints.into();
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
        let (op, numbers) = place_of(module, argument.passing, arguments);
        let mut fields = vec![record.clone(), Field::Number(ordinal)];
        fields.extend(numbers.into_iter().map(Field::Number));
        fields.push(info);
        interface.add(op, fields);
    }
    for fact in &arguments.facts {
        let numbers = [fact.ordinal, fact.slot.offset, fact.slot.size].map(Field::Number);
        interface.add(fact.op, [record.clone()].into_iter().chain(numbers));
    }
}

fn describe_source(interface: &mut Interface, argument: &Argument) -> Field {
    let mut fields = vec![Field::Text(argument.name.clone())];
    if let Some(source) = &argument.source {
        fields.push(Field::Text(source.type_name.clone()));
        fields.extend(source.qualifiers.map(Field::Number));
    }
    interface.add(Reflection::ArgumentInfo, fields)
}

fn place_of(module: &Module, passing: Passing, arguments: &Arguments) -> (Reflection, Vec<u32>) {
    use Reflection::*;
    let (slot, pushed, uniform) = match passing {
        Passing::Pointer(slot) => (slot, ArgumentPointerPushConstant, ArgumentPointerUniform),
        Passing::Number(slot) | Passing::Struct(slot, _) => {
            (slot, ArgumentPodPushConstant, ArgumentPodUniform)
        }
        Passing::Descriptor { op, place, .. } => return (op, place.into()),
        Passing::Local {
            variable,
            length_id,
        } => {
            let Some(&Constant::Global(variable)) = module.constants.get(variable) else {
                unreachable!("it is a variable's address");
            };
            let variable = &module.globals[variable];
            let element_size = match variable.decorations[0].literals[..] {
                // With a second literal the host sets a number of bytes.
                [_, _] => 1,
                _ => module.types.size(variable.storage) as u32,
            };
            return (ArgumentWorkgroup, vec![length_id, element_size]);
        }
    };
    match arguments.uniform_buffer {
        Some((_, [set, binding])) => (uniform, vec![set, binding, slot.offset, slot.size]),
        None => (pushed, vec![slot.offset, slot.size]),
    }
}
