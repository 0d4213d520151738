//! The form of the tables of OpenCL C builtins, and the search through them.

use rspirv::spirv::Capability;
use smallvec::SmallVec;

use super::call::Call;
use super::demangle::SourceType;
use super::families::FAMILIES;
use super::pattern::{self, Choices};
use super::signature::{Class, NUMBERS, Slot};
use crate::error::Result;
use crate::ir::{SignatureId, TypeId, Types, Value};

pub type Lowering = fn(&mut Call) -> Result<Value>;

/// A set of overloads. Several rows may have one name; the first whose signature fits is taken.
pub struct Row {
    /// See [`pattern`].
    pub name: &'static str,
    /// The result, then the parameters.
    slots: &'static [Slot],
    /// How many of the last parameters may be left out.
    optional: usize,
    /// What the generic type may be.
    class: Class,
    pub capability: Option<Capability>,
    lowering: Lowering,
}

pub const fn row(name: &'static str, slots: &'static [Slot], lowering: Lowering) -> Row {
    Row {
        name,
        slots,
        optional: 0,
        class: NUMBERS,
        capability: None,
        lowering,
    }
}

impl Row {
    pub const fn over(self, class: Class) -> Self {
        Self { class, ..self }
    }

    pub const fn optional(self, optional: usize) -> Self {
        Self { optional, ..self }
    }

    pub const fn needs(self, capability: Capability) -> Self {
        Self {
            capability: Some(capability),
            ..self
        }
    }

    /// The generic type, if the signature is one of this row's. It is void where the row has none.
    fn fit(
        &self,
        types: &mut Types,
        signature: SignatureId,
        sources: &[SourceType],
    ) -> Option<TypeId> {
        let signature = &types[signature];
        let is_variadic = matches!(self.slots.last(), Some(Slot::Rest));
        let left_out = (self.slots.len() - 1 - usize::from(is_variadic))
            .checked_sub(signature.parameters.len())?;
        if left_out > self.optional || signature.variadic != is_variadic {
            return None;
        }
        let parameters = signature
            .parameters
            .iter()
            .enumerate()
            .map(|(index, &ty)| (ty, sources.get(index).copied()));
        let declared: SmallVec<[_; 8]> = [(signature.result, None)]
            .into_iter()
            .chain(parameters)
            .collect();
        let mut slots = self.slots.iter().zip(declared);
        let generic = slots
            .clone()
            .find_map(|(slot, (ty, source))| slot.generic(types, ty, source));
        let is_generic = self
            .slots
            .iter()
            .any(|slot| matches!(slot, Slot::T | Slot::To(Slot::T)));
        let generic = if is_generic {
            generic.filter(|&ty| self.class.contains(types, ty))?
        } else {
            TypeId::VOID
        };
        slots
            .all(|(slot, (ty, source))| slot.accepts(types, generic, ty, source))
            .then_some(generic)
    }
}

/// A declaration that fits a row.
pub struct Overload {
    row: &'static Row,
    choices: Choices,
    generic: TypeId,
}

pub fn find(
    name: &[u8],
    types: &mut Types,
    signature: SignatureId,
    sources: &[SourceType],
) -> Option<Overload> {
    let mut choices = Choices::new();
    for row in FAMILIES.iter().flat_map(|&(_, rows)| rows) {
        if pattern::matches(row.name, name, &mut choices) {
            if let Some(generic) = row.fit(types, signature, sources) {
                return Some(Overload {
                    row,
                    choices,
                    generic,
                });
            }
            choices.clear();
        }
    }
    None
}

pub fn has_name(name: &[u8]) -> bool {
    FAMILIES
        .iter()
        .flat_map(|&(_, rows)| rows)
        .any(|row| pattern::matches(row.name, name, &mut Choices::new()))
}

impl Overload {
    pub fn lower<'a>(&'a self, call: &mut Call<'a, '_, '_>) -> Result<Value> {
        let Self {
            row,
            choices,
            generic,
        } = self;
        if let Some(capability) = row.capability {
            call.require(capability)?;
        }
        call.choices = choices;
        call.result = row.slots[0]
            .ty(call.types(), *generic)
            .unwrap_or(call.result);
        for (index, slot) in row.slots[1..].iter().enumerate().take(call.arguments.len()) {
            call.arguments[index] = slot.prepare(call, *generic, index);
        }
        (row.lowering)(call)
    }
}
