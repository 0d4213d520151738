//! Copies the metadata that later stages read: kernel attributes, loop hints and decorations.

use super::{Content, Kind, Node};
use crate::ir::{Attachments, Metadata, Site};
use crate::read::bitcode::Reader;

const NAMED: [&str; 7] = [
    "opencl.ocl.version",
    "opencl.cxx.version",
    "opencl.spir.version",
    "opencl.kernels",
    "opencl.enable.FP_CONTRACT",
    "spirv.ExecutionMode",
    "spirv.Source",
];

/// What we read of a node is at most this deep, and this many operands in all. Nodes form a graph, which a copy as a
/// tree could not otherwise bound.
const MAX_NODE_DEPTH: u32 = 4;
const MAX_NODE_OPERANDS: usize = 4096;

impl<'r> Reader<'r> {
    pub(in crate::read::bitcode) fn copy_named_metadata(&mut self) {
        for name in NAMED {
            if let Some(numbers) = self.graph.named(name) {
                let nodes = numbers.iter().map(|&number| self.tree(number)).collect();
                self.module.metadata.0.push((name, Metadata::Node(nodes)));
            }
        }
    }

    /// Those of variables and declared functions. A defined function has its own in its block.
    pub(in crate::read::bitcode) fn copy_symbol_attachments(&mut self) {
        for index in 0..self.graph.symbol_attachments.len() {
            let (symbol, pairs) = self.graph.symbol_attachments[index];
            if let Some(site) = self.symbols.site(symbol) {
                self.attach_to_symbol(site, pairs);
            }
        }
    }

    /// Takes pairs of a kind and a node.
    pub(in crate::read::bitcode) fn attach_to_symbol(&mut self, site: Site, pairs: &[[u64; 2]]) {
        let mut copied = Attachments::default();
        for &[kind, number] in pairs {
            match self.graph.kinds.get(kind) {
                Some((name, Kind::Kept | Kind::Decorations)) => {
                    copied.0.push((name, self.tree(number)))
                }
                Some((name, kind)) => self.warn_of_attachment(site, name, kind, number),
                None => {}
            }
        }
        if let Some(all) = self.all_metadata(site, pairs) {
            copied.0.push((Attachments::ALL_METADATA, all));
        }
        *self.module.metadata_mut(site) = copied;
    }

    /// A copy of the node with this number.
    pub(in crate::read::bitcode) fn tree(&mut self, number: u64) -> Metadata {
        let mut budget = MAX_NODE_OPERANDS;
        self.subtree(self.graph.node(number), MAX_NODE_DEPTH, &mut budget)
    }

    fn subtree(&mut self, node: Option<Node<'r>>, depth: u32, budget: &mut usize) -> Metadata {
        let Some(node) = node else {
            return Metadata::Absent;
        };
        match node.content() {
            Content::Text(text) => return Metadata::Text(self.allowance.copy(text)),
            Content::Value { number, .. } => return self.constant_in_tree(number),
            Content::Record { .. } => {}
        }
        let Some(operands) = node.tuple() else {
            return Metadata::Absent;
        };
        if depth == 0
            || operands.len() > *budget
            || !self.allowance.grants::<Metadata>(operands.len())
        {
            return Metadata::Absent;
        }
        *budget -= operands.len();
        let mut copies = Vec::with_capacity(operands.len());
        for &field in operands {
            let operand = self.graph.optional(field);
            if operand != Some(node) {
                copies.push(self.subtree(operand, depth - 1, budget));
            }
        }
        Metadata::Node(copies)
    }

    fn constant_in_tree(&mut self, number: u32) -> Metadata {
        self.optional_constant(number)
            .map_or(Metadata::Absent, Metadata::Constant)
    }
}
