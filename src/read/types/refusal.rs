//! Why a declared type has no counterpart in the IR.

use super::extensions;
use super::spelling::spell;
use super::table::{NodeId, Nodes};
use crate::error::Error;
use crate::limits;

/// It is remembered for each type, and put into words only if the module needs that type.
#[derive(Clone, Copy, Debug)]
pub enum Refusal {
    Undefined,
    Foreign(NodeId),
    Unsized(NodeId),
    Malformed(NodeId),
    Space(u32),
    IntegerBits(u32),
    Lanes(u64),
    TooDeep,
    TooLarge,
}

impl Refusal {
    #[cold]
    pub fn to_error(self, nodes: &Nodes) -> Error {
        let name = |node| spell(nodes, node);
        match self {
            Self::Undefined => Error::damaged("a type is undefined, or of an unknown kind"),
            Self::Foreign(node) => match extensions::unsupported_owner(&nodes[node]) {
                Some(owner) => Error::unsupported(format!(
                    "the type `{}` belongs to {owner}, which is not supported",
                    name(node)
                )),
                None => {
                    Error::unsupported(format!("SPIR-V for OpenCL has no type `{}`", name(node)))
                }
            },
            Self::Unsized(node) => Error::invalid(format!("the type `{}` has no size", name(node))),
            Self::Malformed(node) => {
                Error::invalid(format!("the type `{}` cannot stand here", name(node)))
            }
            Self::Space(number) => {
                Error::unsupported(format!("OpenCL has no address space {number}"))
            }
            Self::IntegerBits(bits) => Error::limit(format!(
                "an integer has {bits} bits, and the limit is {}",
                limits::INTEGER_BITS
            )),
            Self::Lanes(lanes) => Error::limit(format!(
                "a vector has {lanes} lanes, and the limit is {}",
                limits::VECTOR_LANES
            )),
            Self::TooDeep => Error::limit(format!("types nest more than {} deep", limits::NESTING)),
            Self::TooLarge => Error::limit(format!(
                "a type is larger than 2^{} bytes",
                limits::TYPE_BYTES.ilog2()
            )),
        }
    }
}
