//! One node of metadata, which may be malformed in any way.

use std::cell::Cell;
use std::hash::{Hash, Hasher};

use crate::ir::debug::{CallId, EntityId, FileId};
use crate::ir::{TagId, TbaaTypeId};
use crate::read::bitcode::codes::metadata as code;
use crate::read::bitcode::debug::CopiedExpression;

/// Equal if they are the same node.
#[derive(Clone, Copy)]
pub struct Node<'r>(&'r Stored<'r>);

pub struct Stored<'r> {
    content: Content<'r>,
    /// Apart from `memo`, since damaged debug info can take any node for an entity.
    entity: Cell<Option<EntityId>>,
    memo: Cell<Memo>,
}

#[derive(Clone, Copy)]
pub enum Content<'r> {
    Text(&'r [u8]),
    /// A constant, or a value of the current function. An integer of up to 64 bits is at hand, sign-extended.
    Value {
        number: u32,
        integer: Option<i64>,
    },
    Record {
        code: u32,
        fields: &'r [u64],
    },
}

/// What the node has been copied to. No node has the shape of two of these.
#[derive(Clone, Copy)]
pub enum Memo {
    Unread,
    /// It is malformed, or is being copied.
    Unusable,
    Tag(TagId),
    TbaaType(TbaaTypeId),
    File(FileId),
    Call(CallId),
    Expression(CopiedExpression),
}

impl<'r> From<Content<'r>> for Stored<'r> {
    fn from(content: Content<'r>) -> Self {
        Self {
            content,
            entity: Cell::new(None),
            memo: Cell::new(Memo::Unread),
        }
    }
}

impl<'r> Node<'r> {
    pub fn new(stored: &'r Stored<'r>) -> Self {
        Self(stored)
    }

    pub fn content(self) -> Content<'r> {
        self.0.content
    }

    pub fn entity(self) -> &'r Cell<Option<EntityId>> {
        &self.0.entity
    }

    pub fn memo(self) -> &'r Cell<Memo> {
        &self.0.memo
    }

    /// The kind of its record.
    pub fn code(self) -> u64 {
        match self.content() {
            Content::Text(_) => code::STRINGS,
            Content::Value { .. } => code::VALUE,
            Content::Record { code, .. } => code.into(),
        }
    }

    pub fn fields(self) -> &'r [u64] {
        match self.content() {
            Content::Record { fields, .. } => fields,
            Content::Text(_) | Content::Value { .. } => &[],
        }
    }

    /// 0 for a field that the writer did not have yet.
    pub fn field(self, index: usize) -> u64 {
        self.fields().get(index).copied().unwrap_or(0)
    }

    /// A line, column or the like. 0 if it does not fit.
    pub fn small_field(self, index: usize) -> u32 {
        self.field(index).try_into().unwrap_or(0)
    }

    pub fn tuple(self) -> Option<&'r [u64]> {
        matches!(self.code(), code::TUPLE | code::DISTINCT_TUPLE).then(|| self.fields())
    }

    pub fn text(self) -> Option<&'r [u8]> {
        match self.content() {
            Content::Text(text) => Some(text),
            _ => None,
        }
    }

    /// An integer constant that is not negative.
    pub fn count(self) -> Option<u64> {
        match self.content() {
            Content::Value { integer, .. } => integer?.try_into().ok(),
            _ => None,
        }
    }
}

impl PartialEq for Node<'_> {
    fn eq(&self, other: &Self) -> bool {
        std::ptr::eq(self.0, other.0)
    }
}

impl Eq for Node<'_> {}

impl Hash for Node<'_> {
    fn hash<H: Hasher>(&self, state: &mut H) {
        std::ptr::hash(self.0, state);
    }
}
