//! Emits one instruction. `normalize` has left only those that SPIR-V has.

use rspirv::spirv::{Decoration, Op, StorageClass, Word};
use smallvec::SmallVec;

use super::Emitter;
use super::flags::memory_access;
use super::opcodes::{binary_opcode, cast_opcode, float_comparison, int_comparison};
use super::paths::Want;
use super::type_map::storage_class;
use crate::error::{Error, Result};
use crate::ir::{self, Access, CastOp, InstId, Signature, Space, Type, TypeId, Value};

type Words = SmallVec<[Word; 8]>;

impl Emitter {
    pub(super) fn instruction(&mut self, id: InstId) -> Result<()> {
        use ir::Op::*;
        let inst = self.body[id];
        match inst.op {
            Binary(op) => self.plain(id, binary_opcode(op, self.is_logical(id))),
            FNeg => self.plain(id, Op::FNegate),
            ICmp(predicate) => self.plain(id, int_comparison(predicate, self.is_logical(id))),
            FCmp(predicate) => {
                self.plain(id, float_comparison(predicate).ok_or_else(not_normalized)?)
            }
            Offset { .. } | View { .. } | Cast(CastOp::Space) => self.derive(id),
            Cast(CastOp::CheckedSpace) => self.checked_cast(id),
            Cast(op) => self.cast(id, op),
            Select => self.select(id),
            Phi => self.phi(id),
            ExtractElement => self.lane_access(id, Op::CompositeExtract, Op::VectorExtractDynamic),
            InsertElement => self.lane_access(id, Op::CompositeInsert, Op::VectorInsertDynamic),
            Shuffle => self.plain(id, Op::VectorShuffle),
            ExtractValue => self.extract_value(id),
            InsertValue => self.insert_value(id),
            Construct => self.construct(id),
            Alloca { align, .. } => self.variable(id, align),
            Load(access) => self.load(id, access),
            Store(access) => self.store(id, access),
            ToHandle | FromHandle => {
                self.locals.values[id].id = self.value_as(self.body.operands(id)[0], inst.ty)?;
                Ok(())
            }
            Call => self.call(id),
            Core(op) => self.core(id, op),
            OpenCl(op) => {
                self.check_spaces(id)?;
                let mut words =
                    Words::from_slice(&[self.out.instruction_set("OpenCL.std")?, op as u32]);
                self.push_operands(id, &mut words)?;
                self.define(id, Op::ExtInst, &words)
            }
            Debug(record) => self.debug_record(id, record),
            Branch => self.core(id, Op::Branch),
            BranchIf => self.core(id, Op::BranchConditional),
            Switch => self.switch(id),
            Return => self.return_from(id),
            Unreachable => self.core(id, Op::Unreachable),
            Parameter
            | Freeze
            | AtomicLoad(_)
            | AtomicStore(_)
            | AtomicRmw(..)
            | CmpXchg { .. }
            | Fence(_) => Err(not_normalized()),
        }
    }

    /// Writes the instruction that gives `id` its value.
    #[inline(always)]
    fn define(&mut self, id: InstId, op: Op, operands: &[Word]) -> Result<()> {
        let head = [self.value_type(self.body[id].ty)?, self.out.fresh_id()];
        self.locals.values[id].id = head[1];
        if !self.body[id].flags.is_empty() {
            self.arithmetic_flags(id);
        }
        self.out.sections.code.push_list(op, &head, operands)
    }

    fn push_operands(&mut self, id: InstId, words: &mut Words) -> Result<()> {
        for index in 0..self.body.operands(id).len() {
            words.push(self.value(self.body.operands(id)[index])?);
        }
        Ok(())
    }

    /// An instruction whose operands are the same in SPIR-V.
    fn plain(&mut self, id: InstId, op: Op) -> Result<()> {
        let mut words = Words::new();
        self.push_operands(id, &mut words)?;
        self.define(id, op, &words)
    }

    fn core(&mut self, id: InstId, op: Op) -> Result<()> {
        self.check_spaces(id)?;
        // SPIR-V forbids a size of zero, which a rewrite may have made of a computed one.
        if op == Op::CopyMemorySized
            && self.module.constants.bits(self.body.operands(id)[2]) == Some(0)
        {
            return Ok(());
        }
        let mut words = Words::new();
        for index in 0..self.body.operands(id).len() {
            let operand = self.body.operands(id)[index];
            words.push(match self.module.constants.function(operand) {
                Some(function) => {
                    // Drivers enqueue only an entry point, so a kernel must not get a wrapper for this.
                    if !self.module.functions[function].is_kernel {
                        self.references.note_call(self.site, function);
                    }
                    self.function_id(function)
                }
                None => self.value(operand)?,
            });
        }
        if self.body[id].ty == TypeId::VOID {
            self.out.sections.code.push_list(op, &[], &words)
        } else {
            self.define(id, op, &words)
        }
    }

