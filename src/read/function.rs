//! Copies the body of a function, and keeps track of its values.

use hashbrown::hash_map::Entry;

use super::Reader;
use super::llvm::{Kind, Val};
use super::lookup::{AddressMap, Recent};
use crate::error::{Error, Result};
use crate::ir::{
    Annotation, AnnotationKind, BlockId, Body, Expansion, Flags, FunctionId, Inst, InstId, Op,
    Origin, Site, TypeId, Value, clear_for_reuse,
};

/// Tables that are cleared for each function and keep their memory.
#[derive(Default)]
pub struct Locals<'m> {
    values: AddressMap<Val<'m>, Value>,
    /// Defined values and plain constants. An address never recurs in another function with another meaning.
    recent: Recent<'m>,
    /// A body grows here, and only its final size is allocated.
    scratch: Body,
}

pub struct BodyReader<'r, 'm> {
    pub reader: &'r mut Reader<'m>,
    pub body: Body,
    pub origin: Origin,
    locals: &'r mut Locals<'m>,
    /// The instructions of the current block.
    block: Vec<InstId>,
    expansion: Expansion,
}

impl<'m> Reader<'m> {
    pub(super) fn body(&mut self, id: FunctionId, locals: &mut Locals<'m>) -> Result<()> {
        let function = self.functions[id];
        if function.is_declaration() {
            return Ok(());
        }
        clear_for_reuse(&mut locals.values);
        let mut body = std::mem::take(&mut locals.scratch);
        let signature = &self.module.types[self.module.functions[id].signature];
        for (index, &ty) in (0..).zip(&signature.parameters) {
            let parameter = body.add(Op::Parameter, ty, &[], None);
            locals
                .values
                .insert(function.function_parameter(index), parameter.into());
        }
        for block in function.function_blocks() {
            locals.values.insert(block, body.add_block().into());
        }
        self.begin_debug_function(id);
        let has_debug_info = self.debug.describes_function();
        let mut copy = BodyReader {
            reader: self,
            body,
            origin: Origin::at(0),
            locals,
            block: Vec::new(),
            expansion: Expansion::default(),
        };
        let mut position = 0;
        for (index, block) in function.function_blocks().enumerate() {
            for instruction in block.block_instructions() {
                copy.origin = Origin::at(position);
                position += 1;
                if has_debug_info {
                    copy.debug_info(instruction);
                }
                copy.annotated_instruction(instruction)
                    .map_err(|error| error.at(Site::Function(id, Some(copy.origin))))?;
            }
            copy.end_block(BlockId::at(index));
        }
        let BodyReader {
            mut body,
            expansion,
            ..
        } = copy;
        expansion.finish(&mut body);
        self.module.functions[id].body = body.take_compact();
        locals.scratch = body;
        Ok(())
    }
}

impl<'m> BodyReader<'_, 'm> {
    fn annotated_instruction(&mut self, instruction: Val<'m>) -> Result<()> {
        let id = self.instruction(instruction)?;
        self.define(instruction, id);
        if instruction.has_metadata() {
            let is_branch = matches!(self.body[id].op, Op::Branch | Op::BranchIf | Op::Switch);
            let kind = if is_branch {
                AnnotationKind::Loop
            } else {
                AnnotationKind::Decorations
            };
            if let Some(node) = self.reader.annotation(instruction, kind) {
                self.body.annotations.push(Annotation {
                    origin: self.origin,
                    kind,
                    node,
                });
            }
        }
        Ok(())
    }

    /// Makes `id`, the last of the block so far, the value of `instruction`. If that was used
    /// before it was reached, it moves into the placeholder that those uses name.
    fn define(&mut self, instruction: Val<'m>, id: InstId) {
        if self.body[id].ty == TypeId::VOID && !matches!(self.body[id].op, Op::Call) {
            return;
        }
        match self.locals.values.entry(instruction) {
            Entry::Vacant(entry) => {
                entry.insert(id.into());
                self.locals.recent.insert(instruction, id.into());
            }
            Entry::Occupied(entry) => {
                if let (Some(placeholder), Some(last)) =
                    (entry.get().as_inst(), self.block.last_mut())
                {
                    self.body[placeholder] = self.body[id];
                    *last = placeholder;
                }
            }
        }
    }

    fn end_block(&mut self, block: BlockId) {
        let ends_block = |&id: &InstId| {
            matches!(
                self.body[id].op,
                Op::Branch | Op::BranchIf | Op::Switch | Op::Return | Op::Unreachable
            )
        };
        self.reader.is_orderly &= self.block.last().is_some_and(ends_block);
        self.body.blocks[block].extend_from_slice(&self.block);
        self.block.clear();
    }

    /// Appends an instruction to the current block.
    #[inline]
    pub fn push(&mut self, op: Op, ty: TypeId, operands: &[Value], flags: Flags) -> InstId {
        let id = self.body.add(op, ty, operands, Some(self.origin));
        self.body[id].flags = flags;
        self.block.push(id);
        id
    }

    /// An operand of anything but a phi.
    #[inline]
    pub fn value(&mut self, value: Val<'m>) -> Result<Value> {
        self.locals
            .recent
            .get(value)
            .map_or_else(|| self.older_value(value), Ok)
    }

    #[inline(never)]
    fn older_value(&mut self, value: Val<'m>) -> Result<Value> {
        let copied = self.incoming(value)?;
        match copied.as_inst().map(|id| self.body[id]) {
            // A placeholder looks like a parameter that has an origin.
            Some(Inst {
                op: Op::Parameter,
                origin: Some(_),
                ..
            }) => self.reader.is_orderly = false,
            // Each function computes a constant expression for itself.
            Some(_)
                if !matches!(
                    value.kind(),
                    Kind::LLVMInstructionValueKind | Kind::LLVMArgumentValueKind
                ) => {}
            _ => self.locals.recent.insert(value, copied),
        }
        Ok(copied)
    }

    /// An operand that may be defined later.
    #[inline]
    pub fn incoming(&mut self, value: Val<'m>) -> Result<Value> {
        match self.locals.values.get(&value) {
            Some(&known) => Ok(known),
            None => self.constant_or_placeholder(value),
        }
    }

    fn constant_or_placeholder(&mut self, value: Val<'m>) -> Result<Value> {
        match value.kind() {
            Kind::LLVMInstructionValueKind => {
                let placeholder = self.body.add(
                    Op::Parameter,
                    self.reader.type_of(value)?,
                    &[],
                    Some(self.origin),
                );
                self.locals.values.insert(value, placeholder.into());
                Ok(placeholder.into())
            }
            Kind::LLVMArgumentValueKind | Kind::LLVMBasicBlockValueKind => {
                Err(Error::invalid("an operand belongs to another function"))
            }
            _ => {
                let constant = self.reader.constant(value)?;
                Ok(if constant.is_computed {
                    let module = &mut self.reader.module;
                    self.expansion.compute(
                        module,
                        &mut self.body,
                        constant.value,
                        Some(self.origin),
                    )
                } else {
                    constant.value
                })
            }
        }
    }
}
