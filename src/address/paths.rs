//! Finds the access chain that reaches a byte offset in a type. The chain always has exactly that offset.

use smallvec::SmallVec;

use crate::ir::{Displacement, Flags, Index, Scaled, Type, TypeId, Types, Value};

/// The pointee that a use needs.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Want {
    Any,
    /// This type, whatever the pointers in it point to.
    Like(TypeId),
    Exactly(TypeId),
}

impl Want {
    #[inline]
    pub fn accepts(self, types: &Types, ty: TypeId) -> bool {
        match self {
            Self::Any => true,
            Self::Like(wanted) => {
                ty == wanted || (types.holds_pointers(wanted) && is_like(types, ty, wanted))
            }
            Self::Exactly(wanted) => ty == wanted,
        }
    }

    pub fn ty(self) -> Option<TypeId> {
        match self {
            Self::Any => None,
            Self::Like(ty) | Self::Exactly(ty) => Some(ty),
        }
    }
}

/// Whether `ty` is `pattern` with other pointees, or with handles for pointers.
fn is_like(types: &Types, ty: TypeId, pattern: TypeId) -> bool {
    match (types[ty], types[pattern]) {
        _ if ty == pattern => true,
        (Type::Pointer { space, .. }, Type::Pointer { space: wanted, .. }) => space == wanted,
        (Type::Handle(_), Type::Pointer { .. }) => true,
        (
            Type::Array { element, len, .. },
            Type::Array {
                element: wanted,
                len: wanted_len,
                ..
            },
        ) => len == wanted_len && is_like(types, element, wanted),
        (Type::Struct(id), Type::Struct(wanted)) => {
            let (found, wanted) = (&types[id], &types[wanted]);
            let mut members = found.members.iter().zip(&wanted.members);
            (&found.name, found.packing, found.members.len())
                == (&None, wanted.packing, wanted.members.len())
                && wanted.name.is_none()
                && members.all(|(found, wanted)| is_like(types, found.ty, wanted.ty))
        }
        _ => false,
    }
}

/// The sum of fewer than 16 `Offset`s.
#[derive(Clone)]
pub struct Distance {
    bytes: i64,
    /// The variable indices, the last first, each with the bytes that the input adds after it.
    indices: SmallVec<[(Index, i64); 2]>,
    /// The flags that all of the offsets have.
    flags: Flags,
    has_negative_step: bool,
}

impl Distance {
    pub fn of(bytes: i64) -> Self {
        Self {
            bytes,
            indices: SmallVec::new(),
            flags: Flags::all(),
            has_negative_step: bytes < 0,
        }
    }

    /// Adds an offset that comes before those added so far.
    pub fn prepend(&mut self, displacement: Displacement, flags: Flags) {
        match displacement {
            Displacement::Bytes(0) => return,
            Displacement::Bytes(bytes) => {
                self.bytes = self.bytes.wrapping_add(bytes);
                self.has_negative_step |= bytes < 0;
            }
            Displacement::Indexed(index) => self.indices.push((index, self.bytes)),
        }
        self.flags &= flags;
    }

    pub fn is_zero(&self) -> bool {
        self.bytes == 0 && self.indices.is_empty()
    }

    /// Whether it is a whole number of objects of this size.
    pub fn is_whole(&self, size: u64) -> bool {
        self.bytes.unsigned_abs().is_multiple_of(size)
            && self
                .indices
                .iter()
                .all(|&(index, _)| counting(index, size).is_some())
    }
}

/// The form of an index that counts whole objects of this size, if it has one.
fn counting(index: Index, size: u64) -> Option<Scaled> {
    [Some(index.plain), index.factored]
        .into_iter()
        .flatten()
        .find(|scaled| scaled.stride.is_multiple_of(size))
}

/// One index of a chain: a constant, plus some of the variable indices of a distance.
#[derive(Clone, Copy, Default)]
pub struct Step {
    pub constant: i64,
    /// The size of what it counts.
    size: u64,
    /// A bit for each position in `Distance::indices`.
    indices: u16,
}

impl Step {
    pub fn is_zero(self) -> bool {
        self.constant == 0 && self.is_constant()
    }

    pub fn is_constant(self) -> bool {
        self.indices == 0
    }

