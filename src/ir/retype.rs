//! Puts one type in the place of another throughout a module.

use super::import::{Ids, TypeIds};
use super::{Module, Subject, Type, TypeId, Types};

impl Module {
    /// `new` has the layout of `old`, and constants keep their bits. Handles stay as they are.
    pub fn replace_type(&mut self, old: TypeId, new: TypeId) {
        let mut ids = Ids {
            types: self.types.with_replacement(old, new),
            constants: Default::default(),
            tags: self.hints.tags.iter().map(|(id, _)| id).collect(),
        };
        for id in self.constants.ids() {
            ids.add_constant(
                self.constants[id].clone(),
                self.constants.type_of(id),
                &mut self.constants,
            );
        }
        for global in self.globals.values_mut() {
            global.storage = ids.types[global.storage];
            global.initializer = global.initializer.map(|value| ids.value(value));
        }
        for function in self.functions.values_mut() {
            let signature = self.types[function.signature].with_ids(&ids.types);
            function.signature = self.types.function(signature);
            for parameter in &mut function.parameters {
                parameter.storage = parameter.storage.map(|ty| ids.types[ty]);
            }
            ids.renumber(&mut function.body);
        }
        for claim in &mut self.hints.claims {
            claim.ty = ids.types[claim.ty];
            if let Subject::Member(owner, _) = &mut claim.subject {
                *owner = ids.types[*owner];
            }
        }
    }
}

impl Types {
    /// The new form of each type. A named struct is changed in place, so that its name finds no stale one.
    fn with_replacement(&mut self, old: TypeId, new: TypeId) -> TypeIds {
        let before = self.clone();
        let mut ids = TypeIds::default();
        for (id, &ty) in before.iter() {
            ids.push(match ty {
                _ if id == old => new,
                Type::Handle(_) | Type::HandleBody(_) => id,
                Type::Struct(definition) if before[definition].name.is_some() => {
                    for (index, member) in before[definition].members.iter().enumerate() {
                        self.retype_member(definition, index, ids[member.ty]);
                    }
                    id
                }
                _ => self.import(&before, ty, &ids),
            });
        }
        ids
    }
}
