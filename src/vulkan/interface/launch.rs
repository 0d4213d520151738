//! What a work-item learns at its entry point, and any function may ask for.
//!
//! An entry point has one block of push constants, and a function may serve several. So each fact
//! has a variable of its own, which the entry points that need it fill.

use rspirv::spirv::{self, GroupOperation, NonsemanticClspvreflectionOp as Reflection, Scope};

use super::block::{Block, Slot, Variable};
use crate::ir::{Builder, Flags, FunctionId, Id, Module, Op, Space, TypeId, Types, Value};
use crate::reach::connected;
use crate::vulkan::variables;

/// In the order of their push constants.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Fact {
    /// The address of the buffer of program-scope variables.
    Data,
    PrintfBuffer,
    /// The first global id of the dispatch. A host splits a range into regions whose groups have one size.
    RegionOffset,
    RegionGroupOffset,
    GlobalOffset,
    GlobalSize,
    EnqueuedLocalSize,
    NumWorkgroups,
    /// How many work-items this sub-group has. They are counted while all of them are together.
    SubgroupSize,
}

impl Fact {
    fn ty(self, types: &mut Types) -> TypeId {
        match self {
            Self::Data | Self::PrintfBuffer => TypeId::I64,
            Self::SubgroupSize => TypeId::I32,
            _ => types.vector(TypeId::I32, 3),
        }
    }

    /// The record of three integers that the host supplies.
    pub fn reflection(self) -> Option<Reflection> {
        Some(match self {
            Self::Data | Self::PrintfBuffer | Self::SubgroupSize => return None,
            Self::RegionOffset => Reflection::PushConstantRegionOffset,
            Self::RegionGroupOffset => Reflection::PushConstantRegionGroupOffset,
            Self::GlobalOffset => Reflection::PushConstantGlobalOffset,
            Self::GlobalSize => Reflection::PushConstantGlobalSize,
            Self::EnqueuedLocalSize => Reflection::PushConstantEnqueuedLocalSize,
            Self::NumWorkgroups => Reflection::PushConstantNumWorkgroups,
        })
    }
}

/// The push constants that all kernels start with.
#[derive(Default)]
pub struct Header {
    pub block: Block,
    pub slots: Vec<(Fact, Slot)>,
}

#[derive(Default)]
pub struct Launch {
    /// Each fact that is asked for, with its variable.
    variables: Vec<(Fact, Value)>,
    /// Each function that asks, with a position in `variables`.
    uses: Vec<(FunctionId, usize)>,
}

impl Launch {
    pub fn load(&mut self, builder: &mut Builder, fact: Fact) -> Value {
        let ty = fact.ty(&mut builder.module.types);
        let known = self.variables.iter().position(|&(known, _)| known == fact);
        let position = known.unwrap_or_else(|| {
            let name = format!("{fact:?}");
            let variable = variables::add(
                builder.module,
                name.as_bytes(),
                Space::Invocation,
                ty,
                Vec::new(),
            );
            self.variables.push((fact, variable));
            self.variables.len() - 1
        });
        self.uses.push((builder.function, position));
        builder.load(ty, self.variables[position].1, 4, Flags::empty())
    }

    pub fn header(&self) -> Header {
        let mut facts: Vec<Fact> = self.variables.iter().map(|&(fact, _)| fact).collect();
        facts.sort();
        let mut header = Header::default();
        for fact in facts {
            let slot = match fact {
                Fact::SubgroupSize => continue,
                Fact::Data | Fact::PrintfBuffer => header.block.add(8, 8),
                _ => header.block.add(12, 4),
            };
            header.slots.push((fact, slot));
        }
        header
    }

    /// For each kernel, the facts that it or its callees ask for.
    pub fn needs(
        &self,
        module: &Module,
        calls: &[(FunctionId, FunctionId)],
        kernels: &[FunctionId],
    ) -> Vec<Vec<(Fact, Value)>> {
        // The functions are the first nodes, and the facts follow.
        let first_fact = module.functions.len();
        let node_count = first_fact + self.variables.len();
        let calls = calls.iter().map(|(from, to)| (from.index(), to.index()));
        let uses = self.uses.iter();
        let uses = uses.map(|&(user, position)| (user.index(), first_fact + position));
        let edges: Vec<_> = calls.chain(uses).collect();
        let starts: Vec<_> = kernels.iter().map(|kernel| kernel.index()).collect();
        let goals: Vec<_> = (first_fact..node_count).collect();
        let mut needs = vec![Vec::new(); kernels.len()];
        for (kernel, position) in connected(node_count, &edges, &starts, &goals) {
            needs[kernel].push(self.variables[position]);
        }
        needs
    }
}

impl Header {
    /// Fills the variables of these facts, in an entry point.
    pub fn note(&self, builder: &mut Builder, needs: &[(Fact, Value)], push_constants: &Variable) {
        for &(fact, variable) in needs {
            let ty = fact.ty(&mut builder.module.types);
            let value = match self.slots.iter().find(|&&(known, _)| known == fact) {
                Some(&(_, slot)) => push_constants.read(builder, slot, ty),
                None => count_sub_group(builder),
            };
            builder.store(variable, value, 4, Flags::empty());
        }
    }
}

fn count_sub_group(builder: &mut Builder) -> Value {
    let scope = builder.number(TypeId::I32, Scope::Subgroup as i64);
    let present = builder.number(TypeId::BOOL, 1);
    let mask = builder.module.types.vector(TypeId::I32, 4);
    let ballot = builder.push(
        Op::Core(spirv::Op::GroupNonUniformBallot),
        mask,
        &[scope, present],
    );
    let operands = [scope, Value::literal(GroupOperation::Reduce as u32), ballot];
    builder.push(
        Op::Core(spirv::Op::GroupNonUniformBallotBitCount),
        TypeId::I32,
        &operands,
    )
}
