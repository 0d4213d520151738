//! Finds the access chain that reaches a byte offset in a type.
//!
//! The chain always has exactly that offset, and no index of it leaves its array: see [`crate::ir::bounds`].

use smallvec::SmallVec;

use crate::ir::bounds::{Edges, Interval};
use crate::ir::{Body, Displacement, Flags, Index, Module, Scaled, Type, TypeId, Types, Value};

/// How many levels of instructions are looked at to bound an index.
const PROOF_DEPTH: u32 = 4;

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

    pub pointee: TypeId,
    /// Every partial sum of the steps lies between addresses that the input says are in bounds.
    pub in_bounds: bool,
    /// Some index is in range only because the input indexes that array itself.
    pub trusts_input: bool,
    /// The bytes that the result may reach, if it is confined to an array: see [`Edges::room_in`].
    pub room: Option<u64>,
}

/// Which of the input's own indices are taken to stay inside their arrays. LLVM promises that of none.
#[derive(Clone, Copy)]
pub enum Trust {
    All,
    /// Not those into numbers that open a larger object. Where a header starts with `uchar magic[4]`,
    /// an LLVM with typed pointers folds `((uchar *)header)[i]` into `header->magic[i]`.
    Unfolded,
    Nothing,
}

impl Trust {
    fn covers(self, types: &Types, element: TypeId, step_to_array: Step) -> bool {
        match self {
            Self::All => true,
            Self::Unfolded => {
                let is_number = !types.is_aggregate(element) && !types.holds_pointers(element);
                !(is_number && step_to_array.is_zero())
            }
            Self::Nothing => false,
        }
    }
}

/// What a chain starts from.
#[derive(Clone, Copy)]
pub struct Start {
    pub pointee: TypeId,
    pub edges: Edges,
}

impl Start {
    /// The result of a cast, which may point anywhere into an object.
    pub fn cast_to(pointee: TypeId) -> Self {
        Self {
            pointee,
            edges: Edges::default(),
        }
    }
}

struct Walk<'a> {
    module: &'a Module,
    body: &'a Body,
    distance: &'a Distance,
    /// The variable indices that no step has taken.
    open: u16,
    /// The constant bytes that no step has taken.
    offset: i64,
    keeps_order: bool,
    may_wrap: bool,
    trusts_input: bool,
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

    /// Whether a step into an array of `len` elements stays inside it.
    fn stays_inside(&mut self, step: Step, len: u64, edges: Edges, is_trusted: bool) -> bool {
        if edges.is_whole() {
            return true;
        }
        let constant = Interval::exactly(step.constant.into());
        let (mut proven, mut stated) = (constant, constant);
        for position in positions(step.indices) {
            let index = self.distance.indices[position].0;
            let scaled = counting(index, step.size).expect("the step has taken this index");
            let values = self.body.interval(self.module, scaled.index, PROOF_DEPTH);
            let term = values.times((scaled.stride / step.size).into());
            proven = proven.plus(term);
            stated = stated.plus(stated_elements(index, step.size).unwrap_or(term));
        }
        if edges.confine(proven.wrapped(self.module.types.pointer_bits()), len) {
            return true;
        }
        self.trusts_input = true;
        is_trusted && edges.confine(stated, len)
    }
}

/// How many elements of this size an index can pass if it stays inside the array that the input indexes.
fn stated_elements(index: Index, size: u64) -> Option<Interval> {
    // C ends a struct with an array of one to stand for any length.
    if index.array_len < 2 || !index.plain.stride.is_multiple_of(size) {
        return None;
    }
    Some(Interval::up_to((index.array_len - 1).into()).times((index.plain.stride / size).into()))
}

/// How many whole pointees the first step passes, apart from variable indices.
fn whole_pointees(types: &Types, pointee: TypeId, distance: &Distance) -> i64 {
    let size = types.size(pointee);
    // In `array[i - 1]` the constant belongs to the index, and not to a neighbour of the array.
    let indexes_inside = matches!(types[pointee], Type::Array { .. })
        && distance
            .indices
            .iter()
            .any(|&(index, _)| counting(index, size).is_none());
    if indexes_inside {
        return 0;
    }
    distance.bytes.checked_div_euclid(size as i64).unwrap_or(0)
}

/// The chain to the outermost object that `want` accepts at `distance`. `body` has the variable indices.
pub fn find(
    module: &Module,
    body: &Body,
    start: Start,
    distance: &Distance,
    want: Want,
    trust: Trust,
) -> Option<Path> {
    let types = &module.types;
    let mut walk = Walk {
        module,
        body,
        distance,
        open: (1 << distance.indices.len()) - 1,
        offset: distance.bytes,
        keeps_order: true,
        may_wrap: false,
        trusts_input: false,
    };
    let Start {
        mut pointee,
        mut edges,
    } = start;
    let first = walk.step(
        whole_pointees(types, pointee, distance),
        types.size(pointee),
    );
    if !first.is_zero() {
        edges = Edges::default();
    }
    let overshoots =
        distance.has_negative_step && (walk.offset != 0 || !distance.indices.is_empty());
    let mut steps = SmallVec::from_slice(&[first]);
    let mut room = None;
    while walk.offset != 0 || walk.open != 0 || !want.accepts(types, pointee) {
        let (step, part) = if let Type::Array {
            element,
            len,
            stride: stride @ 1..,
        } = types[pointee]
        {
            let step = walk.step(walk.offset.div_euclid(stride as i64), stride);
            let is_trusted = trust.covers(types, element, steps[steps.len() - 1]);
            if !walk.stays_inside(step, len, edges, is_trusted) {
                return None;
            }
            (step, types.part(pointee, step.constant as u64)?)
        } else {
            let (index, member) = types.part_at(pointee, walk.offset as u64)?;
            walk.offset -= member.offset as i64;
            (
                Step {
                    constant: index as i64,
                    ..Step::default()
                },
                member,
            )
        };
        let known_part = if step.is_constant() { Some(part) } else { None };
        room = edges.room_in(module, pointee, known_part);
        edges = edges.of_part(module, pointee, known_part);
        steps.push(step);
        pointee = part.ty;
    }
    let is_monotonic =
        distance.flags.contains(Flags::NO_UNSIGNED_WRAP) || (walk.keeps_order && !overshoots);
    let in_bounds = distance.flags.contains(Flags::IN_BOUNDS) && is_monotonic && !walk.may_wrap;
    Some(Path {
        steps,
        pointee,
        in_bounds,
        trusts_input: walk.trusts_input,
        room,
    })
}
