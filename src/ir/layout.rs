//! How OpenCL lays out memory. SPIR-V for kernels states no offsets, so these rules decide them.

/// The size and alignment of a type, in bytes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Layout {
    pub size: u64,
    pub align: u64,
}

impl Layout {
    /// A scalar or vector is aligned to its size, which is a power of two: `int3` takes 16 bytes.
    pub fn of_primitive(bytes: u64) -> Option<Self> {
        let size = bytes.checked_next_power_of_two()?;
        Some(Self { size, align: size })
    }

    pub fn of_array(element: Self, len: u64) -> Option<Self> {
        let size = element.size.checked_mul(len)?;
        Some(Self { size, ..element })
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Packing {
    /// Each member starts at a multiple of its alignment.
    #[default]
    Natural,
    /// Each member starts where the one before ends.
    Packed,
}

impl Packing {
    /// The alignment that a member has within its struct.
    pub fn align_of(self, member: Layout) -> u64 {
        match self {
            Self::Natural => member.align,
            Self::Packed => 1,
        }
    }
}

/// A struct whose members are being placed. The methods give `None` where a size overflows.
#[derive(Clone, Copy)]
pub struct StructLayout {
    packing: Packing,
    end: u64,
    align: u64,
}

impl StructLayout {
    pub fn new(packing: Packing) -> Self {
        Self {
            packing,
            end: 0,
            align: 1,
        }
    }

    /// The end of the last member.
    pub fn end(&self) -> u64 {
        self.end
    }

    /// The offset that `member` would get next.
    pub fn next_offset(&self, member: Layout) -> Option<u64> {
        self.end
            .checked_next_multiple_of(self.packing.align_of(member))
    }

    /// Adds a member, and returns its offset.
    pub fn place(&mut self, member: Layout) -> Option<u64> {
        let offset = self.next_offset(member)?;
        self.end = offset.checked_add(member.size)?;
        self.align = self.align.max(self.packing.align_of(member));
        Some(offset)
    }

    /// The layout of the members so far, with the padding after the last.
    pub fn finish(&self) -> Option<Layout> {
        let size = self.end.checked_next_multiple_of(self.align)?;
        Some(Layout {
            size,
            align: self.align,
        })
    }
}
