//! LLVM's bitstream container: nested blocks of records.
//!
//! The `llvm-bitcode` crate recurses once for each abbreviation and reserves whatever length a
//! record states, so damaged input brings it down. Here all work is bounded by the input's size.

use hashbrown::HashMap;

const END_BLOCK: u64 = 0;
const ENTER_BLOCK: u64 = 1;
const DEFINE_ABBREVIATION: u64 = 2;
const UNABBREVIATED: u64 = 3;
const FIRST_ABBREVIATION: u64 = 4;

const BLOCK_INFO: u64 = 0;
const SET_BLOCK_ID: u64 = 1;

/// Literal operands take no bits in a record, so without a bound a short record could cost any time.
const MAX_ABBREVIATION_OPERANDS: u64 = 64;
const CHAR6: &[u8; 64] = b"abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789._";

#[derive(Clone, Copy)]
enum Operand {
    Literal(u64),
    Fixed(u64),
    Variable(u64),
    Char6,
    /// The operand after it describes the elements.
    Array,
    Blob,
}

type Abbreviation = Vec<Operand>;

struct Bits<'a> {
    bytes: &'a [u8],
    position: u64,
}

impl<'a> Bits<'a> {
    fn fixed(&mut self, width: u64) -> Option<u64> {
        if !(1..=32).contains(&width) {
            return None;
        }
        let (start, end) = (self.position, self.position + width);
        let bytes = self
            .bytes
            .get((start / 8) as usize..end.div_ceil(8) as usize)?;
        self.position = end;
        Some(crate::ir::little_endian(bytes) >> (start % 8) & ((1 << width) - 1))
    }

    /// Chunks of `width` bits, whose top bit says that another follows.
    fn variable(&mut self, width: u64) -> Option<u64> {
        let payload = width.checked_sub(1).filter(|&payload| payload > 0)?;
        let mut value = 0;
        for shift in (0..64).step_by(payload as usize) {
            let chunk = self.fixed(width)?;
            value |= (chunk & !(1 << payload)) << shift;
            if chunk >> payload == 0 {
                return Some(value);
            }
        }
        None
    }

    fn align(&mut self) {
        self.position = self.position.next_multiple_of(32);
    }

    fn aligned_bytes(&mut self, count: u64) -> Option<&'a [u8]> {
        self.align();
        let bytes = self
            .bytes
            .get((self.position / 8) as usize..)?
            .get(..usize::try_from(count).ok()?)?;
        self.position += count * 8;
        self.align();
        Some(bytes)
    }

    fn scalar(&mut self, operand: Operand) -> Option<u64> {
        match operand {
            Operand::Literal(value) => Some(value),
            Operand::Fixed(0) | Operand::Variable(0) => Some(0),
            Operand::Fixed(width) => self.fixed(width),
            Operand::Variable(width) => self.variable(width),
            Operand::Char6 => Some(CHAR6[self.fixed(6)? as usize].into()),
            Operand::Array | Operand::Blob => None,
        }
    }

    fn array(&mut self, element: Operand, values: &mut Vec<u64>) -> Option<()> {
        for _ in 0..self.variable(6)? {
            let start = self.position;
            values.push(self.scalar(element)?);
            // Elements of no width would let a few bits stand for any length.
            if self.position == start {
                return None;
            }
        }
        Some(())
    }

    fn abbreviation(&mut self) -> Option<Abbreviation> {
        let count = self
            .variable(5)
            .filter(|&count| count <= MAX_ABBREVIATION_OPERANDS)?;
        (0..count).map(|_| self.operand()).collect()
    }

    fn operand(&mut self) -> Option<Operand> {
        if self.fixed(1)? == 1 {
            return self.variable(8).map(Operand::Literal);
        }
        match self.fixed(3)? {
            1 => self.variable(5).map(Operand::Fixed),
            2 => self.variable(5).map(Operand::Variable),
            3 => Some(Operand::Array),
            4 => Some(Operand::Char6),
            5 => Some(Operand::Blob),
            _ => None,
        }
    }
}

