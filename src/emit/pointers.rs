//! Gives each use of a pointer the pointee that it needs, by an access chain or else a cast.
//!
//! An `Offset`, a `View` and a cast between address spaces emit nothing at first. A use walks up
//! from one to its root, a value whose type has a pointee, and spells the whole distance as one
//! chain. What that takes is inserted where the value is defined, so it serves every other use.

use rspirv::spirv::{Op, Word};
use smallvec::SmallVec;

use super::paths::{self, Distance, Path, Step, Want};
use super::{Emitter, PointerCast};
use crate::error::{Error, Result};
use crate::ir::{
    self, CastOp, Constant, Flags, Handle, InstId, Space, Type, TypeId, Value, ValueKind,
};

#[derive(Clone, Copy)]
pub struct Pointer {
    pub id: Word,
    pub pointee: TypeId,
}

/// What lies between a pointer and its root.
#[derive(Clone, Copy, Default)]
pub struct Derivation {
    length: u8,
    /// A cast between address spaces cannot move up past another, or past an offset that may leave its object.
    bars_cast: bool,
}

/// A longer derivation gets a new root, which bounds the work of each use.
const LONGEST_DERIVATION: u8 = 8;

impl Emitter {
    /// Notes an `Offset`, a `View` or a cast between address spaces.
    pub(super) fn derive(&mut self, id: InstId) -> Result<()> {
        let (inst, base) = (self.body[id], self.body.operands(id)[0]);
        let is_cast = matches!(inst.op, ir::Op::Cast(CastOp::Space));
        if is_cast && let Type::Handle(_) = self.module.types[self.type_of(base)] {
            self.body[id].ty = self.type_of(base);
            self.locals.values[id].id = self.value(base)?;
            return Ok(());
        }
        let parent = base
            .as_inst()
            .map(|base| self.locals.values[base].derivation)
            .unwrap_or_default();
        let leaves_object =
            matches!(inst.op, ir::Op::Offset { .. }) && !inst.flags.contains(Flags::IN_BOUNDS);
        let derivation = Derivation {
            length: parent.length + 1,
            bars_cast: parent.bars_cast || is_cast || leaves_object,
        };
        let root = if is_cast && parent.bars_cast {
            let source = self.pointer(base, Want::Any)?;
            self.cast_space(
                id.into(),
                source,
                self.space_of(base)?,
                self.space_of(id.into())?,
            )?
        } else if derivation.length == LONGEST_DERIVATION || self.steps_to_sibling(id) {
            self.find_view(id.into(), self.space_of(id.into())?, Want::Any)?
        } else {
            self.locals.values[id].derivation = derivation;
            return Ok(());
        };
        let space = self.space_of(id.into())?;
        self.body[id].ty = self.module.types.pointer_to(space, root.pointee);
        self.locals.values[id].id = root.id;
        Ok(())
    }

    /// Whether an offset indexes a root by its own pointee. The result makes as good a root.
    fn steps_to_sibling(&self, id: InstId) -> bool {
        let (ir::Op::Offset { stride, source }, &[base, index]) =
            (self.body[id].op, self.body.operands(id))
        else {
            return false;
        };
        let types = &self.module.types;
        let is_pointee = |pointee| {
            types.size(pointee) == stride
                && Want::Like(source.unwrap_or(TypeId::I8)).accepts(types, pointee)
        };
        index.as_inst().is_some() && types.pointee(self.type_of(base)).is_some_and(is_pointee)
    }

    /// A pointer value, with a pointee that `want` accepts.
    #[inline]
    pub(super) fn pointer(&mut self, value: Value, want: Want) -> Result<Pointer> {
        if let Some(id) = value.as_inst()
            && let Some(pointee) = self.module.types.pointee(self.body[id].ty)
            && want.accepts(&self.module.types, pointee)
        {
            return Ok(Pointer {
                id: self.locals.values[id].id,
                pointee,
            });
        }
        if let Type::Handle(handle) = self.module.types[self.type_of(value)] {
            let pointee = self.concrete(want.ty().unwrap_or(TypeId::I8));
            let ty = self.module.types.pointer_to(Space::Private, pointee);
            return Ok(Pointer {
                id: self.reinterpret(value, handle, ty)?,
                pointee,
            });
        }
        self.view(value, self.space_of(value)?, want)
    }

