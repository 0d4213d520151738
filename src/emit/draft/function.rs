//! Writes a function: its header and its blocks.

use rspirv::spirv::{Op, Word};
use smallvec::SmallVec;

use super::debug::Cursor;
use super::{Draft, Meaning, Request};
use crate::error::Result;
use crate::ir::{self, BlockId, Body, FunctionId, Site, Type, TypeId};

impl Draft<'_> {
    /// An import.
    pub fn prototype(&mut self, function: FunctionId) {
        self.site = Site::Function(function, None);
        let id = self.symbol(Meaning::Function(function));
        self.header(function, id);
        self.push(Op::FunctionEnd, &[]);
    }

    /// A function that only calls a definition's body. Gives its symbol.
    pub fn wrapper(&mut self, function: FunctionId) -> Result<Word> {
        self.site = Site::Function(function, None);
        let body = self.symbol(Meaning::Function(function));
        let [id, label, result] = [(); 3].map(|()| self.fresh_id());
        let parameters = self.header(function, id);
        let ty = self.module.types[self.module.functions[function].signature].result;
        self.push(Op::Label, &[label]);
        let start = self.begin();
        let result_type = self.value_type(ty);
        self.words.extend([result_type, result, body]);
        self.words.extend(parameters);
        self.end(Op::FunctionCall, start)?;
        match ty {
            TypeId::VOID => self.push(Op::Return, &[]),
            _ => self.push(Op::ReturnValue, &[result]),
        }
        self.push(Op::FunctionEnd, &[]);
        Ok(id)
    }

    /// Gives the symbols of the parameters.
    fn header(&mut self, function_id: FunctionId, id: Word) -> SmallVec<[Word; 8]> {
        let (function, types) = (&self.module.functions[function_id], &self.module.types);
        let signature = &types[function.signature];
        let ty = types
            .find(Type::Function(function.signature))
            .expect("`address` makes each function's type");
        let operands = [
            self.value_type(signature.result),
            id,
            self.symbol(Meaning::FunctionControl(function.attributes)),
            self.symbol(Meaning::Type(ty)),
        ];
        self.push(Op::Function, &operands);
        self.request(Request::Decorations(id, &function.decorations));
        let mut ids = SmallVec::new();
        for (parameter, &ty) in function.parameters.iter().zip(&signature.parameters) {
            let (type_id, id) = (self.value_type(ty), self.fresh_id());
            self.push(Op::FunctionParameter, &[type_id, id]);
            if !parameter.name.is_empty() {
                self.request(Request::Name(id, &parameter.name));
            }
            // The decorations are a pointer's, which inference may have found to be a handle.
            if !parameter.decorations.is_empty() && !matches!(types[ty], Type::Handle(_)) {
                self.request(Request::Decorations(id, &parameter.decorations));
            }
            ids.push(id);
        }
        if function.is_kernel {
            self.request(Request::KernelParameters(function_id, ids[..].into()));
        }
        ids
    }

    pub fn definition(&mut self, function: FunctionId) -> Result<()> {
        let body = &self.module.functions[function].body;
        self.site = Site::Function(function, None);
        self.body = body;
        self.variable_count = 0;
        self.values.reset(body.insts.len(), 0);
        self.blocks.reset(body.blocks.len(), 0);
        for &block in &body.order {
            self.blocks[block] = self.fresh_id();
        }
        let id = self.symbol(Meaning::Function(function));
        for (index, id) in self.header(function, id).into_iter().enumerate() {
            self.values[Body::parameter(index)] = id;
        }
        let mut cursor = Cursor::for_function(self, function, id);
        for &block in &body.order {
            self.block(function, block, cursor.as_mut())
                .map_err(|error| error.at(self.site))?;
        }
        for (inst, decoration) in &body.decorations {
            let id = self.values[*inst];
            if id != 0 {
                self.request(Request::InstructionDecoration(id, decoration));
            }
        }
        self.push(Op::FunctionEnd, &[]);
        self.request(Request::CheckSize(self.variable_count));
        Ok(())
    }

    fn block(
        &mut self,
        function: FunctionId,
        block: BlockId,
        mut cursor: Option<&mut Cursor>,
    ) -> Result<()> {
        self.push(Op::Label, &[self.blocks[block]]);
        if block == self.body.order[0] {
            self.specialized_arrays()?;
        }
        if let Some(cursor) = &mut cursor {
            cursor.begin_block();
        }
        let body = self.body;
        for &id in &body.blocks[block] {
            self.site = Site::Function(function, body[id].origin);
            // `address` has kept only the records of functions that have a cursor.
            if let Some(cursor) = &mut cursor {
                cursor.before(self, body[id].op, body.location(id));
                if let ir::Op::Debug(record) = body[id].op {
                    cursor.record(self, record, body.operands(id)[0]);
                    continue;
                }
            }
            self.instruction(id)?;
        }
        Ok(())
    }
}
