//! Carries values past guards in variables, which drivers turn back into phis.

use hashbrown::HashMap;
use rspirv::spirv;

use super::nest::Nest;
use crate::error::Result;
use crate::ir::cfg::Dominators;
use crate::ir::legality::{Legal, Legality};
use crate::ir::{
    BlockId, Body, Builder, Flags, IdVec, InstId, IntPredicate, Op, Operands, Space, TypeId, Value,
};

/// Memory holds no booleans, and a variable no pointers. Both are kept as integers.
pub enum Variable {
    Whole {
        address: Value,
        ty: TypeId,
        storage: TypeId,
    },
    Parts(TypeId, Vec<Variable>),
}

impl Variable {
    pub fn store(&self, builder: &mut Builder, value: Value) {
        match *self {
            Self::Whole {
                address,
                ty,
                storage,
            } => {
                let stored = if ty == storage {
                    value
                } else if builder.module.types.holds_pointers(ty) {
                    builder.bits_of(value)
                } else {
                    let (one, zero) = (builder.number(storage, 1), builder.zero(storage));
                    builder.select(value, one, zero)
                };
                store(builder, address, stored);
            }
            Self::Parts(_, ref parts) => {
                for (index, part) in (0..).zip(parts) {
                    let value = builder.extract(value, index);
                    part.store(builder, value);
                }
            }
        }
    }

    pub fn load(&self, builder: &mut Builder) -> Value {
        match *self {
            Self::Whole {
                address,
                ty,
                storage,
            } => {
                let align = builder.module.types.align(storage) as u32;
                let stored = builder.load(storage, address, align, Flags::INVENTED);
                if builder.module.types.scalar(ty) == TypeId::BOOL {
                    builder.icmp_with(IntPredicate::Ne, stored, 0)
                } else {
                    builder.bits_as(stored, ty)
                }
            }
            Self::Parts(ty, ref parts) => {
                let values: Operands = parts.iter().map(|part| part.load(builder)).collect();
                builder.construct(ty, &values)
            }
        }
    }
}

fn store(builder: &mut Builder, address: Value, value: Value) {
    let align = builder.module.types.align(builder.type_of(value)) as u32;
    builder.store(address, value, align, Flags::INVENTED);
}

/// The new variables of one function.
pub struct Variables<'a> {
    legality: &'a mut Legality,
    /// Each with the block for which it was added.
    allocas: Vec<(InstId, TypeId, BlockId)>,
}

impl<'a> Variables<'a> {
    pub fn new(legality: &'a mut Legality) -> Self {
        let allocas = Vec::new();
        Self { legality, allocas }
    }

    /// Its contents must not be needed beyond the round of the loop that `block` is in, but after an exit.
    pub fn add(&mut self, builder: &mut Builder, ty: TypeId, block: BlockId) -> Result<Variable> {
        builder.module.added_instructions += 1;
        builder.check_growth()?;
        let types = &mut builder.module.types;
        self.legality.update_types(types);
        let storage = if self.legality.of(ty) == Legal::Everywhere && !types.holds_pointers(ty) {
            ty
        } else if types.is_aggregate(ty) {
            let mut parts = Vec::new();
            for index in 0..types.part_count(ty) {
                let part = builder.module.types.part(ty, index);
                parts.push(self.add(builder, part.expect("the type has this part").ty, block)?);
            }
            return Ok(Variable::Parts(ty, parts));
        } else if types.holds_pointers(ty) {
            types.size_type()
        } else {
            types.shaped_like(ty, TypeId::I32)
        };
        let align = types.align(storage) as u32;
        let pointer = types.pointer(Space::Private);
        let op = Op::Alloca { storage, align };
        let alloca = builder.body.add(op, pointer, &[], None);
        self.allocas.push((alloca, storage, block));
        Ok(Variable::Whole {
            address: alloca.into(),
            ty,
            storage,
        })
    }

    /// Each round of a loop clears its variables, or a driver would keep registers for what the last one left.
    pub fn declare(self, builder: &mut Builder, nest: &Nest) {
        for &(alloca, storage, block) in &self.allocas {
            if let Some(header) = nest.header_above(block) {
                let zero = builder.zero(storage);
                at_end(builder, header, |builder| {
                    store(builder, alloca.into(), zero)
                });
            }
        }
        let allocas = self.allocas.iter().map(|&(alloca, ..)| alloca);
        builder.body.blocks[builder.body.order[0]].splice(..0, allocas);
    }

