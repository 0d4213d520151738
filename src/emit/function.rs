//! Emits a function: its header, its blocks, and what later uses insert into them.

use std::ops::Range;

use hashbrown::HashMap;
use rspirv::spirv::{FunctionControl, Op, StorageClass, Word};

use super::Emitter;
use super::output::Section;
use super::paths::Want;
use super::pointers::{Derivation, Pointer};
use crate::error::Result;
use crate::ir::{
    self, Attributes, BlockId, Body, FunctionId, IdVec, InstId, Site, Space, Type, TypeId, Value,
    ValueKind,
};

#[derive(Clone, Copy, Default)]
pub struct Local {
    /// 0 until the value is emitted, and for a pointer that is no root.
    pub id: Word,
    /// The first place in the code where an instruction can use the value.
    position: u32,
    pub derivation: Derivation,
    pub first_view: Option<(Space, Want, Pointer)>,
}

/// Tables that are cleared for each function and keep their memory.
#[derive(Default)]
pub struct Locals {
    pub values: IdVec<InstId, Local>,
    pub blocks: IdVec<BlockId, Word>,
    /// The views of constants, and all but the first of other values.
    pub views: HashMap<(Value, Space, Want), Pointer>,
    /// Each phi, and the place in the code of its first incoming value.
    pub phis: Vec<(InstId, usize)>,
    /// Instructions that belong at an earlier place in the code, and their range in `inserted`.
    insertions: Vec<(u32, Range<usize>)>,
    inserted: Section,
    /// Where variables go, and the first place after them.
    variables: Range<u32>,
    scratch: Vec<Word>,
}

impl Emitter {
    pub(super) fn type_of(&self, value: Value) -> TypeId {
        self.body.type_of(&self.module.constants, value)
    }

