//! Copies type-based alias analysis. A malformed node is left out.

use super::{Memo, Node};
use crate::ir::{Tag, TagId, TbaaType, TbaaTypeId};
use crate::limits;
use crate::read::bitcode::Reader;

impl<'r> Reader<'r> {
    /// A tag is `!{base, scalar, offset}`.
    #[inline]
    pub(in crate::read::bitcode) fn tbaa_tag(&mut self, number: u64) -> Option<TagId> {
        let node = self.graph.node(number)?;
        match node.memo().get() {
            Memo::Tag(known) => Some(known),
            _ => self.copy_tag(node),
        }
    }

    fn copy_tag(&mut self, node: Node<'r>) -> Option<TagId> {
        node.tuple()?;
        let offset = self.graph.child(node, 2)?.count()?;
        let tag = Tag {
            base: self.tbaa_type(node.field(0), 0)?,
            scalar: self.tbaa_type(node.field(1), 0)?,
            offset,
        };
        let id = self.module.hints.tags.intern(tag);
        node.memo().set(Memo::Tag(id));
        Some(id)
    }

    /// A type is `!{name, (type, offset)...}`. The newer form, which clang does not use by default, is left out.
    fn tbaa_type(&mut self, field: u64, depth: u32) -> Option<TbaaTypeId> {
        let node = self.graph.optional(field)?;
        let (&name, members) = node.tuple()?.split_first()?;
        let name = self.graph.optional(name)?.text()?;
        match node.memo().get() {
            Memo::TbaaType(known) => return Some(known),
            // A node on a cycle meets this entry.
            Memo::Unread => node.memo().set(Memo::Unusable),
            _ => return None,
        }
        if depth >= limits::NESTING {
            return None;
        }
        let mut fields = Vec::with_capacity(members.len().div_ceil(2));
        for pair in members.chunks(2) {
            let offset = match pair.get(1) {
                Some(&offset) => self.graph.optional(offset)?.count()?,
                None => 0,
            };
            fields.push((offset, self.tbaa_type(pair[0], depth + 1)?));
        }
        let name = self.allowance.copy(name);
        let id = self
            .module
            .hints
            .tbaa_types
            .intern(TbaaType { name, fields });
        node.memo().set(Memo::TbaaType(id));
        Some(id)
    }
}
