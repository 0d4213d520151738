//! What the input says about pointees. None of it bears on a result.

use super::{FunctionId, GlobalId, Id, IdVec, Interner, Name, Type, TypeId, Types, define_id};
use crate::limits;

/// A statement that something has a type with pointees: "the first parameter of `f` is an `int **`".
#[derive(Clone, Copy, Debug)]
pub struct Claim {
    pub subject: Subject,
    /// The subject's type, with a pointee for each pointer in it that has a known one. A named
    /// struct stays as it is; its own members are the subjects of other claims.
    pub ty: TypeId,
    pub source: ClaimSource,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Subject {
    Parameter(FunctionId, u32),
    Result(FunctionId),
    /// The contents of a global variable.
    Global(GlobalId),
    /// The member of a named struct at this byte offset.
    Member(TypeId, u64),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ClaimSource {
    /// The types of typed-pointer input, and those that builtins demand.
    Declared,
    /// Inference draws these from [`super::debug::DebugInfo`] itself.
    DebugInfo,
}

define_id!(TagId);
define_id!(TbaaTypeId);

/// The `!tbaa` of an access: a `scalar` at `offset` in a `base`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Tag {
    pub base: TbaaTypeId,
    pub scalar: TbaaTypeId,
    pub offset: u64,
}

/// A TBAA type node. A scalar has its parent as its one field. Fields precede their owner in the table.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct TbaaType {
    pub name: Name,
    pub fields: Vec<(u64, TbaaTypeId)>,
}

#[derive(Clone, Debug, Default)]
pub struct Hints {
    pub claims: Vec<Claim>,
    pub tags: Interner<TagId, Tag>,
    pub tbaa_types: Interner<TbaaTypeId, TbaaType>,
}

/// Keeps the types that hints bring in within [`limits::NESTING`], as the input's own types are. It
/// holds how many levels of aggregates and pointees each type has.
#[derive(Default)]
pub struct Heights(IdVec<TypeId, u32>);

impl Heights {
    /// `ty`, unless it nests too deep.
    pub fn admit(&mut self, types: &Types, ty: TypeId) -> Option<TypeId> {
        // The parts of a type are always older than it.
        for index in self.0.len()..=ty.index() {
            let highest_part = match types[TypeId::at(index)] {
                Type::Pointer { pointee, .. } => pointee.map(|pointee| self.0[pointee]),
                Type::Array { element, .. } => Some(self.0[element]),
                Type::Struct(id) => {
                    let members = types[id].members.iter();
                    members.map(|member| self.0[member.ty]).max()
                }
                _ => None,
            };
            self.0.push(highest_part.map_or(0, |height| height + 1));
        }
        (self.0[ty] <= limits::NESTING).then_some(ty)
    }
}
