//! The attributes of functions and calls. Those that SPIR-V has no use for are passed over.

use hashbrown::HashMap;

use super::codes::block;
use super::container::{Fields, spells, text};
use super::losses::LostAttribute;
use super::outline::Outline;
use crate::error::{Error, Result};
use crate::ir::Attributes;
use crate::read::types::NodeId;

mod kind {
    pub const ALIGN: u64 = 1;
    pub const ALWAYS_INLINE: u64 = 2;
    pub const BY_VALUE: u64 = 3;
    pub const NO_ALIAS: u64 = 9;
    pub const NO_CAPTURE: u64 = 11;
    pub const NO_INLINE: u64 = 14;
    pub const READ_NONE: u64 = 20;
    pub const READ_ONLY: u64 = 21;
    pub const SIGN_EXTEND: u64 = 24;
    pub const STRUCT_RETURN: u64 = 29;
    pub const ZERO_EXTEND: u64 = 34;
    pub const OPTIMIZE_NONE: u64 = 37;
    pub const NULL_IS_VALID: u64 = 67;
    pub const NO_UNDEF: u64 = 68;
    pub const ELEMENT_TYPE: u64 = 77;
    pub const CAPTURES: u64 = 102;
}

/// What follows the kind of an attribute.
mod form {
    pub const FLAG: u64 = 0;
    pub const NUMBER: u64 = 1;
    pub const KEY: u64 = 3;
    pub const KEY_AND_VALUE: u64 = 4;
    pub const MISSING_TYPE: u64 = 5;
    pub const TYPE: u64 = 6;
}

/// Also that of a variable.
pub const FUNCTION_OWNER: u32 = u32::MAX;

/// The largest alignment that the IR holds. LLVM's is twice that.
const MAX_ALIGN: u64 = 1 << 31;

#[derive(Clone, Copy, PartialEq)]
pub enum Owner {
    Function,
    Result,
    Parameter(usize),
}

/// The attributes of one owner.
#[derive(Clone, Copy)]
pub struct Group {
    pub owner: Owner,
    pub flags: Attributes,
    /// The type of a `byval` or `sret` parameter's memory.
    pub storage: Option<NodeId>,
    /// What an operand of inline assembly points to.
    pub element: Option<NodeId>,
    pub align: u32,
    /// In ulp, from `"fpbuiltin-max-error"`.
    pub max_error: Option<f32>,
    pub lost: Option<LostAttribute>,
}

/// The lists that functions and calls name by number.
pub struct AttributeLists {
    groups: Vec<Group>,
    /// Where each list ends in `groups`. List 0 is empty.
    ends: Vec<usize>,
}

impl AttributeLists {
    pub fn read(outline: &Outline) -> Result<Self> {
        let mut by_number = HashMap::new();
        outline.for_each_record(block::ATTRIBUTE_GROUPS, |_, fields| {
            let mut fields = Fields(fields);
            by_number.insert(fields.take()?, group(fields)?);
            Ok(())
        })?;
        let (mut groups, mut ends) = (Vec::new(), vec![0]);
        outline.for_each_record(block::ATTRIBUTE_LISTS, |_, numbers| {
            groups.extend(numbers.iter().filter_map(|number| by_number.get(number)));
            ends.push(groups.len());
            Ok(())
        })?;
        Ok(Self { groups, ends })
    }

    pub fn has_losses(&self) -> bool {
        self.groups.iter().any(|group| group.lost.is_some())
    }

    pub fn list(&self, number: u64) -> &[Group] {
        let number = usize::try_from(number).unwrap_or(0);
        match self.ends.get(number.wrapping_sub(1)..=number) {
            Some(&[start, end]) => &self.groups[start..end],
            _ => &[],
        }
    }
}

fn group(mut fields: Fields) -> Result<Group> {
    let mut group = Group {
        owner: match fields.take()? as u32 {
            FUNCTION_OWNER => Owner::Function,
            0 => Owner::Result,
            position => Owner::Parameter(position as usize - 1),
        },
        flags: Attributes::empty(),
        storage: None,
        element: None,
        align: 0,
        max_error: None,
        lost: None,
    };
    for_each_attribute(fields, |attribute| match attribute {
        Attribute::Numbered(kind, argument) => group.add(kind, argument),
        Attribute::Text(key, value) => group.add_text(key, value),
    })?;
    Ok(group)
}

