//! Writes allocas: as variables, or as arrays of a length that is known only at run time.

use rspirv::spirv::{Op, StorageClass, Word};

use super::{Draft, Meaning, Request};
use crate::error::{Error, Result};
use crate::ir::{self, InstId, Space, Type, TypeId};

const STORAGE_CLASS: Word = StorageClass::Function as Word;

impl Draft<'_> {
    /// Declares the arrays whose length is a specialization constant. Their allocas become casts,
    /// which may only come after all variables.
    pub(super) fn specialized_arrays(&mut self) -> Result<()> {
        let body = self.body;
        self.arrays.clear();
        let entry = &body.blocks[body.order[0]];
        for &id in entry.iter().take_while(|&&id| body.is_variable(id)) {
            let (ir::Op::Alloca { align, .. }, &[length]) = (body[id].op, body.operands(id)) else {
                continue;
            };
            let element = self.allocated_type(id)?;
            let pointer = self.symbol(Meaning::ArrayPointer { element, length });
            let array = self.fresh_id();
            self.push(Op::Variable, &[pointer, array, STORAGE_CLASS]);
            self.variable_count += 1;
            self.align(array, element, align);
            self.arrays.insert(id, array);
        }
        Ok(())
    }

    pub(super) fn alloca(&mut self, id: InstId, align: u32) -> Result<()> {
        let storage = self.allocated_type(id)?;
        let count = self.body.operands(id);
        if count.is_empty() {
            self.variable_count += 1;
            self.define(id, Op::Variable, &[], &[STORAGE_CLASS])?;
        } else if let Some(&array) = self.arrays.get(&id) {
            let operands = [self.value_type(self.body[id].ty), self.local_id(id), array];
            self.push(Op::Bitcast, &operands);
            return Ok(());
        } else {
            self.define(id, Op::VariableLengthArrayINTEL, count, &[])?;
        }
        self.align(self.values[id], storage, align);
        Ok(())
    }

    fn allocated_type(&self, id: InstId) -> Result<TypeId> {
        match self.module.types[self.body[id].ty] {
            Type::Pointer {
                space: Space::Private,
                pointee: Some(storage),
            } => Ok(storage),
            _ => Err(Error::unsupported(
                "a function's variables must be in the private or generic address space",
            )),
        }
    }

    fn align(&mut self, target: Word, storage: TypeId, align: u32) {
        if u64::from(align) > self.module.types.align(storage) {
            self.request(Request::Alignment(target, align));
        }
    }
}
