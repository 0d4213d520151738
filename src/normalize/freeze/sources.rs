//! What frozen values are computed from, and whether poison could be left there after pinning.

use rspirv::spirv::Op as Spv;

use crate::ir::cfg::Order;
use crate::ir::legality::is_native_width;
use crate::ir::{
    Attributes, BinaryOp, BlockId, Body, CastOp, FunctionId, IdVec, InstId, Module, Op, Space,
    TypeId, Users, Value,
};

/// Whether the result of an instruction that has been pinned is a fixed value.
#[derive(Clone, Copy, PartialEq)]
enum Fixed {
    Always,
    IfOperandsAre,
    NotSurely,
}

/// Who may run a function.
#[derive(Clone, Copy, PartialEq)]
pub enum Callers {
    /// So no other code of the work-item runs before it.
    OnlyHost,
    Any,
}

pub struct Sources {
    /// The freezes, and the instructions that their operands are computed from.
    pub needs_pinning: IdVec<InstId, bool>,
    /// Whether the result may be poison even after pinning; for a freeze, whether its operand may.
    pub is_unsure: IdVec<InstId, bool>,
}

impl Sources {
    pub fn of(module: &Module, function: FunctionId, callers: Callers) -> Self {
        let body = &module.functions[function].body;
        // What comes from outside the function, and is known to be fixed.
        let mut is_given = IdVec::filled(body.insts.len(), false);
        for (index, parameter) in module.functions[function].parameters.iter().enumerate() {
            is_given[Body::parameter(index)] =
                callers == Callers::OnlyHost || parameter.attributes.contains(Attributes::NO_UNDEF);
        }
        if callers == Callers::OnlyHost {
            mark_loads_from_host(module, body, &mut is_given);
        }
        let mut needs_pinning = IdVec::filled(body.insts.len(), false);
        let mut unsure = Vec::new();
        let mut pending: Vec<InstId> = body
            .live()
            .filter(|&id| body[id].op == Op::Freeze)
            .collect();
        while let Some(id) = pending.pop() {
            if needs_pinning[id] || is_given[id] {
                continue;
            }
            match fixedness(module, body, id) {
                Fixed::Always => continue,
                Fixed::IfOperandsAre => {}
                Fixed::NotSurely => unsure.push(id),
            }
            needs_pinning[id] = true;
            if !matches!(body[id].op, Op::Load(_) | Op::Call) {
                pending.extend(body.operands(id).iter().filter_map(|value| value.as_inst()));
            }
        }

        let users = Users::among(body, body.live().filter(|&id| needs_pinning[id]));
        let mut is_unsure = IdVec::filled(body.insts.len(), false);
        while let Some(id) = unsure.pop() {
            if !is_unsure[id] && body[id].op != Op::Freeze {
                unsure.extend(users.of(id));
            }
            is_unsure[id] = true;
        }
        Self {
            needs_pinning,
            is_unsure,
        }
    }
}

/// Marks what a kernel loads from global memory before it may have written there.
fn mark_loads_from_host(module: &Module, body: &Body, is_given: &mut IdVec<InstId, bool>) {
    let space_of = |value: Value| module.types.space(body.type_of(&module.constants, value));
    let may_be_global =
        |&value: &Value| matches!(space_of(value), Some(Space::Global | Space::Generic));
    let may_write = |&id: &InstId| match body[id].op {
        Op::Store(_) | Op::Core(_) | Op::OpenCl(_) => body.operands(id).iter().any(may_be_global),
        op => op == Op::Call,
    };
    let order = Order::of(body);
    let mut blocks = body.order.iter();
    let first_write = blocks.position(|&block| body.blocks[block].iter().any(may_write));
    let runs_once_before = |&&block: &&BlockId| match (order.loop_end(block), first_write) {
        (Some(end), Some(write)) => end < write,
        _ => true,
    };
    let blocks = body.order.iter().take_while(runs_once_before);
    let insts = blocks.flat_map(|&block| &body.blocks[block]);
    for &id in insts.take_while(|id| !may_write(id)) {
        if matches!(body[id].op, Op::Load(_)) {
            is_given[id] = space_of(body.operands(id)[0]) == Some(Space::Global);
        }
    }
}

fn fixedness(module: &Module, body: &Body, id: InstId) -> Fixed {
    let (types, operands) = (&module.types, body.operands(id));
    let is_lane = |index: Value| {
        let count = types.part_count(body.type_of(&module.constants, operands[0]));
        module
            .constants
            .bits(index)
            .is_some_and(|lane| lane < count)
    };
    match body[id].op {
        Op::Parameter | Op::Call => Fixed::NotSurely,
        // A driver may forward what was stored, poison too, or see that nothing was.
        Op::Load(_) | Op::Core(_) | Op::OpenCl(_) if module.has_writable_operand(body, id) => {
            Fixed::NotSurely
        }
        Op::Load(_) | Op::Alloca { .. } => Fixed::Always,
        op if has_range(op) && !can_pin_range(module, body[id].ty) => Fixed::NotSurely,
        Op::ExtractElement if !is_lane(operands[1]) => Fixed::NotSurely,
        Op::InsertElement if !is_lane(operands[2]) => Fixed::NotSurely,
        Op::Core(
            Spv::ConvertFToS
            | Spv::ConvertFToU
            | Spv::ShiftLeftLogical
            | Spv::ShiftRightLogical
            | Spv::ShiftRightArithmetic
            | Spv::VectorExtractDynamic
            | Spv::VectorInsertDynamic,
        ) => Fixed::NotSurely,
        _ => Fixed::IfOperandsAre,
    }
}

/// Whether an operation gives poison for an operand that is out of range.
pub fn has_range(op: Op) -> bool {
    matches!(
        op,
        Op::Binary(BinaryOp::Shl | BinaryOp::LShr | BinaryOp::AShr)
            | Op::Cast(CastOp::FpToSi | CastOp::FpToUi)
    )
}

/// A mask needs a width that is a power of two, and a decoration an instruction that is not lowered.
pub fn can_pin_range(module: &Module, result: TypeId) -> bool {
    let types = &module.types;
    is_native_width(types.bits(types.scalar(result)))
        && types
            .lanes(result)
            .is_none_or(|len| types.target().has_vectors_of(len))
}
