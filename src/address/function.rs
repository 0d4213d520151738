//! Walks a function, and inserts what a use needs right after the value that it is made from.
//! There it dominates every other use of that value, and so serves them all.

use hashbrown::HashMap;

use super::Addresser;
use super::views::{Derivation, Request};
use crate::error::Result;
use crate::ir::{
    self, BlockId, Body, Flags, FunctionId, IdVec, InstId, Op, Origin, Site, Space, TypeId, Value,
};

/// Where new instructions go.
#[derive(Clone, Copy, Default)]
struct Anchor {
    /// How many of the function's instructions come first.
    position: u32,
    origin: Option<Origin>,
}

/// What is known of an instruction that the function had before this pass.
#[derive(Clone, Copy, Default)]
pub struct Local {
    /// The first place where an instruction can use the value.
    anchor: Anchor,
    pub is_removed: bool,
    /// What stands for a removed instruction whose type is exact.
    pub replacement: Option<Value>,
    pub derivation: Derivation,
    pub first_view: Option<(Request, Value)>,
}

/// Tables that are cleared for each function and keep their memory.
#[derive(Default)]
pub struct Locals {
    pub keeps_records: bool,
    pub values: IdVec<InstId, Local>,
    /// The views of constants, and all but the first of other values.
    pub views: HashMap<(Value, Request), Value>,
    /// Where parameters and constants can first be used: after the variables.
    start: Anchor,
    /// New instructions with their positions. Each follows those that it uses.
    insertions: Vec<(u32, InstId)>,
    temporaries: Vec<InstId>,
    phis: Vec<InstId>,
    scratch: Vec<InstId>,
}

impl Addresser<'_> {
    pub(super) fn function(&mut self, function: FunctionId) -> Result<()> {
        self.locals.keeps_records = self.rules.keeps_records[function];
        self.body = std::mem::take(&mut self.module.functions[function].body);
        self.locals
            .values
            .reset(self.body.insts.len(), Local::default());
        ir::clear_for_reuse(&mut self.locals.views);
        let mut position = 0;
        for index in 0..self.body.order.len() {
            position = self.block(function, self.body.order[index], position)?;
        }
        // The incoming values of a phi may come later than it does.
        for index in 0..self.locals.phis.len() {
            let phi = self.locals.phis[index];
            self.site = Site::Function(function, self.body[phi].origin);
            self.incoming_values(phi)?;
        }
        self.locals.phis.clear();
        self.locals.rebuild_blocks(&mut self.body);
        self.locals.move_decorations(&mut self.body);
        self.decorate_operands();
        self.module.functions[function].body = std::mem::take(&mut self.body);
        Ok(())
    }

    /// Takes the position of the block's first instruction, and returns that of the next block's.
    fn block(&mut self, function: FunctionId, block: BlockId, first: u32) -> Result<u32> {
        // Nothing may come between a block's label and its phis or variables.
        let insts = &self.body.blocks[block];
        let opens_block = |&&id: &&InstId| matches!(self.body[id].op, Op::Phi | Op::Alloca { .. });
        let opening = insts.iter().take_while(opens_block).count();
        let after_opening = Anchor {
            position: first + opening as u32,
            origin: self.body[insts[opening]].origin,
        };
        if first == 0 {
            self.locals.start = after_opening;
        }
        let count = insts.len();
        for index in 0..count {
            let id = self.body.blocks[block][index];
            let ir::Inst { op, origin, .. } = self.body[id];
            self.locals.values[id].anchor = if index < opening {
                after_opening
            } else {
                Anchor {
                    position: first + index as u32 + 1,
                    origin,
                }
            };
            if matches!(op, Op::Phi) {
                self.locals.phis.push(id);
            }
            self.site = Site::Function(function, origin);
            self.instruction(function, id)?;
        }
        Ok(first + count as u32)
    }

    /// An instruction of the input whose type is exact, or what has replaced it.
    pub(super) fn current(&self, id: InstId) -> Value {
        self.locals.values[id].replacement.unwrap_or(id.into())
    }

    /// Inserts an instruction after the definition of `after`, which is a value of the input.
    pub(super) fn insert(
        &mut self,
        after: Value,
        op: Op,
        ty: TypeId,
        operands: &[Value],
        flags: Flags,
    ) -> Value {
        let anchor = match after.as_inst() {
            Some(id) if !matches!(self.body[id].op, Op::Parameter) => self.locals.values[id].anchor,
            _ => self.locals.start,
        };
        let id = self.body.add(op, ty, operands, anchor.origin);
        self.body[id].flags = flags;
        self.locals.insertions.push((anchor.position, id));
        id.into()
    }

    /// A new variable of the function.
    pub(super) fn temporary(&mut self, storage: TypeId) -> Value {
        let ty = self.module.types.pointer_to(Space::Private, storage);
        let id = self
            .body
            .add(Op::Alloca { storage, align: 1 }, ty, &[], None);
        self.locals.temporaries.push(id);
        id.into()
    }
}

impl Locals {
    fn rebuild_blocks(&mut self, body: &mut Body) {
        self.insertions.sort_by_key(|&(position, _)| position);
        let mut insertions = self.insertions.drain(..).peekable();
        let mut position = 0;
        for &block in &body.order {
            let insts = &mut body.blocks[block];
            self.scratch.append(insts);
            // The entry block comes first, and takes them all.
            insts.append(&mut self.temporaries);
            for id in self.scratch.drain(..) {
                while let Some((_, inserted)) = insertions.next_if(|&(at, _)| at == position) {
                    insts.push(inserted);
                }
                if !self.values[id].is_removed {
                    insts.push(id);
                }
                position += 1;
            }
        }
    }

    fn move_decorations(&self, body: &mut Body) {
        for (id, _) in &mut body.decorations {
            if let Some(replacement) = self.values[*id].replacement.and_then(Value::as_inst) {
                *id = replacement;
            }
        }
    }
}
