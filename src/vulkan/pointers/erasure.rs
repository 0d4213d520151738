//! Types with an `i64` in the place of pointers.

use hashbrown::HashMap;

use crate::ir::{Id, IdVec, Space, Type, TypeId, Types};

/// Whether pointers into this space are the ones that this step removes.
pub fn is_logical(space: Space) -> bool {
    matches!(space, Space::Private | Space::Local | Space::Generic)
}

pub struct Erasure {
    /// Whether each type that the step has found is such a pointer, or holds one.
    is_affected: IdVec<TypeId, bool>,
    values: HashMap<TypeId, TypeId>,
    storages: HashMap<TypeId, TypeId>,
}

impl Erasure {
    pub fn new(types: &Types) -> Self {
        let mut is_affected = IdVec::<TypeId, bool>::default();
        // The parts of a type are older than it.
        for (_, &ty) in types.iter() {
            is_affected.push(match ty {
                Type::Pointer { space, .. } => is_logical(space),
                Type::Array { element, .. } => is_affected[element],
                Type::Struct(id) => types[id].members.iter().any(|part| is_affected[part.ty]),
                _ => false,
            });
        }
        Self {
            is_affected,
            values: HashMap::new(),
            storages: HashMap::new(),
        }
    }

    #[inline]
    pub fn affects(&self, ty: TypeId) -> bool {
        ty.index() < self.is_affected.len() && self.is_affected[ty]
    }

    /// Without logical pointers.
    pub fn of_value(&mut self, types: &mut Types, ty: TypeId) -> TypeId {
        erase(types, ty, &mut self.values, is_logical)
    }

    /// Without any pointers.
    pub fn of_storage(&mut self, types: &mut Types, ty: TypeId) -> TypeId {
        erase(types, ty, &mut self.storages, |_| true)
    }
}

/// Makes the generic pointers in aggregates global ones, which most are. A list then has its own type in a buffer.
/// The others keep their bits, since that is all that a cast does.
pub fn narrow_generic_parts(types: &mut Types) {
    let global = types.pointer(Space::Global);
    types.retype_parts(|types, ty| (types.space(ty) == Some(Space::Generic)).then_some(global));
}

fn erase(
    types: &mut Types,
    ty: TypeId,
    known: &mut HashMap<TypeId, TypeId>,
    is_erased: fn(Space) -> bool,
) -> TypeId {
    if !types.holds_pointers(ty) {
        return ty;
    }
    if let Some(&erased) = known.get(&ty) {
        return erased;
    }
    let erased = match types[ty] {
        Type::Pointer { space, .. } if is_erased(space) => TypeId::I64,
        Type::Array { element, len, .. } => match erase(types, element, known, is_erased) {
            same if same == element => ty,
            erased => types.array(erased, len),
        },
        Type::Struct(id) => {
            let mut definition = types[id].clone();
            for member in &mut definition.members {
                member.ty = erase(types, member.ty, known, is_erased);
            }
            match definition == types[id] {
                true => ty,
                false => types.add_struct(definition),
            }
        }
        _ => ty,
    };
    known.insert(ty, erased);
    erased
}
