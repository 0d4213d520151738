//! A declared type as LLVM writes it, for messages.

use super::table::{Fields, Node, NodeId, Nodes};
use crate::ir::{Packing, TypeId};

/// Types share their parts, so one can be exponentially longer as text. The rest becomes `...`.
const MAX_PARTS: usize = 64;
const MAX_NAME_BYTES: usize = 200;

pub fn spell(nodes: &Nodes, node: NodeId) -> String {
    let mut speller = Speller {
        nodes,
        parts_left: MAX_PARTS,
    };
    speller.ty(node)
}

/// A name after its `%` or `@`, in quotes unless it is a plain word.
pub fn identifier(name: &[u8]) -> String {
    let name = &name[..name.len().min(MAX_NAME_BYTES)];
    let is_plain = |byte: &u8| byte.is_ascii_alphanumeric() || b"_.$-".contains(byte);
    if name.iter().all(is_plain) {
        name.escape_ascii().to_string()
    } else {
        format!("\"{}\"", name.escape_ascii())
    }
}

struct Speller<'a> {
    nodes: &'a Nodes<'a>,
    parts_left: usize,
}

impl Speller<'_> {
    fn ty(&mut self, node: NodeId) -> String {
        if self.parts_left == 0 {
            return "...".into();
        }
        self.parts_left -= 1;
        match *self.nodes.get(node).unwrap_or(&Node::Other) {
            Node::Other => "?".into(),
            Node::Foreign(name) => name.into(),
            Node::Void => "void".into(),
            Node::Label => "label".into(),
            Node::Metadata => "metadata".into(),
            Node::Token => "token".into(),
            Node::Int(bits) => format!("i{bits}"),
            Node::Bytes(bits) => format!("b{bits}"),
            Node::Float(TypeId::BF16) => "bfloat".into(),
            Node::Float(TypeId::F16) => "half".into(),
            Node::Float(TypeId::F32) => "float".into(),
            Node::Float(_) => "double".into(),
            Node::Pointer { space: 0, .. } => "ptr".into(),
            Node::Pointer { space, .. } => format!("ptr addrspace({space})"),
            Node::Vector { element, len } => format!("<{len} x {}>", self.ty(element)),
            Node::ScalableVector { element, len } => {
                format!("<vscale x {len} x {}>", self.ty(element))
            }
            Node::Array { element, len } => format!("[{len} x {}]", self.ty(element)),
            Node::Tuple(ref fields) => self.fields(fields),
            Node::Struct {
                ref name,
                fields: Some(ref fields),
            } if name.is_empty() => self.fields(fields),
            Node::Struct { ref name, .. } => format!("%{}", identifier(name)),
            Node::Function {
                result,
                ref parameters,
                variadic,
            } => {
                let (result, mut parameters) = (self.ty(result), self.list(parameters));
                if variadic {
                    parameters.push("...".into());
                }
                format!("{result} ({})", parameters.join(", "))
            }
            Node::Extension(ref extension) => {
                let name = identifier(&extension.name);
                let mut items = vec![format!("\"{}\"", name.trim_matches('"'))];
                items.extend(self.list(&extension.types));
                items.extend(extension.numbers.iter().take(MAX_PARTS).map(u64::to_string));
                format!("target({})", items.join(", "))
            }
        }
    }

    fn fields(&mut self, fields: &Fields) -> String {
        let members = self.list(&fields.types).join(", ");
        match fields.packing {
            Packing::Natural => format!("{{ {members} }}"),
            Packing::Packed => format!("<{{ {members} }}>"),
        }
    }

    fn list(&mut self, parts: &[NodeId]) -> Vec<String> {
        let mut texts = Vec::new();
        for &part in parts {
            let is_last = self.parts_left == 0;
            texts.push(self.ty(part));
            if is_last {
                break;
            }
        }
        texts
    }
}
