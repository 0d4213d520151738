//! Emits one instruction. The earlier stages have left only those that SPIR-V has.

use rspirv::spirv::{Decoration, Op, StorageClass, Word};
use smallvec::SmallVec;

use super::Emitter;
use super::flags::memory_access;
use super::opcodes::{binary_opcode, cast_opcode, float_comparison, int_comparison};
use super::type_declarations::storage_class;
use crate::error::{Error, Result};
use crate::ir::{self, Access, CastOp, Flags, InstId, Space, Type, TypeId, Value};
use crate::{limits, operations};

type Words = SmallVec<[Word; 8]>;

impl Emitter<'_> {
    pub(super) fn instruction(&mut self, id: InstId) -> Result<()> {
        use ir::Op::*;
        let (inst, operands) = (&self.body[id], self.body.operands(id));
        let types = &self.module.types;
        match inst.op {
            Binary(op) => self.define(id, binary_opcode(op, types.scalar(inst.ty)), operands, &[]),
            FNeg => self.define(id, Op::FNegate, operands, &[]),
            ICmp(predicate) => {
                let scalar = types.scalar(self.type_of(operands[0]));
                self.define(id, int_comparison(predicate, scalar), operands, &[])
            }
            FCmp(predicate) => self.define(id, float_comparison(predicate), operands, &[]),
            Cast(op) => self.cast(id, op, operands[0]),
            Chain => self.chain(id, operands),
            Select => self.define(id, Op::Select, operands, &[]),
            Phi => self.define(id, Op::Phi, operands, &[]),
            ExtractElement => match self.module.constants.bits(operands[1]) {
                Some(lane) => self.define(id, Op::CompositeExtract, &operands[..1], &[lane as u32]),
                None => self.define(id, Op::VectorExtractDynamic, operands, &[]),
            },
            InsertElement => match self.module.constants.bits(operands[2]) {
                Some(lane) => self.define(
                    id,
                    Op::CompositeInsert,
                    &[operands[1], operands[0]],
                    &[lane as u32],
                ),
                None => self.define(id, Op::VectorInsertDynamic, operands, &[]),
            },
            Shuffle => self.define(id, Op::VectorShuffle, operands, &[]),
            ExtractValue => {
                limits::check_indices(operands[1..].len())?;
                self.define(id, Op::CompositeExtract, operands, &[])
            }
            InsertValue => {
                limits::check_indices(operands[2..].len())?;
                let mut part_first = ir::Operands::from_slice(operands);
                part_first.swap(0, 1);
                self.define(id, Op::CompositeInsert, &part_first, &[])
            }
            Construct => self.define(id, Op::CompositeConstruct, operands, &[]),
            Alloca { align, .. } => self.variable(id, align),
            Load(access) => {
                self.define(id, Op::Load, operands, &memory_operands(inst.flags, access))
            }
            Store(access) => {
                self.check_spaces(id)?;
                let [mask, align] = memory_operands(inst.flags, access);
                let words = [
                    self.value(operands[0])?,
                    self.value(operands[1])?,
                    mask,
                    align,
                ];
                self.out.sections.code.push(Op::Store, &words);
                Ok(())
            }
            Call => self.call(id, operands),
            Core(op) => self.core(id, op, operands),
            OpenCl(op) => {
                self.check_spaces(id)?;
                let head = [self.out.instruction_set("OpenCL.std")?, op as u32];
                let words = self.words(&head, operands)?;
                self.define_words(id, Op::ExtInst, &words)
            }
            Debug(record) => self.debug_record(record, operands[0]),
            Branch => self.execute(Op::Branch, operands),
            BranchIf => self.execute(Op::BranchConditional, operands),
            Switch => self.switch(operands),
            Return if operands.is_empty() => self.execute(Op::Return, operands),
            Return => self.execute(Op::ReturnValue, operands),
            Unreachable => self.execute(Op::Unreachable, operands),
            Parameter
            | Freeze
            | Offset { .. }
            | View { .. }
            | ToHandle
            | FromHandle
            | AtomicLoad(_)
            | AtomicStore(_)
            | AtomicRmw(..)
            | CmpXchg { .. }
            | Fence(_) => {
                unreachable!("an earlier stage should have removed {:?}", inst.op)
            }
        }
    }

    /// `head`, and then the word for each operand.
    #[inline(always)]
    fn words(&mut self, head: &[Word], operands: &[Value]) -> Result<Words> {
        let mut words = Words::from_slice(head);
        for &operand in operands {
            words.push(self.value(operand)?);
        }
        Ok(words)
    }

    /// Writes the instruction that gives `id` its value.
    fn define(&mut self, id: InstId, op: Op, operands: &[Value], literals: &[Word]) -> Result<()> {
        let mut words = self.words(&[], operands)?;
        words.extend(literals.iter().copied());
        self.define_words(id, op, &words)
    }

    #[inline(always)]
    fn define_words(&mut self, id: InstId, op: Op, operands: &[Word]) -> Result<()> {
        let head = [self.value_type(self.body[id].ty)?, self.local_id(id)];
        if !self.body[id].flags.is_empty() {
            self.arithmetic_flags(id);
        }
        self.out.sections.code.push_list(op, &head, operands)
    }

    /// Writes an instruction that has no result.
    fn execute(&mut self, op: Op, operands: &[Value]) -> Result<()> {
        let words = self.words(&[], operands)?;
        self.out.sections.code.push_list(op, &[], &words)
    }

    /// Checks a store, or a `Core` or `OpenCl` instruction.
    #[inline]
    fn check_spaces(&self, id: InstId) -> Result<()> {
        let operands = self.body.operands(id).iter();
        let spaces = operands.filter_map(|&operand| self.module.types.space(self.type_of(operand)));
        operations::check_spaces(self.body[id].op, spaces)
    }

    fn core(&mut self, id: InstId, op: Op, operands: &[Value]) -> Result<()> {
        self.check_spaces(id)?;
        let mut words = Words::new();
        for &operand in operands {
            let Some(function) = self.module.constants.function(operand) else {
                words.push(self.value(operand)?);
                continue;
            };
            // Drivers enqueue only an entry point, so a kernel must not get a wrapper for this.
            if !self.module.functions[function].is_kernel {
                self.references.note_function(self.site, function);
            }
            words.push(self.function_id(function));
        }
        if self.body[id].ty == TypeId::VOID {
            self.out.sections.code.push_list(op, &[], &words)
        } else {
            self.define_words(id, op, &words)
        }
    }

    fn cast(&mut self, id: InstId, op: CastOp, operand: Value) -> Result<()> {
        let (types, ty) = (&self.module.types, self.body[id].ty);
        let opcode = cast_opcode(types, op, self.type_of(operand), ty)?;
        match (op, types.space(ty)) {
            (CastOp::CheckedSpace, Some(space)) => {
                self.define(id, opcode, &[operand], &[storage_class(space) as u32])
            }
            _ => self.define(id, opcode, &[operand], &[]),
        }
    }

    /// A chain that stays within its first pointee has a shorter form.
    fn chain(&mut self, id: InstId, operands: &[Value]) -> Result<()> {
        limits::check_indices(operands[2..].len())?;
        let in_bounds = self.body[id].flags.contains(Flags::IN_BOUNDS);
        let stays_inside = operands.len() > 2 && self.module.constants.bits(operands[1]) == Some(0);
        let op = match (stays_inside, in_bounds) {
            (true, true) => Op::InBoundsAccessChain,
            (true, false) => Op::AccessChain,
            (false, true) => Op::InBoundsPtrAccessChain,
            (false, false) => Op::PtrAccessChain,
        };
        let base = self.value(operands[0])?;
        let indices = if stays_inside {
            &operands[2..]
        } else {
            &operands[1..]
        };
        let words = self.words(&[base], indices)?;
        self.define_words(id, op, &words)
    }

    fn variable(&mut self, id: InstId, align: u32) -> Result<()> {
        let Type::Pointer {
            space: Space::Private,
            pointee: Some(storage),
        } = self.module.types[self.body[id].ty]
        else {
            return Err(Error::unsupported(
                "a function's variables must be in the private or generic address space",
            ));
        };
        self.out.local_variables += 1;
        self.define_words(id, Op::Variable, &[StorageClass::Function as u32])?;
        if u64::from(align) > self.module.types.align(storage) {
            let operands = [self.locals.values[id], Decoration::Alignment as u32, align];
            self.out.sections.annotations.push(Op::Decorate, &operands);
        }
        Ok(())
    }

    fn call(&mut self, id: InstId, operands: &[Value]) -> Result<()> {
        let Some(callee) = self.module.constants.function(operands[0]) else {
            return self.define(id, Op::FunctionPointerCallINTEL, operands, &[]);
        };
        self.references.note_function(self.site, callee);
        // An imported intrinsic's alignments follow its arguments.
        let count = self.module.functions[callee].parameters.len();
        let callee = self.function_id(callee);
        let words = self.words(&[callee], &operands[1..=count])?;
        self.define_words(id, Op::FunctionCall, &words)
    }

    fn switch(&mut self, operands: &[Value]) -> Result<()> {
        let is_wide = self.module.types.bits(self.type_of(operands[0])) > 32;
        let mut words = self.words(&[], &operands[..2])?;
        for case in operands[2..].chunks(2) {
            let bits = self
                .module
                .constants
                .bits(case[0])
                .expect("a case is a number");
            words.push(bits as u32);
            if is_wide {
                words.push((bits >> 32) as u32);
            }
            words.push(self.value(case[1])?);
        }
        self.out.sections.code.push_list(Op::Switch, &[], &words)
    }
}

fn memory_operands(flags: Flags, access: Access) -> [Word; 2] {
    [memory_access(flags), access.align.max(1)]
}
