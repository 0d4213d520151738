//! Copies of the metadata that describes kernels and modules.

use super::{Name, Value};

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Metadata {
    /// A null operand, or one of a kind that is not copied.
    Absent,
    Text(Name),
    Constant(Value),
    Node(Vec<Metadata>),
}

impl Metadata {
    /// The operands of a node; none for anything else.
    pub fn operands(&self) -> &[Metadata] {
        if let Self::Node(operands) = self {
            operands
        } else {
            &[]
        }
    }

    pub fn as_text(&self) -> Option<&[u8]> {
        if let Self::Text(text) = self {
            Some(text)
        } else {
            None
        }
    }

    pub fn as_constant(&self) -> Option<Value> {
        if let Self::Constant(value) = self {
            Some(*value)
        } else {
            None
        }
    }
}

/// Metadata by name: the attachments of a function or variable, or the named metadata of a module.
#[derive(Clone, Debug, Default)]
pub struct Attachments(pub Vec<(&'static str, Metadata)>);

impl Attachments {
    /// With `--spirv-preserve-auxdata`, a symbol has these two lists. An entry is a name, and strings or integers.
    pub const ALL_ATTRIBUTES: &str = "all attributes";
    pub const ALL_METADATA: &str = "all metadata";

    /// The operands of the node with this name.
    pub fn get(&self, name: &str) -> Option<&[Metadata]> {
        self.0
            .iter()
            .find(|(found, _)| *found == name)
            .map(|(_, node)| node.operands())
    }
}