    fn is_logical(&self, id: InstId) -> bool {
        self.module
            .types
            .scalar(self.type_of(self.body.operands(id)[0]))
            == TypeId::BOOL
    }

    fn cast(&mut self, id: InstId, op: CastOp) -> Result<()> {
        let (operand, ty) = (self.body.operands(id)[0], self.body[id].ty);
        match (op, self.module.types[ty]) {
            (CastOp::PtrToInt, _) => {
                let pointer = self.pointer(operand, Want::Any)?;
                self.define(id, Op::ConvertPtrToU, &[pointer.id])
            }
            // The pointer is a handle to its uses, which will convert it.
            (CastOp::IntToPtr, Type::Handle(_)) => {
                self.body[id].ty = self.module.types.pointer_to(Space::Private, TypeId::I8);
                self.plain(id, Op::ConvertUToPtr)
            }
            _ => self.plain(id, cast_opcode(op)),
        }
    }

    fn checked_cast(&mut self, id: InstId) -> Result<()> {
        let Type::Pointer {
            space,
            pointee: Some(pointee),
        } = self.module.types[self.body[id].ty]
        else {
            return Err(not_normalized());
        };
        let source = self.pointer(self.body.operands(id)[0], Want::Exactly(pointee))?;
        self.define(
            id,
            Op::GenericCastToPtrExplicit,
            &[source.id, storage_class(space) as u32],
        )
    }

    fn select(&mut self, id: InstId) -> Result<()> {
        let (&[condition, if_true, if_false], ty) = (self.body.operands(id), self.body[id].ty)
        else {
            return Err(not_normalized());
        };
        let words = [
            self.value(condition)?,
            self.value_as(if_true, ty)?,
            self.value_as(if_false, ty)?,
        ];
        self.define(id, Op::Select, &words)
    }

    /// The incoming values are filled in when the whole function has been emitted.
    fn phi(&mut self, id: InstId) -> Result<()> {
        let label = |operand: &Value| {
            operand
                .as_block()
                .map_or(0, |block| self.locals.blocks[block])
        };
        let words: Words = self.body.operands(id).iter().map(label).collect();
        self.define(id, Op::Phi, &words)?;
        self.locals
            .phis
            .push((id, self.out.sections.code.words.len() - words.len()));
        Ok(())
    }

    /// The index is the last operand. With a constant one, SPIR-V has the others in reverse.
    fn lane_access(&mut self, id: InstId, by_constant: Op, by_variable: Op) -> Result<()> {
        let mut operands: SmallVec<[Value; 3]> = self.body.operands(id).into();
        let Some(lane) = operands
            .pop()
            .and_then(|index| self.module.constants.bits(index))
        else {
            return self.plain(id, by_variable);
        };
        let mut words = operands
            .into_iter()
            .rev()
            .map(|operand| self.value(operand))
            .collect::<Result<Words>>()?;
        words.push(lane as u32);
        self.define(id, by_constant, &words)
    }

    fn part_type(&self, whole: TypeId, indices: &[Value]) -> Result<TypeId> {
        let part =
            |ty, index: &Value| Some(self.module.types.part(ty, index.as_literal()?.into())?.ty);
        indices
            .iter()
            .try_fold(whole, part)
            .ok_or_else(not_normalized)
    }

    fn extract_value(&mut self, id: InstId) -> Result<()> {
        let (whole, ty) = self.typed_value(self.body.operands(id)[0])?;
        self.body[id].ty = self.part_type(ty, &self.body.operands(id)[1..])?;
        let indices = self.body.operands(id)[1..]
            .iter()
            .filter_map(|index| index.as_literal());
        self.define(
            id,
            Op::CompositeExtract,
            &[whole].into_iter().chain(indices).collect::<Words>(),
        )
    }

    fn insert_value(&mut self, id: InstId) -> Result<()> {
        let (operands, ty) = (
            ir::Operands::from_slice(self.body.operands(id)),
            self.body[id].ty,
        );
        let part = self.value_as(operands[1], self.part_type(ty, &operands[2..])?)?;
        let mut words = Words::from_slice(&[part, self.value_as(operands[0], ty)?]);
        words.extend(operands[2..].iter().filter_map(|index| index.as_literal()));
        self.define(id, Op::CompositeInsert, &words)
    }

