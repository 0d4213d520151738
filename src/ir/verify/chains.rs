//! That no chain claims a bound without reason.

use rspirv::spirv;

use super::{Check, Verifier, require};
use crate::ir::bounds::Edges;
use crate::ir::{Body, CastOp, Flags, InstId, Op, Value};
use crate::spirv::grammar;

/// Enough to see through the sum that `address` makes of an index, and then as far as it has looked.
const PROOF_DEPTH: u32 = 16;

/// What the indices of a chain come to.
struct Course {
    stays_in_range: bool,
    /// See [`Edges::room_in`].
    room: Option<u64>,
}

impl Verifier<'_> {
    pub(super) fn chain_promises(&self, body: &Body, id: InstId) -> Check {
        if body[id].op == Op::Chain && !body[id].flags.contains(Flags::INDEXED_BY_INPUT) {
            // A deep look is dear, and seldom needed.
            let is_proven =
                (0..=PROOF_DEPTH).any(|depth| self.course(body, id, depth).stays_in_range);
            require(
                is_proven,
                "an index must be proven to stay inside its array",
            )?;
        }
        for (index, &operand) in body.operands(id).iter().enumerate() {
            if let Some(room) = self.room(body, operand) {
                require(
                    self.stays_within(body, id, index, room),
                    "a pointer into an inner array may not be moved or handed on",
                )?;
            }
        }
        Ok(())
    }

    fn room(&self, body: &Body, mut pointer: Value) -> Option<u64> {
        if let Some(id) = pointer.as_inst()
            && body[id].op == Op::Cast(CastOp::Space)
        {
            pointer = body.operands(id)[0];
        }
        let chain = pointer.as_inst().filter(|&id| body[id].op == Op::Chain)?;
        self.course(body, chain, 0).room
    }

    /// Whether an instruction accesses no more than `room` bytes through its operand `index`.
    fn stays_within(&self, body: &Body, user: InstId, index: usize, room: u64) -> bool {
        let (module, operands) = (self.module, body.operands(user));
        match body[user].op {
            Op::Load(_)
            | Op::Debug(_)
            | Op::Cast(CastOp::Space | CastOp::Bitcast | CastOp::PtrToInt) => true,
            Op::Store(_) => index == 0,
            Op::Core(spirv::Op::CopyMemorySized) => module
                .constants
                .bits(operands[2])
                .is_some_and(|size| size <= room),
            Op::Call => module
                .constants
                .function(operands[0])
                .is_some_and(|callee| self.extents.stays_within(callee, index - 1, room)),
            Op::Core(spirv::Op::LifetimeStart | spirv::Op::LifetimeStop) => true,
            Op::Core(op) => grammar::is_atomic(op),
            _ => false,
        }
    }

    /// The chain has passed the check of its types.
    fn course(&self, body: &Body, chain: InstId, depth: u32) -> Course {
        let (module, operands) = (self.module, body.operands(chain));
        let mut course = Course {
            stays_in_range: true,
            room: None,
        };
        let mut pointee = module.types.pointee(self.type_of(body, operands[0]));
        let mut edges = Edges::default();
        if module.constants.bits(operands[1]) == Some(0) {
            edges = Edges::of_pointee(module, body, operands[0]);
        }
        for &index in &operands[2..] {
            let Some(whole) = pointee else { break };
            let constant = module.constants.signed(&module.types, index);
            let part = module.types.part(whole, constant.unwrap_or(0) as u64);
            let known_part = constant.and(part);
            course.stays_in_range &= edges.confine(
                body.interval(module, index, depth),
                module.types.part_count(whole),
            );
            course.room = edges.room_in(module, whole, known_part);
            edges = edges.of_part(module, whole, known_part);
            pointee = part.map(|part| part.ty);
        }
        course
    }
}
