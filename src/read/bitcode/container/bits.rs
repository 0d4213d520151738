//! Numbers of any width, from a stream of bits.

/// Reading never fails: past the end there are zeros. The owner checks the position once for each record.
#[derive(Clone, Copy)]
pub struct Bits<'a> {
    pub bytes: &'a [u8],
    pub position: usize,
}

/// The widest chunk that one read may take.
pub const MAX_WIDTH: u32 = 32;

impl<'a> Bits<'a> {
    /// At least 57 bits, from the position on.
    #[inline(always)]
    fn peek(&self) -> u64 {
        let start = self.position / 8;
        let word = match self.bytes.get(start..start + 8) {
            Some(&[a, b, c, d, e, f, g, h]) => u64::from_le_bytes([a, b, c, d, e, f, g, h]),
            _ => last_word(self.bytes, start),
        };
        word >> (self.position % 8)
    }

    #[inline(always)]
    pub fn fixed(&mut self, width: u32) -> u64 {
        let value = self.peek() & ((1 << width) - 1);
        self.position += width as usize;
        value
    }

    /// Chunks of `width` bits, at least 2, whose top bit says that another follows.
    #[inline(always)]
    pub fn variable(&mut self, width: u32) -> u64 {
        let more = 1 << (width - 1);
        // Nearly all numbers have one chunk or two, and a branch on which would be mispredicted.
        let first = self.peek();
        let second = first >> width;
        if width <= MAX_WIDTH / 2 && first & second & more == 0 {
            let has_second = (first & more) >> (width - 1);
            self.position += (width << has_second) as usize;
            let high = (second & (more - 1)) * has_second;
            return first & (more - 1) | high << (width - 1);
        }
        let mut chunk = self.fixed(width);
        let mut value = chunk & (more - 1);
        let mut shift = width - 1;
        while chunk & more != 0 && shift < 64 {
            chunk = self.fixed(width);
            value |= (chunk & (more - 1)) << shift;
            shift += width - 1;
        }
        value
    }

    pub fn align(&mut self) {
        self.position = self.position.next_multiple_of(32);
    }

    /// Bytes that start and end at a multiple of 32 bits.
    pub fn aligned_bytes(&mut self, count: u64) -> Option<&'a [u8]> {
        self.align();
        let rest = self.bytes.get(self.position / 8..)?;
        let bytes = rest.get(..usize::try_from(count).ok()?)?;
        self.position += bytes.len() * 8;
        self.align();
        Some(bytes)
    }
}

#[cold]
fn last_word(bytes: &[u8], start: usize) -> u64 {
    crate::ir::little_endian(bytes.get(start..).unwrap_or_default())
}
