//! Emits a function: its header and its blocks.

use rspirv::spirv::{FunctionControl, Op, Word};

use super::Emitter;
use crate::annotate;
use crate::error::Result;
use crate::ir::{
    Attributes, BlockId, Body, ConstantId, FunctionId, IdVec, InstId, Site, Type, TypeId, Value,
    ValueKind,
};

/// The ids within a function. The tables keep their memory for the next one.
#[derive(Default)]
pub struct Locals {
    /// 0 until the value is defined or used.
    pub values: IdVec<InstId, Word>,
    blocks: IdVec<BlockId, Word>,
}

impl Emitter<'_> {
    pub(super) fn type_of(&self, value: Value) -> TypeId {
        self.body.type_of(&self.module.constants, value)
    }

    #[inline]
    pub(super) fn value(&mut self, value: Value) -> Result<Word> {
        match value.kind() {
            ValueKind::Inst(id) => Ok(self.local_id(id)),
            ValueKind::Constant(id) => self.constant_operand(id),
            ValueKind::Block(block) => Ok(self.locals.blocks[block]),
            ValueKind::Literal(number) => Ok(number),
        }
    }

    /// A phi may ask for the id of an instruction that comes later.
    #[inline]
    pub(super) fn local_id(&mut self, id: InstId) -> Word {
        if self.locals.values[id] == 0 {
            self.locals.values[id] = self.out.fresh_id();
        }
        self.locals.values[id]
    }

    #[inline]
    fn constant_operand(&mut self, id: ConstantId) -> Result<Word> {
        if self
            .module
            .types
            .holds_pointers(self.module.constants.type_of(id))
        {
            self.note_symbols_in(self.site, id.into());
        }
        self.constant(id.into())
    }

    /// Writes an import's header into its section.
    pub(super) fn declare_function(&mut self, function: FunctionId, id: Word) -> Result<()> {
        let start = self.out.sections.code.words.len();
        self.header(function, id)?;
        let sections = &mut self.out.sections;
        sections
            .prototypes
            .words
            .extend(sections.code.words.drain(start..));
        sections.prototypes.push(Op::FunctionEnd, &[]);
        Ok(())
    }

    /// Makes a function that only calls a definition's body, and returns its id.
    pub(super) fn wrap(&mut self, function: FunctionId, body: Word) -> Result<Word> {
        let [id, label, result] = [(); 3].map(|()| self.out.fresh_id());
        let parameters = self.header(function, id)?;
        let ty = self.module.types[self.module.functions[function].signature].result;
        let head = [self.type_id(ty)?, result, body];
        let code = &mut self.out.sections.code;
        code.push(Op::Label, &[label]);
        code.push_list(Op::FunctionCall, &head, &parameters)?;
        match ty {
            TypeId::VOID => code.push(Op::Return, &[]),
            _ => code.push(Op::ReturnValue, &[result]),
        }
        code.push(Op::FunctionEnd, &[]);
        Ok(id)
    }

    /// Returns the ids of the parameters.
    fn header(&mut self, function_id: FunctionId, id: Word) -> Result<Vec<Word>> {
        let (function, types) = (&self.module.functions[function_id], &self.module.types);
        let signature = &types[function.signature];
        let ty = types
            .find(Type::Function(function.signature))
            .expect("`address` makes each function's type");
        let mut control = FunctionControl::NONE;
        control.set(
            FunctionControl::INLINE,
            function.attributes.contains(Attributes::ALWAYS_INLINE),
        );
        control.set(
            FunctionControl::DONT_INLINE,
            function.attributes.contains(Attributes::NO_INLINE),
        );
        let operands = [
            self.value_type(signature.result)?,
            id,
            control.bits(),
            self.type_id(ty)?,
        ];
        self.out.sections.code.push(Op::Function, &operands);
        self.out.decorate(id, &function.decorations)?;
        let mut ids = Vec::with_capacity(signature.parameters.len());
        for (parameter, &ty) in function.parameters.iter().zip(&signature.parameters) {
            let (type_id, id) = (self.value_type(ty)?, self.out.fresh_id());
            self.out
                .sections
                .code
                .push(Op::FunctionParameter, &[type_id, id]);
            self.out.name(id, &parameter.name)?;
            // The decorations are a pointer's, which inference may have found to be a handle.
            if !matches!(types[ty], Type::Handle(_)) {
                self.out.decorate(id, &parameter.decorations)?;
            }
            ids.push(id);
        }
        if function.is_kernel {
            self.kernel_parameters.insert(function_id, ids.clone());
        }
        Ok(ids)
    }

    pub(super) fn define_function(&mut self, function: FunctionId) -> Result<()> {
        let body = &self.module.functions[function].body;
        self.site = Site::Function(function, None);
        self.body = body;
        self.locals.values.reset(body.insts.len(), 0);
        self.locals.blocks.reset(body.blocks.len(), 0);
        for &block in &body.order {
            self.locals.blocks[block] = self.out.fresh_id();
        }
        let id = self.function_id(function);
        self.begin_debug_function(function, id);
        for (index, id) in self.header(function, id)?.into_iter().enumerate() {
            self.locals.values[Body::parameter(index)] = id;
        }
        for &block in &body.order {
            self.block(function, block)?;
        }
        for (inst, decoration) in &body.decorations {
            let id = self.locals.values[*inst];
            if id != 0 {
                annotate::require_decoration(decoration, &mut self.out.requirements)?;
                self.out.decorate(id, std::slice::from_ref(decoration))?;
            }
        }
        self.out.sections.code.push(Op::FunctionEnd, &[]);
        self.out.check_size()
    }

    fn block(&mut self, function: FunctionId, block: BlockId) -> Result<()> {
        self.out
            .sections
            .code
            .push(Op::Label, &[self.locals.blocks[block]]);
        self.begin_debug_block();
        for &id in &self.body.blocks[block] {
            self.site = Site::Function(function, self.body[id].origin);
            self.before_instruction(id);
            self.instruction(id)?;
        }
        Ok(())
    }
}
