//! Copies one instruction.

use std::sync::LazyLock;

use super::constants::small_integer;
use super::function::BodyReader;
use super::llvm::{AtomicOrdering, Opcode, RmwKind, TypeKind, Val, attribute_kind};
use crate::error::{Error, Result};
use crate::ir::{
    Access, Atomic, BinaryOp, CastOp, Flags, FloatPredicate, InstId, IntPredicate, Op, Operands,
    Ordering, RmwOp, Space, TypeId, Value,
};

impl<'m> BodyReader<'_, 'm> {
    /// Appends the instruction to the current block, and returns what stands for its value.
    pub fn instruction(&mut self, source: Val<'m>) -> Result<InstId> {
        use Opcode::*;
        let opcode = source.opcode();
        let ty = self.reader.type_of(source)?;
        let mut operands = Operands::new();
        let (op, flags) = match opcode {
            LLVMGetElementPtr => return self.address(source, ty),
            LLVMPHI => {
                for index in 0..source.operand_count() {
                    operands.extend([
                        self.incoming(source.operand(index))?,
                        self.block(source.phi_block(index))?,
                    ]);
                }
                (Op::Phi, Flags::empty())
            }
            LLVMBr | LLVMSwitch => (self.branch(source, &mut operands)?, Flags::empty()),
            LLVMCall => {
                operands.push(self.value(source.call_target())?);
                self.leading_operands(source, source.call_argument_count(), &mut operands)?;
                argument_alignments(source, &mut operands);
                (Op::Call, fast_math(source))
            }
            LLVMStore => {
                operands.extend([
                    self.value(source.operand(1))?,
                    self.value(source.operand(0))?,
                ]);
                self.access(source, Op::Store, Op::AtomicStore)
            }
            LLVMAlloca => return self.alloca(source, ty),
            _ => {
                let operation = self.operation(source, opcode)?;
                self.leading_operands(source, source.operand_count(), &mut operands)?;
                operation
            }
        };
        match op {
            Op::Shuffle => operands.extend(
                (0..source.shuffle_len()).map(|lane| Value::literal(source.shuffle_lane(lane))),
            ),
            Op::ExtractValue | Op::InsertValue => {
                for &index in source.member_indices() {
                    let literal = Value::literal(index);
                    if literal.as_literal() != Some(index) {
                        return Err(Error::limit("the index of an element is 2^30 or more"));
                    }
                    operands.push(literal);
                }
            }
            _ => {}
        }
        let accessed = match op {
            Op::AtomicLoad(_) => ty,
            Op::AtomicStore(_) | Op::AtomicRmw(..) | Op::CmpXchg { .. } => self
                .body
                .type_of(&self.reader.module.constants, operands[1]),
            _ => return Ok(self.push(op, ty, &operands, flags)),
        };
        let mut flags = flags;
        flags.set(
            Flags::UNDERALIGNED,
            u64::from(source.alignment()) < self.reader.module.types.size(accessed),
        );
        Ok(self.push(op, ty, &operands, flags))
    }

    /// A generic alloca becomes a private one and a cast.
    fn alloca(&mut self, source: Val<'m>, ty: TypeId) -> Result<InstId> {
        let count = match small_integer(source.operand(0)) {
            Some(1) => None,
            _ => Some(self.value(source.operand(0))?),
        };
        let op = Op::Alloca {
            storage: self.reader.allocated(source.alloca_type())?,
            align: source.alignment(),
        };
        if self.reader.module.types.space(ty) != Some(Space::Generic) {
            return Ok(self.push(op, ty, count.as_slice(), Flags::empty()));
        }
        let private = self.reader.module.types.pointer(Space::Private);
        let variable = self.push(op, private, count.as_slice(), Flags::empty());
        Ok(self.push(
            Op::Cast(CastOp::Space),
            ty,
            &[variable.into()],
            Flags::empty(),
        ))
    }

    /// An instruction whose operands are LLVM's, in LLVM's order.
    fn operation(&mut self, source: Val<'m>, opcode: Opcode) -> Result<(Op, Flags)> {
        use Opcode::*;
        let plain = |op| (op, Flags::empty());
        Ok(match opcode {
            LLVMLoad => self.access(source, Op::Load, Op::AtomicLoad),
            LLVMRet => plain(Op::Return),
            LLVMUnreachable => plain(Op::Unreachable),
            LLVMFNeg => (Op::FNeg, fast_math(source)),
            LLVMICmp => plain(Op::ICmp(*predicate(
                &INT_PREDICATES,
                source.icmp_predicate().wrapping_sub(32),
            )?)),
            LLVMFCmp => (
                Op::FCmp(*predicate(&FLOAT_PREDICATES, source.fcmp_predicate())?),
                fast_math(source),
            ),
            LLVMSelect => plain(Op::Select),
            LLVMFreeze => plain(Op::Freeze),
            LLVMExtractElement => plain(Op::ExtractElement),
            LLVMInsertElement => plain(Op::InsertElement),
            LLVMShuffleVector => plain(Op::Shuffle),
            LLVMExtractValue => plain(Op::ExtractValue),
            LLVMInsertValue => plain(Op::InsertValue),
            LLVMFence => plain(Op::Fence(self.atomic(source, source.ordering()))),
            LLVMAtomicRMW => (
                Op::AtomicRmw(
                    rmw_op(source.rmw_kind()),
                    self.atomic(source, source.ordering()),
                ),
                volatility(source),
            ),
            LLVMAtomicCmpXchg => {
                let success = self.atomic(source, source.cmpxchg_success());
                (
                    Op::CmpXchg {
                        success,
                        failure: ordering(source.cmpxchg_failure()),
                    },
                    volatility(source),
                )
            }
            LLVMVAArg => return Err(Error::unsupported("SPIR-V has no variadic functions")),
            LLVMIndirectBr => return Err(Error::unsupported("SPIR-V has no indirect branches")),
            LLVMCallBr => return Err(Error::unsupported("SPIR-V has no inline assembly")),
            _ => match (binary_op(opcode), cast_op(opcode)) {
                (Some(op), _) => (Op::Binary(op), binary_flags(source, op)),
                (_, Some(op)) => plain(Op::Cast(op)),
                _ => return Err(Error::unsupported("SPIR-V has no exceptions")),
            },
        })
    }

    #[inline(always)]
    fn leading_operands(
        &mut self,
        source: Val<'m>,
        count: u32,
        operands: &mut Operands,
    ) -> Result<()> {
        for index in 0..count {
            operands.push(self.value(source.operand(index))?);
        }
        Ok(())
    }

    fn block(&mut self, block: Option<Val<'m>>) -> Result<Value> {
        self.incoming(block.ok_or_else(|| Error::invalid("a block is missing"))?)
    }

    fn branch(&mut self, source: Val<'m>, operands: &mut Operands) -> Result<Op> {
        let op = match (source.opcode(), source.successor_count()) {
            (Opcode::LLVMSwitch, _) => Op::Switch,
            (_, 1) => Op::Branch,
            _ => Op::BranchIf,
        };
        if op != Op::Branch {
            operands.push(self.value(source.operand(0))?);
        }
        for index in 0..source.successor_count() {
            if op == Op::Switch && index > 0 {
                operands.push(self.value(source.switch_case(index))?);
            }
            operands.push(self.block(source.successor(index))?);
        }
        Ok(op)
    }

    #[inline(always)]
    fn access(
        &mut self,
        source: Val<'m>,
        plain: fn(Access) -> Op,
        atomic: fn(Atomic) -> Op,
    ) -> (Op, Flags) {
        let mut flags = volatility(source);
        let order = source.ordering();
        if order != AtomicOrdering::LLVMAtomicOrderingNotAtomic {
            return (atomic(self.atomic(source, order)), flags);
        }
        let mut tag = None;
        if source.has_metadata() {
            tag = self.reader.tbaa_tag(source);
            flags.set(
                Flags::NONTEMPORAL,
                self.reader.metadata.is_nontemporal(source),
            );
        }
        (
            plain(Access {
                align: source.alignment(),
                tag,
            }),
            flags,
        )
    }

    fn atomic(&self, source: Val<'m>, order: AtomicOrdering) -> Atomic {
        Atomic {
            ordering: ordering(order),
            scope: self.reader.metadata.sync_scope(source),
        }
    }
}

