//! Kernel parameters that OpenCL lacks. It has numbers, vectors, pointers and its own objects, and a
//! struct only as a pointer that is passed by value. The host sets each parameter as so many bytes,
//! and that must not change.

use hashbrown::HashSet;

use super::stand_ins::{StandIns, limb_type};
use crate::ir::legality::Legal;
use crate::ir::{
    Access, Attributes, Body, CastOp, Function, Module, Op, Space, Subject, Type, Types,
};

pub fn legalize(module: &mut Module, stand_ins: &mut StandIns) {
    let Module {
        types,
        functions,
        hints,
        ..
    } = module;
    let mut changed = HashSet::new();
    for (id, kernel) in functions.ids().zip(functions.values_mut()) {
        if !kernel.is_kernel {
            continue;
        }
        for index in 0..kernel.parameters.len() {
            let ty = types[kernel.signature].parameters[index];
            let parameter = &mut kernel.parameters[index];
            match parameter.storage {
                Some(storage) if parameter.attributes.contains(Attributes::BY_VALUE) => {
                    if types.as_struct(storage).is_some() {
                        continue;
                    }
                    parameter.storage = Some(types.tuple(&[storage]));
                }
                _ if types.space(ty).is_some() => continue,
                _ if types.is_wide_vector(ty) => {
                    let align = types.align(ty) as u32;
                    parameter.align = align;
                    replace(types, kernel, index, align);
                }
                _ if stand_ins.legal(types, ty) != Legal::Everywhere => {
                    // What stands in for the type may be less aligned.
                    replace(types, kernel, index, 1);
                }
                _ if types.is_aggregate(ty) => {
                    replace(types, kernel, index, types.align(ty) as u32)
                }
                _ => continue,
            }
            changed.insert((id, index as u32));
        }
    }
    hints.claims.retain(|claim| match claim.subject {
        Subject::Parameter(id, index) => !changed.contains(&(id, index)),
        _ => true,
    });
}

/// A narrow integer arrives in a native one, and anything else as a struct that is passed by value.
fn replace(types: &mut Types, kernel: &mut Function, index: usize, align: u32) {
    let ty = types[kernel.signature].parameters[index];
    let parameter = &mut kernel.parameters[index];
    let (carrier, op) = if let Type::Int(bits @ ..=64) = types[ty] {
        (limb_type(bits), Op::Cast(CastOp::Trunc))
    } else {
        parameter.attributes = Attributes::BY_VALUE;
        parameter.storage = Some(if types.as_struct(ty).is_some() {
            ty
        } else {
            types.tuple(&[ty])
        });
        let access = Access { align, tag: None };
        (types.pointer(Space::Private), Op::Load(access))
    };
    let mut signature = types[kernel.signature].clone();
    signature.parameters[index] = carrier;
    kernel.signature = types.function(signature);
    if kernel.is_declaration() {
        return;
    }
    let body = &mut kernel.body;
    let id = Body::parameter(index);
    let value = body.add(op, ty, &[], None);
    for operand in body.all_operands_mut() {
        if *operand == id.into() {
            *operand = value.into();
        }
    }
    body.set_operands(value, &[id.into()]);
    body.blocks[body.order[0]].insert(0, value);
    body[id].ty = carrier;
}
