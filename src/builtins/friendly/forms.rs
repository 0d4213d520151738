//! The types that an instruction's result and operands must have.

use rspirv::spirv::{Op as Spv, OpenclStd100Op as Std};

use crate::builtins::call::Call;
use crate::builtins::signature::Slot::*;
use crate::builtins::signature::{Class, FLOATS, INT, INTEGERS, INTS, NUMBERS, Slot};
use crate::error::Result;
use crate::ir::{Handle, Operands, TypeId};

/// What the generic type may be, and the result and the operands. The grammar has checked their number, so only those
/// that both the form and the call have are compared.
pub type Form = (Class, &'static [Slot]);

const BOOLEANS: Class = Class::of(&[TypeId::BOOL]);
const VALUES: Class = Class::of(&[
    TypeId::BOOL,
    TypeId::I8,
    TypeId::I16,
    TypeId::I32,
    TypeId::I64,
    TypeId::F16,
    TypeId::F32,
    TypeId::F64,
]);
const WORDS: Class = Class::of(&[TypeId::I32, TypeId::I64]).scalars();
const POINTS: Class = FLOATS.lanes(&[1, 2, 3, 4]);

const BOOL: Slot = Scalar(TypeId::BOOL);
const INDEX: Slot = Any(INTEGERS.scalars());
const BALLOT: Slot = Any(INTS.lanes(&[4]));
const EVENT: Slot = Object(Handle::Event);
const RESERVATION: Slot = Object(Handle::ReserveId);
/// A literal has no type.
const LITERAL: Slot = Void;

const UNIFORM: &[Slot] = &[T, T, T, T];
const TEST: &[Slot] = &[Lanes(TypeId::BOOL), T, T];
const COMBINE: &[Slot] = &[T, INT, LITERAL, T, INDEX];

/// `None` for an instruction whose types are not checked.
pub fn core(op: Spv) -> Option<Form> {
    use Spv::*;
    let within = |first, last| (first..=last).contains(&op);
    Some(match op {
        ConvertFToU | ConvertFToS => (FLOATS, &[Alike(INTEGERS), T]),
        ConvertSToF | ConvertUToF => (INTEGERS, &[Alike(FLOATS), T]),
        UConvert | SConvert | SatConvertSToU | SatConvertUToS | BitCount => {
            (INTEGERS, &[Alike(INTEGERS), T])
        }
        FConvert => (FLOATS, &[Alike(FLOATS), T]),
        SNegate | IAdd | ISub | IMul | UDiv | SDiv | UMod | SRem | SMod => (INTEGERS, UNIFORM),
        BitwiseOr | BitwiseXor | BitwiseAnd | Not | BitReverse => (INTEGERS, UNIFORM),
        FNegate | FAdd | FSub | FMul | FDiv | FRem | FMod => (FLOATS, UNIFORM),
        ShiftRightLogical | ShiftRightArithmetic | ShiftLeftLogical => {
            (INTEGERS, &[T, T, Alike(INTEGERS)])
        }
        BitFieldInsert => (INTEGERS, &[T, T, T, INDEX, INDEX]),
        BitFieldSExtract | BitFieldUExtract => (INTEGERS, &[T, T, INDEX, INDEX]),
        VectorTimesScalar => (FLOATS.vectors(), &[T, T, Lane]),
        VectorExtractDynamic => (VALUES.vectors(), &[Lane, T, INDEX]),
        VectorInsertDynamic => (VALUES.vectors(), &[T, T, Lane, INDEX]),
        Dot => (FLOATS.vectors(), &[Lane, T, T]),
        Spv::Any | All => (BOOLEANS.vectors(), &[Lane, T]),
        _ if within(IsNan, Unordered) || within(FOrdEqual, FUnordGreaterThanEqual) => {
            (FLOATS, TEST)
        }
        _ if within(IEqual, SLessThanEqual) => (INTEGERS, TEST),
        _ if within(LogicalEqual, LogicalNot) => (BOOLEANS, UNIFORM),

        AtomicLoad => (NUMBERS.scalars(), &[T, Pointer]),
        AtomicStore => (NUMBERS.scalars(), &[Void, Pointer, INT, INT, T]),
        AtomicExchange => (NUMBERS.scalars(), &[T, Pointer, INT, INT, T]),
        AtomicCompareExchange => (WORDS, &[T, Pointer, INT, INT, INT, T, T]),
        _ if within(AtomicIIncrement, AtomicXor) => (WORDS, &[T, Pointer, INT, INT, T]),
        AtomicFAddEXT | AtomicFMinEXT | AtomicFMaxEXT => {
            (FLOATS.scalars(), &[T, Pointer, INT, INT, T])
        }
        AtomicFlagTestAndSet => (VALUES, &[BOOL, Pointer]),
        AtomicFlagClear | LifetimeStart | LifetimeStop => (VALUES, &[Void, Pointer]),
        GenericPtrMemSemantics => (VALUES, &[INT, Pointer]),

        GroupAsyncCopy => (VALUES, &[EVENT, INT, Pointer, Pointer, Size, Size, EVENT]),
        GroupWaitEvents => (VALUES, &[Void, INT, INT, Pointer]),
        GroupAll | GroupAny | GroupNonUniformElect | GroupNonUniformAll | GroupNonUniformAny => {
            (VALUES, &[BOOL, INT, BOOL])
        }
        GroupBroadcast => (
            VALUES,
            &[T, INT, T, Slot::Any(const { INTEGERS.lanes(&[1, 2, 3]) })],
        ),
        GroupIAdd | GroupUMin | GroupSMin | GroupUMax | GroupSMax | GroupIMulKHR => {
            (INTEGERS, COMBINE)
        }
        GroupNonUniformIAdd | GroupNonUniformIMul | GroupNonUniformSMin | GroupNonUniformUMin => {
            (INTEGERS, COMBINE)
        }
        GroupNonUniformSMax | GroupNonUniformUMax => (INTEGERS, COMBINE),
        _ if within(GroupNonUniformBitwiseAnd, GroupNonUniformBitwiseXor) => (INTEGERS, COMBINE),
        _ if within(GroupBitwiseAndKHR, GroupBitwiseXorKHR) => (INTEGERS, COMBINE),
        GroupFAdd | GroupFMin | GroupFMax | GroupFMulKHR => (FLOATS, COMBINE),
        GroupNonUniformFAdd | GroupNonUniformFMul | GroupNonUniformFMin | GroupNonUniformFMax => {
            (FLOATS, COMBINE)
        }
        _ if within(GroupNonUniformLogicalAnd, GroupNonUniformLogicalXor) => (BOOLEANS, COMBINE),
        _ if within(GroupLogicalAndKHR, GroupLogicalXorKHR) => (BOOLEANS, COMBINE),
        GroupNonUniformAllEqual => (VALUES, &[BOOL, INT, T]),
        GroupNonUniformBroadcast | GroupNonUniformBroadcastFirst | GroupNonUniformRotateKHR => {
            (VALUES, &[T, INT, T, INDEX, INDEX])
        }
        _ if within(GroupNonUniformShuffle, GroupNonUniformShuffleDown) => {
            (VALUES, &[T, INT, T, INDEX])
        }
        GroupNonUniformBallot => (VALUES, &[BALLOT, INT, BOOL]),
        GroupNonUniformInverseBallot | GroupNonUniformBallotBitExtract => {
            (VALUES, &[BOOL, INT, BALLOT, INDEX])
        }
        GroupNonUniformBallotBitCount => (VALUES, &[INDEX, INT, LITERAL, BALLOT]),
        GroupNonUniformBallotFindLSB | GroupNonUniformBallotFindMSB => {
            (VALUES, &[INDEX, INT, BALLOT])
        }
        GroupNonUniformQuadBroadcast | GroupNonUniformQuadSwap => (VALUES, &[T, INT, T, INDEX]),

        ReadPipe | WritePipe => (VALUES, &[INT, Opaque, Pointer, INT, INT]),
        ReservedReadPipe | ReservedWritePipe => {
            (VALUES, &[INT, Opaque, RESERVATION, INT, Pointer, INT, INT])
        }
        ReserveReadPipePackets | ReserveWritePipePackets => {
            (VALUES, &[RESERVATION, Opaque, INT, INT, INT])
        }
        CommitReadPipe | CommitWritePipe => (VALUES, &[Void, Opaque, RESERVATION, INT, INT]),
        GetNumPipePackets | GetMaxPipePackets => (VALUES, &[INT, Opaque, INT, INT]),
        GroupReserveReadPipePackets | GroupReserveWritePipePackets => {
            (VALUES, &[RESERVATION, INT, Opaque, INT, INT, INT])
        }
        GroupCommitReadPipe | GroupCommitWritePipe => {
            (VALUES, &[Void, INT, Opaque, RESERVATION, INT, INT])
        }
        IsValidReserveId => (VALUES, &[BOOL, RESERVATION]),

        SampledImage | Image => (VALUES, &[Opaque, Opaque, Opaque]),
        ImageSampleExplicitLod | ImageFetch | ImageRead => {
            (NUMBERS, &[T, Opaque, Slot::Any(NUMBERS)])
        }
        ImageWrite => (NUMBERS, &[Void, Opaque, Slot::Any(NUMBERS), T]),
        ImageQueryFormat | ImageQueryOrder | ImageQueryLevels | ImageQuerySamples => {
            (VALUES, &[INDEX, Opaque])
        }
        ImageQuerySize | ImageQuerySizeLod => (INTEGERS, &[T, Opaque, INDEX]),

        ConvertPtrToU => (VALUES, &[INDEX, Pointer]),
        ConvertUToPtr => (VALUES, &[Pointer, INDEX]),
        PtrCastToGeneric | GenericCastToPtr | GenericCastToPtrExplicit => {
            (VALUES, &[Pointer, Pointer])
        }
        PtrEqual | PtrNotEqual => (VALUES, &[BOOL, Pointer, Pointer]),
        PtrDiff => (VALUES, &[INDEX, Pointer, Pointer]),
        _ if within(SDot, SUDotAccSat) => (INTEGERS, &[INDEX, T, T]),
        FmaKHR => (FLOATS, UNIFORM),
        AssumeTrueKHR => (VALUES, &[Void, BOOL]),
        ExpectKHR => (VALUES, UNIFORM),
        _ => return None,
    })
}

pub fn extended(op: Std) -> Form {
    use Std::*;
    const EXPONENTS: Slot = Lanes(TypeId::I32);
    const WIDER_THAN_HALF: Class = Class::of(&[TypeId::F32, TypeId::F64]);
    const SHUFFLED: Class = NUMBERS.lanes(&[2, 4, 8, 16]);
    match op {
        fract | modf | sincos | frexp | lgamma_r => (FLOATS, &[T, T, Pointer]),
        remquo => (FLOATS, &[T, T, T, Pointer]),
        ldexp | pown | rootn => (FLOATS, &[T, T, EXPONENTS]),
        ilogb => (FLOATS, &[EXPONENTS, T]),
        nan => (FLOATS, &[T, Mask]),
        cross => (FLOATS.lanes(&[3, 4]), UNIFORM),
        distance | length | fast_distance | fast_length => (POINTS, &[Lane, T, T]),
        normalize | fast_normalize => (POINTS, UNIFORM),
        _ if op < s_abs => (FLOATS, UNIFORM),
        s_upsample | u_upsample => (
            Class::of(&[TypeId::I8, TypeId::I16, TypeId::I32]),
            &[Doubled, T, T],
        ),
        s_mad24 | u_mad24 | s_mul24 | u_mul24 => (INTS, UNIFORM),
        vloadn => (NUMBERS.vectors(), &[T, Size, Pointer]),
        vstoren => (NUMBERS.vectors(), &[Void, T, Size, Pointer]),
        vload_half => (FLOATS.scalars(), &[T, Size, Pointer]),
        vload_halfn | vloada_halfn => (FLOATS.vectors(), &[T, Size, Pointer]),
        vstore_half | vstore_half_r => (WIDER_THAN_HALF.scalars(), &[Void, T, Size, Pointer]),
        vstore_halfn | vstore_halfn_r | vstorea_halfn | vstorea_halfn_r => {
            (WIDER_THAN_HALF.vectors(), &[Void, T, Size, Pointer])
        }
        shuffle => (SHUFFLED, &[T, AnyLength, Mask]),
        shuffle2 => (SHUFFLED, &[T, AnyLength, AnyLength, Mask]),
        printf => (VALUES, &[INT, Pointer]),
        prefetch => (VALUES, &[Void, Pointer, Size]),
        bitselect => (NUMBERS, UNIFORM),
        select => (NUMBERS, &[T, T, T, Mask]),
        _ => (INTEGERS, UNIFORM),
    }
}

/// Checks the call's types, and gives sizes the width of `size_t`.
pub fn fit(c: &mut Call, (class, slots): Form) -> Result<()> {
    let arguments = Operands::from_slice(&c.arguments);
    let declared: Vec<TypeId> = [c.result]
        .into_iter()
        .chain(arguments.iter().map(|&each| c.b.type_of(each)))
        .collect();
    let typed = || slots.iter().zip(declared.iter().copied()).enumerate();
    let generic = typed()
        .find(|(_, (slot, _))| matches!(slot, T))
        .map_or(TypeId::VOID, |(_, (_, ty))| ty);
    let types = c.types();
    let is_outside_class =
        |types: &_, slot: &Slot| matches!(slot, T) && !class.contains(types, generic);
    let misfit = typed()
        .find(|&(_, (slot, _))| is_outside_class(types, slot))
        .or_else(|| typed().find(|&(_, (slot, ty))| !slot.accepts(types, generic, ty, None)));
    match misfit {
        Some((0, _)) => return Err(c.misuse("has a result of the wrong type")),
        Some((place, _)) => {
            return Err(c.misuse(&format!("has the wrong type in argument {place}")));
        }
        None => {}
    }
    for (place, _) in typed().filter(|(_, (slot, _))| matches!(slot, Size)) {
        c.arguments[place - 1] = Size.prepare(c, generic, place - 1);
    }
    Ok(())
}