/// Appends the alignment of each pointer argument, if the call is of an intrinsic that accesses memory.
fn argument_alignments(call: Val, operands: &mut Operands) {
    static ALIGN: LazyLock<u32> = LazyLock::new(|| attribute_kind("align"));
    // LLVM keeps names in a hash table, which most calls need not touch.
    let callee = call.call_target();
    if !callee.is_intrinsic() {
        return;
    }
    let name = callee.name();
    if ![&b"llvm.mem"[..], b"llvm.masked.", b"llvm.vp."]
        .iter()
        .any(|family| name.starts_with(family))
    {
        return;
    }
    for index in 0..call.call_argument_count() {
        let ty = call.operand(index).ty();
        let scalar = if ty.kind() == TypeKind::LLVMVectorTypeKind {
            ty.element()
        } else {
            ty
        };
        if scalar.kind() == TypeKind::LLVMPointerTypeKind {
            let align = call
                .call_attribute(index + 1, *ALIGN)
                .map_or(0, |attribute| attribute.number());
            operands.push(Value::literal(align.min(1 << 29) as u32));
        }
    }
}

const INT_PREDICATES: [IntPredicate; 10] = {
    use IntPredicate::*;
    [Eq, Ne, Ugt, Uge, Ult, Ule, Sgt, Sge, Slt, Sle]
};

const FLOAT_PREDICATES: [FloatPredicate; 16] = {
    use FloatPredicate::*;
    [
        False, Oeq, Ogt, Oge, Olt, Ole, One, Ord, Uno, Ueq, Ugt, Uge, Ult, Ule, Une, True,
    ]
};

fn predicate<T>(predicates: &[T], number: u32) -> Result<&T> {
    predicates
        .get(number as usize)
        .ok_or_else(|| Error::invalid("the comparison has no such predicate"))
}

