//! What offsets, loads, stores and views say about pointees.

use super::Rules;
use crate::infer::Evidence;
use crate::infer::findings::TaggedAccess;
use crate::infer::places::Place;
use crate::infer::solver::{Choice, Rank, Use};
use crate::infer::terms::Term;
use crate::ir::{
    Access, BinaryOp, Body, CastOp, Displacement, Flags, Id, Inst, InstId, Module, Op, Scaled,
    Type, TypeId, Value,
};

const RECENT_USES: usize = 128;

/// A cache of the types at which places were used lately. Most accesses repeat an earlier one, and
/// the solver need not hear of those.
pub struct RecentUses([Option<(Place, TypeId)>; RECENT_USES]);

impl Default for RecentUses {
    fn default() -> Self {
        Self([None; RECENT_USES])
    }
}

impl RecentUses {
    fn position(place: Place) -> usize {
        (place.root.index() * 17).wrapping_add(place.offset as usize / 4) % RECENT_USES
    }

    fn contains(&self, place: Place, ty: TypeId) -> bool {
        self.0[Self::position(place)] == Some((place, ty))
    }

    fn insert(&mut self, place: Place, ty: TypeId) {
        self.0[Self::position(place)] = Some((place, ty));
    }
}

impl Rules<'_> {
    /// Where an `Offset` points. `source` is the type that its `getelementptr` indexed.
    pub(super) fn offset(
        &mut self,
        body: &Body,
        id: InstId,
        source: Option<TypeId>,
    ) -> Option<Place> {
        // Even a null base may be cast to this type, whose members then need pointees.
        if let Some(source) = source {
            self.solver.terms.mark_used(self.types, source);
        }
        let base = self.place(body.operands(id)[0])?;
        match body.displacement(self.module, id) {
            Displacement::Bytes(bytes) => {
                if let Some(mut indexed) = source {
                    // A constant index into an array says nothing that its element does not.
                    while let Type::Array { element, .. } = self.types[indexed] {
                        indexed = element;
                    }
                    self.index_as(base, indexed);
                }
                Some(base.plus_bytes(bytes))
            }
            Displacement::Indexed(index) => {
                if let Some(indexed) = source {
                    self.index_as(base, indexed);
                }
                let Scaled { index, stride, .. } = index.factored.unwrap_or(index.plain);
                let largest = largest_value(self.module, body, index).unwrap_or(0);
                let reach = u32::try_from(largest.saturating_mul(stride)).unwrap_or(0);
                Some(base.plus_index(stride, reach))
            }
        }
    }

    /// A `getelementptr` takes `base` for a pointer to `ty`.
    fn index_as(&mut self, base: Place, ty: TypeId) {
        let term = self.fresh(ty);
        let is_decided = self.solver.choice(base.root).is_some();
        if is_decided || ty == TypeId::I8 || self.types.size(ty) == 0 {
            return;
        }
        let choice = Choice::new(term, Evidence::Indexing);
        self.solver.suggest(self.types, base, choice);
        if self.types.is_aggregate(ty) && !self.recent_uses.contains(base, ty) {
            self.recent_uses.insert(base, ty);
            self.solver.add_use(self.types, base, Use::Indexed(ty));
        }
    }

    /// A builtin needs `pointer` to point to `pointee`. The view is at the same place.
    pub(super) fn view(&mut self, pointer: Value, pointee: TypeId, flags: Flags) -> Option<Place> {
        let place = self.place(pointer)?;
        let term = self.fresh(pointee);
        let choice = Choice::new(term, Evidence::Builtin);
        self.access(place, Use::Read(term), choice, flags);
        Some(place)
    }

    /// The term of the result, if it needs one of its own.
    pub(super) fn load(
        &mut self,
        id: InstId,
        load: &Inst,
        pointer: Value,
        access: Access,
    ) -> Option<Term> {
        let Some(place) = self.place(pointer) else {
            return Some(self.fresh(load.ty));
        };
        let Some(stored) = self.in_storage(place, load.ty) else {
            let term = self.fresh(load.ty);
            self.load_or_store(place, Use::Read(term), term, access, load.flags);
            self.note_tag(access, place, term);
            return Some(term);
        };
        self.note_tag(access, place, stored);
        // Such a pointer needs no type of its own, since `address` takes the storage's.
        if self.is_pointer(load.ty) {
            self.places[id] = Some(Place::at(stored.first_var));
            return None;
        }
        Some(stored)
    }

    pub(super) fn store(&mut self, body: &Body, id: InstId, access: Access) {
        let operands = body.operands(id);
        let Some(place) = self.place(operands[0]) else {
            return;
        };
        let value = operands[1];
        let ty = body.type_of(&self.module.constants, value);
        let term = match self.in_storage(place, ty) {
            Some(stored) => stored,
            None => {
                let term = self.fresh(ty);
                self.load_or_store(place, Use::Write(term), term, access, body[id].flags);
                term
            }
        };
        self.copy(value, term);
        self.note_tag(access, place, term);
    }

    /// The object of this type at a place in fixed storage, whose variables are known already.
    fn in_storage(&mut self, place: Place, ty: TypeId) -> Option<Term> {
        let storage = self.solver.choice(place.root)?.term;
        let is_all_of_it = storage.ty == ty && place.offset == 0 && place.stride == 0;
        if is_all_of_it || !self.types.holds_pointers(ty) {
            return Some(Term { ty, ..storage });
        }
        let contents = self.solver.terms.contents(self.types, storage, place);
        contents.find(ty)
    }

    /// OpenCL lets a driver assume that a parameter is aligned for its pointee. So four floats that
    /// are loaded with `align 4` suggest a `float`, and with `align 1` nothing.
    fn load_or_store(
        &mut self,
        place: Place,
        usage: Use,
        value: Term,
        access: Access,
        flags: Flags,
    ) {
        let is_aligned = |ty| self.types.align(ty) <= access.align.into();
        let lane = self.types.scalar(value.ty);
        if is_aligned(value.ty) {
            self.access(place, usage, Choice::new(value, Evidence::Access), flags);
        } else if is_aligned(lane) {
            let lane = self.fresh(lane);
            self.solver.add_use(self.types, place, usage);
            self.solver
                .suggest(self.types, place, Choice::new(lane, Evidence::Access));
        } else {
            self.findings.underaligned.push(place.root);
            self.solver.add_use(self.types, place, usage);
        }
    }

    fn access(&mut self, place: Place, usage: Use, choice: Choice, flags: Flags) {
        let ty = choice.term.ty;
        if !self.types.holds_pointers(ty) && !self.types.is_aggregate(ty) {
            if self.recent_uses.contains(place, ty) {
                return;
            }
            self.recent_uses.insert(place, ty);
        }
        self.solver.add_use(self.types, place, usage);
        if !flags.contains(Flags::INVENTED) {
            self.solver.suggest(self.types, place, choice);
        } else if place.is_whole(self.types.size(ty)) {
            self.solver
                .offer(self.types, place.root, choice, Rank::Invented);
        }
    }

    /// Keeps the TBAA tags that say more than the access does: those of members and of pointers.
    fn note_tag(&mut self, access: Access, place: Place, value: Term) {
        let Some(tag) = access.tag else { return };
        let path = self.module.hints.tags[tag];
        let is_member = path.base != path.scalar;
        if is_member || self.is_pointer(value.ty) {
            let tagged = TaggedAccess { tag, place, value };
            self.findings.tagged.push(tagged);
        }
    }
}

/// The bound that a mask or a remainder puts on an index: 7 for `i & 7` and for `i % 8`.
fn largest_value(module: &Module, body: &Body, index: Value) -> Option<u64> {
    let mut id = index.as_inst()?;
    if matches!(body[id].op, Op::Cast(CastOp::ZExt | CastOp::SExt)) {
        id = body.operands(id)[0].as_inst()?;
    }
    let Op::Binary(op) = body[id].op else {
        return None;
    };
    let right = body.operands(id)[1];
    match (op, module.constants.signed(&module.types, right)?) {
        (BinaryOp::And, mask @ 0..) => Some(mask as u64),
        (BinaryOp::URem | BinaryOp::SRem, divisor @ 1..) => Some(divisor as u64 - 1),
        _ => None,
    }
}
