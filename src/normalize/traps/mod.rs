//! A trap ends the work-item. SPIR-V cannot abort, and a driver may delete whatever leads to
//! `OpUnreachable`, so the trapping function and all its callers return, one after the other.
//!
//! A function that can reach a trap takes one more parameter: the address of a flag that its
//! outermost caller owns.
//!
//! ```c
//! int at(int i, char *trapped) { if (i > 7) { *trapped = 1; return 0; } return table[i]; }
//! kernel void run(...) { char trapped = 0; x = at(i, &trapped); if (trapped) return; ... }
//! ```
//!
//! Where others count on the signature, a [wrapper](wrappers) keeps it and owns a flag.

mod indirect;
mod reach;
mod wrappers;

use super::allocas;
use super::intrinsics::Declared;
use crate::error::Result;
use crate::ir::cfg;
use crate::ir::{
    BlockId, Body, Builder, Flags, FunctionId, IdVec, InstId, IntPredicate, Module, Op, Parameter,
    Space, TypeId, Value,
};
use reach::Reach;

/// For each function, the one with a flag that a call of it goes to.
type Flagged = IdVec<FunctionId, Option<FunctionId>>;

pub fn end_work_items(module: &mut Module, intrinsics: &Declared) -> Result<()> {
    let Some(mut reach) = Reach::of(module, intrinsics) else {
        return Ok(());
    };
    if indirect::make_direct(module, &reach)? {
        reach = Reach::of(module, intrinsics).expect("the traps are still there");
    }
    let mut flagged = Flagged::filled(module.functions.len(), None);
    let mut wrapped = Vec::new();
    for &function in &reach.trapping {
        if reach.is_called[function] {
            flagged[function] = Some(function);
            if reach.is_exposed[function] {
                wrapped.push(function);
            }
        }
    }
    let wrappers = wrappers::wrap(module, &wrapped)?;
    for (&wrapper, &function) in wrappers.iter().zip(&wrapped) {
        *flagged.entry(wrapper) = Some(function);
    }
    let pass = Pass {
        intrinsics,
        flagged,
    };
    for &function in &reach.trapping {
        if pass.takes_flag(function) {
            add_flag_parameter(module, function);
        }
    }
    for &function in reach.trapping.iter().chain(&wrappers) {
        module.edit(function, |builder| pass.function(builder));
    }
    Ok(())
}

fn add_flag_parameter(module: &mut Module, function: FunctionId) {
    let pointer = module.types.pointer(Space::Private);
    let function = &mut module.functions[function];
    let mut signature = module.types[function.signature].clone();
    function
        .body
        .add_parameter(signature.parameters.len(), pointer);
    function.parameters.push(Parameter::default());
    signature.parameters.push(pointer);
    function.signature = module.types.function(signature);
}

struct Pass<'a> {
    intrinsics: &'a Declared,
    flagged: Flagged,
}

