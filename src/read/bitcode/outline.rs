//! One quick pass over a file, which reads the module's own records and finds its blocks.

use super::codes::{block, identification, module};
use super::container::{Block, Cursor, Entry, SharedAbbreviations, text, too_short};
use crate::error::{Error, Result};
use crate::ir::little_endian;

const MAGIC: &[u8] = b"BC\xC0\xDE";
const WRAPPER_MAGIC: &[u8] = b"\xDE\xC0\x17\x0B";

/// From this version of the module's block on, names are in the string table.
const NAMES_IN_TABLE: u64 = 2;

/// What the oldest alias has. Each symbol takes memory, so its record must take bits.
const MIN_SYMBOL_FIELDS: usize = 3;

/// The shortest block: its header, its length and its end.
const MIN_BLOCK_BITS: usize = 96;

pub struct Outline<'a> {
    pub module: Block<'a>,
    pub version: u64,
    pub triple: Vec<u8>,
    pub data_layout: Vec<u8>,
    pub has_assembly: bool,
    pub abbreviations: SharedAbbreviations,
    /// In the order of their value numbers.
    pub symbols: Vec<SymbolRecord>,
    /// One for each function that is defined, in their order.
    pub bodies: Vec<Block<'a>>,
    other_blocks: Vec<Block<'a>>,
    strings: &'a [u8],
}

/// The record of a variable, function or alias.
pub struct SymbolRecord {
    pub code: u64,
    /// Where the name starts in the string table, and its length.
    name: [u64; 2],
    /// The first fields after the name. Those that the writer left out are 0.
    pub fields: [u64; 17],
}

/// The name of the program that wrote a file, such as `LLVM22.1.8`.
#[derive(Default)]
pub struct Producer(pub String);

pub fn is_bitcode(input: &[u8]) -> bool {
    input.starts_with(MAGIC) || input.starts_with(WRAPPER_MAGIC)
}

/// A cursor on the file's outermost level. Positions count from the magic number, inside any wrapper.
fn outermost(input: &[u8]) -> Result<Cursor<'_, 'static>> {
    match unwrapped(input) {
        Some(bytes) if bytes.starts_with(MAGIC) => Ok(Block::outermost(bytes).enter_alone()),
        _ => Err(Error::damaged("the header is malformed").at_bit(0, "the wrapper")),
    }
}

fn unwrapped(input: &[u8]) -> Option<&[u8]> {
    if !input.starts_with(WRAPPER_MAGIC) {
        return Some(input);
    }
    let offset = little_endian(input.get(8..12)?);
    let size = little_endian(input.get(12..16)?);
    input.get(offset as usize..)?.get(..size as usize)
}

impl Producer {
    /// Empty for a file from before LLVM 3.8, which does not say.
    pub fn of(input: &[u8]) -> Result<Self> {
        let mut producer = Self::default();
        let Entry::Block(first) = outermost(input)?.next(&mut Vec::new())? else {
            return Ok(producer);
        };
        if first.id != block::IDENTIFICATION {
            return Ok(producer);
        }
        first.for_each_record(&SharedAbbreviations::default(), |code, fields| {
            match (code, fields) {
                (identification::PRODUCER, _) => {
                    producer.0 = text(&fields[..fields.len().min(64)])
                        .escape_ascii()
                        .to_string();
                }
                (identification::EPOCH, &[epoch @ 1..=u64::MAX, ..]) => {
                    return Err(Error::unsupported(format!(
                        "the bitcode, from {}, is of epoch {epoch}, and llvm2spv reads epoch 0",
                        producer.0
                    )));
                }
                _ => {}
            }
            Ok(())
        })?;
        Ok(producer)
    }

    /// The major version, if the producer is LLVM.
    pub fn version(&self) -> Option<u32> {
        self.0.strip_prefix("LLVM")?.split('.').next()?.parse().ok()
    }
}