    /// An operand whose type is its own affair.
    #[inline]
    pub(super) fn value(&mut self, value: Value) -> Result<Word> {
        match value.kind() {
            ValueKind::Inst(id) if !self.module.types.holds_pointers(self.body[id].ty) => {
                Ok(self.locals.values[id].id)
            }
            ValueKind::Constant(id)
                if !self
                    .module
                    .types
                    .holds_pointers(self.module.constants.type_of(id)) =>
            {
                self.local_constant(id, self.module.constants.type_of(id))
            }
            ValueKind::Inst(_) | ValueKind::Constant(_) => Ok(self.typed_value(value)?.0),
            ValueKind::Block(block) => Ok(self.locals.blocks[block]),
            ValueKind::Literal(number) => Ok(number),
        }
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

    /// Makes a function that only calls the kernel's body, and returns its id.
    pub(super) fn wrap_kernel(&mut self, kernel: FunctionId, body: Word) -> Result<Word> {
        let [id, label, result] = [(); 3].map(|()| self.out.fresh_id());
        let parameters = self.header(kernel, id)?;
        let void = self.type_id(TypeId::VOID)?;
        let code = &mut self.out.sections.code;
        code.push(Op::Label, &[label]);
        code.push_list(Op::FunctionCall, &[void, result, body], &parameters)?;
        code.push(Op::Return, &[]);
        code.push(Op::FunctionEnd, &[]);
        Ok(id)
    }

    /// Returns the ids of the parameters.
    fn header(&mut self, function: FunctionId, id: Word) -> Result<Vec<Word>> {
        let ir::Function {
            signature,
            attributes,
            ..
        } = self.module.functions[function];
        let ty = self.module.types.intern(Type::Function(signature));
        let mut control = FunctionControl::NONE;
        control.set(
            FunctionControl::INLINE,
            attributes.contains(Attributes::ALWAYS_INLINE),
        );
        control.set(
            FunctionControl::DONT_INLINE,
            attributes.contains(Attributes::NO_INLINE),
        );
        let operands = [
            self.value_type(self.module.types[signature].result)?,
            id,
            control.bits(),
            self.type_id(ty)?,
        ];
        self.out.sections.code.push(Op::Function, &operands);
        self.out
            .decorate(id, &self.module.functions[function].decorations)?;
        let count = self.module.types[signature].parameters.len();
        let parameter = |index| {
            let operands = [
                self.value_type(self.module.types[signature].parameters[index])?,
                self.out.fresh_id(),
            ];
            self.out
                .sections
                .code
                .push(Op::FunctionParameter, &operands);
            let parameter: &ir::Parameter = &self.module.functions[function].parameters[index];
            self.out.name(operands[1], &parameter.name)?;
            // The decorations are a pointer's, which inference may have found to be a handle.
            if !matches!(
                self.module.types[self.module.types[signature].parameters[index]],
                Type::Handle(_)
            ) {
                self.out.decorate(operands[1], &parameter.decorations)?;
            }
            Ok(operands[1])
        };
        let parameters = (0..count).map(parameter).collect::<Result<Vec<Word>>>()?;
        if self.module.functions[function].is_kernel {
            self.kernel_parameters.insert(function, parameters.clone());
        }
        Ok(parameters)
    }

    pub(super) fn define_function(&mut self, function: FunctionId) -> Result<()> {
        self.site = Site::Function(function, None);
        self.body = std::mem::take(&mut self.module.functions[function].body);
        self.locals.reset(&self.body);
        for &block in &self.body.order {
            self.locals.blocks[block] = self.out.fresh_id();
        }
        let id = self.function_id(function);
        self.begin_debug_function(function, id);
        let parameters = self.header(function, id)?;
        for (index, &id) in parameters.iter().enumerate() {
            self.locals.values[Body::parameter(index)].id = id;
        }
        for position in 0..self.body.order.len() {
            self.block(function, position)?;
        }
        for (phi, place) in std::mem::take(&mut self.locals.phis) {
            self.site = Site::Function(function, self.body[phi].origin);
            for index in (0..self.body.operands(phi).len()).step_by(2) {
                self.out.sections.code.words[place + index] =
                    self.value_as(self.body.operands(phi)[index], self.body[phi].ty)?;
            }
        }
        for (inst, decoration) in &self.body.decorations {
            if self.locals.values[*inst].id != 0 {
                self.out.decorate(
                    self.locals.values[*inst].id,
                    std::slice::from_ref(decoration),
                )?;
            }
        }
        self.locals
            .merge_insertions(&mut self.out.sections.code.words);
        self.out.sections.code.push(Op::FunctionEnd, &[]);
        self.out.check_bound()
    }

    fn position(&self) -> u32 {
        self.out.sections.code.words.len() as u32
    }

    fn block(&mut self, function: FunctionId, position: usize) -> Result<()> {
        let block = self.body.order[position];
        let insts = std::mem::take(&mut self.body.blocks[block]);
        self.out
            .sections
            .code
            .push(Op::Label, &[self.locals.blocks[block]]);
        let start = self.position();
        self.begin_debug_block();
        // Nothing may come between a block's label and its phis or variables.
        let opens_block =
            |&&id: &&InstId| matches!(self.body[id].op, ir::Op::Phi | ir::Op::Alloca { .. });
        let (opening, rest) = insts.split_at(insts.iter().take_while(opens_block).count());
        for &id in opening {
            self.located_instruction(function, id)?;
        }
        let end = self.position();
        opening
            .iter()
            .for_each(|&id| self.locals.values[id].position = end);
        if position == 0 {
            self.locals.variables = start..end;
        }
        rest.iter()
            .try_for_each(|&id| self.located_instruction(function, id))
    }

    #[inline]
    fn located_instruction(&mut self, function: FunctionId, id: InstId) -> Result<()> {
        self.site = Site::Function(function, self.body[id].origin);
        self.before_instruction(id);
        // A derived pointer may be spelled out at once, so it needs its place beforehand.
        self.locals.values[id].position = self.position();
        self.instruction(id)?;
        self.locals.values[id].position = self.position();
        Ok(())
    }

    /// Parameters and constants can be used from the end of the variables on.
    fn position_after(&self, value: Value) -> u32 {
        value
            .as_inst()
            .map_or(0, |id| self.locals.values[id].position)
            .max(self.locals.variables.end)
    }

    /// Inserts an instruction after the definition of `at`, and returns its id.
    pub(super) fn insert(
        &mut self,
        at: Value,
        op: Op,
        ty: TypeId,
        operands: &[Word],
    ) -> Result<Word> {
        let head = [self.type_id(ty)?, self.out.fresh_id()];
        self.locals
            .insert(self.position_after(at), op, &head, operands)?;
        Ok(head[1])
    }

    pub(super) fn insert_store(&mut self, at: Value, pointer: Word, value: Word) -> Result<()> {
        self.locals
            .insert(self.position_after(at), Op::Store, &[pointer, value], &[])
    }

    /// A new variable of the function.
    pub(super) fn temporary(&mut self, ty: TypeId) -> Result<Word> {
        let pointer = self.module.types.pointer_to(Space::Private, ty);
        let operands = [
            self.type_id(pointer)?,
            self.out.fresh_id(),
            StorageClass::Function as u32,
        ];
        self.locals
            .insert(self.locals.variables.start, Op::Variable, &operands, &[])?;
        Ok(operands[1])
    }
}

impl Locals {
    fn reset(&mut self, body: &Body) {
        self.values.reset(body.insts.len(), Local::default());
        self.blocks.reset(body.blocks.len(), 0);
        ir::clear_for_reuse(&mut self.views);
    }

    fn insert(&mut self, position: u32, op: Op, head: &[Word], operands: &[Word]) -> Result<()> {
        let start = self.inserted.words.len();
        self.inserted.push_list(op, head, operands)?;
        self.insertions
            .push((position, start..self.inserted.words.len()));
        Ok(())
    }

    /// Insertions at one place keep their order, in which each follows what it uses. Variables go first.
    fn merge_insertions(&mut self, code: &mut Vec<Word>) {
        let inserted = &self.inserted.words;
        self.insertions.sort_by_key(|(position, range)| {
            (
                *position,
                inserted[range.start] as u16 != Op::Variable as u16,
            )
        });
        let Some(start) = self
            .insertions
            .first()
            .map(|&(position, _)| position as usize)
        else {
            return;
        };
        self.scratch.clear();
        self.scratch.extend(code.drain(start..));
        let mut copied = 0;
        for (position, range) in self.insertions.drain(..) {
            code.extend_from_slice(&self.scratch[copied..position as usize - start]);
            code.extend_from_slice(&inserted[range]);
            copied = position as usize - start;
        }
        code.extend_from_slice(&self.scratch[copied..]);
        self.inserted.words.clear();
    }
}
