//! Moving allocas to the top of the entry block, where SPIR-V declares a function's variables.

use hashbrown::HashMap;

use crate::error::{Error, Result};
use crate::ir::{
    BlockId, Body, Builder, CastOp, Constant, FunctionId, IdVec, InstId, Module, Op, Site, Space,
    TypeId, Value,
};
use crate::limits;

/// Makes a variable, anywhere in a function that is yet to be scanned.
pub fn temporary(b: &mut Builder, storage: TypeId, align: u32) -> Value {
    let pointer = b.module.types.pointer(Space::Private);
    b.push(
        Op::Alloca {
            storage,
            align: align.max(b.module.types.align(storage) as u32),
        },
        pointer,
        &[],
    )
}

pub fn hoist(module: &mut Module, callees: &mut Callees, function: FunctionId) -> Result<()> {
    let body = &module.functions[function].body;
    let site = |body: &Body, id: InstId| Site::Function(function, body[id].origin);
    if let Some(id) = outliving_an_iteration(module, callees, body) {
        let error = Error::unsupported(
            "an alloca in a loop may be in use when the loop allocates the next one",
        );
        return Err(error
            .with_help("allocate an array before the loop")
            .at(site(body, id)));
    }
    let allocas: Vec<InstId> = body
        .live()
        .filter(|&id| matches!(body[id].op, Op::Alloca { .. }))
        .collect();
    for &id in &allocas {
        fold_count(module, function, id)
            .map_err(|error| error.at(site(&module.functions[function].body, id)))?;
    }
    let Body {
        blocks,
        insts,
        order,
        ..
    } = &mut module.functions[function].body;
    blocks
        .values_mut()
        .for_each(|block| block.retain(|&id| !matches!(insts[id].op, Op::Alloca { .. })));
    blocks[order[0]].splice(..0, allocas);
    Ok(())
}

fn fold_count(module: &mut Module, function: FunctionId, id: InstId) -> Result<()> {
    let body = &mut module.functions[function].body;
    let (Op::Alloca { storage, align }, &[count]) = (body[id].op, body.operands(id)) else {
        return Ok(());
    };
    let count = match module.constants.get(count) {
        Some(Constant::Bits(count)) => *count,
        Some(Constant::Wide(limbs)) if limbs[1..].iter().all(|&limb| limb == 0) => limbs[0],
        Some(Constant::Undef) => 1,
        _ => {
            return Err(Error::unsupported(
                "core SPIR-V has no alloca whose size is known only at run time",
            ));
        }
    };
    if count.saturating_mul(module.types.size(storage)) > limits::TYPE_BYTES {
        return Err(Error::limit(format!(
            "an alloca takes more than {} bytes",
            limits::TYPE_BYTES
        )));
    }
    body[id].op = Op::Alloca {
        storage: module.types.array(storage, count),
        align,
    };
    body.set_operands(id, &[]);
    Ok(())
}

