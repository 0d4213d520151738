//! The attributes and qualifiers of parameters and results.

use rspirv::spirv::{self, FunctionParameterAttribute as Attribute};

use super::set;

use crate::ir::{Attributes, Decoration, Function, Parameter, Type, TypeId, Types};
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
        let [is_volatile, is_restrict] = ["volatile", "restrict"]
            .map(|qualifier| function.is_kernel && function.has_qualifier(index, qualifier));
        // A declaration is emitted only if it is used, so it must not raise the version.
        let requirements = Some(&mut *requirements).filter(|_| !function.is_declaration());
        let parameter = &mut function.parameters[index];
        if is_restrict {
            parameter.attributes |= Attributes::NO_ALIAS;
        }
        decorate_parameter(parameter, types, ty, is_volatile, requirements);
    }
}

fn decorate_parameter(
    parameter: &mut Parameter,
    types: &Types,
    ty: TypeId,
    is_volatile: bool,
    requirements: Option<&mut Requirements>,
) {
    let Parameter {
        decorations,
        attributes,
        align,
        dereferenceable,
        ..
    } = parameter;
    match types[ty] {
        Type::Int(_) => add_attributes(decorations, *attributes, &OF_INTEGERS),
        Type::Pointer { .. } => {
            add_attributes(decorations, *attributes, &OF_POINTERS);
            if is_volatile {
                set(
                    decorations,
                    Decoration::new(spirv::Decoration::Volatile, &[]),
                );
            }
            if *align > 1 {
                set(
                    decorations,
                    Decoration::new(spirv::Decoration::Alignment, &[*align]),
                );
            }
            if let Ok(bytes @ 1..) = u32::try_from(*dereferenceable)
                && requirements.is_some_and(|requirements| requirements.try_version(Version::V1_1))
            {
                set(
                    decorations,
                    Decoration::new(spirv::Decoration::MaxByteOffset, &[bytes]),
                );
            }
        }
        _ => {}
    }
}

fn add_attributes(
    decorations: &mut Vec<Decoration>,
    present: Attributes,
    table: &[(Attributes, Attribute)],
) {
    for &(_, attribute) in table.iter().filter(|&&(flag, _)| present.contains(flag)) {
        set(
            decorations,
            Decoration::new(spirv::Decoration::FuncParamAttr, &[attribute as u32]),
        );
    }
}
