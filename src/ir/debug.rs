//! Debug info: source locations, scopes, types and variables.
//!
//! Scopes, records and the attachments of symbols are sound. The references between entities are
//! as the input has them: one may lead to an entity of the wrong kind, or round a cycle.

mod copies;
mod operands;
mod owners;

use hashbrown::HashMap;
use smallvec::SmallVec;

use super::{FunctionId, GlobalId, IdVec, Name, Space, define_id};
use crate::limits;
pub use owners::Owners;

define_id!(FileId);
define_id!(EntityId);
define_id!(ScopeId);
define_id!(CallId);
define_id!(RecordId);
define_id!(ExpressionId);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Location {
    /// 0 where the code belongs to no one line.
    pub line: u32,
    pub column: u32,
    pub scope: ScopeId,
}

/// One instance of a function or block.
#[derive(Clone, Copy, Debug)]
pub struct Scope {
    pub entity: EntityId,
    pub inlined_at: Option<CallId>,
}

/// Anything that the source declares.
#[derive(Clone, Debug, Default)]
pub struct Entity {
    pub name: Name,
    pub file: Option<FileId>,
    pub line: u32,
    pub parent: Option<EntityId>,
    pub traits: Traits,
    pub kind: Kind,
}

/// Where a type is optional, none means `void`.
#[derive(Clone, Debug, Default)]
pub enum Kind {
    /// Damaged, or of a kind that SPIR-V lacks.
    #[default]
    Unknown,
    Unit {
        language: Language,
    },
    Namespace,
    Function {
        signature: Option<EntityId>,
        linkage_name: Name,
        body_line: u32,
    },
    Block {
        column: u32,
    },
    /// Arguments count from 1.
    Local {
        ty: Option<EntityId>,
        argument: Option<u32>,
    },
    Global {
        ty: Option<EntityId>,
        linkage_name: Name,
        storage: Option<GlobalId>,
    },

    Basic {
        bits: u64,
        encoding: Encoding,
    },
    /// Also a reference. Older compilers state no space.
    Pointer {
        pointee: Option<EntityId>,
        space: Option<Space>,
    },
    Qualified {
        base: Option<EntityId>,
        qualifier: Qualifier,
    },
    Typedef {
        base: Option<EntityId>,
    },
    /// The outermost length comes first. One that is not a known constant is 0.
    Array {
        element: Option<EntityId>,
        lengths: Vec<u64>,
    },
    Vector {
        element: Option<EntityId>,
        len: u64,
    },
    Enum {
        base: Option<EntityId>,
        bits: u64,
        enumerators: Vec<(Name, u64)>,
    },
    Composite(Composite),
    Signature {
        result: Option<EntityId>,
        parameters: Vec<EntityId>,
    },
}

impl Kind {
    pub fn is_type(&self) -> bool {
        use Kind::*;
        !matches!(
            self,
            Unknown
                | Unit { .. }
                | Namespace
                | Function { .. }
                | Block { .. }
                | Local { .. }
                | Global { .. }
        )
    }
}

#[derive(Clone, Debug)]
pub struct Composite {
    pub keyword: Keyword,
    pub bits: u64,
    pub linkage_name: Name,
    pub fields: Vec<Field>,
}

