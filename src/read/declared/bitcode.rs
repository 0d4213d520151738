//! Declarations from bitcode: the type table, the module's records and the names of its symbols.

use std::borrow::Cow;

use super::bitstream::{Block, Entry, Record, Stream};
use super::table::{Declarations, Fields, Node, NodeId, Symbol};
use crate::ir::{Packing, TypeId, little_endian};

const MAGIC: &[u8] = b"BC\xC0\xDE";
const WRAPPER_MAGIC: &[u8] = b"\xDE\xC0\x17\x0B";

mod block {
    pub const MODULE: u64 = 8;
    pub const SYMBOL_NAMES: u64 = 14;
    pub const TYPES: u64 = 17;
    pub const STRING_TABLE: u64 = 23;
}

mod module_code {
    pub const VERSION: u64 = 1;
    pub const VARIABLE: u64 = 7;
    pub const FUNCTION: u64 = 8;
    pub const OLD_ALIAS: u64 = 9;
    pub const ALIAS: u64 = 14;
    pub const IFUNC: u64 = 15;
}

mod name_code {
    pub const VALUE: u64 = 1;
    pub const FUNCTION: u64 = 3;
}

mod type_code {
    pub const COUNT: u64 = 1;
    pub const VOID: u64 = 2;
    pub const FLOAT: u64 = 3;
    pub const DOUBLE: u64 = 4;
    pub const OPAQUE_STRUCT: u64 = 6;
    pub const INTEGER: u64 = 7;
    pub const POINTER: u64 = 8;
    pub const OLD_FUNCTION: u64 = 9;
    pub const HALF: u64 = 10;
    pub const ARRAY: u64 = 11;
    pub const VECTOR: u64 = 12;
    pub const TUPLE: u64 = 18;
    pub const NAME: u64 = 19;
    pub const STRUCT: u64 = 20;
    pub const FUNCTION: u64 = 21;
    pub const OPAQUE_POINTER: u64 = 25;
}

pub fn is_bitcode(input: &[u8]) -> bool {
    input.starts_with(MAGIC) || input.starts_with(WRAPPER_MAGIC)
}

/// What the first module of a bitcode file declares. None if its pointers are opaque, which shows
/// early in the type table, or if it is no bitcode.
pub fn from_bitcode(input: &[u8]) -> Option<Declarations<'_>> {
    let mut file = Block::outermost(unwrapped(input)?.strip_prefix(MAGIC)?);
    let mut scan = Scan::default();
    let module = scan.find(&mut file, block::MODULE)?;
    scan.module(module)?;
    let table = scan.find(&mut file, block::STRING_TABLE);
    let strings = table.and_then(|mut table| Some(scan.stream.next_record(&mut table)?.blob));
    scan.finish(strings.unwrap_or_default())
}

fn unwrapped(input: &[u8]) -> Option<&[u8]> {
    if !input.starts_with(WRAPPER_MAGIC) {
        return Some(input);
    }
    let (offset, size) = (
        little_endian(input.get(8..12)?),
        little_endian(input.get(12..16)?),
    );
    input.get(offset as usize..)?.get(..size as usize)
}

enum SymbolKind {
    Variable(NodeId),
    Function(NodeId),
    Alias,
}

enum SymbolName {
    /// A place in the string table, since LLVM 5.
    Listed {
        offset: usize,
        len: usize,
    },
    Spelled(Vec<u8>),
}

#[derive(Default)]
struct Scan<'a> {
    stream: Stream,
    declarations: Declarations<'a>,
    /// Indexed by value number.
    symbols: Vec<(SymbolKind, SymbolName)>,
}

