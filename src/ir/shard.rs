//! Some of a module's functions, taken out for another thread to rewrite.
//!
//! A shard has copies of the tables of types and constants, and may add to them. Shards that are put
//! back in order leave the very ids that rewriting the functions in place would have.

use std::mem;
use std::ops::Range;

use super::import::{TableSizes, TypeIds};
use super::{Function, FunctionId, Module, Name};

pub struct Shard {
    /// It has the variables and the functions' signatures, but no names, hints or debug info.
    pub module: Module,
    functions: Range<usize>,
    shared: TableSizes,
}

impl Module {
    /// The functions at these positions are declarations until the shard is put back.
    pub fn take_shard(&mut self, functions: Range<usize>) -> Shard {
        let header =
            |function: &Function| Function::new(Name::default(), function.signature, &self.types);
        let mut module = Module {
            types: self.types.clone(),
            constants: self.constants.clone(),
            globals: self.globals.clone(),
            functions: self.functions.values().map(header).collect(),
            ..Module::new(self.types.pointer_bits())
        };
        for id in functions.clone().map(FunctionId::at) {
            module.functions[id].body = mem::take(&mut self.functions[id].body);
        }
        Shard {
            module,
            functions,
            shared: self.table_sizes(),
        }
    }

    /// Gives this module's id for each of the shard's types. The shard must have made no named struct, and its
    /// accesses lose their TBAA tags.
    pub fn put_back(&mut self, mut shard: Shard) -> TypeIds {
        let ids = self.import_additions(&shard.module, shard.shared, |_, _| None);
        for id in shard.functions.map(FunctionId::at) {
            let mut body = mem::take(&mut shard.module.functions[id].body);
            ids.renumber(&mut body);
            self.functions[id].body = body;
        }
        self.warnings.extend(shard.module.warnings);
        ids.types
    }
}