/// A block that is being read. One that is dropped unread costs nothing.
pub struct Block<'a> {
    pub id: u64,
    bits: Bits<'a>,
    code_width: u64,
    abbreviations: Vec<Abbreviation>,
}

pub struct Record<'a, 'stream> {
    pub code: u64,
    pub fields: &'stream [u64],
    pub blob: &'a [u8],
}

pub enum Entry<'a, 'stream> {
    Block(Block<'a>),
    Record(Record<'a, 'stream>),
}

impl<'a> Block<'a> {
    /// The outermost level, given the bytes after the magic number.
    pub fn outermost(bytes: &'a [u8]) -> Self {
        Self {
            id: u64::MAX,
            bits: Bits { bytes, position: 0 },
            code_width: 2,
            abbreviations: Vec::new(),
        }
    }

    fn inner(&mut self) -> Option<Self> {
        let (id, code_width) = (self.bits.variable(8)?, self.bits.variable(4)?);
        self.bits.align();
        let words = self.bits.fixed(32)?;
        let bits = Bits {
            bytes: self.bits.aligned_bytes(words * 4)?,
            position: 0,
        };
        Some(Self {
            id,
            bits,
            code_width,
            abbreviations: Vec::new(),
        })
    }
}

/// What the blocks of one file share.
#[derive(Default)]
pub struct Stream {
    /// Abbreviations that every block with this id starts with.
    inherited: HashMap<u64, Vec<Abbreviation>>,
    /// The code and fields of the latest record.
    values: Vec<u64>,
}

impl Stream {
    /// The next entry of `block`; none at its end, or where it is damaged.
    pub fn next<'a>(&mut self, block: &mut Block<'a>) -> Option<Entry<'a, '_>> {
        loop {
            match block.bits.fixed(block.code_width)? {
                END_BLOCK => return None,
                ENTER_BLOCK => match block.inner()? {
                    info @ Block { id: BLOCK_INFO, .. } => self.read_block_info(info)?,
                    inner => return Some(Entry::Block(inner)),
                },
                DEFINE_ABBREVIATION => block.abbreviations.push(block.bits.abbreviation()?),
                form => return self.record(block, form).map(Entry::Record),
            }
        }
    }

    /// The next record of a block that holds no blocks.
    pub fn next_record<'a>(&mut self, block: &mut Block<'a>) -> Option<Record<'a, '_>> {
        match self.next(block)? {
            Entry::Record(record) => Some(record),
            Entry::Block(_) => None,
        }
    }

    fn read_block_info(&mut self, mut block: Block) -> Option<()> {
        let mut subject = None;
        loop {
            match block.bits.fixed(block.code_width)? {
                END_BLOCK => return Some(()),
                DEFINE_ABBREVIATION => self
                    .inherited
                    .entry(subject?)
                    .or_default()
                    .push(block.bits.abbreviation()?),
                form => {
                    if let Record {
                        code: SET_BLOCK_ID,
                        fields: &[id],
                        ..
                    } = self.record(&mut block, form)?
                    {
                        subject = Some(id);
                    }
                }
            }
        }
    }

    fn record<'a>(&mut self, block: &mut Block<'a>, form: u64) -> Option<Record<'a, '_>> {
        let operands = if form == UNABBREVIATED {
            &[Operand::Variable(6), Operand::Array, Operand::Variable(6)][..]
        } else {
            let index = form.checked_sub(FIRST_ABBREVIATION)? as usize;
            let inherited = self.inherited.get(&block.id).map_or(&[][..], Vec::as_slice);
            inherited
                .get(index)
                .or_else(|| block.abbreviations.get(index - inherited.len()))?
        };
        self.values.clear();
        let mut blob = &[][..];
        let mut operands = operands.iter().copied();
        while let Some(operand) = operands.next() {
            match operand {
                Operand::Array => block.bits.array(operands.next()?, &mut self.values)?,
                Operand::Blob => {
                    let len = block.bits.variable(6)?;
                    blob = block.bits.aligned_bytes(len)?;
                }
                _ => self.values.push(block.bits.scalar(operand)?),
            }
        }
        let (&code, fields) = self.values.split_first()?;
        Some(Record { code, fields, blob })
    }
}
