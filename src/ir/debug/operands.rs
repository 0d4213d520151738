//! LLVM lets a debug record name any value, even one that does not reach it. SPIR-V does not, and
//! neither do the stages in between.

use crate::ir::cfg::Dominators;
use crate::ir::legality::{Legal, Legality};
use crate::ir::{BlockId, Body, Constant, IdVec, InstId, Module, Op, TypeId, Value};

impl Module {
    /// The operand of a record whose variable has no value from there on.
    pub fn undefined_operand(&mut self) -> Value {
        self.constants.intern(TypeId::I32, Constant::Undef)
    }

    /// Makes undefined each operand of a record that does not dominate it, or that is not a scalar,
    /// vector, pointer or handle of SPIR-V's. A reader calls this last, since the module is not
    /// well-formed before.
    pub fn drop_unusable_record_operands(&mut self) {
        if self.debug.records.is_empty() {
            return;
        }
        let undefined = self.undefined_operand();
        let mut legality = Legality::default();
        legality.update_types(&self.types);
        let is_usable = |ty: TypeId| {
            ty != TypeId::VOID && !self.types.is_aggregate(ty) && legality.of(ty) != Legal::Nowhere
        };
        for function in self.functions.values_mut() {
            let body = &mut function.body;
            let positions = Positions::of(body);
            for id in body.insts.ids() {
                if !matches!(body[id].op, Op::Debug(_)) {
                    continue;
                }
                let operand = body.operands(id)[0];
                let ty = body.type_of(&self.constants, operand);
                if !is_usable(ty) || !positions.reaches(operand, id) {
                    body.operands_mut(id)[0] = undefined;
                }
            }
        }
    }
}

/// Where the instructions of a body stand.
struct Positions {
    dominators: Dominators,
    /// The block and the index in it. A parameter has none.
    by_inst: IdVec<InstId, Option<(BlockId, usize)>>,
}

impl Positions {
    fn of(body: &Body) -> Self {
        let mut by_inst = IdVec::filled(body.insts.len(), None);
        for &block in &body.order {
            for (index, &id) in body.blocks[block].iter().enumerate() {
                by_inst[id] = Some((block, index));
            }
        }
        Self {
            dominators: Dominators::of(body),
            by_inst,
        }
    }

    /// Whether `value` is defined on every path to `user`.
    fn reaches(&self, value: Value, user: InstId) -> bool {
        let definition = value.as_inst().and_then(|id| self.by_inst[id]);
        let (Some((home, defined_at)), Some((block, used_at))) = (definition, self.by_inst[user])
        else {
            return true;
        };
        if home == block {
            defined_at < used_at
        } else {
            self.dominators.dominates(home, block)
        }
    }
}
