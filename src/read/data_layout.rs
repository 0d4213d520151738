//! The input's data layout, which gives its types their sizes and alignments.

use std::collections::BTreeMap;

use super::target::Target;
use crate::error::{Error, Result};
use crate::ir::layout::Layout;
use crate::ir::{Space, Type, TypeId, Types};
use crate::warning::Warning;

/// Alignments are in bytes, and are looked up by a width in bits.
pub struct DataLayout {
    integers: BTreeMap<u32, u64>,
    floats: BTreeMap<u32, u64>,
    vectors: BTreeMap<u32, u64>,
    /// By address space. Space 0 stands for those that are not listed.
    pointers: BTreeMap<u32, Pointer>,
    /// The least alignment of a struct that is not packed.
    pub struct_align: u64,
    pub alloca_space: u32,
    /// The width of the triple's pointers, which every address space gets.
    pointer_bits: u32,
}

#[derive(Clone, Copy)]
struct Pointer {
    bits: u32,
    align: u64,
}

/// LLVM adds the space of variables to an empty layout as it reads bitcode.
pub fn is_unstated(text: &[u8]) -> bool {
    matches!(text, b"" | b"G1")
}

impl DataLayout {
    pub fn parse(text: &[u8], target: &Target) -> Result<Self> {
        let text = if is_unstated(text) {
            target.data_layout().into()
        } else {
            String::from_utf8_lossy(text)
        };
        let mut layout = Self {
            integers: [(1, 1), (8, 1), (16, 2), (32, 4), (64, 4)].into(),
            floats: BTreeMap::new(),
            vectors: BTreeMap::new(),
            pointers: [(0, Pointer { bits: 64, align: 8 })].into(),
            struct_align: 1,
            alloca_space: 0,
            pointer_bits: target.pointer_bits,
        };
        for item in text.split('-') {
            if item == "E" {
                return Err(Error::unsupported("the data layout is big-endian"));
            }
            layout.add(item).ok_or_else(|| {
                let item = item.escape_debug();
                Error::invalid(format!("the data layout has the malformed item `{item}`"))
            })?;
        }
        Ok(layout)
    }

    /// Takes an item such as `i64:64` or `p1:32:32`. Those that bear on no size are passed over.
    fn add(&mut self, item: &str) -> Option<()> {
        let (letter, numbers) = item.split_at_checked(1)?;
        let mut numbers = numbers.split(':').map(|digits| match digits {
            "" => Some(0),
            _ => digits.parse::<u32>().ok(),
        });
        let mut next = || numbers.next().flatten();
        match letter {
            "i" => _ = self.integers.insert(next()?, alignment(next()?)?),
            "f" => _ = self.floats.insert(next()?, alignment(next()?)?),
            "v" if item != "ve" => _ = self.vectors.insert(next()?, alignment(next()?)?),
            "p" => {
                let (space, bits, align) = (next()?, next()?, alignment(next()?)?);
                self.pointers.insert(space, Pointer { bits, align });
            }
            "a" => {
                next()?;
                self.struct_align = alignment(next()?.max(8))?;
            }
            "A" => self.alloca_space = next()?,
            _ => {}
        }
        Some(())
    }

    fn pointer(&self, space: u32) -> Pointer {
        *self.pointers.get(&space).unwrap_or(&self.pointers[&0])
    }

    /// The space with this number. The one for allocas is private, unless kernels share it.
    pub fn space(&self, number: u32) -> Option<Space> {
        if number == self.alloca_space && number > Space::Generic.number() {
            return Some(Space::Private);
        }
        Space::from_number(number)
    }

    /// For a space whose pointers the layout gives another width than the triple.
    pub fn width_warning(&self, space: u32) -> Option<Warning> {
        let (stated, bits) = (self.pointer(space).bits, self.pointer_bits);
        if stated == bits {
            return None;
        }
        let warning = Warning::new(format!(
            "the data layout gives pointers {stated} bits and the triple {bits}, so they get {bits}"
        ));
        Some(warning.with_help(
            "sizes and offsets that the compiler has computed may be wrong; make the two agree",
        ))
    }

    fn pointer_align(&self, space: u32) -> Option<u64> {
        let Pointer { bits, align } = self.pointer(space);
        (bits == self.pointer_bits).then_some(align)
    }

    /// Of a scalar, pointer, handle or vector. The size is the distance between elements of an array.
    pub fn of_primitive(&self, types: &Types, ty: TypeId) -> Layout {
        let bits = types.bits(ty);
        let bytes = u64::from(bits.div_ceil(8));
        let stated = match types[ty] {
            // An integer that is not listed goes by the next wider one, or else by the widest.
            Type::Int(_) => {
                let wider = self.integers.range(bits..).next();
                wider
                    .or(self.integers.last_key_value())
                    .map(|(_, &align)| align)
            }
            Type::Float(_) | Type::EncodedFloat(_) => self.floats.get(&bits).copied(),
            Type::Vector { .. } => self.vectors.get(&bits).copied(),
            Type::Pointer { space, .. } => self.pointer_align(space.number()),
            _ => self.pointer_align(0),
        };
        let align = stated.unwrap_or(bytes.next_power_of_two());
        Layout {
            size: bytes.next_multiple_of(align),
            align,
        }
    }
}

fn alignment(bits: u32) -> Option<u64> {
    let is_sound = bits.is_power_of_two() && (8..1 << 16).contains(&bits);
    is_sound.then_some(u64::from(bits / 8))
}
