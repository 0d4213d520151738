//! Finds blocks that contain themselves and calls that are inlined at themselves, on which LLVM's
//! verifier never returns.
//!
//! This guards the verifier, which runs on LLVM's own nodes and may run before they are copied. The
//! copy leaves such scopes out by itself.

use hashbrown::HashMap;

use super::entities::operand;
use super::nodes::{Node, NodeKind, VariableRecord};
use crate::read::llvm::{Mod, Val};

pub fn has_endless_scopes(llvm: Mod) -> bool {
    let mut walk = Walk {
        llvm,
        visits: HashMap::new(),
        latest: None,
    };
    let loop_kind = llvm.metadata_kind("llvm.loop");
    let mut described = llvm
        .functions()
        .filter_map(|function| Some((function, Node::of_function(function)?)));
    !described.all(|(function, description)| {
        let variables = description
            .operands(llvm)
            .tuple(llvm, operand::FUNCTION_VARIABLES);
        let mut instructions = function.function_blocks().flat_map(Val::block_instructions);
        variables.nodes().all(|variable| walk.chain(Some(variable)))
            && instructions.all(|instruction| walk.instruction(instruction, loop_kind))
    })
}

enum Visit {
    InProgress,
    /// The chain from the node comes to an end.
    Ends,
}

/// Each method tells whether all chains from its argument come to an end.
struct Walk<'m> {
    llvm: Mod<'m>,
    visits: HashMap<Node<'m>, Visit>,
    /// The scope and call of the latest location, which the next mostly shares.
    latest: Option<(Node<'m>, Option<Node<'m>>)>,
}

impl<'m> Walk<'m> {
    fn instruction(&mut self, instruction: Val<'m>, loop_kind: u32) -> bool {
        let bounds = instruction
            .instruction_metadata(loop_kind)
            .map(|node| Node::from_value(node).operands(self.llvm));
        self.location(Node::of_instruction(instruction))
            && VariableRecord::before(instruction)
                .all(|at| self.location(at.location()) && self.chain(at.variable()))
            && bounds.is_none_or(|bounds| bounds.nodes().all(|node| self.location(Some(node))))
    }

    fn location(&mut self, node: Option<Node<'m>>) -> bool {
        let Some(position) = node.and_then(Node::position) else {
            return true;
        };
        let key = Some((position.scope, position.inlined_at));
        if self.latest == key {
            return true;
        }
        self.latest = key;
        self.chain(Some(position.scope)) && self.chain(position.inlined_at)
    }

    fn chain(&mut self, start: Option<Node<'m>>) -> bool {
        let mut starts = Vec::from_iter(start);
        let mut path = Vec::new();
        while let Some(start) = starts.pop() {
            let mut next = Some(start);
            while let Some(node) = next {
                match self.visits.get(&node) {
                    Some(Visit::Ends) => break,
                    Some(Visit::InProgress) => return false,
                    None => {}
                }
                self.visits.insert(node, Visit::InProgress);
                path.push(node);
                next = self.outer(node, &mut starts);
            }
            for node in path.drain(..) {
                self.visits.insert(node, Visit::Ends);
            }
        }
        true
    }

    /// The next link of a chain. A call's scope starts a chain of its own.
    fn outer(&self, node: Node<'m>, starts: &mut Vec<Node<'m>>) -> Option<Node<'m>> {
        use NodeKind::*;
        match node.kind() {
            LLVMDILexicalBlockMetadataKind | LLVMDILexicalBlockFileMetadataKind => {
                node.operands(self.llvm).node(operand::SCOPE)
            }
            LLVMDILocalVariableMetadataKind
            | LLVMDILabelMetadataKind
            | LLVMDIImportedEntityMetadataKind => {
                node.operands(self.llvm).node(operand::VARIABLE_SCOPE)
            }
            _ => {
                let call = node.position()?;
                starts.push(call.scope);
                call.inlined_at
            }
        }
    }
}
