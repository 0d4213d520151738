//! Writes one instruction. The earlier stages have left only those that SPIR-V has.

use rspirv::spirv::{MemoryAccess, Op, Word};

use super::{Draft, Meaning, Request};
use crate::emit::flags::{ARITHMETIC, memory_access};
use crate::emit::opcodes::{binary_opcode, cast_opcode, float_comparison, int_comparison};
use crate::error::Result;
use crate::ir::{
    self, Access, Aliasing, CastOp, Flags, FunctionId, InstId, Site, Space, TypeId, Value,
};
use crate::spirv::unlisted;
use crate::{limits, operations};

impl Draft<'_> {
    #[inline]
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
            Element { .. } => {
                limits::check_indices(operands[1..].len())?;
                self.define(id, Op::AccessChain, operands, &[])
            }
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
            Alloca { align, .. } => self.alloca(id, align),
            Load(access) => {
                let start = self.begin_value();
                self.push_values(operands);
                self.memory_operands(id, access, MemoryAccess::MAKE_POINTER_VISIBLE);
                self.end_value(id, Op::Load, start)
            }
            Store(access) => {
                self.check_spaces(id)?;
                let start = self.begin();
                self.push_values(operands);
                self.memory_operands(id, access, MemoryAccess::MAKE_POINTER_AVAILABLE);
                self.end(Op::Store, start)
            }
            Call => self.call(id, operands),
            Core(Op::CooperativeMatrixLengthKHR) => self.matrix_length(id, operands[0]),
            Core(unlisted::STAND_IN) => self.unlisted(id, operands),
            Core(op) => self.core(id, op, operands),
            OpenCl(op) => {
                self.check_spaces(id)?;
                self.extended(id, "OpenCL.std", op as u32)
            }
            Glsl(op) => self.extended(id, "GLSL.std.450", op as u32),
            Branch => self.execute(Op::Branch, operands),
            BranchIf => self.execute(Op::BranchConditional, operands),
            Switch => self.switch(operands),
            Return if operands.is_empty() => self.execute(Op::Return, operands),
            Return => self.execute(Op::ReturnValue, operands),
            Unreachable => self.execute(Op::Unreachable, operands),
            Parameter
            | Debug(_)
            | Freeze
            | Offset { .. }
            | View { .. }
            | ToHandle
            | FromHandle
            | AtomicLoad(_)
            | AtomicStore(_)
            | AtomicRmw(..)
            | CmpXchg { .. }
            | VaArg
            | Fence(_) => {
                unreachable!("an earlier stage should have removed {:?}", inst.op)
            }
        }
    }

    /// Writes the instruction that gives `id` its value.
    #[inline(always)]
    pub(super) fn define(
        &mut self,
        id: InstId,
        op: Op,
        operands: &[Value],
        literals: &[Word],
    ) -> Result<()> {
        let start = self.begin_value();
        self.push_values(operands);
        for &number in literals {
            let word = self.literal(number);
            self.words.push(word);
        }
        self.end_value(id, op, start)
    }

    /// Like [`Self::begin`], with room for a result and its type.
    #[inline]
    fn begin_value(&mut self) -> usize {
        self.words.extend_from_slice(&[0; 3]);
        self.words.len() - 3
    }

    #[inline(always)]
    fn end_value(&mut self, id: InstId, op: Op, start: usize) -> Result<()> {
        let inst = &self.body[id];
        let head = [self.value_type(inst.ty), self.local_id(id)];
        self.words[start + 1..start + 3].copy_from_slice(&head);
        if inst.flags.intersects(ARITHMETIC) {
            self.request(Request::Flags(head[1], inst));
        }
        self.end(op, start)
    }

    /// Writes an instruction that has no result.
    fn execute(&mut self, op: Op, operands: &[Value]) -> Result<()> {
        let start = self.begin();
        self.push_values(operands);
        self.end(op, start)
    }

    /// A module computes with one extended set.
    fn extended(&mut self, id: InstId, set_name: &'static str, op: u32) -> Result<()> {
        let start = self.begin_value();
        let set = self
            .extended_set
            .unwrap_or_else(|| self.symbol(Meaning::InstructionSet(set_name)));
        self.extended_set = Some(set);
        self.words.extend([set, op]);
        self.push_values(self.body.operands(id));
        self.end_value(id, Op::ExtInst, start)
    }

    /// In the Vulkan memory model only marked accesses are ordered between work-items. A volatile one is
    /// `coherent` by itself, as kernels that talk across work-groups expect.
    #[inline]
    fn memory_operands(&mut self, id: InstId, access: Access, coherent: MemoryAccess) {
        let flags = self.body[id].flags;
        let mut mask = memory_access(flags);
        let mut scope = None;
        if self.module.coherence_scope.is_some()
            && let pointer = self.type_of(self.body.operands(id)[0])
            && let Some(Space::Global | Space::Local) = self.module.types.space(pointer)
        {
            mask |= MemoryAccess::NON_PRIVATE_POINTER;
            if flags.contains(Flags::VOLATILE) {
                mask |= coherent;
                scope = self.module.coherence_scope;
            }
        }
        let align = self.literal(access.align.max(1));
        let mask_position = self.words.len();
        self.words.extend([mask.bits(), align]);
        self.push_values(scope.as_slice());
        if let Some(scopes) = &self.body.alias_scopes
            && let Some(&aliasing) = scopes.kept.get(&id)
        {
            self.alias_operands(mask_position, aliasing);
        }
    }

    fn alias_operands(&mut self, mask_position: usize, aliasing: Aliasing) {
        let Site::Function(function, _) = self.site else {
            unreachable!("a draft writes only functions")
        };
        for (list, bit) in [
            (aliasing.within, MemoryAccess::ALIAS_SCOPE_INTEL_MASK),
            (aliasing.apart_from, MemoryAccess::NO_ALIAS_INTEL_MASK),
        ] {
            if let Some(list) = list {
                self.words[mask_position] |= bit.bits();
                let symbol = self.symbol(Meaning::AliasList(function, list));
                self.words.push(symbol);
            }
        }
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
        if !self.module.types.target().runs_shaders() {
            operations::check_handles(self.module, self.body, id)?;
        }
        // Like any call, one of assembly has a result even if that is void.
        let has_result = self.body[id].ty != TypeId::VOID || op == Op::AsmCallINTEL;
        let start = if has_result {
            self.begin_value()
        } else {
            self.begin()
        };
        for &operand in operands {
            let word = match self.module.constants.function(operand) {
                Some(function) => self.named_function(function),
                None => self.value(operand),
            };
            self.words.push(word);
        }
        if has_result {
            self.end_value(id, op, start)
        } else {
            self.end(op, start)
        }
    }

    /// The instruction takes the type of the matrix.
    fn matrix_length(&mut self, id: InstId, matrix: Value) -> Result<()> {
        let start = self.begin_value();
        let ty = self.value_type(self.type_of(matrix));
        self.words.push(ty);
        self.end_value(id, Op::CooperativeMatrixLengthKHR, start)
    }

    fn unlisted(&mut self, id: InstId, operands: &[Value]) -> Result<()> {
        let opcode = operands[0].as_literal().expect("the opcode comes first");
        let start = self.words.len();
        self.core(id, Op::Nop, &operands[1..])?;
        self.words[start] |= opcode;
        Ok(())
    }

    fn named_function(&mut self, function: FunctionId) -> Word {
        // Drivers enqueue only an entry point, so a kernel must not get a wrapper for this.
        if !self.module.functions[function].is_kernel {
            self.request(Request::NoteCallee(function));
        }
        self.symbol(Meaning::Function(function))
    }

    fn cast(&mut self, id: InstId, op: CastOp, operand: Value) -> Result<()> {
        let (types, ty) = (&self.module.types, self.body[id].ty);
        let opcode = cast_opcode(types, op, self.type_of(operand), ty)?;
        match (op, types.space(ty)) {
            (CastOp::CheckedSpace, Some(space)) => self.define(
                id,
                opcode,
                &[operand],
                &[types.target().storage_class(space) as u32],
            ),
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
        let indices = if stays_inside {
            &operands[2..]
        } else {
            &operands[1..]
        };
        let start = self.begin_value();
        self.push_values(&operands[..1]);
        self.push_values(indices);
        self.end_value(id, op, start)
    }

    fn call(&mut self, id: InstId, operands: &[Value]) -> Result<()> {
        let Some(callee) = self.module.constants.function(operands[0]) else {
            return self.define(id, Op::FunctionPointerCallINTEL, operands, &[]);
        };
        self.request(Request::NoteCallee(callee));
        // An imported intrinsic's alignments follow its arguments.
        let count = self.module.functions[callee].parameters.len();
        let start = self.begin_value();
        let callee = self.symbol(Meaning::Function(callee));
        self.words.push(callee);
        self.push_values(&operands[1..=count]);
        self.end_value(id, Op::FunctionCall, start)
    }

    fn switch(&mut self, operands: &[Value]) -> Result<()> {
        let is_wide = self.module.types.bits(self.type_of(operands[0])) > 32;
        let start = self.begin();
        self.push_values(&operands[..2]);
        for case in operands[2..].chunks(2) {
            let bits = self
                .module
                .constants
                .bits(case[0])
                .expect("a case is a number");
            let halves = [bits as u32, (bits >> 32) as u32];
            for &half in &halves[..1 + usize::from(is_wide)] {
                let word = self.literal(half);
                self.words.push(word);
            }
            self.push_values(&case[1..]);
        }
        self.end(Op::Switch, start)
    }
}
