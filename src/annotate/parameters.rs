//! The attributes and qualifiers of parameters and results.

use rspirv::spirv::{Decoration as Kind, FunctionParameterAttribute as Attribute};

use super::set_kind;
use crate::ir::{Attributes, Decoration, Function, Parameter, Type, Types};
use crate::spirv::requirements::{Requirements, Version};

const OF_INTEGERS: [(Attributes, Attribute); 2] = [
    (Attributes::ZERO_EXTEND, Attribute::Zext),
    (Attributes::SIGN_EXTEND, Attribute::Sext),
];

const OF_POINTERS: [(Attributes, Attribute); 6] = [
    (Attributes::BY_VALUE, Attribute::ByVal),
    (Attributes::STRUCT_RETURN, Attribute::Sret),
    (Attributes::NO_ALIAS, Attribute::NoAlias),
    (Attributes::NO_CAPTURE, Attribute::NoCapture),
    (Attributes::READ_ONLY, Attribute::NoWrite),
    // Drivers that read SPIR-V with llvm-spirv 14 abort on `NoReadWrite`.
    (Attributes::READ_NONE, Attribute::NoWrite),
];

pub fn decorate(function: &mut Function, types: &Types, requirements: &mut Requirements) {
    let signature = &types[function.signature];
    if matches!(types[signature.result], Type::Int(_)) {
        add_attributes(&mut function.decorations, function.attributes, &OF_INTEGERS);
    }
    for (index, &ty) in signature.parameters.iter().enumerate() {
        if function.is_kernel && function.has_qualifier(index, "restrict") {
            function.parameters[index].attributes |= Attributes::NO_ALIAS;
        }
        match types[ty] {
            Type::Int(_) => {
                let Parameter {
                    decorations,
                    attributes,
                    ..
                } = &mut function.parameters[index];
                add_attributes(decorations, *attributes, &OF_INTEGERS);
            }
            Type::Pointer { .. } => decorate_pointer(function, index, requirements),
            _ => {}
        }
    }
}

fn decorate_pointer(function: &mut Function, index: usize, requirements: &mut Requirements) {
    let is_volatile = function.is_kernel && function.has_qualifier(index, "volatile");
    let is_defined = !function.is_declaration();
    let parameter = &mut function.parameters[index];
    let decorations = &mut parameter.decorations;
    add_attributes(decorations, parameter.attributes, &OF_POINTERS);
    if is_volatile {
        set_kind(decorations, Kind::Volatile, &[]);
    }
    if parameter.align > 1 {
        set_kind(decorations, Kind::Alignment, &[parameter.align]);
    }
    // A declaration is emitted only if it is used, so it must not raise the version.
    if is_defined
        && let Ok(bytes @ 1..) = u32::try_from(parameter.dereferenceable)
        && requirements.try_version(Version::V1_1)
    {
        set_kind(decorations, Kind::MaxByteOffset, &[bytes]);
    }
}

fn add_attributes(
    decorations: &mut Vec<Decoration>,
    present: Attributes,
    table: &[(Attributes, Attribute)],
) {
    for &(flag, attribute) in table {
        if present.contains(flag) {
            set_kind(decorations, Kind::FuncParamAttr, &[attribute as u32]);
        }
    }
}
