//! Questions about types. Between `infer` and `address` some of the answers are loose.

use hashbrown::HashSet;

use super::Verifier;
use crate::ir::{CastOp, IdVec, Space, Stage, Type, TypeId};

/// The pairs of aggregates that are known to agree. Types share their parts, so a plain walk could take for ever.
#[derive(Default)]
pub struct Agreement(HashSet<(TypeId, TypeId)>);

#[derive(Clone, Copy, PartialEq)]
enum Visit {
    Unvisited,
    InProgress,
    Done,
}

impl Verifier<'_> {
    /// Whether a value of one type may be used at the other. Inference gives each value its own
    /// pointees, or finds it to be a handle, and leaves it to `address` to convert them.
    pub(super) fn agree(&mut self, left: TypeId, right: TypeId) -> bool {
        if left == right || self.stage != Stage::Infer {
            return left == right;
        }
        let types = &self.module.types;
        match (types[left], types[right]) {
            (Type::Pointer { space, .. }, Type::Pointer { space: other, .. }) => space == other,
            (Type::Pointer { .. } | Type::Handle(_), Type::Pointer { .. } | Type::Handle(_)) => {
                true
            }
            (
                Type::Array { element, len, .. },
                Type::Array {
                    element: other,
                    len: other_len,
                    ..
                },
            ) => len == other_len && self.agree(element, other),
            (Type::Struct(_), Type::Struct(_)) if self.agreement.0.contains(&(left, right)) => true,
            (Type::Struct(one), Type::Struct(other)) => {
                let (one, other) = (&types[one], &types[other]);
                let mut pairs = one.members.iter().zip(&other.members);
                let agree = one.name.is_none()
                    && other.name.is_none()
                    && one.members.len() == other.members.len()
                    && pairs.all(|(one, other)| self.agree(one.ty, other.ty));
                if agree {
                    self.agreement.0.insert((left, right));
                }
                agree
            }
            _ => false,
        }
    }

    /// An integer, or a vector of them. The next two are alike.
    pub(super) fn is_integer(&self, ty: TypeId) -> bool {
        matches!(self.lane(ty), Type::Int(_))
    }

    pub(super) fn is_float(&self, ty: TypeId) -> bool {
        self.lane(ty).is_float()
    }

    pub(super) fn is_pointer(&self, ty: TypeId) -> bool {
        match self.lane(ty) {
            Type::Pointer { .. } => true,
            Type::Handle(_) => self.stage == Stage::Infer,
            _ => false,
        }
    }

    pub(super) fn is_scalar(&self, ty: TypeId) -> bool {
        self.module.types.lanes(ty).is_none()
    }

    pub(super) fn have_same_lanes(&self, left: TypeId, right: TypeId) -> bool {
        self.module.types.lanes(left) == self.module.types.lanes(right)
    }

    fn lane(&self, ty: TypeId) -> Type {
        self.module.types[self.module.types.scalar(ty)]
    }

    pub(super) fn can_cast(&self, op: CastOp, from: TypeId, to: TypeId) -> bool {
        let types = &self.module.types;
        let (from_bits, to_bits) = (types.bits(from), types.bits(to));
        let (from_space, to_space) = (
            types.space(types.scalar(from)),
            types.space(types.scalar(to)),
        );
        let are_integers = self.is_integer(from) && self.is_integer(to);
        let are_pointers = self.is_pointer(from) && self.is_pointer(to);
        let kinds_fit = match op {
            CastOp::Bitcast if from_space.is_some() || to_space.is_some() => {
                return from_space == to_space && from_bits == to_bits;
            }
            CastOp::Bitcast => return from_bits == to_bits && from_bits != 0,
            CastOp::Trunc => are_integers && from_bits > to_bits,
            CastOp::ZExt | CastOp::SExt => are_integers && from_bits < to_bits,
            CastOp::FpToUi | CastOp::FpToSi => self.is_float(from) && self.is_integer(to),
            CastOp::UiToFp | CastOp::SiToFp => self.is_integer(from) && self.is_float(to),
            CastOp::FpResize => self.is_float(from) && self.is_float(to) && from_bits != to_bits,
            CastOp::PtrToInt => self.is_pointer(from) && self.is_integer(to),
            CastOp::IntToPtr => self.is_integer(from) && self.is_pointer(to),
            CastOp::Space => are_pointers,
            CastOp::CheckedSpace => {
                are_pointers && from_space.is_none_or(|space| space == Space::Generic)
            }
        };
        let changes_space = matches!(op, CastOp::Space | CastOp::CheckedSpace);
        let loses_pointee = changes_space
            && self.stage >= Stage::Address
            && types.pointee(from) != types.pointee(to);
        kinds_fit && self.have_same_lanes(from, to) && !loses_pointee
    }

    /// The type of a chain from `base` by these indices, each given with its value if that is a constant.
    pub(super) fn chain_type(
        &self,
        base: TypeId,
        mut indices: impl Iterator<Item = (TypeId, Option<u64>)>,
    ) -> Option<TypeId> {
        let types = &self.module.types;
        let is_index = |ty: TypeId| matches!(types[ty], Type::Int(8..));
        let mut pointee = types.pointee(base)?;
        if !is_index(indices.next()?.0) {
            return None;
        }
        for (ty, constant) in indices {
            let position = match types[pointee] {
                Type::Struct(_) if ty == TypeId::I32 => constant?,
                Type::Array { .. } | Type::Vector { .. } if is_index(ty) => 0,
                _ => return None,
            };
            pointee = types.part(pointee, position)?.ty;
        }
        types.find(Type::Pointer {
            space: types.space(base)?,
            pointee: Some(pointee),
        })
    }

    /// A type on a cycle that `OpTypeForwardPointer` cannot break.
    pub(super) fn unforwardable_cycle(&self) -> Option<TypeId> {
        let types = &self.module.types;
        let mut visits = IdVec::filled(types.len(), Visit::Unvisited);
        let mut stack = Vec::new();
        for (root, _) in types.iter() {
            stack.push((root, 0));
            while let Some((ty, index)) = stack.pop() {
                match (visits[ty], index) {
                    (Visit::InProgress, 0) => return Some(ty),
                    (Visit::Done, _) => continue,
                    _ => visits[ty] = Visit::InProgress,
                }
                match self.part_declared_first(ty, index) {
                    Some(part) => stack.extend([(ty, index + 1), (part, 0)]),
                    None => visits[ty] = Visit::Done,
                }
            }
        }
        None
    }

    fn part_declared_first(&self, ty: TypeId, index: u64) -> Option<TypeId> {
        let types = &self.module.types;
        match (types[ty], index) {
            (
                Type::Pointer {
                    pointee: Some(pointee),
                    ..
                },
                0,
            ) if types.as_struct(pointee).is_none() => Some(pointee),
            (Type::Array { .. }, 0) | (Type::Struct(_), _) => Some(types.part(ty, index)?.ty),
            _ => None,
        }
    }
}