impl<'a> Outline<'a> {
    pub fn read(input: &'a [u8]) -> Result<Self> {
        let mut file = outermost(input)?;
        let (mut module, mut string_table) = (None, None);
        // Archivers and embedders may leave padding at the end.
        while string_table.is_none() && file.bits_left() >= MIN_BLOCK_BITS {
            let Entry::Block(found) = file.next(&mut Vec::new())? else {
                break;
            };
            match found.id {
                block::MODULE if module.is_some() => {
                    return Err(Error::unsupported("the bitcode holds several modules"));
                }
                block::MODULE => module = Some(found),
                block::STRING_TABLE => string_table = Some(found),
                _ => {}
            }
        }
        let module = module.ok_or_else(|| file.locate(Error::damaged("there is no module")))?;
        let mut outline = Self {
            module,
            version: 0,
            triple: Vec::new(),
            data_layout: Vec::new(),
            has_assembly: false,
            abbreviations: SharedAbbreviations::default(),
            symbols: Vec::new(),
            bodies: Vec::new(),
            other_blocks: Vec::new(),
            strings: &[],
        };
        outline.read_module()?;
        if let Some(table) = string_table {
            let mut table = table.enter_alone();
            table.next(&mut Vec::new())?;
            outline.strings = table.blob;
        }
        Ok(outline)
    }

    fn read_module(&mut self) -> Result<()> {
        let mut cursor = self.module.enter_alone();
        let mut fields = Vec::with_capacity(128);
        loop {
            match cursor.next(&mut fields)? {
                Entry::End => return Ok(()),
                Entry::Record(code) => self
                    .add_record(code, &fields)
                    .map_err(|error| cursor.locate(error))?,
                Entry::Block(inner) => match inner.id {
                    block::SHARED_ABBREVIATIONS => self.abbreviations.read(inner)?,
                    block::FUNCTION => self.bodies.push(inner),
                    _ => self.other_blocks.push(inner),
                },
            }
        }
    }

    /// The other records name sections, collectors and the like, which SPIR-V has no use for.
    fn add_record(&mut self, code: u64, mut fields: &[u64]) -> Result<()> {
        match code {
            module::VERSION => self.version = fields.first().copied().unwrap_or(0),
            module::TRIPLE => self.triple = text(fields),
            module::DATA_LAYOUT => self.data_layout = text(fields),
            module::ASSEMBLY => self.has_assembly |= !text(fields).trim_ascii().is_empty(),
            module::VARIABLE
            | module::FUNCTION
            | module::OLD_ALIAS
            | module::ALIAS
            | module::IFUNC => {
                let mut name = [0; 2];
                if self.has_names_in_table()
                    && let Some((&stated, rest)) = fields.split_first_chunk()
                {
                    (name, fields) = (stated, rest);
                }
                if fields.len() < MIN_SYMBOL_FIELDS {
                    return Err(too_short());
                }
                self.symbols.push(SymbolRecord {
                    code,
                    name,
                    fields: std::array::from_fn(|index| fields.get(index).copied().unwrap_or(0)),
                });
            }
            _ => {}
        }
        Ok(())
    }

    pub fn has_names_in_table(&self) -> bool {
        self.version >= NAMES_IN_TABLE
    }

    pub fn name(&self, symbol: &SymbolRecord) -> Result<&'a [u8]> {
        let [start, len] = symbol
            .name
            .map(|field| field.try_into().unwrap_or(usize::MAX));
        let name = self.strings.get(start..).and_then(|rest| rest.get(..len));
        name.ok_or_else(|| {
            let error = Error::damaged("a name lies outside the string table");
            self.module.locate(error)
        })
    }

    /// The module's blocks with this id.
    pub fn blocks(&self, id: u64) -> impl Iterator<Item = Block<'a>> {
        self.other_blocks
            .iter()
            .copied()
            .filter(move |block| block.id == id)
    }

    /// Visits the records of all the module's blocks with this id.
    pub fn for_each_record(
        &self,
        id: u64,
        mut visit: impl FnMut(u64, &[u64]) -> Result<()>,
    ) -> Result<()> {
        self.blocks(id)
            .try_for_each(|block| block.for_each_record(&self.abbreviations, &mut visit))
    }
}
