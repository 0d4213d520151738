//! The graph of metadata, as the file has it.
//!
//! Nodes refer forward and in cycles, a function reuses the numbers of the one before, and all die with the reader. So
//! they live in an arena, and are known by their address. A node is only split into fields here. What it means is
//! worked out when something asks, and kept in the node.

mod attachments;
mod kinds;
mod node;
mod tbaa;

use typed_arena::Arena;

use super::Reader;
use super::codes::metadata as code;
use super::container::{Bits, Block, Entry, text, too_short};
use super::instruction::Operand;
use super::outline::Outline;
use crate::error::{Error, Result};
pub use kinds::Kind;
use kinds::Kinds;
use node::Stored;
pub use node::{Content, Memo, Node};

#[derive(Default)]
pub struct Arenas<'r> {
    nodes: Arena<Stored<'r>>,
    fields: Arena<u64>,
}

pub struct Graph<'r> {
    arenas: &'r Arenas<'r>,
    /// By number: those of the module, and then those of the current function.
    nodes: Vec<Node<'r>>,
    module_level: usize,
    pub kinds: Kinds,
    /// The numbers of the nodes in each named list.
    named: Vec<(Vec<u8>, &'r [u64])>,
    /// The number of a variable or declared function, with its pairs of a kind and a node.
    pub symbol_attachments: Vec<(u64, &'r [[u64; 2]])>,
}

impl<'r> Graph<'r> {
    pub fn new(outline: &Outline, arenas: &'r Arenas<'r>) -> Result<Self> {
        Ok(Self {
            arenas,
            nodes: Vec::new(),
            module_level: 0,
            kinds: Kinds::read(outline)?,
            named: Vec::new(),
            symbol_attachments: Vec::new(),
        })
    }

    pub fn end_module_level(&mut self) {
        self.module_level = self.nodes.len();
    }

    pub fn leave_function(&mut self) {
        self.nodes.truncate(self.module_level);
    }

    #[inline]
    pub fn node(&self, number: u64) -> Option<Node<'r>> {
        self.nodes.get(usize::try_from(number).ok()?).copied()
    }

    /// Most fields hold a node's number plus one, and 0 for none.
    #[inline]
    pub fn optional(&self, field: u64) -> Option<Node<'r>> {
        self.node(field.checked_sub(1)?)
    }

    /// The node that a field of `owner` refers to.
    #[inline]
    pub fn child(&self, owner: Node<'r>, field: usize) -> Option<Node<'r>> {
        self.optional(owner.field(field))
    }

    /// Empty where the field refers to no string.
    pub fn text(&self, owner: Node<'r>, field: usize) -> &'r [u8] {
        self.child(owner, field)
            .and_then(Node::text)
            .unwrap_or_default()
    }

    /// The operands of the tuple that a field refers to; none if something else is there.
    pub fn list(&self, owner: Node<'r>, field: usize) -> &'r [u64] {
        self.child(owner, field)
            .and_then(Node::tuple)
            .unwrap_or_default()
    }

    /// The operands of a tuple that are not null.
    pub fn present(&self, operands: &[u64]) -> impl Iterator<Item = Node<'r>> {
        operands.iter().filter_map(|&field| self.optional(field))
    }

    /// The numbers of the nodes in a named list.
    pub fn named(&self, name: &str) -> Option<&'r [u64]> {
        let (_, numbers) = self
            .named
            .iter()
            .find(|(found, _)| found == name.as_bytes())?;
        Some(numbers)
    }

    fn add(&mut self, content: Content<'r>) {
        self.nodes
            .push(Node::new(self.arenas.nodes.alloc(content.into())));
    }

    fn keep(&self, fields: &[u64]) -> &'r [u64] {
        self.arenas.fields.alloc_extend(fields.iter().copied())
    }

    /// The blob holds the lengths of all the strings, and from `start` on their bytes.
    fn add_strings(&mut self, count: u64, start: u64, blob: &'r [u8]) -> Option<()> {
        let (bytes, mut rest) = blob.split_at_checked(start.try_into().ok()?)?;
        let mut lengths = Bits { bytes, position: 0 };
        for _ in 0..count {
            let len = lengths.variable(6).try_into().ok()?;
            if lengths.position > 8 * bytes.len() {
                return None;
            }
            self.add(Content::Text(rest.split_off(..len)?));
        }
        Some(())
    }
}

impl<'r> Reader<'r> {
    /// The constants of the same level come before the block.
    pub(super) fn read_metadata(&mut self, block: Block<'r>) -> Result<()> {
        let mut cursor = block.enter(&self.outline.abbreviations);
        let (mut fields, mut name) = (Vec::with_capacity(32), Vec::new());
        loop {
            match cursor.next(&mut fields)? {
                Entry::End => return Ok(()),
                Entry::Block(_) => {}
                Entry::Record(code::NAME) => name = text(&fields),
                Entry::Record(code::NAMED_TUPLE) => {
                    let numbers = self.graph.keep(&fields);
                    self.graph.named.push((std::mem::take(&mut name), numbers));
                }
                Entry::Record(code) => {
                    let blob = std::mem::take(&mut cursor.blob);
                    self.add_metadata(code, &fields, blob)
                        .map_err(|error| cursor.locate(error))?;
                }
            }
        }
    }

    /// A record of an unknown kind is taken for a node, so that the later ones keep their numbers.
    #[inline]
    fn add_metadata(&mut self, code: u64, fields: &[u64], blob: &'r [u8]) -> Result<()> {
        let graph = &mut self.graph;
        match (code, fields) {
            (code::KIND | code::INDEX_OFFSET | code::INDEX, _) => {}
            (code::STRINGS, &[count, start]) => {
                let added = graph.add_strings(count, start, blob);
                added.ok_or_else(|| Error::damaged("the strings are malformed"))?;
            }
            (code::VALUE, &[_type, number]) => {
                let number = Operand::absolute(number).number;
                let integer = self.constants.integer(self.converter.nodes, number);
                graph.add(Content::Value { number, integer });
            }
            (code::SYMBOL_ATTACHMENT, [symbol, pairs @ ..]) => {
                let (pairs, _) = graph.keep(pairs).as_chunks();
                graph.symbol_attachments.push((*symbol, pairs));
            }
            (code::STRINGS | code::VALUE | code::SYMBOL_ATTACHMENT, _) => return Err(too_short()),
            _ => graph.add(Content::Record {
                code: code.try_into().unwrap_or(u32::MAX),
                fields: graph.keep(fields),
            }),
        }
        Ok(())
    }
}
