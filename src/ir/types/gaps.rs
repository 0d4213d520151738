//! The bytes of a type that belong to none of its scalars, and that a copy by type may lose.
//!
//! Clang gives a union the type of one member, whose gaps may hold the data of another.

use super::{Type, TypeId, Types};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Gaps {
    None,
    Padding,
    InUnion,
}

impl Types {
    /// A type of the same size whose copy takes all the data: `ty` itself, or else a struct of integers.
    pub fn for_copying(&mut self, ty: TypeId) -> TypeId {
        if self.summaries[ty].gaps != Gaps::InUnion {
            return ty;
        }
        let size = self.size(ty);
        let word_bytes = self.align(ty).min(1 << size.trailing_zeros().min(3));
        let word = self.int(8 * word_bytes as u32);
        let words = self.array(word, size / word_bytes);
        self.tuple(&[words])
    }

    pub(super) fn find_gaps(&self, ty: Type) -> Gaps {
        let padding_if = |has_room| if has_room { Gaps::Padding } else { Gaps::None };
        match ty {
            Type::Vector { len, .. } => padding_if(!len.is_power_of_two()),
            Type::Array {
                element,
                len: 1..,
                stride,
            } => padding_if(stride > self.size(element)).max(self.summaries[element].gaps),
            Type::Struct(id) => {
                let definition = &self.structs[id];
                let (mut gaps, mut unused) = (Gaps::None, definition.size);
                for member in &definition.members {
                    gaps = gaps.max(self.summaries[member.ty].gaps);
                    unused = unused.saturating_sub(self.size(member.ty));
                }
                gaps = gaps.max(padding_if(unused > 0));
                let name = definition.name.as_deref().unwrap_or_default();
                if gaps != Gaps::None && name.starts_with(b"union.") {
                    Gaps::InUnion
                } else {
                    gaps
                }
            }
            _ => Gaps::None,
        }
    }
}
