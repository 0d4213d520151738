//! Inserts the instructions of a view: casts, and chains with the arithmetic of their indices.

use super::paths::{Distance, Path, Step, Want};
use super::{Addresser, PointerCast};
use crate::ir::{BinaryOp, CastOp, Flags, Op, Operands, Space, Value};

impl Addresser<'_> {
    pub(super) fn bitcast(&mut self, after: Value, source: Value, want: Want) -> Value {
        let from = self.type_of(source);
        let space = self
            .module
            .types
            .space(from)
            .expect("the source is a pointer");
        let to = self.pointer_type(space, want);
        self.casts.push(PointerCast {
            site: self.site,
            from,
            to,
        });
        self.insert(
            after,
            Op::Cast(CastOp::Bitcast),
            to,
            &[source],
            Flags::empty(),
        )
    }

    pub(super) fn cast_space(&mut self, after: Value, source: Value, space: Space) -> Value {
        let pointee = self.pointee_of(source);
        let ty = self.module.types.pointer_to(space, pointee);
        self.insert(
            after,
            Op::Cast(CastOp::Space),
            ty,
            &[source],
            Flags::empty(),
        )
    }

    pub(super) fn chain(
        &mut self,
        after: Value,
        space: Space,
        start: Value,
        path: &Path,
        distance: &Distance,
    ) -> Value {
        if let [only] = path.steps[..]
            && only.is_zero()
        {
            return start;
        }
        let mut operands = Operands::from_slice(&[start]);
        for &step in &path.steps {
            operands.push(self.index(after, step, distance));
        }
        let mut flags = Flags::empty();
        flags.set(Flags::IN_BOUNDS, path.in_bounds);
        flags.set(Flags::INDEXED_BY_INPUT, path.trusts_input);
        let ty = self.module.types.pointer_to(space, path.pointee);
        self.insert(after, Op::Chain, ty, &operands, flags)
    }

    /// The value of a step. A chain takes any integer as signed, but a sum must be as wide as a pointer.
    #[inline]
    fn index(&mut self, after: Value, step: Step, distance: &Distance) -> Value {
        if step.is_constant() {
            return self.index_constant(step.constant);
        }
        let terms = step.terms(distance);
        if let ([(index, 1)], 0) = (&terms[..], step.constant) {
            return *index;
        }
        let size = self.module.types.size_type();
        let mut sum = None;
        if step.constant != 0 {
            sum = Some(
                self.module
                    .constants
                    .number(&self.module.types, size, step.constant),
            );
        }
        for (mut term, factor) in terms {
            if self.type_of(term) != size {
                let is_wider =
                    self.module.types.bits(self.type_of(term)) > self.module.types.bits(size);
                let resize = if is_wider {
                    CastOp::Trunc
                } else {
                    CastOp::SExt
                };
                term = self.insert(after, Op::Cast(resize), size, &[term], Flags::empty());
            }
            if factor != 1 {
                let factor = self
                    .module
                    .constants
                    .number(&self.module.types, size, factor as i64);
                term = self.insert(
                    after,
                    Op::Binary(BinaryOp::Mul),
                    size,
                    &[term, factor],
                    Flags::empty(),
                );
            }
            if let Some(earlier) = sum {
                term = self.insert(
                    after,
                    Op::Binary(BinaryOp::Add),
                    size,
                    &[term, earlier],
                    Flags::empty(),
                );
            }
            sum = Some(term);
        }
        sum.expect("the step has a term")
    }
}
