//! Some of a module's functions, taken out for another thread to rewrite.
//!
//! A shard has copies of the tables of types and constants, and may add to them. Shards that are put
//! back in order leave the very ids that rewriting the functions in place would have.

use std::mem;
use std::ops::Range;

use super::import::TypeIds;
use super::{ConstantId, Function, FunctionId, IdVec, Module, Name, TypeId, Value};

pub struct Shard {
    /// It has the variables and the functions' signatures, but no names, hints or debug info.
    pub module: Module,
    functions: Range<usize>,
    /// How many entries its tables share with the whole module's.
    shared_types: usize,
    shared_constants: usize,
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
            shared_types: self.types.len(),
            shared_constants: self.constants.len(),
        }
    }

    /// Gives this module's id for each of the shard's types. The shard must have made no named struct.
    pub fn put_back(&mut self, shard: Shard) -> TypeIds {
        let Module {
            types,
            constants,
            mut functions,
            ..
        } = shard.module;
        let mut type_ids: TypeIds = (0..shard.shared_types).map(TypeId::at).collect();
        for (_, &ty) in types.iter().skip(shard.shared_types) {
            type_ids.push(self.types.import(&types, ty, &type_ids));
        }

        let shared = constants.ids().take(shard.shared_constants);
        let mut values: IdVec<ConstantId, Value> = shared.map(Value::from).collect();
        let new_value = |values: &IdVec<ConstantId, Value>, value: Value| {
            value.as_constant().map_or(value, |id| values[id])
        };
        for id in constants.ids().skip(shard.shared_constants) {
            let mut constant = constants[id].clone();
            for operand in constant.operands_mut() {
                *operand = new_value(&values, *operand);
            }
            let ty = type_ids[constants.type_of(id)];
            values.push(self.constants.intern(ty, constant));
        }

        for id in shard.functions.map(FunctionId::at) {
            let mut body = mem::take(&mut functions[id].body);
            body.renumber(&type_ids, |value| new_value(&values, value));
            self.functions[id].body = body;
        }
        type_ids
    }
}
