//! Copies the source's types.

use super::entities::Heading;
use super::{Copier, traits};
use crate::ir::debug::{
    Composite, Encoding, EntityId, Field, Keyword, Kind, Qualifier, Role, Traits,
};
use crate::ir::{Name, Space};
use crate::read::bitcode::codes::metadata as code;
use crate::read::bitcode::container::signed;
use crate::read::bitcode::metadata::Node;

mod field {
    /// Holds the bits that tell the versions of a record apart.
    pub const VERSION: usize = 0;
    pub const TAG: usize = 1;

    pub const BASIC_SIZE: usize = 3;
    pub const BASIC_ENCODING: usize = 5;

    /// Of derived and composite types.
    pub const BASE: usize = 6;
    pub const SIZE: usize = 7;
    pub const OFFSET: usize = 9;
    pub const FLAGS: usize = 10;

    pub const BIT_FIELD_UNIT: usize = 11;
    pub const ADDRESS_SPACE: usize = 12;
    pub const ELEMENTS: usize = 11;
    pub const IDENTIFIER: usize = 15;

    pub const SIGNATURE_TYPES: usize = 2;
    pub const SUBRANGE_COUNT: usize = 1;
    pub const ENUMERATOR_NAME: usize = 2;
}

/// DWARF's `DW_TAG`.
mod tag {
    pub const ARRAY: u64 = 0x01;
    pub const CLASS: u64 = 0x02;
    pub const ENUMERATION: u64 = 0x04;
    pub const MEMBER: u64 = 0x0D;
    pub const POINTER: u64 = 0x0F;
    pub const REFERENCE: u64 = 0x10;
    pub const STRUCTURE: u64 = 0x13;
    pub const TYPEDEF: u64 = 0x16;
    pub const UNION: u64 = 0x17;
    pub const INHERITANCE: u64 = 0x1C;
    pub const CONST: u64 = 0x26;
    pub const VARIABLE: u64 = 0x34;
    pub const VOLATILE: u64 = 0x35;
    pub const RESTRICT: u64 = 0x37;
    pub const RVALUE_REFERENCE: u64 = 0x42;
    pub const TEMPLATE_ALIAS: u64 = 0x43;
    pub const ATOMIC: u64 = 0x47;
    pub const IMMUTABLE: u64 = 0x4B;
}

const ENUMERATOR_IS_UNSIGNED: u64 = 2;