    /// Each variable index with its factor.
    pub fn terms(self, distance: &Distance) -> SmallVec<[(Value, u64); 2]> {
        let forms = positions(self.indices)
            .filter_map(|position| counting(distance.indices[position].0, self.size));
        forms
            .map(|scaled| (scaled.index, scaled.stride / self.size))
            .collect()
    }
}

/// The set bits, highest first, which is the order of the input's indices.
fn positions(mut bits: u16) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let position = bits.checked_ilog2()?;
        bits ^= 1 << position;
        Some(position as usize)
    })
}

pub struct Path {
    /// The first counts whole pointees, and each of the others goes one level in.
    pub steps: SmallVec<[Step; 4]>,
    /// What is left of the variable indices, in objects of the type that the steps reach.
    pub rest: Step,
    pub pointee: TypeId,
    /// Every partial sum of the steps lies between addresses that the input says are in bounds.
    pub in_bounds: bool,
}

struct Walk<'a> {
    distance: &'a Distance,
    /// The variable indices that no step has taken.
    open: u16,
    /// The constant bytes that no step has taken.
    offset: i64,
    keeps_order: bool,
    may_wrap: bool,
}

impl Walk<'_> {
    /// A step of `constant` objects of this size, with each open index that counts such objects.
    #[inline]
    fn step(&mut self, constant: i64, size: u64) -> Step {
        let before = self.offset;
        self.offset = before.wrapping_sub(constant.wrapping_mul(size as i64));
        let mut step = Step {
            constant,
            size,
            indices: 0,
        };
        for position in positions(self.open) {
            let (index, after) = self.distance.indices[position];
            let Some(scaled) = counting(index, size) else {
                continue;
            };
            let after_next = position
                .checked_sub(1)
                .map_or(0, |next| self.distance.indices[next].1);
            self.keeps_order &= self.open >> position == 1
                && before >= after
                && (after_next..=after).contains(&self.offset);
            self.may_wrap |= scaled.may_wrap;
            self.open ^= 1 << position;
            step.indices |= 1 << position;
        }
        step
    }

    fn can_end_at(&self, size: u64) -> bool {
        self.offset == 0
            && positions(self.open)
                .all(|position| counting(self.distance.indices[position].0, size).is_some())
    }
}

/// The chain from a pointer to `from` to the outermost object that `want` accepts at `distance`.
pub fn find(types: &Types, from: TypeId, distance: &Distance, want: Want) -> Option<Path> {
    let open = (1 << distance.indices.len()) - 1;
    let mut walk = Walk {
        distance,
        open,
        offset: distance.bytes,
        keeps_order: true,
        may_wrap: false,
    };
    let size = types.size(from);
    // In `array[i - 1]` the constant belongs to the index, and not to a neighbour of the array.
    let indexes_inside = matches!(types[from], Type::Array { .. })
        && distance
            .indices
            .iter()
            .any(|&(index, _)| counting(index, size).is_none());
    let elements = if indexes_inside {
        0
    } else {
        distance.bytes.checked_div_euclid(size as i64).unwrap_or(0)
    };
    let mut steps = SmallVec::new();
    steps.push(walk.step(elements, size));
    let overshoots =
        distance.has_negative_step && (walk.offset != 0 || !distance.indices.is_empty());

    let mut pointee = from;
    while !(want.accepts(types, pointee) && walk.can_end_at(types.size(pointee))) {
        if let Type::Array {
            element,
            stride: stride @ 1..,
            ..
        } = types[pointee]
        {
            steps.push(walk.step(walk.offset.div_euclid(stride as i64), stride));
            pointee = element;
        } else {
            let (index, member) = types.part_at(pointee, walk.offset as u64)?;
            steps.push(Step {
                constant: index as i64,
                ..Step::default()
            });
            walk.offset -= member.offset as i64;
            pointee = member.ty;
        }
    }
    let rest = walk.step(0, types.size(pointee));
    let is_monotonic =
        distance.flags.contains(Flags::NO_UNSIGNED_WRAP) || (walk.keeps_order && !overshoots);
    let in_bounds = distance.flags.contains(Flags::IN_BOUNDS) && is_monotonic && !walk.may_wrap;
    Some(Path {
        steps,
        rest,
        pointee,
        in_bounds,
    })
}