pub enum Attribute<'f> {
    /// One of LLVM's own kinds, with its number or type.
    Numbered(u64, Option<u64>),
    /// A key and a value, which may be empty.
    Text(&'f [u64], &'f [u64]),
}

pub fn for_each_attribute(
    mut fields: Fields,
    mut visit: impl FnMut(Attribute) -> Result<()>,
) -> Result<()> {
    while let Some(form) = fields.optional() {
        visit(match form {
            form::FLAG | form::MISSING_TYPE => Attribute::Numbered(fields.take()?, None),
            form::NUMBER | form::TYPE => Attribute::Numbered(fields.take()?, Some(fields.take()?)),
            form::KEY => Attribute::Text(fields.take_string(), &[]),
            form::KEY_AND_VALUE => Attribute::Text(fields.take_string(), fields.take_string()),
            // Ranges, which only values have. We need nothing that is sorted after them.
            _ => break,
        })?;
    }
    Ok(())
}

impl Group {
    fn add_text(&mut self, key: &[u64], value: &[u64]) -> Result<()> {
        self.lost = self.lost.or(LostAttribute::of_text(key, value));
        if spells(key, "referenced-indirectly") {
            self.flags |= Attributes::CALLED_INDIRECTLY;
        }
        if spells(key, "fpbuiltin-max-error") {
            let ulps = String::from_utf8_lossy(&text(value)).parse::<f32>().ok();
            let ulps = ulps.filter(|&ulps| ulps >= 0.0).ok_or_else(|| {
                Error::invalid("the attribute `fpbuiltin-max-error` is no number of ulp")
            })?;
            self.max_error = Some(ulps);
        }
        Ok(())
    }

    fn add(&mut self, kind: u64, argument: Option<u64>) -> Result<()> {
        match (kind, argument) {
            (kind::ALIGN, Some(align)) if align.is_power_of_two() => {
                self.align = align.min(MAX_ALIGN) as u32;
            }
            (kind::ALIGN, _) => return Err(Error::damaged("an alignment is no power of two")),
            (kind::BY_VALUE | kind::STRUCT_RETURN, None) => {
                return Err(Error::damaged("a `byval` or `sret` has no type"));
            }
            (kind::BY_VALUE | kind::STRUCT_RETURN, Some(ty)) => {
                self.storage = Some(NodeId::from_number(ty));
            }
            (kind::NULL_IS_VALID, _) => self.lost = Some(LostAttribute::ValidNull),
            (kind::ELEMENT_TYPE, Some(ty)) => self.element = Some(NodeId::from_number(ty)),
            _ => {}
        }
        self.flags |= match (kind, argument) {
            (kind::ALWAYS_INLINE, _) => Attributes::ALWAYS_INLINE,
            (kind::BY_VALUE, _) => Attributes::BY_VALUE,
            (kind::NO_ALIAS, _) => Attributes::NO_ALIAS,
            (kind::NO_CAPTURE, _) | (kind::CAPTURES, Some(0)) => Attributes::NO_CAPTURE,
            (kind::NO_INLINE, _) => Attributes::NO_INLINE,
            (kind::NO_UNDEF, _) => Attributes::NO_UNDEF,
            (kind::OPTIMIZE_NONE, _) => Attributes::NO_OPTIMIZE,
            (kind::READ_NONE, _) => Attributes::READ_NONE,
            (kind::READ_ONLY, _) => Attributes::READ_ONLY,
            (kind::SIGN_EXTEND, _) => Attributes::SIGN_EXTEND,
            (kind::STRUCT_RETURN, _) => Attributes::STRUCT_RETURN,
            (kind::ZERO_EXTEND, _) => Attributes::ZERO_EXTEND,
            _ => Attributes::empty(),
        };
        Ok(())
    }
}

/// Records hold the logarithm of an alignment plus one, and 0 for none.
#[inline]
pub fn alignment(field: u64) -> Result<u32> {
    match field {
        0 => Ok(0),
        1..=33 => Ok((1 << (field - 1)).min(MAX_ALIGN) as u32),
        _ => Err(Error::damaged("an alignment is too large")),
    }
}
