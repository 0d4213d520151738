//! The type that stands for each type behind a physical pointer.

use hashbrown::HashMap;

use super::used_scalars::UsedScalars;
use crate::ir::{ConstantId, Member, Module, Packing, Space, Struct, Type, TypeId, Types, Value};

pub struct Twins {
    pub used: UsedScalars,
    /// None for a type of which nothing is left. A twin is its own twin.
    in_memory: HashMap<TypeId, Option<TypeId>>,
    /// The new form of each type of a value that holds pointers.
    values: HashMap<TypeId, TypeId>,
    /// Structs and arrays whose pointers still have their old pointees. Those can lead back to them.
    unfinished: Vec<TypeId>,
}

impl Twins {
    pub fn new(used: UsedScalars) -> Self {
        Self {
            used,
            in_memory: HashMap::new(),
            values: HashMap::new(),
            unfinished: Vec::new(),
        }
    }

    /// The twin that an aggregate has got so far.
    pub fn known(&self, ty: TypeId) -> Option<TypeId> {
        *self.in_memory.get(&ty)?
    }

    /// A pointer gets the twin for its pointee. An aggregate stays itself, and [`Self::finish`] changes its pointers.
    #[inline]
    pub fn of_value(&mut self, types: &mut Types, ty: TypeId) -> TypeId {
        if !types.holds_pointers(ty) {
            return ty;
        }
        if let Some(&known) = self.values.get(&ty) {
            return known;
        }
        let new = match types[ty] {
            // Constant memory is global memory here, and nothing is accessed through a pointer with no twin.
            Type::Pointer { space, pointee } if space.is_physical() => {
                let twin = pointee.and_then(|pointee| self.of_pointee(types, pointee));
                types.pointer_to(Space::Global, twin.unwrap_or(TypeId::I32))
            }
            Type::Pointer { .. } => ty,
            _ => {
                self.unfinished.push(ty);
                ty
            }
        };
        self.values.extend([(ty, new), (new, new)]);
        new
    }

    /// Only an undefined physical pointer can be a constant, by itself or as a part.
    pub fn of_constant(&mut self, module: &mut Module, id: ConstantId) -> Value {
        let mut constant = module.constants[id].clone();
        let ty = self.of_value(&mut module.types, module.constants.type_of(id));
        for part in constant.operands_mut() {
            if let Some(id) = part.as_constant() {
                *part = self.of_constant(module, id);
            }
        }
        module.constants.intern(ty, constant)
    }

    pub fn of_pointee(&mut self, types: &mut Types, ty: TypeId) -> Option<TypeId> {
        let twin = self.of_part(types, ty)?;
        Some(match types[twin] {
            Type::Pointer { .. } => self.of_value(types, twin),
            _ => twin,
        })
    }

    /// A pointer stays as it is for now.
    fn of_part(&mut self, types: &mut Types, ty: TypeId) -> Option<TypeId> {
        let is_kept = match types[ty] {
            Type::Int(_) | Type::Float(_) => self.used.covers(types, ty),
            Type::Vector { len, .. } => {
                len <= types.target().max_lanes && self.used.covers(types, ty)
            }
            Type::Pointer { space, .. } => space.is_physical(),
            // A stride or an offset has 32 bits.
            Type::Array { .. } | Type::Struct(_) if i32::try_from(types.size(ty)).is_ok() => {
                return self.of_aggregate(types, ty);
            }
            _ => false,
        };
        is_kept.then_some(ty)
    }

    fn of_aggregate(&mut self, types: &mut Types, ty: TypeId) -> Option<TypeId> {
        if let Some(&known) = self.in_memory.get(&ty) {
            return known;
        }
        let twin = match types[ty] {
            Type::Array { element, len, .. } => {
                let element = self.of_part(types, element);
                element.map(|element| types.add_laid_out_array(element, len))
            }
            _ => self.of_struct(types, ty),
        };
        self.in_memory.insert(ty, twin);
        if let Some(twin) = twin {
            self.in_memory.insert(twin, Some(twin));
            self.unfinished.push(twin);
        }
        twin
    }

    fn of_struct(&mut self, types: &mut Types, ty: TypeId) -> Option<TypeId> {
        let original = types.as_struct(ty)?.clone();
        let mut members = Vec::new();
        for &Member { ty, offset } in &original.members {
            // Every element of an array of the struct must have the member aligned too.
            if let Some(ty) = self.of_part(types, ty)
                && offset.is_multiple_of(types.align(ty))
                && original.size.is_multiple_of(types.align(ty))
            {
                members.push(Member { ty, offset });
            }
        }
        if members.is_empty() {
            return None;
        }
        Some(types.add_laid_out_struct(Struct {
            members,
            packing: Packing::Natural,
            ..original
        }))
    }

    pub fn finish(&mut self, types: &mut Types) {
        while let Some(ty) = self.unfinished.pop() {
            match types[ty] {
                Type::Array { element, .. } => {
                    let element = self.of_value(types, element);
                    types.retype_element(ty, element);
                }
                Type::Struct(id) => {
                    for index in 0..types[id].members.len() {
                        let member = self.of_value(types, types[id].members[index].ty);
                        types.retype_member(id, index, member);
                    }
                }
                _ => unreachable!("only aggregates wait"),
            }
        }
    }
}
