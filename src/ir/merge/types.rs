//! The types of all inputs in one table.
//!
//! Named structs of different inputs are one type if their names and members agree. Those of one
//! input have different names, and so stay distinct.

use hashbrown::HashMap;

use crate::ir::import::TypeIds;
use crate::ir::{Module, Name, Struct, Type, TypeId, Types};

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
                Type::Struct(id) => named.find_or_add(merged, input.types[id].with_ids(&ids)),
                _ => merged.import(&input.types, ty, &ids),
            };
            ids.push(id);
        }
        of_inputs.push(ids);
    }
    of_inputs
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