    /// A value with exactly this type, which differs from its own at most in pointees.
    pub(super) fn value_as(&mut self, value: Value, ty: TypeId) -> Result<Word> {
        let own = self.type_of(value);
        let is_address = matches!(
            self.module.constants.get(value),
            Some(Constant::Global(_) | Constant::Function(_))
        );
        match (value.kind(), self.module.types[own], self.module.types[ty]) {
            (ValueKind::Inst(id), ..) if own == ty => Ok(self.locals.values[id].id),
            (ValueKind::Constant(id), ..) if !is_address => self.local_constant(id, ty),
            (_, Type::Handle(handle), Type::Pointer { .. }) | (_, _, Type::Handle(handle)) => {
                self.reinterpret(value, handle, ty)
            }
            (
                _,
                _,
                Type::Pointer {
                    pointee: Some(pointee),
                    ..
                },
            ) => Ok(self.pointer(value, Want::Exactly(pointee))?.id),
            _ => Err(Error::unsupported("a value is used at two types")),
        }
    }

    /// A value, with whatever pointees it has, and its type.
    pub(super) fn typed_value(&mut self, value: Value) -> Result<(Word, TypeId)> {
        let ty = self.type_of(value);
        let Some(space) = self.module.types.space(ty) else {
            let ty = self.concrete(ty);
            return Ok((self.value_as(value, ty)?, ty));
        };
        let want = match value.as_inst().map(|id| self.body[id].op) {
            Some(ir::Op::View { pointee }) => Want::Like(pointee),
            _ => Want::Any,
        };
        let pointer = self.pointer(value, want)?;
        Ok((
            pointer.id,
            self.module.types.pointer_to(space, pointer.pointee),
        ))
    }

    /// A pointer as an operand that any pointee suits, if that takes no cast.
    pub(super) fn pointer_without_cast(&mut self, value: Value) -> Result<Option<Word>> {
        let (root, distance) = self.ancestors(value, |_, _, _| {});
        if matches!(self.module.types[self.type_of(root)], Type::Handle(_)) {
            return Ok(None);
        }
        let from = self.root(root)?.pointee;
        paths::find(&self.module.types, from, &distance, Want::Any)
            .map(|_| Ok(self.pointer(value, Want::Any)?.id))
            .transpose()
    }

    fn space_of(&self, value: Value) -> Result<Space> {
        self.module
            .types
            .space(self.type_of(value))
            .ok_or_else(|| Error::unsupported("a handle is used as an address"))
    }

    /// `value` in `space`, which is its own or one that a later cast takes it to.
    fn view(&mut self, value: Value, space: Space, want: Want) -> Result<Pointer> {
        // Most values have one view, which needs no hashing.
        let known = match value.as_inst().map(|id| self.locals.values[id].first_view) {
            Some(None) => None,
            Some(Some((first_space, first_want, pointer)))
                if (first_space, first_want) == (space, want) =>
            {
                Some(pointer)
            }
            _ => self.locals.views.get(&(value, space, want)).copied(),
        };
        if let Some(known) = known {
            return Ok(known);
        }
        let pointer = self.find_view(value, space, want)?;
        match value
            .as_inst()
            .map(|id| &mut self.locals.values[id].first_view)
        {
            Some(first @ None) => *first = Some((space, want, pointer)),
            _ => _ = self.locals.views.insert((value, space, want), pointer),
        }
        Ok(pointer)
    }

    fn find_view(&mut self, value: Value, space: Space, want: Want) -> Result<Pointer> {
        let (root, distance) = self.ancestors(value, |_, _, _| {});
        if distance.is_zero() {
            return if root == value {
                self.view_of_root(root, space, want)
            } else {
                self.view(root, space, want)
            };
        }
        let mut start = self.root(root)?;
        if let Some(path) = paths::find(&self.module.types, start.pointee, &distance, want) {
            if self.space_of(root)? != space {
                start = self.view(root, space, Want::Exactly(start.pointee))?;
            }
            return self.chain(value, space, start, &path, &distance);
        }
        if let Some((ancestor, cast_to, distance)) = self.best_cast(value, want) {
            let start = self.view(ancestor, space, cast_to)?;
            if let Some(path) = paths::find(&self.module.types, start.pointee, &distance, want) {
                return self.chain(value, space, start, &path, &distance);
            }
        }
        let natural = self.view(value, space, Want::Any)?;
        self.bitcast(value, space, natural, want)
    }