    /// Gives a variable to each value that no longer dominates a use.
    pub fn restore_dominance(&mut self, builder: &mut Builder) -> Result<()> {
        let reach = Reach::of(&builder.body);
        let mut variables = HashMap::new();
        for position in 0..builder.body.order.len() {
            let block = builder.body.order[position];
            for id in reach.lost_values(&builder.body, block) {
                if !variables.contains_key(&id) {
                    let home = reach.homes[id].expect("a lost value is in a block");
                    variables.insert(id, self.add(builder, builder.body[id].ty, home)?);
                }
            }
        }
        reach.undefine_lost_records(builder);
        if variables.is_empty() {
            return Ok(());
        }
        let phis: Vec<InstId> = (builder.body.live())
            .filter(|&id| builder.body[id].op == Op::Phi)
            .collect();
        for position in 0..builder.body.order.len() {
            builder.block = builder.body.order[position];
            access_variables(builder, &reach, &variables);
            builder.check_growth()?;
        }
        for phi in phis {
            for index in (0..builder.body.operands(phi).len()).step_by(2) {
                let (value, from) = entry(&builder.body.operands(phi)[index..]);
                if let Some(lost) = reach.lost(value, from) {
                    let value = at_end(builder, from, |builder| variables[&lost].load(builder));
                    builder.body.operands_mut(phi)[index] = value;
                }
            }
        }
        Ok(())
    }
}

/// Adds the stores of the current block, and the loads for all but its phis.
fn access_variables(builder: &mut Builder, reach: &Reach, variables: &HashMap<InstId, Variable>) {
    let block = builder.block;
    let mut loaded = HashMap::new();
    let mut unstored: Vec<InstId> = Vec::new();
    let mut merge = None;
    for id in std::mem::take(&mut builder.body.blocks[block]) {
        if builder.body[id].op != Op::Phi {
            builder.origin = builder.body[id].origin;
            for defined in unstored.drain(..) {
                variables[&defined].store(builder, defined.into());
            }
            for index in 0..builder.body.operands(id).len() {
                if let Some(lost) = reach.lost(builder.body.operands(id)[index], block) {
                    let load = || variables[&lost].load(builder);
                    let value = *loaded.entry(lost).or_insert_with(load);
                    builder.body.operands_mut(id)[index] = value;
                }
            }
        }
        if is_merge(builder.body[id].op) {
            merge = Some(id);
            continue;
        }
        builder.body.blocks[block].extend(merge);
        builder.body.blocks[block].push(id);
        if variables.contains_key(&id) {
            unstored.push(id);
        }
    }
}

/// Where the values of a function may be used.
struct Reach {
    dominators: Dominators,
    homes: IdVec<InstId, Option<BlockId>>,
}

impl Reach {
    fn of(body: &Body) -> Self {
        let mut homes = IdVec::filled(body.insts.len(), None);
        for &block in &body.order {
            for &id in &body.blocks[block] {
                homes[id] = Some(block);
            }
        }
        let dominators = Dominators::of(body);
        Self { dominators, homes }
    }

    /// The instruction that `value` is, unless it dominates `block`.
    fn lost(&self, value: Value, block: BlockId) -> Option<InstId> {
        let id = value.as_inst()?;
        let home = (*self.homes.get(id)?)?;
        (home != block && !self.dominators.dominates(home, block)).then_some(id)
    }

    /// With repeats. A debug record does not count as a use.
    fn lost_values(&self, body: &Body, block: BlockId) -> Vec<InstId> {
        let mut lost = Vec::new();
        for &id in &body.blocks[block] {
            let operands = body.operands(id);
            match body[id].op {
                Op::Debug(_) => {}
                Op::Phi => {
                    let entries = operands.chunks(2).map(entry);
                    lost.extend(entries.filter_map(|(value, from)| self.lost(value, from)));
                }
                _ => lost.extend(operands.iter().filter_map(|&value| self.lost(value, block))),
            }
        }
        lost
    }

    /// Without its record, a variable would seem to keep an earlier value.
    fn undefine_lost_records(&self, Builder { module, body, .. }: &mut Builder) {
        for position in 0..body.order.len() {
            let block = body.order[position];
            for index in 0..body.blocks[block].len() {
                let id = body.blocks[block][index];
                if matches!(body[id].op, Op::Debug(_))
                    && self.lost(body.operands(id)[0], block).is_some()
                {
                    body.operands_mut(id)[0] = module.undefined_operand();
                }
            }
        }
    }
}

/// The first value among a phi's operands, and the block that it comes from.
pub fn entry(operands: &[Value]) -> (Value, BlockId) {
    let from = operands[1].as_block().expect("a phi names blocks");
    (operands[0], from)
}

fn is_merge(op: Op) -> bool {
    matches!(
        op,
        Op::Core(spirv::Op::LoopMerge | spirv::Op::SelectionMerge)
    )
}

/// Builds code in a finished block, in front of its terminator and any merge instruction.
pub fn at_end<T>(
    builder: &mut Builder,
    block: BlockId,
    build: impl FnOnce(&mut Builder) -> T,
) -> T {
    let Body { blocks, insts, .. } = &mut builder.body;
    let terminator = blocks[block].pop();
    let merge = blocks[block].pop_if(|id| is_merge(insts[*id].op));
    let current = std::mem::replace(&mut builder.block, block);
    let outcome = build(builder);
    builder.block = current;
    builder.body.blocks[block].extend(merge.into_iter().chain(terminator));
    outcome
}