pub fn binary_op(opcode: Opcode) -> Option<BinaryOp> {
    use {BinaryOp::*, Opcode::*};
    Some(match opcode {
        LLVMAdd => Add,
        LLVMSub => Sub,
        LLVMMul => Mul,
        LLVMUDiv => UDiv,
        LLVMSDiv => SDiv,
        LLVMURem => URem,
        LLVMSRem => SRem,
        LLVMShl => Shl,
        LLVMLShr => LShr,
        LLVMAShr => AShr,
        LLVMAnd => And,
        LLVMOr => Or,
        LLVMXor => Xor,
        LLVMFAdd => FAdd,
        LLVMFSub => FSub,
        LLVMFMul => FMul,
        LLVMFDiv => FDiv,
        LLVMFRem => FRem,
        _ => return None,
    })
}

pub fn cast_op(opcode: Opcode) -> Option<CastOp> {
    use {CastOp::*, Opcode::*};
    Some(match opcode {
        LLVMTrunc => Trunc,
        LLVMZExt => ZExt,
        LLVMSExt => SExt,
        LLVMFPToUI => FpToUi,
        LLVMFPToSI => FpToSi,
        LLVMUIToFP => UiToFp,
        LLVMSIToFP => SiToFp,
        LLVMFPTrunc | LLVMFPExt => FpResize,
        LLVMPtrToInt | LLVMPtrToAddr => PtrToInt,
        LLVMIntToPtr => IntToPtr,
        LLVMBitCast => Bitcast,
        LLVMAddrSpaceCast => Space,
        _ => return None,
    })
}

fn rmw_op(kind: RmwKind) -> RmwOp {
    use {RmwKind::*, RmwOp::*};
    match kind {
        LLVMAtomicRMWBinOpXchg => Xchg,
        LLVMAtomicRMWBinOpAdd => Add,
        LLVMAtomicRMWBinOpSub => Sub,
        LLVMAtomicRMWBinOpAnd => And,
        LLVMAtomicRMWBinOpNand => Nand,
        LLVMAtomicRMWBinOpOr => Or,
        LLVMAtomicRMWBinOpXor => Xor,
        LLVMAtomicRMWBinOpMax => Max,
        LLVMAtomicRMWBinOpMin => Min,
        LLVMAtomicRMWBinOpUMax => UMax,
        LLVMAtomicRMWBinOpUMin => UMin,
        LLVMAtomicRMWBinOpFAdd => FAdd,
        LLVMAtomicRMWBinOpFSub => FSub,
        LLVMAtomicRMWBinOpFMax => FMax,
        LLVMAtomicRMWBinOpFMin => FMin,
        LLVMAtomicRMWBinOpFMaximum => FMaximum,
        LLVMAtomicRMWBinOpFMinimum => FMinimum,
        LLVMAtomicRMWBinOpUIncWrap => UIncWrap,
        LLVMAtomicRMWBinOpUDecWrap => UDecWrap,
        LLVMAtomicRMWBinOpUSubCond => USubCond,
        LLVMAtomicRMWBinOpUSubSat => USubSat,
    }
}

fn ordering(ordering: AtomicOrdering) -> Ordering {
    use AtomicOrdering::*;
    match ordering {
        LLVMAtomicOrderingNotAtomic | LLVMAtomicOrderingUnordered | LLVMAtomicOrderingMonotonic => {
            Ordering::Relaxed
        }
        LLVMAtomicOrderingAcquire => Ordering::Acquire,
        LLVMAtomicOrderingRelease => Ordering::Release,
        LLVMAtomicOrderingAcquireRelease => Ordering::AcquireRelease,
        LLVMAtomicOrderingSequentiallyConsistent => Ordering::SequentiallyConsistent,
    }
}

fn volatility(access: Val) -> Flags {
    if access.is_volatile() {
        Flags::VOLATILE
    } else {
        Flags::empty()
    }
}

fn binary_flags(source: Val, op: BinaryOp) -> Flags {
    use BinaryOp::*;
    let mut flags = Flags::empty();
    match op {
        Add | Sub | Mul | Shl => {
            flags.set(Flags::NO_SIGNED_WRAP, source.no_signed_wrap());
            flags.set(Flags::NO_UNSIGNED_WRAP, source.no_unsigned_wrap());
        }
        FAdd | FSub | FMul | FDiv | FRem => flags = fast_math(source),
        UDiv | SDiv | URem | SRem | LShr | AShr | And | Or | Xor => {}
    }
    flags
}

fn fast_math(source: Val) -> Flags {
    /// In the order of LLVM's bits.
    const FLAGS: [Flags; 7] = [
        Flags::REASSOCIATE,
        Flags::NO_NANS,
        Flags::NO_INFINITIES,
        Flags::NO_SIGNED_ZEROS,
        Flags::RECIPROCAL,
        Flags::CONTRACT,
        Flags::APPROXIMATE,
    ];
    let bits = source.fast_math_flags();
    if bits == 0 {
        return Flags::empty();
    }
    (0..)
        .zip(FLAGS)
        .filter(|(bit, _)| bits >> bit & 1 != 0)
        .map(|(_, flag)| flag)
        .collect()
}
