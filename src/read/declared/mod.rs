//! The pointees that typed-pointer input declares, which LLVM 22 drops as it reads.
//!
//! The input is read a second time, for its types and symbols only. A failure here loses hints and
//! nothing else, and a claim is made only where the declared type is the IR's but for its pointees.

mod bitcode;
mod bitstream;
mod convert;
mod handles;

mod lexer;
mod table;
#[cfg(test)]
mod tests;
mod text;

use std::ffi::CString;

use hashbrown::HashMap;

use super::Reader;
use super::llvm::Val;
use crate::ir::{Claim, ClaimSource, Id, IdVec, Subject, TypeId};
pub use bitcode::from_bitcode;
use convert::Converter;
use table::{Declarations, Node, NodeId, Symbol};
pub use text::from_text;

impl Reader<'_> {
    /// Runs after the last body. `bytes` is empty for a caller's module.
    pub(super) fn declared_pointees(&mut self, bytes: &[u8]) {
        let read = if bitcode::is_bitcode(bytes) {
            from_bitcode
        } else {
            from_text
        };
        let Some(declarations) = read(bytes) else {
            return;
        };
        let named = self.named_structs(&declarations);
        let mut subjects = self.symbol_subjects(&declarations);
        let mut converter = Converter::new(&mut self.module.types, &declarations.nodes, &named);
        // Numbered structs with equal members are matched in the order of use, so symbols come first.
        for &(_, node, _) in &subjects {
            converter.convert(node);
        }
        for (id, node) in declarations.nodes.iter() {
            if let Node::Struct {
                fields: Some(fields),
                ..
            } = node
                && let Some(owner) = converter.convert(id)
                && let Some(definition) = converter.types.as_struct(owner.plain)
            {
                let members = definition.members.iter().zip(&fields.types);
                subjects.extend(
                    members
                        .map(|(at, &node)| (Subject::Member(owner.plain, at.offset), node, at.ty)),
                );
            }
        }
        for (subject, node, actual) in subjects {
            let Some(declared) = converter.convert(node) else {
                continue;
            };
            let ty = declared.with_pointees;
            // A member with no size shares its offset with the next.
            if declared.plain == actual && ty != actual && converter.types.size(ty) > 0 {
                self.module.hints.claims.push(Claim {
                    subject,
                    ty,
                    source: ClaimSource::Declared,
                });
            }
        }
    }

    /// LLVM's context keeps every struct of the file, even those that only pointers led to.
    fn named_structs(&mut self, declarations: &Declarations) -> Vec<(NodeId, TypeId)> {
        let named = declarations.nodes.iter().filter_map(|(id, node)| {
            let Node::Struct { name, .. } = node else {
                return None;
            };
            let ty = self.llvm.struct_named(&CString::new(&**name).ok()?)?;
            Some((id, self.ty(ty).ok()?))
        });
        named.collect()
    }

    /// Each variable, result and parameter, with its declared type and its type in the IR.
    fn symbol_subjects(&self, declarations: &Declarations) -> Vec<(Subject, NodeId, TypeId)> {
        let mut subjects = Vec::new();
        for (id, node) in matches(&declarations.variables, self.llvm.globals(), &self.globals) {
            subjects.push((Subject::Global(id), node, self.module.globals[id].storage));
        }
        for (id, node) in matches(
            &declarations.functions,
            self.llvm.functions(),
            &self.functions,
        ) {
            let actual = &self.module.types[self.module.functions[id].signature];
            if let Some(Node::Function { result, parameters }) = declarations.nodes.get(node)
                && parameters.len() == actual.parameters.len()
            {
                subjects.push((Subject::Result(id), *result, actual.result));
                let parameters = (0..).zip(parameters.iter().zip(&actual.parameters));
                subjects.extend(
                    parameters
                        .map(|(index, (&node, &ty))| (Subject::Parameter(id, index), node, ty)),
                );
            }
        }
        subjects
    }
}

/// The declared type of each copied symbol. Those without a name are paired in order.
fn matches<'m, I: Id>(
    declared: &[Symbol],
    all: impl Iterator<Item = Val<'m>>,
    copied: &IdVec<I, Val<'m>>,
) -> Vec<(I, NodeId)> {
    let by_name: HashMap<&[u8], NodeId> = declared
        .iter()
        .map(|symbol| (&*symbol.name, symbol.ty))
        .collect();
    let unnamed = declared
        .iter()
        .filter(|symbol| symbol.name.is_empty())
        .map(|symbol| symbol.ty);
    let by_order: HashMap<Val, NodeId> = all
        .filter(|symbol| symbol.name().is_empty())
        .zip(unnamed)
        .collect();
    let node = |symbol: &Val<'m>| {
        if symbol.name().is_empty() {
            by_order.get(symbol)
        } else {
            by_name.get(symbol.name())
        }
    };
    copied
        .iter()
        .filter_map(|(id, symbol)| Some((id, *node(symbol)?)))
        .collect()
}
