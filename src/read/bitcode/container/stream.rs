//! Nested blocks of records.
//!
//! A block states its length, so one that is not entered costs nothing, and any can be read later or again. A block
//! yields at most one field for each of its bits, which bounds all work on it by its size.

use hashbrown::HashMap;

use super::abbreviation::{Abbreviation, Scalar, Tail};
use super::bits::{Bits, MAX_WIDTH};
use crate::error::{Error, Result};
use crate::read::bitcode::codes::block;

const END_BLOCK: u64 = 0;
const ENTER_BLOCK: u64 = 1;
const DEFINE_ABBREVIATION: u64 = 2;
const UNABBREVIATED: u64 = 3;
const FIRST_ABBREVIATION: u64 = 4;

/// The one record of the block of shared abbreviations that bears on us.
const SET_BLOCK_ID: u64 = 1;

/// What a record counts for besides its fields, in bits. No writer has a shorter one.
const RECORD_COST: usize = 3;
/// The bits that an instruction takes in real modules without debug info.
const USUAL_INSTRUCTION_COST: usize = 40;

/// A block that has been found, and not read.
#[derive(Clone, Copy)]
pub struct Block<'a> {
    pub id: u64,
    /// At its first entry. The bytes are those of the whole file.
    bits: Bits<'a>,
    end: usize,
    form_width: u32,
}

pub enum Entry<'a> {
    /// With its code. The fields are in the buffer that was passed.
    Record(u64),
    Block(Block<'a>),
    End,
}

/// The abbreviations that every block with some id starts with.
#[derive(Default)]
pub struct SharedAbbreviations(HashMap<u64, Vec<Abbreviation>>);

/// A block that is being read.
pub struct Cursor<'a, 's> {
    block: Block<'a>,
    shared: &'s [Abbreviation],
    own: Vec<Abbreviation>,
    /// Where the latest entry starts.
    entry_start: usize,
    /// The position that the fields so far would reach at one bit each.
    least_position: usize,
    /// Of the latest record that had one.
    pub blob: &'a [u8],
}

impl<'a> Block<'a> {
    /// The outermost level, which starts after the magic number.
    pub fn outermost(bytes: &'a [u8]) -> Self {
        Self {
            id: block::OUTERMOST,
            bits: Bits {
                bytes,
                position: 32,
            },
            end: bytes.len() * 8,
            form_width: 2,
        }
    }

    /// For a block whose abbreviations are all its own.
    pub fn enter_alone(self) -> Cursor<'a, 'static> {
        Cursor {
            block: self,
            shared: &[],
            own: Vec::new(),
            entry_start: self.bits.position,
            least_position: self.bits.position,
            blob: &[],
        }
    }

    pub fn enter<'s>(self, shared: &'s SharedAbbreviations) -> Cursor<'a, 's> {
        Cursor {
            shared: shared.0.get(&self.id).map_or(&[], Vec::as_slice),
            ..self.enter_alone()
        }
    }

    pub fn bits_left(&self) -> usize {
        self.end.saturating_sub(self.bits.position)
    }

    /// For a function's block.
    pub fn likely_instructions(&self) -> usize {
        self.bits_left() / USUAL_INSTRUCTION_COST
    }

    pub fn max_records(&self) -> usize {
        self.bits_left() / RECORD_COST
    }

    /// Tells of damage that no one record shows.
    pub fn locate(&self, error: Error) -> Error {
        error.at_bit(self.bits.position, block::name(self.id))
    }

    /// Calls `visit` with the code and fields of each record, and passes over inner blocks.
    #[inline]
    pub fn for_each_record(
        self,
        shared: &SharedAbbreviations,
        mut visit: impl FnMut(u64, &[u64]) -> Result<()>,
    ) -> Result<()> {
        let mut cursor = self.enter(shared);
        let mut fields = Vec::with_capacity(64);
        loop {
            match cursor.next(&mut fields)? {
                Entry::Record(code) => {
                    visit(code, &fields).map_err(|error| cursor.locate(error))?
                }
                Entry::Block(_) => {}
                Entry::End => return Ok(()),
            }
        }
    }
}

impl SharedAbbreviations {
    pub fn read(&mut self, block: Block) -> Result<()> {
        let mut cursor = block.enter_alone();
        let (mut fields, mut subject) = (Vec::new(), block::OUTERMOST);
        loop {
            let entry = cursor.next(&mut fields)?;
            // Those that were defined on the way to this entry.
            self.0.entry(subject).or_default().append(&mut cursor.own);
            match (entry, &fields[..]) {
                (Entry::End, _) => return Ok(()),
                (Entry::Record(SET_BLOCK_ID), &[id]) => subject = id,
                _ => {}
            }
        }
    }
}

