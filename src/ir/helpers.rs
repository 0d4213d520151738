//! What expansions add to a module, each thing once: functions, constant tables and built-in variables.
//!
//! The functions hold the loops and conditionals of an expansion, so that no pass splits a block.

use hashbrown::{HashMap, HashSet};
use rspirv::spirv::{self, BuiltIn};

use super::{
    Access, Atomic, BinaryOp, Builder, CastOp, Decoration, Flags, FunctionId, Global, GlobalId,
    Linkage, Module, Name, Ordering, RmwOp, Space, TypeId, Value,
};
use crate::error::Result;

const PREFIX: &str = "__llvm2spv_";

/// What a helper does. With its signature, this determines its code.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Purpose {
    Fill(Access, Flags),
    /// In pieces of this many bytes, like the next.
    Move(u32, Flags),
    Copy(u32, Flags),
    LoadIf(Access),
    StoreIf(Access),
    StoreUnless,
    Choose,
    Dispatch,
    Update(RmwOp, Atomic),
    CompareExchange(Atomic, Ordering),
    Divide(BinaryOp),
    Convert(CastOp),
    /// A work-item's share of an asynchronous copy of these elements.
    CopyShare(TypeId),
    /// What this instruction does for a sub-group.
    WorkGroup(spirv::Op),
    Print,
}

impl Purpose {
    fn name(self) -> &'static str {
        match self {
            Self::Fill(..) => "fill",
            Self::Move(..) => "move",
            Self::Copy(..) => "copy",
            Self::LoadIf(_) => "load_if",
            Self::StoreIf(_) => "store_if",
            Self::StoreUnless => "store_unless",
            Self::Choose => "choose",
            Self::Dispatch => "dispatch",
            Self::Update(..) => "atomic_update",
            Self::CompareExchange(..) => "compare_exchange",
            Self::Divide(_) => "divide",
            Self::Convert(_) => "convert",
            Self::CopyShare(_) => "copy_share",
            Self::WorkGroup(_) => "work_group",
            Self::Print => "print",
        }
    }
}

/// The helpers that a module has been given.
#[derive(Clone, Debug, Default)]
pub struct Helpers {
    functions: HashMap<(Purpose, TypeId, Vec<TypeId>), FunctionId>,
    tables: HashMap<Value, GlobalId>,
    variables: Vec<(BuiltIn, GlobalId)>,
    /// The input's names that have our prefix, gathered on first use.
    taken: Option<HashSet<Name>>,
    count: usize,
}

impl Module {
    /// The helper for a purpose and signature, which `build` writes the first time, with any types.
    pub fn helper(
        &mut self,
        purpose: Purpose,
        result: TypeId,
        parameters: &[TypeId],
        build: impl FnOnce(&mut Builder, &[Value]) -> Result<()>,
    ) -> Result<FunctionId> {
        let key = (purpose, result, parameters.to_vec());
        if let Some(&function) = self.helpers.functions.get(&key) {
            return Ok(function);
        }
        let name = self.fresh_name(purpose.name());
        let function = self.define(name, result, parameters, build)?;
        self.helpers.functions.insert(key, function);
        Ok(function)
    }

    /// The address of a built-in variable, whose type is `storage`.
    pub fn built_in_variable(&mut self, name: BuiltIn, storage: TypeId) -> Value {
        let mut added = self.helpers.variables.iter();
        if let Some(&(_, global)) = added.find(|(found, _)| *found == name) {
            return self.address_of_global(global);
        }
        let global = self.globals.push(Global {
            name: format!("__spirv_BuiltIn{name:?}").into_bytes().into(),
            storage,
            space: Space::Input,
            initializer: None,
            linkage: Linkage::Internal,
            read_only: true,
            align: 0,
            metadata: Default::default(),
            decorations: vec![Decoration::new(spirv::Decoration::BuiltIn, &[name as u32])],
        });
        self.helpers.variables.push((name, global));
        self.address_of_global(global)
    }

    /// Makes the built-in variables imports. Khronos' reader needs that to give friendly IR back with
    /// variables; otherwise it takes each for the module's own, which holds nothing.
    pub fn import_built_in_variables(&mut self) {
        for &(_, global) in &self.helpers.variables {
            self.globals[global].linkage = Linkage::External;
        }
    }

    /// A name that nothing else in the module has.
    pub fn fresh_name(&mut self, stem: &str) -> Name {
        let taken = self.helpers.taken.get_or_insert_with(|| {
            let functions = self.functions.values().map(|function| &function.name);
            let globals = self.globals.values().map(|global| &global.name);
            functions
                .chain(globals)
                .filter(|name| name.starts_with(PREFIX.as_bytes()))
                .cloned()
                .collect()
        });
        loop {
            self.helpers.count += 1;
            let name: Name = format!("{PREFIX}{stem}_{}", self.helpers.count)
                .into_bytes()
                .into();
            if !taken.contains(&name) {
                return name;
            }
        }
    }
}

impl Builder<'_> {
    /// Calls the helper for a purpose and these arguments.
    pub fn call_helper(
        &mut self,
        purpose: Purpose,
        result: TypeId,
        arguments: &[Value],
        build: impl FnOnce(&mut Builder, &[Value]) -> Result<()>,
    ) -> Result<Value> {
        let parameters: Vec<TypeId> = arguments
            .iter()
            .map(|&argument| self.type_of(argument))
            .collect();
        let function = self.module.helper(purpose, result, &parameters, build)?;
        Ok(self.call(function, arguments))
    }

    /// The address of a variable in the constant space that holds `contents`.
    pub fn constant_table(&mut self, contents: Value) -> Value {
        if !self.module.helpers.tables.contains_key(&contents) {
            let table = Global {
                name: self.module.fresh_name("table"),
                storage: self.type_of(contents),
                space: Space::Constant,
                initializer: Some(contents),
                linkage: Linkage::Internal,
                read_only: true,
                align: TABLE_ALIGN,
                metadata: Default::default(),
                decorations: Vec::new(),
            };
            let table = self.module.globals.push(table);
            self.module.helpers.tables.insert(contents, table);
        }
        self.module
            .address_of_global(self.module.helpers.tables[&contents])
    }
}

/// The alignment of [`Builder::constant_table`].
pub const TABLE_ALIGN: u32 = 16;