    fn construct(&mut self, id: InstId) -> Result<()> {
        let mut words = Words::new();
        for index in 0..self.body.operands(id).len() {
            let ty = self.part_type(self.body[id].ty, &[Value::literal(index as u32)])?;
            words.push(self.value_as(self.body.operands(id)[index], ty)?);
        }
        self.define(id, Op::CompositeConstruct, &words)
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
        self.define(id, Op::Variable, &[StorageClass::Function as u32])?;
        if u64::from(align) > self.module.types.align(storage) {
            self.out.sections.annotations.push(
                Op::Decorate,
                &[
                    self.locals.values[id].id,
                    Decoration::Alignment as u32,
                    align,
                ],
            );
        }
        Ok(())
    }

    /// A pointer in memory may have another pointee than its value was given. Then the memory's holds.
    fn want_for(&self, ty: TypeId) -> Want {
        if self.module.types.space(ty).is_some() {
            Want::Like(ty)
        } else {
            Want::Exactly(ty)
        }
    }

    fn load(&mut self, id: InstId, access: Access) -> Result<()> {
        let pointer = self.pointer(self.body.operands(id)[0], self.want_for(self.body[id].ty))?;
        self.body[id].ty = pointer.pointee;
        self.define(
            id,
            Op::Load,
            &[
                pointer.id,
                memory_access(self.body[id].flags),
                access.align.max(1),
            ],
        )
    }

    fn store(&mut self, id: InstId, access: Access) -> Result<()> {
        let &[address, value] = self.body.operands(id) else {
            return Err(not_normalized());
        };
        self.check_spaces(id)?;
        let ty = self.type_of(value);
        let pointer = self.pointer(
            address,
            if value.as_constant().is_some() {
                Want::Like(ty)
            } else {
                self.want_for(ty)
            },
        )?;
        let words = [
            pointer.id,
            self.value_as(value, pointer.pointee)?,
            memory_access(self.body[id].flags),
            access.align.max(1),
        ];
        self.out.sections.code.push(Op::Store, &words);
        Ok(())
    }

    fn call(&mut self, id: InstId) -> Result<()> {
        let Some(callee) = self.module.constants.function(self.body.operands(id)[0]) else {
            return self.indirect_call(id);
        };
        self.references.note_call(self.site, callee);
        let signature = self.module.functions[callee].signature;
        let mut words = Words::from_slice(&[self.function_id(callee)]);
        for index in 0..self.module.types[signature].parameters.len() {
            let argument = *self
                .body
                .operands(id)
                .get(index + 1)
                .ok_or_else(not_normalized)?;
            words.push(self.value_as(argument, self.module.types[signature].parameters[index])?);
        }
        self.define(id, Op::FunctionCall, &words)
    }

    fn indirect_call(&mut self, id: InstId) -> Result<()> {
        self.require_function_pointers()?;
        let operands = ir::Operands::from_slice(self.body.operands(id));
        let arguments = operands[1..]
            .iter()
            .map(|&argument| self.typed_value(argument));
        let (mut words, parameters): (Vec<Word>, Vec<TypeId>) = arguments.collect::<Result<_>>()?;
        let signature = self.module.types.function(Signature {
            result: self.body[id].ty,
            parameters,
            variadic: false,
        });
        let pointee = self.module.types.intern(Type::Function(signature));
        self.type_id(pointee)?;
        words.insert(0, self.pointer(operands[0], Want::Exactly(pointee))?.id);
        self.define(id, Op::FunctionPointerCallINTEL, &words)
    }

    fn switch(&mut self, id: InstId) -> Result<()> {
        let operands = self.body.operands(id).to_vec();
        let is_wide = self.module.types.bits(self.type_of(operands[0])) > 32;
        let mut words = vec![self.value(operands[0])?, self.value(operands[1])?];
        for case in operands[2..].chunks(2) {
            let bits = self
                .module
                .constants
                .bits(case[0])
                .ok_or_else(not_normalized)?;
            words.push(bits as u32);
            words.extend(is_wide.then_some((bits >> 32) as u32));
            words.push(self.value(case[1])?);
        }
        self.out.sections.code.push_list(Op::Switch, &[], &words)
    }

    fn return_from(&mut self, id: InstId) -> Result<()> {
        let (ir::Site::Function(function, _), &[value]) = (self.site, self.body.operands(id))
        else {
            return self.core(id, Op::Return);
        };
        let value = self.value_as(
            value,
            self.module.types[self.module.functions[function].signature].result,
        )?;
        self.out.sections.code.push(Op::ReturnValue, &[value]);
        Ok(())
    }
}

fn not_normalized() -> Error {
    Error::unsupported("SPIR-V has no such instruction")
}