impl<'a> Scan<'a> {
    fn find(&mut self, file: &mut Block<'a>, id: u64) -> Option<Block<'a>> {
        loop {
            match self.stream.next(file)? {
                Entry::Block(block) if block.id == id => return Some(block),
                _ => {}
            }
        }
    }

    fn module(&mut self, mut module: Block<'a>) -> Option<()> {
        let mut has_string_table = false;
        while let Some(entry) = self.stream.next(&mut module) {
            match entry {
                Entry::Block(block) if block.id == block::TYPES => self.types(block)?,
                Entry::Block(block) if block.id == block::SYMBOL_NAMES && !has_string_table => {
                    self.names(block)
                }
                Entry::Block(_) => {}
                Entry::Record(Record {
                    code: module_code::VERSION,
                    fields,
                    ..
                }) => {
                    has_string_table = *fields.first()? >= 2;
                }
                Entry::Record(record) => {
                    self.symbols
                        .extend(symbol(&self.declarations, &record, has_string_table))
                }
            }
        }
        Some(())
    }

    fn types(&mut self, mut block: Block<'a>) -> Option<()> {
        let mut name = Vec::new();
        while let Some(record) = self.stream.next_record(&mut block) {
            match record.code {
                type_code::OPAQUE_POINTER => return None,
                type_code::COUNT => {}
                type_code::NAME => name = text(record.fields),
                _ => {
                    self.declarations.nodes.push(node(&record, &mut name)?);
                }
            }
        }
        Some(())
    }

    fn names(&mut self, mut block: Block<'a>) {
        while let Some(record) = self.stream.next_record(&mut block) {
            if let (name_code::VALUE, [number, name @ ..])
            | (name_code::FUNCTION, [number, _, name @ ..]) = (record.code, record.fields)
                && let Some(symbol) = self.symbols.get_mut(*number as usize)
            {
                symbol.1 = SymbolName::Spelled(text(name));
            }
        }
    }

    fn finish(mut self, strings: &'a [u8]) -> Option<Declarations<'a>> {
        for (kind, name) in self.symbols {
            let name = match name {
                SymbolName::Listed { offset, len } => {
                    Cow::Borrowed(strings.get(offset..)?.get(..len)?)
                }
                SymbolName::Spelled(name) => Cow::Owned(name),
            };
            match kind {
                SymbolKind::Variable(ty) => self.declarations.variables.push(Symbol { name, ty }),
                SymbolKind::Function(ty) => self.declarations.functions.push(Symbol { name, ty }),
                SymbolKind::Alias => {}
            }
        }
        Some(self.declarations)
    }
}

fn symbol(
    declarations: &Declarations,
    record: &Record,
    has_string_table: bool,
) -> Option<(SymbolKind, SymbolName)> {
    const STATES_CONTENTS: u64 = 2;
    let (name, fields) = match record.fields {
        [offset, len, rest @ ..] if has_string_table => (
            SymbolName::Listed {
                offset: *offset as usize,
                len: *len as usize,
            },
            rest,
        ),
        fields => (SymbolName::Spelled(Vec::new()), fields),
    };
    // Old files state the type of a symbol's address.
    let pointee = |ty: NodeId| match declarations.nodes.get(ty) {
        Some(&Node::Pointer {
            pointee: Some(pointee),
            ..
        }) => pointee,
        _ => ty,
    };
    let kind = match (record.code, fields) {
        (module_code::VARIABLE, &[ty, flags, ..]) if flags & STATES_CONTENTS != 0 => {
            SymbolKind::Variable(id(ty))
        }
        (module_code::VARIABLE, &[ty, ..]) => SymbolKind::Variable(pointee(id(ty))),
        (module_code::FUNCTION, &[ty, ..]) => SymbolKind::Function(pointee(id(ty))),
        (module_code::OLD_ALIAS | module_code::ALIAS | module_code::IFUNC, _) => SymbolKind::Alias,
        _ => return None,
    };
    Some((kind, name))
}

/// The type of one record. A struct takes `name`, which the record before it has set.
fn node<'a>(record: &Record, name: &mut Vec<u8>) -> Option<Node<'a>> {
    let ids = |numbers: &[u64]| numbers.iter().copied().map(id).collect();
    let fields = |packed: u64, types: &[u64]| Fields {
        types: ids(types),
        packing: if packed == 0 {
            Packing::Natural
        } else {
            Packing::Packed
        },
    };
    Some(match (record.code, record.fields) {
        (type_code::VOID, _) => Node::Simple(TypeId::VOID),
        (type_code::HALF, _) => Node::Simple(TypeId::F16),
        (type_code::FLOAT, _) => Node::Simple(TypeId::F32),
        (type_code::DOUBLE, _) => Node::Simple(TypeId::F64),
        (type_code::INTEGER, &[bits, ..]) => Node::Int(bits.try_into().ok()?),
        (type_code::POINTER, &[pointee]) => Node::Pointer {
            space: 0,
            pointee: Some(id(pointee)),
        },
        (type_code::POINTER, &[pointee, space]) => Node::Pointer {
            space: space.try_into().ok()?,
            pointee: Some(id(pointee)),
        },
        (type_code::ARRAY, &[len, element, ..]) => Node::Array {
            element: id(element),
            len,
        },
        (type_code::VECTOR, &[len, element] | &[len, element, 0]) => Node::Vector {
            element: id(element),
            len,
        },
        (type_code::TUPLE, [packed, types @ ..]) => Node::Tuple(fields(*packed, types)),
        (type_code::STRUCT, [packed, types @ ..]) => Node::Struct {
            name: std::mem::take(name).into(),
            fields: Some(fields(*packed, types)),
        },
        (type_code::OPAQUE_STRUCT, _) => Node::Struct {
            name: std::mem::take(name).into(),
            fields: None,
        },
        (type_code::FUNCTION, [_, result, parameters @ ..])
        | (type_code::OLD_FUNCTION, [_, _, result, parameters @ ..]) => Node::Function {
            result: id(*result),
            parameters: ids(parameters),
        },
        _ => Node::Other,
    })
}

fn id(number: u64) -> NodeId {
    NodeId::at(number.min(u32::MAX.into()) as usize)
}

fn text(characters: &[u64]) -> Vec<u8> {
    characters
        .iter()
        .map(|&character| character as u8)
        .collect()
}
