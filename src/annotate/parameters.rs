//! The attributes and qualifiers of parameters and results.

use rspirv::spirv::{Decoration as Kind, FunctionParameterAttribute as Attribute};

use super::set_kind;
use crate::ir::{Attributes, Decoration, Function, Parameter, Space, Type, Types};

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

pub fn decorate(function: &mut Function, types: &Types) {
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
            Type::Pointer { space, .. } => decorate_pointer(function, index, space),
            _ => {}
        }
    }
}

/// `dereferenceable` has no counterpart. It gives the least that a pointer reaches, and `MaxByteOffset` the most.
fn decorate_pointer(function: &mut Function, index: usize, space: Space) {
    let is_volatile = function.is_kernel && function.has_qualifier(index, "volatile");
    let is_const = space == Space::Constant || function.has_qualifier(index, "const");
    let mut attributes = function.parameters[index].attributes;
    // For `NoWrite`, `clGetKernelArgInfo` answers `const`.
    if function.is_kernel && !is_const {
        attributes.remove(Attributes::READ_ONLY | Attributes::READ_NONE);
    }
    let parameter = &mut function.parameters[index];
    let decorations = &mut parameter.decorations;
    add_attributes(decorations, attributes, &OF_POINTERS);
    if is_volatile {
        set_kind(decorations, Kind::Volatile, &[]);
    }
    if parameter.align > 1 {
        set_kind(decorations, Kind::Alignment, &[parameter.align]);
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