impl Pass<'_> {
    fn takes_flag(&self, function: FunctionId) -> bool {
        self.flagged[function] == Some(function)
    }

    fn flagged_callee(&self, module: &Module, body: &Body, id: InstId) -> Option<FunctionId> {
        self.flagged[body.callee(&module.constants, id)?]
    }

    fn is_trap(&self, module: &Module, body: &Body, id: InstId) -> bool {
        let callee = body.callee(&module.constants, id);
        callee.is_some_and(|callee| self.intrinsics.is_trap(callee))
    }

    fn function(&self, builder: &mut Builder) {
        let parameter_count = builder.module.functions[builder.function].parameters.len();
        let mut callers_flag = None;
        if self.takes_flag(builder.function) {
            callers_flag = Some(Body::parameter(parameter_count - 1).into());
        }
        for block in builder.body.order.clone() {
            self.return_at_dead_end(builder, block, callers_flag);
        }

        let (module, body) = (&*builder.module, &mut builder.body);
        let calls: Vec<(InstId, FunctionId)> = body
            .live()
            .filter_map(|id| Some((id, self.flagged_callee(module, body, id)?)))
            .collect();
        let cut_blocks = cfg::split_after(body, |body, id, next| {
            let needs_test =
                self.flagged_callee(module, body, id).is_some() && body[next].op != Op::Return;
            needs_test || self.is_trap(module, body, id)
        });
        let mut tested = Vec::new();
        for block in cut_blocks {
            let insts = &builder.body.blocks[block];
            if self.is_trap(builder.module, &builder.body, insts[insts.len() - 2]) {
                replace_terminator_by_return(builder, block, callers_flag);
            } else {
                tested.push(block);
            }
        }
        if calls.is_empty() {
            return;
        }
        let flag = callers_flag.unwrap_or_else(|| own_flag(builder));
        for (call, callee) in calls {
            pass_flag(builder, call, callee, flag);
        }
        return_if_set(builder, &tested, flag);
    }

    /// An `unreachable` behind a call that may trap would let a driver delete the call.
    fn return_at_dead_end(&self, builder: &mut Builder, block: BlockId, flag: Option<Value>) {
        let (module, body) = (&*builder.module, &builder.body);
        let may_trap = |&id: &InstId| self.flagged_callee(module, body, id).is_some();
        if reach::ends_in_unseen_code(module, body, block) {
            replace_terminator_by_return(builder, block, flag);
        } else if body[body.terminator(block)].op == Op::Unreachable
            && body.blocks[block].iter().any(may_trap)
        {
            replace_terminator_by_return(builder, block, None);
        }
    }
}

/// Sets `flag` first, if there is one.
fn replace_terminator_by_return(builder: &mut Builder, block: BlockId, flag: Option<Value>) {
    remove_terminator(builder, block);
    if let Some(flag) = flag {
        let one = builder.number(TypeId::I8, 1);
        builder.store(flag, one, 1, Flags::empty());
    }
    return_zero(builder);
}

/// Leaves the builder in the terminator's place, and gives the terminator.
fn remove_terminator(builder: &mut Builder, block: BlockId) -> InstId {
    let terminator = builder.body.terminator(block);
    builder.body.blocks[block].pop();
    builder.block = block;
    builder.origin = builder.body[terminator].origin;
    terminator
}

fn return_zero(builder: &mut Builder) {
    let signature = builder.module.functions[builder.function].signature;
    let value = match builder.module.types[signature].result {
        TypeId::VOID => None,
        result => Some(builder.zero(result)),
    };
    builder.push(Op::Return, TypeId::VOID, value.as_slice());
}

/// Opens the function with a flag that is clear.
fn own_flag(builder: &mut Builder) -> Value {
    builder.block = builder.body.order[0];
    builder.origin = None;
    let flag = allocas::temporary(builder, TypeId::I8, 1);
    let zero = builder.zero(TypeId::I8);
    builder.store(flag, zero, 1, Flags::empty());
    builder.body.blocks[builder.block].rotate_right(2);
    flag
}

fn pass_flag(builder: &mut Builder, call: InstId, callee: FunctionId, flag: Value) {
    let signature = builder.module.functions[callee].signature;
    let count = builder.module.types[signature].parameters.len() - 1;
    let mut operands = builder.operands(call);
    operands[0] = builder.module.address_of_function(callee);
    // A call may have more or fewer arguments than its callee takes.
    operands.truncate(1 + count);
    for index in operands.len() - 1..count {
        operands.push(builder.zero(builder.module.types[signature].parameters[index]));
    }
    operands.push(flag);
    builder.body.set_operands(call, &operands);
}

/// Has each block, which ends in a `Branch`, go on only if the flag is clear.
fn return_if_set(builder: &mut Builder, blocks: &[BlockId], flag: Value) {
    if blocks.is_empty() {
        return;
    }
    let exit = builder.body.add_block();
    builder.block = exit;
    builder.origin = None;
    return_zero(builder);
    for &block in blocks {
        let branch = remove_terminator(builder, block);
        let rest = builder.body.operands(branch)[0];
        let state = builder.load(TypeId::I8, flag, 1, Flags::empty());
        let has_trapped = builder.icmp_with(IntPredicate::Ne, state, 0);
        builder.push(
            Op::BranchIf,
            TypeId::VOID,
            &[has_trapped, exit.into(), rest],
        );
    }
}