/// A data member or a base class. Offset and size are in bits.
#[derive(Clone, Debug)]
pub struct Field {
    pub name: Name,
    pub file: Option<FileId>,
    pub line: u32,
    pub traits: Traits,
    pub ty: Option<EntityId>,
    pub offset: u64,
    pub bits: u64,
    pub role: Role,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    Member,
    /// With the offset of the integer that holds it and its neighbours.
    BitField {
        unit: u64,
    },
    Static,
    Base,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Language {
    C,
    Cpp,
}

/// Numbered as in SPIR-V's debug instruction sets, like the next three.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Keyword {
    Class,
    Struct,
    Union,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Encoding {
    Unspecified,
    Address,
    Boolean,
    Float,
    Signed,
    SignedChar,
    Unsigned,
    UnsignedChar,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Qualifier {
    Const,
    Volatile,
    Restrict,
    Atomic,
}

bitflags::bitflags! {
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
    pub struct Traits: u32 {
        const PROTECTED = 1;
        const PRIVATE = 2;
        const PUBLIC = 3;
        const LOCAL = 1 << 2;
        const DEFINITION = 1 << 3;
        const DECLARATION = 1 << 4;
        const ARTIFICIAL = 1 << 5;
        const EXPLICIT = 1 << 6;
        const PROTOTYPED = 1 << 7;
        const OBJECT_POINTER = 1 << 8;
        const STATIC_MEMBER = 1 << 9;
        const LVALUE_REFERENCE = 1 << 11;
        const RVALUE_REFERENCE = 1 << 12;
        const OPTIMIZED = 1 << 13;
    }
}

/// A step of a DWARF expression, of those that SPIR-V has.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Operation {
    Deref,
    Plus,
    Minus,
    PlusConstant(u32),
    Swap,
    /// A load from the address space on the stack.
    SpaceDeref,
    StackValue,
    Constant(u32),
    /// The part of the variable that is meant, in bits.
    Fragment {
        offset: u32,
        bits: u32,
    },
}

pub type Expression = SmallVec<[Operation; 4]>;

/// Without the three operations by which clang names the address space of every variable.
pub fn without_space(operations: &[Operation]) -> &[Operation] {
    use Operation::{Constant, SpaceDeref, Swap};
    match operations {
        [Constant(_), Swap, SpaceDeref, rest @ ..] => rest,
        [rest @ .., Constant(_), Swap, SpaceDeref] => rest,
        _ => operations,
    }
}

/// A `#dbg_value` or `#dbg_declare`. An undefined operand ends the variable's last value.
#[derive(Clone, Debug)]
pub struct Record {
    pub variable: EntityId,
    pub location: Location,
    pub expression: ExpressionId,
    /// The operand is where the variable lives, for all of its life.
    pub is_declaration: bool,
}

#[derive(Clone, Debug, Default)]
pub struct DebugInfo {
    /// Paths, each once.
    pub files: IdVec<FileId, Name>,
    pub entities: IdVec<EntityId, Entity>,
    pub scopes: IdVec<ScopeId, Scope>,
    /// The calls that were inlined, each after the one that it was itself inlined by.
    pub calls: IdVec<CallId, Location>,
    pub expressions: IdVec<ExpressionId, Expression>,
    pub records: IdVec<RecordId, Record>,
    /// The outermost scope of each defined function that has one. No two share it.
    pub functions: IdVec<FunctionId, Option<ScopeId>>,
    /// The unit of whatever names none. The input asks for no debug info if there is none.
    pub main_unit: Option<EntityId>,
    pub dwarf_version: u32,
}

impl DebugInfo {
    pub fn file(&self, scope: ScopeId) -> Option<FileId> {
        self.entities[self.scopes[scope].entity].file
    }

    /// None if the entity names no unit.
    pub fn unit_of(&self, entity: EntityId) -> Option<EntityId> {
        let ancestors = std::iter::successors(Some(entity), |&id| self.entities[id].parent);
        ancestors
            .take(limits::NESTING as usize)
            .find(|&id| matches!(self.entities[id].kind, Kind::Unit { .. }))
    }

    /// The first typedef of each type, which is the name of an untagged struct or enum.
    pub fn aliases(&self) -> HashMap<EntityId, &[u8]> {
        let mut aliases = HashMap::new();
        for entity in self.entities.values() {
            if let Kind::Typedef { base: Some(base) } = entity.kind {
                aliases.entry(base).or_insert(&*entity.name);
            }
        }
        aliases
    }

    /// What a chain of typedefs ends in.
    pub fn behind_typedefs(&self, mut ty: Option<EntityId>) -> Option<EntityId> {
        for _ in 0..limits::NESTING {
            let Kind::Typedef { base } = self.entities[ty?].kind else {
                return ty;
            };
            ty = base;
        }
        None
    }
}