/// Hoisting gives all iterations of a loop the same memory. Finds an alloca for which that could
/// show: its address is stored, here or by a callee, or is carried round the loop by a phi.
fn outliving_an_iteration(module: &Module, callees: &mut Callees, body: &Body) -> Option<InstId> {
    let mut positions = IdVec::<BlockId, usize>::filled(body.blocks.len(), 0);
    body.order
        .iter()
        .enumerate()
        .for_each(|(position, &block)| positions[block] = position);
    // For each address, the alloca in a loop that it derives from, and the position of that one's block.
    let mut sources = IdVec::<InstId, Option<(usize, InstId)>>::filled(body.insts.len(), None);
    let source_of = |sources: &IdVec<InstId, Option<(usize, InstId)>>, value: &Value| {
        sources[value.as_inst()?]
    };
    let in_loop = blocks_in_loops(body, &positions);
    for (position, &block) in body.order.iter().enumerate() {
        for &id in &body.blocks[block] {
            sources[id] = match body[id].op {
                Op::Alloca { .. } if in_loop[position] => Some((position, id)),
                Op::Load(_) => None,
                op if module.types.holds_pointers(body[id].ty)
                    || op == Op::Cast(CastOp::PtrToInt) =>
                {
                    body.operands(id)
                        .iter()
                        .filter_map(|operand| source_of(&sources, operand))
                        .max()
                }
                _ => None,
            };
        }
    }
    body.order
        .iter()
        .enumerate()
        .find_map(|(position, &block)| {
            body.blocks[block].iter().find_map(|&id| {
                let mut found = body
                    .operands(id)
                    .iter()
                    .map(|operand| source_of(&sources, operand));
                match body[id].op {
                    Op::Store(_) => found.nth(1).flatten(),
                    Op::Call => found
                        .flatten()
                        .next()
                        .filter(|_| callees.may_keep_addresses(module, body.operands(id)[0])),
                    Op::Phi => found
                        .flatten()
                        .find(|&(allocated_at, _)| position <= allocated_at),
                    _ => None,
                }
                .map(|(_, alloca)| alloca)
            })
        })
}

/// For each function that has been asked about, those that it passes pointers to. `None` if it may itself store a
/// pointer other than in its own variables.
#[derive(Default)]
pub struct Callees(HashMap<Value, Option<Vec<Value>>>);

/// A longer search gives up, and takes the address for kept.
const MOST_CALLEES: usize = 64;

impl Callees {
    /// Whether a callee, or one that it calls, may store a pointer other than in its own variables.
    fn may_keep_addresses(&mut self, module: &Module, callee: Value) -> bool {
        let mut callees = vec![callee];
        for next in 0..MOST_CALLEES {
            let Some(&callee) = callees.get(next) else {
                return false;
            };
            let Some(further) = self
                .0
                .entry(callee)
                .or_insert_with(|| given_pointers(module, callee))
            else {
                return true;
            };
            further
                .iter()
                .for_each(|&callee| add_once(&mut callees, callee));
        }
        true
    }
}

fn add_once(callees: &mut Vec<Value>, callee: Value) {
    if callees.len() <= MOST_CALLEES && !callees.contains(&callee) {
        callees.push(callee);
    }
}

fn given_pointers(module: &Module, caller: Value) -> Option<Vec<Value>> {
    let function = |address: Value| {
        module
            .constants
            .function(address)
            .map(|id| &module.functions[id])
    };
    let body = &function(caller)
        .filter(|function| !function.is_declaration())?
        .body;
    let is_variable = |pointer: Value| {
        pointer
            .as_inst()
            .is_some_and(|id| matches!(body[id].op, Op::Alloca { .. }))
    };
    let holds_pointers = |&value: &Value| {
        module
            .types
            .holds_pointers(body.type_of(&module.constants, value))
    };
    let is_intrinsic =
        |callee| function(callee).is_some_and(|function| function.name.starts_with(b"llvm."));
    let mut callees = Vec::new();
    for id in body.live() {
        match (body[id].op, body.operands(id)) {
            (Op::Store(_), [pointer, value]) if holds_pointers(value) && !is_variable(*pointer) => {
                return None;
            }
            (Op::Call, [callee, arguments @ ..])
                if arguments.iter().any(holds_pointers) && !is_intrinsic(*callee) =>
            {
                add_once(&mut callees, *callee);
            }
            _ => {}
        }
    }
    Some(callees)
}

/// By position, whether a block lies between the ends of a backward edge, as each block of a loop does.
fn blocks_in_loops(body: &Body, positions: &IdVec<BlockId, usize>) -> Vec<bool> {
    let mut in_loop = vec![false; body.order.len()];
    let mut earliest_target = usize::MAX;
    for (position, &block) in body.order.iter().enumerate().rev() {
        earliest_target = body
            .successors(block)
            .map(|target| positions[target])
            .fold(earliest_target, usize::min);
        in_loop[position] = earliest_target <= position;
    }
    in_loop
}