    /// The ancestor whose cast lets a chain reach what is wanted. One near the root serves the most
    /// uses, and one to the aggregate that the input indexes serves uses of several types.
    fn best_cast(&self, value: Value, want: Want) -> Option<(Value, Want, Distance)> {
        let types = &self.module.types;
        let element = if want == Want::Any {
            Want::Exactly(TypeId::I8)
        } else {
            want
        };
        let (mut to_source, mut to_element) = (None, None);
        self.ancestors(value, |ancestor, source, distance| {
            let reaches = |&source: &TypeId| {
                types.is_aggregate(source) && paths::find(types, source, distance, want).is_some()
            };
            if let Some(source) = source.filter(reaches).filter(|_| want != Want::Any) {
                to_source = Some((ancestor, Want::Like(source), distance.clone()));
            }
            if !distance.is_zero()
                && element
                    .ty()
                    .is_some_and(|ty| distance.is_whole(types.size(ty)))
            {
                to_element = Some((ancestor, element, distance.clone()));
            }
        });
        to_source.or(to_element)
    }

    /// Walks from a value to its root. `visit` gets the base of each offset, the offset's source
    /// type, and the distance from that base to the value.
    fn ancestors(
        &self,
        mut value: Value,
        mut visit: impl FnMut(Value, Option<TypeId>, &Distance),
    ) -> (Value, Distance) {
        let mut distance = Distance::of(0);
        let is_derived = |&id: &InstId| {
            matches!(
                self.module.types[self.body[id].ty],
                Type::Pointer { pointee: None, .. }
            )
        };
        while let Some(id) = value.as_inst().filter(is_derived) {
            value = self.body.operands(id)[0];
            if let ir::Op::Offset { source, .. } = self.body[id].op {
                distance.prepend(
                    self.body.displacement(&self.module, id),
                    self.body[id].flags,
                );
                visit(value, source, &distance);
            }
        }
        (value, distance)
    }

    /// A root as it is. Null and undef point to bytes.
    fn root(&mut self, root: Value) -> Result<Pointer> {
        let space = self.space_of(root)?;
        match (root.kind(), self.module.constants.get(root)) {
            (ValueKind::Inst(id), _) => {
                let pointee = self
                    .module
                    .types
                    .pointee(self.body[id].ty)
                    .expect("a root has a pointee");
                Ok(Pointer {
                    id: self.locals.values[id].id,
                    pointee,
                })
            }
            (_, Some(&Constant::Global(global))) => {
                self.references.note(self.site, global);
                Ok(Pointer {
                    id: self.global_id(global)?,
                    pointee: self.module.globals[global].storage,
                })
            }
            (_, Some(&Constant::Function(function))) => self.function_pointer(function, space),
            _ => self.typed_null(root, space, TypeId::I8),
        }
    }

    fn typed_null(&mut self, null: Value, space: Space, pointee: TypeId) -> Result<Pointer> {
        let pointee = self.concrete(pointee);
        let ty = self.module.types.pointer_to(space, pointee);
        Ok(Pointer {
            id: self.value_as(null, ty)?,
            pointee,
        })
    }

    fn view_of_root(&mut self, root: Value, space: Space, want: Want) -> Result<Pointer> {
        let own_space = self.space_of(root)?;
        if own_space != space {
            let source = self.view(root, own_space, want)?;
            return self.cast_space(root, source, own_space, space);
        }
        if let (Some(Constant::Null | Constant::Undef), Some(pointee)) =
            (self.module.constants.get(root), want.ty())
        {
            return self.typed_null(root, space, pointee);
        }
        let start = self.root(root)?;
        let distance = Distance::of(0);
        match paths::find(&self.module.types, start.pointee, &distance, want) {
            Some(path) => self.chain(root, space, start, &path, &distance),
            None => self.bitcast(root, space, start, want),
        }
    }

    /// Inserts an instruction with a pointer result after the definition of `at`.
    fn insert_pointer(
        &mut self,
        at: Value,
        op: Op,
        space: Space,
        pointee: TypeId,
        operands: &[Word],
    ) -> Result<Pointer> {
        let ty = self.module.types.pointer_to(space, pointee);
        Ok(Pointer {
            id: self.insert(at, op, ty, operands)?,
            pointee,
        })
    }

