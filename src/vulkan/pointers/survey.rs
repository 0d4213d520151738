//! Chooses a region's layout by its accesses.

use std::cell::OnceCell;

use super::layout::{Access, Layout, Location, integer, stored_type};
use crate::ir::{Body, IdVec, InstId, Module, Op, Type, TypeId, Types, pieces};

const WORD: u64 = 4;
/// Types that share their parts can have far more scalars than the input has bytes.
const MAX_SURVEYED_BYTES: u64 = 1 << 16;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    Load,
    Store,
    Atomic,
}

/// What a load, store or atomic instruction moves, and the alignment that it states.
pub fn describe(module: &Module, body: &Body, id: InstId) -> (Kind, TypeId, u32) {
    if let Op::Core(_) = body[id].op {
        let ty = match body[id].ty {
            TypeId::VOID => body.type_of(&module.constants, body.operands(id)[3]),
            ty => ty,
        };
        return (Kind::Atomic, ty, module.types.size(ty) as u32);
    }
    let (ty, align) = pieces::accessed(module, body, id);
    match body[id].op {
        Op::Load(_) => (Kind::Load, ty, align),
        _ => (Kind::Store, ty, align),
    }
}

/// The scalars that take a feature of the device. A variable that merely declares one must not ask for that.
pub struct Features {
    /// A bit for each such scalar that a type has.
    of_types: IdVec<TypeId, u8>,
    of_values: OnceCell<u8>,
}

impl Features {
    const SCALARS: [TypeId; 4] = [TypeId::I8, TypeId::I16, TypeId::F16, TypeId::F64];

    pub fn new(types: &Types) -> Self {
        let mut of_types = IdVec::<TypeId, u8>::default();
        for (id, &ty) in types.iter() {
            of_types.push(match ty {
                Type::Vector { element, .. } | Type::Array { element, .. } => of_types[element],
                Type::Struct(id) => {
                    let members = types[id].members.iter();
                    members.fold(0, |bits, member| bits | of_types[member.ty])
                }
                _ => {
                    let position = Self::SCALARS.iter().position(|&scalar| scalar == id);
                    position.map_or(0, |position| 1 << position)
                }
            });
        }
        Self {
            of_types,
            of_values: OnceCell::new(),
        }
    }

    /// Whether the module's values take every feature that a type does.
    pub fn cover(&self, module: &Module, ty: TypeId) -> bool {
        let of_values = || {
            let bodies = module.functions.values().map(|function| &function.body);
            let types = bodies.flat_map(|body| body.live().map(|id| body[id].ty));
            types.fold(0, |bits, ty| bits | self.of_types[ty])
        };
        self.of_types[ty] == 0 || self.of_types[ty] & !self.of_values.get_or_init(of_values) == 0
    }
}

/// The one type that some values have.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
enum Common {
    #[default]
    NoneYet,
    Only(TypeId),
    Mixed,
}

impl Common {
    fn add(&mut self, ty: Option<TypeId>) {
        *self = match (*self, ty) {
            (Self::NoneYet, Some(ty)) => Self::Only(ty),
            (Self::Only(known), Some(ty)) if known == ty => *self,
            _ => Self::Mixed,
        };
    }
}

#[derive(Clone, Default)]
pub struct Survey {
    /// The variable's own type, for as long as it takes every access.
    declared: Option<TypeId>,
    is_local: bool,
    reads_padding: bool,
    writes_padding: bool,
    /// In the declared type: one lane of a vector, and a whole vector or aggregate.
    reads_lane: bool,
    moves_composite: bool,
    /// The candidates for a flat array's element, best first: for a `float4` they are `float4`, `float` and `uint`.
    /// An access that is misaligned for a candidate rules it out.
    value: Common,
    lane: Common,
    width: Common,
    /// The sizes in bytes of the atomic accesses, or-ed together.
    atomic_sizes: u64,
}

impl Survey {
    pub fn new(declared: Option<TypeId>, is_local: bool) -> Self {
        Self {
            declared,
            is_local,
            ..Self::default()
        }
    }

    pub fn add(&mut self, access: &Access, kind: Kind, ty: TypeId) {
        // Nobody else sees private memory, so its atomics are loads and stores.
        let is_atomic = kind == Kind::Atomic && self.is_local;
        if is_atomic {
            self.atomic_sizes |= access.module.types.size(ty);
        }
        if access.module.types.size(ty) <= MAX_SURVEYED_BYTES {
            self.add_parts(access, ty, 0, u64::MAX);
        } else {
            (self.value, self.lane, self.width) = (Common::Mixed, Common::Mixed, Common::Mixed);
        }
        let Some(storage) = self.declared else { return };
        let Some(pieces) = access.pieces(Layout::Declared(storage), ty) else {
            self.declared = None;
            return;
        };
        for piece in pieces {
            let is_exact = matches!(piece.location, Location::Part { ty: part, .. } if part == ty);
            if is_atomic && !is_exact {
                self.declared = None;
            }
            match piece.location {
                Location::Padding => {
                    self.reads_padding |= kind != Kind::Store;
                    self.writes_padding |= kind != Kind::Load;
                }
                Location::Part { ty, is_lane, .. } => {
                    self.reads_lane |= is_lane && kind == Kind::Load;
                    self.moves_composite |= access.module.types.part_count(ty) > 0;
                }
                Location::Unit(_) => {}
            }
        }
    }

    /// The first element of an array stands for all, with the alignment `limit` that they share.
    fn add_parts(&mut self, access: &Access, ty: TypeId, offset: u64, limit: u64) {
        let types = &access.module.types;
        match types[ty] {
            _ if types.size(ty) == 0 => {}
            Type::Array {
                element, stride, ..
            } => {
                let limit = limit.min(1 << stride.trailing_zeros());
                self.add_parts(access, element, offset, limit);
            }
            Type::Struct(id) => {
                for member in &types[id].members {
                    self.add_parts(access, member.ty, offset + member.offset, limit);
                }
            }
            _ => {
                let align = access.alignment(offset).min(limit);
                let value = stored_type(types, ty);
                let lane = types.scalar(value);
                let if_aligned = |ty: TypeId| (types.size(ty) <= align).then_some(ty);
                self.value.add(if_aligned(value));
                self.lane.add(if_aligned(lane));
                self.width.add(if_aligned(integer(types.size(lane))));
            }
        }
    }

    pub fn choose(&self) -> Layout {
        // Where Mesa 22 knows a whole local vector from an earlier access, it takes the first lane for any.
        let confuses_lanes = self.is_local && self.reads_lane && self.moves_composite;
        if let Some(storage) = self.declared
            && !(self.reads_padding && self.writes_padding)
            && !confuses_lanes
        {
            return Layout::Declared(storage);
        }
        let word = integer(1 << (self.atomic_sizes | WORD).ilog2());
        Layout::Flat(self.common_unit().unwrap_or(word))
    }

    /// Whether integer atomics of 64 bits may be made for the region.
    pub fn needs_long_atomics(&self) -> bool {
        self.atomic_sizes != 0 && matches!(self.choose(), Layout::Flat(TypeId::I64))
    }

    /// The widest type of which every access takes whole ones.
    pub fn common_unit(&self) -> Option<TypeId> {
        let only = |common: Common| match common {
            Common::Only(ty) => Some(ty),
            Common::NoneYet | Common::Mixed => None,
        };
        // No atomic instruction exchanges a short.
        let width = match self.atomic_sizes % WORD {
            0 => self.width,
            _ => Common::Mixed,
        };
        [self.value, self.lane, width].into_iter().find_map(only)
    }
}
