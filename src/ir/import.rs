//! Brings types and code from one module's tables into another's.

use super::{Body, Handle, IdVec, Image, Op, Signature, Struct, Type, TypeId, Types, Value};

/// For each type of one table, the same type in another.
pub type TypeIds = IdVec<TypeId, TypeId>;

impl Types {
    /// Adds a type of `source`, whose parts `ids` has. A named struct becomes a new one.
    pub fn import(&mut self, source: &Types, mut ty: Type, ids: &TypeIds) -> TypeId {
        let part = match &mut ty {
            Type::Struct(id) => return self.add_struct(source[*id].with_ids(ids)),
            Type::Function(id) => {
                *id = self.function(source[*id].with_ids(ids));
                None
            }
            Type::Pointer { pointee, .. } => pointee.as_mut(),
            Type::Vector { element, .. } | Type::Array { element, .. } => Some(element),
            Type::Handle(handle) | Type::HandleBody(handle) => match handle {
                Handle::Image(Image { sampled_type, .. })
                | Handle::SampledImage(Image { sampled_type, .. }) => Some(sampled_type),
                _ => None,
            },
            Type::Void | Type::Int(_) | Type::Float(_) => None,
        };
        if let Some(part) = part {
            *part = ids[*part];
        }
        self.intern(ty)
    }
}

impl Struct {
    pub fn with_ids(&self, ids: &TypeIds) -> Self {
        let mut definition = self.clone();
        for member in &mut definition.members {
            member.ty = ids[member.ty];
        }
        definition
    }
}

impl Signature {
    pub fn with_ids(&self, ids: &TypeIds) -> Self {
        Self {
            result: ids[self.result],
            parameters: self.parameters.iter().map(|&ty| ids[ty]).collect(),
            variadic: self.variadic,
        }
    }
}

impl Body {
    /// Gives the instructions another table's types, and `new_value` for each operand.
    pub fn renumber(&mut self, types: &TypeIds, new_value: impl Fn(Value) -> Value) {
        for operand in self.all_operands_mut() {
            *operand = new_value(*operand);
        }
        for inst in self.insts.values_mut() {
            inst.ty = types[inst.ty];
            if let Op::Alloca { storage: ty, .. }
            | Op::View { pointee: ty }
            | Op::Offset {
                source: Some(ty), ..
            } = &mut inst.op
            {
                *ty = types[*ty];
            }
        }
    }
}