    fn bitcast(&mut self, at: Value, space: Space, source: Pointer, want: Want) -> Result<Pointer> {
        let pointee = self.concrete(want.ty().unwrap_or(TypeId::I8));
        let [from, to] =
            [source.pointee, pointee].map(|pointee| self.module.types.pointer_to(space, pointee));
        self.casts.push(PointerCast {
            site: self.site,
            from,
            to,
        });
        self.insert_pointer(at, Op::Bitcast, space, pointee, &[source.id])
    }

    fn cast_space(
        &mut self,
        at: Value,
        source: Pointer,
        from: Space,
        to: Space,
    ) -> Result<Pointer> {
        self.insert_pointer(at, space_cast(from, to)?, to, source.pointee, &[source.id])
    }

    fn chain(
        &mut self,
        at: Value,
        space: Space,
        start: Pointer,
        path: &Path,
        distance: &Distance,
    ) -> Result<Pointer> {
        let mut pointer = start;
        for steps in [&path.steps[..], std::slice::from_ref(&path.rest)] {
            let (op, steps) = match (steps[0].is_zero(), path.in_bounds) {
                (true, _) if steps.len() == 1 => continue,
                (true, true) => (Op::InBoundsAccessChain, &steps[1..]),
                (true, false) => (Op::AccessChain, &steps[1..]),
                (false, true) => (Op::InBoundsPtrAccessChain, steps),
                (false, false) => (Op::PtrAccessChain, steps),
            };
            let mut operands = SmallVec::<[Word; 8]>::from_slice(&[pointer.id]);
            for &step in steps {
                operands.push(if step.is_constant() {
                    self.index_constant(step.constant)?
                } else {
                    self.index(at, step, distance)?
                });
            }
            pointer = self.insert_pointer(at, op, space, path.pointee, &operands)?;
        }
        Ok(pointer)
    }

    /// The value of a step. A chain takes any integer as signed, but a sum must be as wide as a pointer.
    fn index(&mut self, at: Value, step: Step, distance: &Distance) -> Result<Word> {
        let terms = step.terms(distance);
        if let ([(index, 1)], 0) = (&terms[..], step.constant) {
            return self.value(*index);
        }
        let size = self.module.types.size_type();
        let mut sum = (step.constant != 0)
            .then(|| self.integer(size, step.constant))
            .transpose()?;
        for (index, factor) in terms {
            let mut term = self.value(index)?;
            if self.type_of(index) != size {
                term = self.insert(at, Op::SConvert, size, &[term])?;
            }
            if factor != 1 {
                let factor = self.integer(size, factor as i64)?;
                term = self.insert(at, Op::IMul, size, &[term, factor])?;
            }
            sum = Some(sum.map_or(Ok(term), |sum| {
                self.insert(at, Op::IAdd, size, &[term, sum])
            })?);
        }
        Ok(sum.expect("the step has a term"))
    }

    /// Turns a handle into a pointer or back, as `CLK_NULL_EVENT` does. SPIR-V has no such cast,
    /// so the bits go through memory.
    fn reinterpret(&mut self, value: Value, handle: Handle, ty: TypeId) -> Result<Word> {
        if matches!(
            handle,
            Handle::Image(_) | Handle::SampledImage(_) | Handle::Sampler
        ) {
            return Err(Error::unsupported(
                "an image or sampler is also used as a pointer, or as another kind of handle",
            ));
        }
        let (id, own) = self.typed_value(value)?;
        let slot = Pointer {
            id: self.temporary(own)?,
            pointee: own,
        };
        self.insert_store(value, slot.id, id)?;
        let slot = self.bitcast(value, Space::Private, slot, Want::Exactly(ty))?;
        self.insert(value, Op::Load, ty, &[slot.id])
    }
}

pub fn space_cast(from: Space, to: Space) -> Result<Op> {
    match (from, to) {
        (Space::Private | Space::Global | Space::Local, Space::Generic) => Ok(Op::PtrCastToGeneric),
        (Space::Generic, Space::Private | Space::Global | Space::Local) => Ok(Op::GenericCastToPtr),
        _ => Err(Error::unsupported(
            "SPIR-V has no cast between these address spaces",
        )),
    }
}
