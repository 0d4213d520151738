//! Gives every branch and loop the merge block that Vulkan asks for.
//!
//! Blocks are laid out along the dominator tree (`plan`). A block with one predecessor goes into
//! that arm of its branch. A *join*, which has several, follows the whole construct of its immediate
//! dominator, and the targets of a loop's exits follow the loop. So work-items meet again wherever
//! their paths do, and no code is copied.
//!
//! An edge runs out through the merge blocks around it, or takes a `break` or `continue` (`layout`).
//! If it passes another join on its way, that one gets a *guard*, a test of where control is bound:
//!
//! ```c
//! if (a && b) f();        if (a) { if (b) { f(); next = END; } else next = ELSE; } else next = ELSE;
//! else g();               if (next == ELSE) g();
//! ```
//!
//! A block has at most one guard, and a loop one more test for the edges that leave an outer loop
//! too. `next` is one phi in each merge block (`flows`). The input's phis pass guards as phis while
//! that takes little room. Any other value that has to goes through a variable (`variables`).
//! `chases` and `decoys` step around two faults that lavapipe has with loops.
//!
//! Afterwards a `Core(LoopMerge)` or `Core(SelectionMerge)` precedes each terminator that needs
//! one, and a function has at most one `Return`. The merge block of an endless loop has no
//! predecessor, and holds only `Unreachable`.

mod chases;
mod decoys;
mod effects;
mod flows;
mod layout;
mod nest;
mod plan;
#[cfg(test)]
mod tests;
mod variables;

use super::reach;
use crate::error::Result;
use crate::ir::legality::Legality;
use crate::ir::{BlockId, Builder, IdVec, Module, Op, Site, TypeId};
use crate::spirv::requirements::Requirements;

use effects::Effects;
use nest::Nest;
use plan::Plan;
use variables::Variables;

pub fn module(module: &mut Module, requirements: &mut Requirements) -> Result<()> {
    let effects = Effects::of(module);
    // An entry point only passes on what the host has given.
    let mut has_uniform_parameters = IdVec::filled(module.functions.len(), true);
    for (caller, callee) in reach::calls(module) {
        has_uniform_parameters[callee] &= module.functions[caller].is_kernel;
    }
    let mut legality = Legality::default();
    for id in module.functions.ids() {
        if module.functions[id].body.order.len() < 2 {
            continue;
        }
        let outcome = module.edit(id, |builder| {
            join_returns(builder);
            let plan = Plan::of(builder, &effects, requirements)?;
            let mut variables = Variables::new(&mut legality);
            let has_guards = layout::rebuild(builder, &plan, &mut variables)?;
            let nest = Nest::of(&builder.body);
            let has_decoys = decoys::add(builder, &nest, &effects, has_uniform_parameters[id]);
            if has_guards || has_decoys {
                variables.restore_dominance(builder)?;
                variables.declare(builder, &nest);
            }
            builder.check_growth()
        });
        outcome.map_err(|error| error.at(Site::Function(id, None)))?;
    }
    Ok(())
}

/// Vulkan promises that work-items meet again only if they leave a construct by its merge block.
fn join_returns(builder: &mut Builder) {
    let body = &mut builder.body;
    let returns = |&block: &BlockId| body[body.terminator(block)].op == Op::Return;
    let returning: Vec<BlockId> = body.order.iter().copied().filter(returns).collect();
    if returning.len() < 2 {
        return;
    }
    let exit = body.add_block();
    let mut entries = Vec::new();
    for block in returning {
        let terminator = body.terminator(block);
        if let &[result] = body.operands(terminator) {
            entries.extend([result, block.into()]);
        }
        body[terminator].op = Op::Branch;
        body.set_operands(terminator, &[exit.into()]);
    }
    builder.block = exit;
    let result_type = entries.first().map(|&result| builder.type_of(result));
    let result = result_type.map(|ty| builder.push(Op::Phi, ty, &entries));
    builder.push(Op::Return, TypeId::VOID, result.as_slice());
}
