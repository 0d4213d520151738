//! Functions that hold the loops and conditionals of an expansion, so that no pass splits a block.

use hashbrown::{HashMap, HashSet};

use crate::error::Result;
use crate::ir::{
    Access, Atomic, BinaryOp, BlockId, Builder, CastOp, Constant, Flags, FunctionId, Global,
    GlobalId, IntPredicate, Linkage, Module, Name, Op, Operands, Ordering, RmwOp, Space, TypeId,
    Value,
};

const PREFIX: &str = "__llvm2spv_";

/// What a helper does. With its signature, this determines its code.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Purpose {
    Fill(Access, Flags),
    Move(Flags),
    LoadIf(Access),
    StoreIf(Access),
    Choose,
    Update(RmwOp, Atomic),
    CompareExchange(Atomic, Ordering),
    Divide(BinaryOp),
    Convert(CastOp),
}

impl Purpose {
    fn name(self) -> &'static str {
        match self {
            Self::Fill(..) => "fill",
            Self::Move(_) => "move",
            Self::LoadIf(_) => "load_if",
            Self::StoreIf(_) => "store_if",
            Self::Choose => "choose",
            Self::Update(..) => "atomic_update",
            Self::CompareExchange(..) => "compare_exchange",
            Self::Divide(_) => "divide",
            Self::Convert(_) => "convert",
        }
    }
}

#[derive(Default)]
pub struct Helpers {
    functions: HashMap<(Purpose, TypeId, Vec<TypeId>), FunctionId>,
    tables: HashMap<Value, GlobalId>,
    /// The input's names that have our prefix, gathered on first use.
    taken: Option<HashSet<Name>>,
    count: usize,
}

impl Helpers {
    /// The helper for a purpose and signature, which `build` writes the first time, with any types.
    pub fn function(
        &mut self,
        module: &mut Module,
        purpose: Purpose,
        result: TypeId,
        parameters: &[TypeId],
        build: impl FnOnce(&mut Builder, &[Value]) -> Result<()>,
    ) -> Result<FunctionId> {
        let key = (purpose, result, parameters.to_vec());
        if let Some(&function) = self.functions.get(&key) {
            return Ok(function);
        }
        let name = self.fresh_name(module, purpose.name());
        let function = module.define(name, result, parameters, build)?;
        self.functions.insert(key, function);
        Ok(function)
    }

    /// Calls the helper for a purpose and these arguments.
    pub fn call(
        &mut self,
        b: &mut Builder,
        purpose: Purpose,
        result: TypeId,
        arguments: &[Value],
        build: impl FnOnce(&mut Builder, &[Value]) -> Result<()>,
    ) -> Result<Value> {
        let parameters: Vec<TypeId> = arguments
            .iter()
            .map(|&argument| b.type_of(argument))
            .collect();
        let function = self.function(b.module, purpose, result, &parameters, build)?;
        Ok(b.call(function, arguments))
    }

    /// The address of a variable in the constant space that holds `contents`.
    pub fn table(&mut self, b: &mut Builder, contents: Value) -> Value {
        if !self.tables.contains_key(&contents) {
            let table = Global {
                name: self.fresh_name(b.module, "table"),
                storage: b.type_of(contents),
                space: Space::Constant,
                initializer: Some(contents),
                linkage: Linkage::Internal,
                read_only: true,
                align: TABLE_ALIGN,
                metadata: Default::default(),
                decorations: Vec::new(),
            };
            self.tables.insert(contents, b.module.globals.push(table));
        }
        b.module.address_of_global(self.tables[&contents])
    }

    fn fresh_name(&mut self, module: &Module, stem: &str) -> Name {
        let taken = self.taken.get_or_insert_with(|| {
            let names = module
                .functions
                .values()
                .map(|f| &f.name)
                .chain(module.globals.values().map(|g| &g.name));
            names
                .filter(|name| name.starts_with(PREFIX.as_bytes()))
                .cloned()
                .collect()
        });
        loop {
            self.count += 1;
            let name: Name = format!("{PREFIX}{stem}_{}", self.count).into_bytes().into();
            if !taken.contains(&name) {
                return name;
            }
        }
    }
}

/// The alignment of [`Helpers::table`].
pub const TABLE_ALIGN: u32 = 16;

/// Control flow, for the bodies of helpers.
impl Builder<'_> {
    pub(super) fn finish(&mut self, result: Option<Value>) -> Result<()> {
        self.push(Op::Return, TypeId::VOID, result.as_slice());
        Ok(())
    }

    /// If `condition` holds, returns what `build` gives. Code that follows runs if it does not.
    pub(super) fn return_if(
        &mut self,
        condition: Value,
        build: impl FnOnce(&mut Self) -> Option<Value>,
    ) {
        let (taken, rest) = (self.body.add_block(), self.body.add_block());
        self.push(
            Op::BranchIf,
            TypeId::VOID,
            &[condition, taken.into(), rest.into()],
        );
        self.block = taken;
        let result = build(self);
        self.push(Op::Return, TypeId::VOID, result.as_slice());
        self.block = rest;
    }

    /// Runs `step` at least once. It maps the state to the next one, and says whether to go on.
    /// Gives the last state.
    pub(super) fn repeat(
        &mut self,
        initial: &[Value],
        step: impl FnOnce(&mut Self, &[Value]) -> (Operands, Value),
    ) -> Operands {
        let (before, head): (BlockId, BlockId) = (self.block, self.body.add_block());
        self.push(Op::Branch, TypeId::VOID, &[head.into()]);
        self.block = head;
        let state: Operands = initial
            .iter()
            .map(|&value| self.push(Op::Phi, self.type_of(value), &[]))
            .collect();
        let (next, goes_on) = step(self, &state);
        for ((phi, &first), &later) in state
            .iter()
            .filter_map(|phi| phi.as_inst())
            .zip(initial)
            .zip(&next)
        {
            self.body
                .set_operands(phi, &[first, before.into(), later, self.block.into()]);
        }
        let after = self.body.add_block();
        self.push(
            Op::BranchIf,
            TypeId::VOID,
            &[goes_on, head.into(), after.into()],
        );
        self.block = after;
        next
    }

    /// Runs `step` with each index below `count`, which is not zero.
    pub(super) fn count_to(&mut self, count: Value, step: impl FnOnce(&mut Self, Value)) {
        let zero = self
            .module
            .constants
            .intern(self.type_of(count), Constant::Bits(0));
        self.repeat(&[zero], |b, state| {
            step(b, state[0]);
            let next = b.binary_with(BinaryOp::Add, state[0], 1);
            (
                Operands::from_slice(&[next]),
                b.icmp(IntPredicate::Ult, next, count),
            )
        });
    }
}
