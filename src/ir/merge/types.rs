//! The types of all inputs in one table.
//!
//! Named structs of different inputs are one type if their names and members agree. Those of one
//! input have different names, and so stay distinct.

use hashbrown::HashMap;

use crate::ir::{
    Handle, IdVec, Image, Module, Name, Signature, SignatureId, Struct, Type, TypeId, Types,
};

/// The merged type for each of one input's.
pub type TypeIds = IdVec<TypeId, TypeId>;

#[derive(Default)]
struct NamedStructs {
    by_definition: HashMap<Struct, TypeId>,
    /// The first of each name, which stands for later declarations without a body.
    by_name: HashMap<Name, TypeId>,
}

pub fn unify(merged: &mut Types, inputs: &[Module]) -> Vec<TypeIds> {
    let mut named = NamedStructs::default();
    let mut of_inputs = Vec::new();
    for input in inputs {
        // The parts of a type are older than it.
        let mut ids = TypeIds::default();
        for (_, &ty) in input.types.iter() {
            let id = match ty {
                Type::Struct(id) => {
                    let mut definition = input.types[id].clone();
                    for member in &mut definition.members {
                        member.ty = ids[member.ty];
                    }
                    named.find_or_add(merged, definition)
                }
                Type::Function(id) => {
                    let signature = merged.function(signature(&input.types, id, &ids));
                    merged.intern(Type::Function(signature))
                }
                _ => merged.intern(with_merged_parts(ty, &ids)),
            };
            ids.push(id);
        }
        of_inputs.push(ids);
    }
    of_inputs
}

/// A signature of an input, in merged types.
pub fn signature(types: &Types, id: SignatureId, ids: &TypeIds) -> Signature {
    let own = &types[id];
    Signature {
        result: ids[own.result],
        parameters: own.parameters.iter().map(|&ty| ids[ty]).collect(),
        variadic: own.variadic,
    }
}

fn with_merged_parts(mut ty: Type, ids: &TypeIds) -> Type {
    let part = match &mut ty {
        Type::Pointer { pointee, .. } => pointee.as_mut(),
        Type::Vector { element, .. } | Type::Array { element, .. } => Some(element),
        Type::Handle(handle) | Type::HandleBody(handle) => match handle {
            Handle::Image(Image { sampled_type, .. })
            | Handle::SampledImage(Image { sampled_type, .. }) => Some(sampled_type),
            _ => None,
        },
        Type::Void | Type::Int(_) | Type::Float(_) | Type::Struct(_) | Type::Function(_) => None,
    };
    if let Some(part) = part {
        *part = ids[*part];
    }
    ty
}

impl NamedStructs {
    fn find_or_add(&mut self, merged: &mut Types, definition: Struct) -> TypeId {
        let Some(name) = definition.name.clone().filter(|name| !name.is_empty()) else {
            return merged.add_struct(definition);
        };
        let known = if definition.incomplete {
            self.by_name.get(&name)
        } else {
            self.by_definition.get(&definition)
        };
        if let Some(&known) = known {
            return known;
        }
        let id = merged.add_struct(definition.clone());
        self.by_definition.insert(definition, id);
        self.by_name.entry(name).or_insert(id);
        id
    }
}
