//! Which types and constants SPIR-V has.
//!
//! Legal are integers of 1, 8, 16, 32 and 64 bits; vectors of 2, 3, 4, 8 and 16 such integers or
//! floats; arrays with elements and without gaps; and structs that OpenCL's rules lay out as the
//! input does. A boolean has no size, so a type that holds one is legal only as a value.
//! A target may lack the longer vectors, and events.

use crate::ir::{
    Constant, ConstantId, Handle, Id, IdVec, Module, Signature, Space, Type, TypeId, Types,
};
use crate::limits;

/// The most parts that one `OpConstantComposite` holds.
pub const COMPOSITE_PARTS: u64 = limits::INSTRUCTION_WORDS as u64 - 3;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Legal {
    Nowhere,
    AsValue,
    Everywhere,
}

/// Verdicts by id. The parts of a type or constant have lower ids, so one sweep finds them all.
#[derive(Default)]
pub struct Legality {
    types: IdVec<TypeId, Legal>,
    constants: IdVec<ConstantId, Traits>,
    has_illegal_constants: bool,
    /// Whether private pointers stand for generic ones; see `private_variables`. Set before any verdict.
    pub private_is_generic: bool,
}

#[derive(Clone, Copy)]
struct Traits {
    is_too_long: bool,
    has_casts: bool,
}

impl Legality {
    /// Judges the types made since the last call.
    pub fn update_types(&mut self, types: &Types) {
        for index in self.types.len()..types.len() {
            self.types
                .push(self.judge(types, TypeId::from_index(index)));
        }
    }

    /// Judges the types and constants made since the last call.
    pub fn update(&mut self, module: &Module) {
        self.update_types(&module.types);
        for id in (self.constants.len()..module.constants.len()).map(ConstantId::from_index) {
            let traits = self.judge_constant(module, id);
            let ty = module.constants.type_of(id);
            self.has_illegal_constants |= traits.is_too_long || self.of(ty) == Legal::Nowhere;
            self.constants.push(traits);
        }
    }

    fn judge_constant(&self, module: &Module, id: ConstantId) -> Traits {
        let constant = &module.constants[id];
        let is_too_long = matches!(constant, Constant::Data(_) | Constant::Composite(_))
            && module.types.part_count(module.constants.type_of(id)) > COMPOSITE_PARTS;
        let has_casts = matches!(constant, Constant::Cast(..) | Constant::Binary(..));
        let mut traits = Traits {
            is_too_long,
            has_casts,
        };
        let parts = match constant {
            Constant::Composite(parts) => parts,
            Constant::Offset { base, .. } => std::slice::from_ref(base),
            _ => &[],
        };
        for part in parts.iter().filter_map(|part| part.as_constant()) {
            traits.is_too_long |= self.constants[part].is_too_long;
            traits.has_casts |= self.constants[part].has_casts;
        }
        traits
    }

    pub fn of(&self, ty: TypeId) -> Legal {
        self.types[ty]
    }

    pub fn of_signature(&self, signature: &Signature) -> bool {
        signature
            .parameters
            .iter()
            .chain([&signature.result])
            .all(|&ty| self.of(ty) != Legal::Nowhere)
    }

    /// Whether any constant of the module has an illegal type or is too long. In most none has.
    pub fn has_illegal_constants(&self) -> bool {
        self.has_illegal_constants
    }

    /// Whether a constant, or a part of it, does not fit in one instruction.
    pub fn is_too_long(&self, constant: ConstantId) -> bool {
        self.constants[constant].is_too_long
    }

    /// Whether a constant may hold a cast, which SPIR-V may lack.
    pub fn has_casts(&self, constant: ConstantId) -> bool {
        self.constants[constant].has_casts
    }

    fn judge(&self, types: &Types, ty: TypeId) -> Legal {
        let all_or_nothing = |legal: bool| {
            if legal {
                Legal::Everywhere
            } else {
                Legal::Nowhere
            }
        };
        match types[ty] {
            Type::Int(1) => Legal::AsValue,
            Type::Int(bits) => all_or_nothing(is_native_width(bits)),
            Type::Pointer {
                space: Space::Private,
                ..
            } if self.private_is_generic => Legal::Nowhere,
            Type::Pointer {
                pointee: Some(pointee),
                ..
            } => all_or_nothing(self.of(pointee) == Legal::Everywhere),
            Type::Vector { element, len }
                if types.target().has_vectors_of(len) && types[element].is_number() =>
            {
                self.of(element)
            }
            Type::Handle(Handle::Event) | Type::HandleBody(Handle::Event) => {
                all_or_nothing(types.target().has_events)
            }
            Type::Array {
                element,
                len: 1..,
                stride,
            } if stride == types.size(element) => self.of(element),
            Type::Struct(id)
                if types[id].members.len() <= limits::STRUCT_MEMBERS
                    && types.has_opencl_layout(&types[id]) =>
            {
                types[id]
                    .members
                    .iter()
                    .map(|member| self.of(member.ty))
                    .min()
                    .unwrap_or(Legal::Everywhere)
            }
            Type::Vector { .. } | Type::Array { .. } | Type::Struct(_) => Legal::Nowhere,
            Type::Function(id) => all_or_nothing(self.of_signature(&types[id])),
            Type::Void
            | Type::Float(_)
            | Type::EncodedFloat(_)
            | Type::Pointer { .. }
            | Type::Handle(_)
            | Type::HandleBody(_) => Legal::Everywhere,
        }
    }
}

/// Whether SPIR-V computes with integers of this width.
pub fn is_native_width(bits: u32) -> bool {
    matches!(bits, 8 | 16 | 32 | 64)
}
