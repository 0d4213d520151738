//! What the input says about pointees. None of it bears on a result.

use super::{FunctionId, GlobalId, IdVec, Name, TypeId, define_id};

/// A statement that something has a type with pointees.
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
    /// The types of typed-pointer input.
    Declared,
    DebugInfo,
}

define_id!(TagId);
define_id!(TbaaTypeId);

/// The `!tbaa` of an access: a `scalar` at `offset` in a `base`.
#[derive(Clone, Copy, Debug)]
pub struct Tag {
    pub base: TbaaTypeId,
    pub scalar: TbaaTypeId,
    pub offset: u64,
}

/// A TBAA type node. A scalar has its parent as its one field. Fields precede their owner in the table.
#[derive(Clone, Debug)]
pub struct TbaaType {
    pub name: Name,
    pub fields: Vec<(u64, TbaaTypeId)>,
}

#[derive(Clone, Debug, Default)]
pub struct Hints {
    pub claims: Vec<Claim>,
    pub tags: IdVec<TagId, Tag>,
    pub tbaa_types: IdVec<TbaaTypeId, TbaaType>,
}