impl<'a> Cursor<'a, '_> {
    /// Gives an error about damage the place of the latest entry, unless it has one.
    #[cold]
    pub fn locate(&self, error: Error) -> Error {
        error.at_bit(self.entry_start, block::name(self.block.id))
    }

    #[cold]
    fn damaged(&self, cause: &str) -> Error {
        self.locate(Error::damaged(cause))
    }

    pub fn bits_left(&self) -> usize {
        self.block.bits_left()
    }

    #[inline(always)]
    pub fn next(&mut self, fields: &mut Vec<u64>) -> Result<Entry<'a>> {
        loop {
            // A local copy stays in registers.
            let mut bits = self.block.bits;
            self.entry_start = bits.position;
            fields.clear();
            let code = match bits.fixed(self.block.form_width) {
                UNABBREVIATED => {
                    let code = bits.variable(6);
                    self.array(&mut bits, Scalar::Variable(6), fields)?;
                    code
                }
                form @ FIRST_ABBREVIATION.. => self.abbreviated(&mut bits, form, fields)?,
                form => {
                    self.block.bits = bits;
                    match self.structure(form)? {
                        Some(entry) => return Ok(entry),
                        None => continue,
                    }
                }
            };
            self.block.bits.position = bits.position;
            self.least_position += RECORD_COST + fields.len();
            if bits.position > self.block.end {
                return Err(self.damaged("a record runs past the end of its block"));
            }
            if self.least_position > bits.position {
                return Err(self.damaged("the records have more fields than bits"));
            }
            return Ok(Entry::Record(code));
        }
    }

    #[inline(always)]
    fn abbreviated(
        &mut self,
        bits: &mut Bits<'a>,
        form: u64,
        fields: &mut Vec<u64>,
    ) -> Result<u64> {
        let index = (form - FIRST_ABBREVIATION) as usize;
        let abbreviation = match self.shared.get(index) {
            Some(shared) => shared,
            None => (self.own.get(index - self.shared.len()))
                .ok_or_else(|| self.damaged("a record has an undefined abbreviation"))?,
        };
        let code = abbreviation.code.read(bits);
        for scalar in &abbreviation.scalars {
            fields.push(scalar.read(bits));
        }
        match abbreviation.tail {
            Tail::None => {}
            Tail::Array(element) => self.array(bits, element, fields)?,
            Tail::Blob => {
                let len = bits.variable(6);
                let blob = bits.aligned_bytes(len);
                self.blob = blob.ok_or_else(|| self.damaged("a blob is cut short"))?;
            }
        }
        Ok(code)
    }

    #[inline(always)]
    fn array(&self, bits: &mut Bits, element: Scalar, fields: &mut Vec<u64>) -> Result<()> {
        let len = bits.variable(6);
        // This also keeps the position from running far past the end, where a 32-bit `usize` would wrap.
        if len.saturating_mul(element.least_bits().into()) > self.bits_left() as u64 {
            return Err(self.damaged("a record is longer than its block"));
        }
        // `extend` is not inlined, and would take the position through memory.
        for _ in 0..len {
            fields.push(element.read(bits));
        }
        Ok(())
    }

    /// An entry that is no record. None for an abbreviation.
    #[inline(never)]
    fn structure(&mut self, form: u64) -> Result<Option<Entry<'a>>> {
        let entry = match form {
            END_BLOCK => Some(Entry::End),
            ENTER_BLOCK => Some(Entry::Block(self.inner_block()?)),
            _ => {
                debug_assert_eq!(form, DEFINE_ABBREVIATION);
                let abbreviation = Abbreviation::read(&mut self.block.bits);
                self.own
                    .push(abbreviation.map_err(|error| self.locate(error))?);
                None
            }
        };
        if self.block.bits.position > self.block.end {
            return Err(self.damaged("the block is cut short"));
        }
        // A block's end is padded to a word, so anything more is lost content.
        if form == END_BLOCK && self.bits_left() >= 32 && self.block.id != block::OUTERMOST {
            return Err(self.damaged("the block ends before its stated length"));
        }
        Ok(entry)
    }

    fn inner_block(&mut self) -> Result<Block<'a>> {
        let bits = &mut self.block.bits;
        let (id, form_width) = (bits.variable(8), bits.variable(4));
        bits.align();
        let words = bits.fixed(32);
        let first_entry = *bits;
        if bits.aligned_bytes(words * 4).is_none() {
            return Err(self.damaged("a block runs past the end of the file"));
        }
        if !(2..=MAX_WIDTH.into()).contains(&form_width) {
            return Err(self.damaged("a block's header is malformed"));
        }
        Ok(Block {
            id,
            bits: first_entry,
            end: self.block.bits.position,
            form_width: form_width as u32,
        })
    }
}
