//! Which of the scalars that take a feature of the device a module computes with.

use crate::ir::{IdVec, Module, Op, Type, TypeId, Types};

/// Every device that has the baseline has these.
const BASELINE: [TypeId; 4] = [TypeId::BOOL, TypeId::I32, TypeId::I64, TypeId::F32];

/// Whether each type is that of a value, a variable, or a part of one.
pub struct UsedScalars(IdVec<TypeId, bool>);

impl UsedScalars {
    pub fn of(module: &Module) -> Self {
        let types = &module.types;
        let mut used = Self(IdVec::filled(types.len(), false));
        for ty in BASELINE {
            used.mark(types, ty);
        }
        for function in module.functions.values() {
            let body = &function.body;
            if function.is_declaration() {
                continue;
            }
            for &ty in &types[function.signature].parameters {
                used.mark(types, ty);
            }
            for id in body
                .live()
                .filter(|&id| !matches!(body[id].op, Op::Debug(_)))
            {
                used.mark(types, body[id].ty);
                for constant in body
                    .operands(id)
                    .iter()
                    .filter_map(|value| value.as_constant())
                {
                    used.mark(types, module.constants.type_of(constant));
                }
            }
        }
        used
    }

    #[inline]
    fn mark(&mut self, types: &Types, ty: TypeId) {
        if !std::mem::replace(&mut self.0[ty], true) {
            self.mark_parts(types, ty);
        }
    }

    fn mark_parts(&mut self, types: &Types, ty: TypeId) {
        match types[ty] {
            Type::Vector { element, .. } | Type::Array { element, .. } => self.mark(types, element),
            Type::Struct(id) => {
                for member in &types[id].members {
                    self.mark(types, member.ty);
                }
            }
            Type::Pointer {
                space,
                pointee: Some(pointee),
            } if !space.is_physical() => self.mark(types, pointee),
            _ => {}
        }
    }

    /// Whether declaring this type takes no further feature. An aggregate must be used itself.
    pub fn covers(&self, types: &Types, ty: TypeId) -> bool {
        self.0.get(types.scalar(ty)) == Some(&true)
    }
}