impl<'r> Copier<'_, 'r> {
    /// A size or offset in bits. From LLVM 21 on it is a node, which need not be a constant.
    fn extent(&self, node: Node<'r>, field: usize) -> u64 {
        let marks_nodes = if node.code() == code::COMPOSITE_TYPE {
            4
        } else {
            2
        };
        if node.field(field::VERSION) & marks_nodes == 0 {
            return node.field(field);
        }
        self.count(node, field).unwrap_or(0)
    }

    fn count(&self, owner: Node<'r>, field: usize) -> Option<u64> {
        self.graph.child(owner, field)?.count()
    }

    pub(super) fn basic_type(&self, node: Node<'r>) -> Kind {
        // By DWARF's `DW_ATE`.
        let encoding = match node.field(field::BASIC_ENCODING) {
            0x01 => Encoding::Address,
            0x02 => Encoding::Boolean,
            0x04 => Encoding::Float,
            0x05 => Encoding::Signed,
            0x06 => Encoding::SignedChar,
            0x07 | 0x10 => Encoding::Unsigned,
            0x08 => Encoding::UnsignedChar,
            _ => Encoding::Unspecified,
        };
        Kind::Basic {
            bits: self.extent(node, field::BASIC_SIZE),
            encoding,
        }
    }

    pub(super) fn derived_type(&mut self, node: Node<'r>, traits: &mut Traits) -> Kind {
        let (tag, base) = (node.field(field::TAG), self.reference(node, field::BASE));
        traits.set(Traits::LVALUE_REFERENCE, tag == tag::REFERENCE);
        traits.set(Traits::RVALUE_REFERENCE, tag == tag::RVALUE_REFERENCE);
        let qualified = |qualifier| Kind::Qualified { base, qualifier };
        match tag {
            tag::POINTER | tag::REFERENCE | tag::RVALUE_REFERENCE => {
                let number = node.small_field(field::ADDRESS_SPACE).checked_sub(1);
                Kind::Pointer {
                    pointee: base,
                    space: number.and_then(Space::from_number),
                }
            }
            tag::TYPEDEF | tag::TEMPLATE_ALIAS => Kind::Typedef { base },
            tag::CONST | tag::IMMUTABLE => qualified(Qualifier::Const),
            tag::VOLATILE => qualified(Qualifier::Volatile),
            tag::RESTRICT => qualified(Qualifier::Restrict),
            tag::ATOMIC => qualified(Qualifier::Atomic),
            _ => Kind::Unknown,
        }
    }

    pub(super) fn composite_type(&mut self, node: Node<'r>) -> Kind {
        let (base, bits) = (
            self.reference(node, field::BASE),
            self.extent(node, field::SIZE),
        );
        let elements = self
            .graph
            .present(self.list::<Field>(node, field::ELEMENTS));
        let keyword = match node.field(field::TAG) {
            tag::CLASS => Keyword::Class,
            tag::STRUCTURE => Keyword::Struct,
            tag::UNION => Keyword::Union,
            tag::ENUMERATION => {
                let enumerators = elements.filter_map(|node| self.enumerator(node)).collect();
                return Kind::Enum {
                    base,
                    bits,
                    enumerators,
                };
            }
            tag::ARRAY => {
                let lengths = elements.map(|subrange| self.length(subrange)).collect();
                return array(base, lengths, node.field(field::FLAGS));
            }
            _ => return Kind::Unknown,
        };
        Kind::Composite(Composite {
            keyword,
            bits,
            linkage_name: self.name(node, field::IDENTIFIER),
            fields: elements.filter_map(|node| self.member(node)).collect(),
        })
    }

    /// None for methods, friends, and virtual bases, which have no fixed offset.
    fn member(&mut self, node: Node<'r>) -> Option<Field> {
        if node.code() != code::DERIVED_TYPE {
            return None;
        }
        let (flags, offset) = (node.field(field::FLAGS), self.extent(node, field::OFFSET));
        let role = match node.field(field::TAG) {
            tag::MEMBER | tag::VARIABLE if flags & traits::STATIC_MEMBER != 0 => Role::Static,
            tag::MEMBER if flags & traits::BIT_FIELD != 0 => Role::BitField {
                unit: self.count(node, field::BIT_FIELD_UNIT).unwrap_or(offset),
            },
            tag::MEMBER => Role::Member,
            tag::INHERITANCE if flags & traits::VIRTUAL == 0 => Role::Base,
            _ => return None,
        };
        let heading = Heading::of(code::DERIVED_TYPE);
        Some(Field {
            name: self.name(node, heading.name),
            file: self.file(node, heading.file),
            line: node.small_field(heading.line),
            traits: traits::common(flags),
            ty: self.reference(node, field::BASE),
            offset,
            bits: self.extent(node, field::SIZE),
            role,
        })
    }

    /// A null after the parameters stands for `...`.
    pub(super) fn signature(&mut self, node: Node<'r>) -> Kind {
        let types = self.list::<EntityId>(node, field::SIGNATURE_TYPES);
        let (&result, parameters) = types.split_first().unwrap_or((&0, &[]));
        Kind::Signature {
            result: self.graph.optional(result).map(|node| self.mention(node)),
            parameters: self
                .graph
                .present(parameters)
                .map(|node| self.mention(node))
                .collect(),
        }
    }

    /// The name, and the low 64 bits of the value.
    fn enumerator(&self, node: Node<'r>) -> Option<(Name, u64)> {
        let (code::ENUMERATOR, &[flags, bits @ 1..=u64::MAX, _, low, ..]) =
            (node.code(), node.fields())
        else {
            return None;
        };
        let mut value = signed(low);
        if flags & ENUMERATOR_IS_UNSIGNED == 0 {
            let unused = 64u64.saturating_sub(bits);
            value = value << unused >> unused;
        }
        Some((self.name(node, field::ENUMERATOR_NAME), value as u64))
    }

    fn length(&self, subrange: Node<'r>) -> u64 {
        match subrange.code() {
            code::SUBRANGE => self.count(subrange, field::SUBRANGE_COUNT).unwrap_or(0),
            _ => 0,
        }
    }
}

fn array(element: Option<EntityId>, lengths: Vec<u64>, flags: u64) -> Kind {
    match lengths[..] {
        [] => Kind::Array {
            element,
            lengths: vec![0],
        },
        [len] if flags & traits::VECTOR != 0 => Kind::Vector { element, len },
        _ => Kind::Array { element, lengths },
    }
}
