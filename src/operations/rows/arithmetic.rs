//! Conversions, arithmetic, comparisons and logic.

use super::prelude::*;

const UNARY: Operation = takes(&[T, T]);
const BINARY: Operation = takes(&[T, T, T]);
const COMPARISON: Operation = takes(&[Truth, T, T]);

pub(super) fn row(op: Spv) -> Option<Operation> {
    Some(match op {
        Spv::ConvertFToU | Spv::ConvertFToS => takes(&[Alike(INTEGERS), T]).over(FLOATS),
        Spv::ConvertSToF | Spv::ConvertUToF => takes(&[Alike(FLOATS), T]).over(INTEGERS),
        Spv::UConvert | Spv::SConvert | Spv::SatConvertSToU | Spv::SatConvertUToS => {
            takes(&[Alike(INTEGERS), T]).over(INTEGERS)
        }
        Spv::FConvert => takes(&[Alike(FLOATS), T]).over(FLOATS),

        Spv::SNegate => UNARY.over(INTEGERS),
        Spv::IAdd | Spv::ISub | Spv::IMul => BINARY.over(INTEGERS),
        Spv::UDiv | Spv::SDiv | Spv::UMod | Spv::SRem | Spv::SMod => BINARY.over(INTEGERS),
        Spv::IAddCarry | Spv::ISubBorrow | Spv::UMulExtended | Spv::SMulExtended => {
            takes(&[Unchecked, T, T])
                .over(INTEGERS)
                .provided(gives_two_halves)
        }
        Spv::FNegate => UNARY.over(FLOATS),
        Spv::FAdd | Spv::FSub | Spv::FMul | Spv::FDiv | Spv::FRem | Spv::FMod => {
            BINARY.over(FLOATS)
        }
        Spv::FmaKHR => takes(&[T, T, T, T]).over(FLOATS).needs(Capability::FMAKHR),

        Spv::VectorTimesScalar => takes(&[T, T, Lane]).over(FLOATS.vectors()),
        Spv::Dot => takes(&[Lane, T, T]).over(FLOATS.vectors()),
        Spv::VectorExtractDynamic => takes(&[Lane, T, Index]).over(NUMBERS_AND_BOOLEANS.vectors()),
        Spv::VectorInsertDynamic => {
            takes(&[T, T, Lane, Index]).over(NUMBERS_AND_BOOLEANS.vectors())
        }

        Spv::IsNan | Spv::IsInf | Spv::IsFinite | Spv::IsNormal | Spv::SignBitSet => {
            takes(&[Truth, T]).over(FLOATS)
        }
        Spv::Ordered | Spv::Unordered => COMPARISON.over(FLOATS),
        // SPIR-V 1.6 no longer has it.
        Spv::LessOrGreater => COMPARISON
            .over(FLOATS)
            .written_as(Op::Core(Spv::FOrdNotEqual)),
        _ if (Spv::FOrdEqual..=Spv::FUnordGreaterThanEqual).contains(&op) => {
            COMPARISON.over(FLOATS)
        }
        _ if (Spv::IEqual..=Spv::SLessThanEqual).contains(&op) => COMPARISON.over(INTEGERS),

        Spv::Any | Spv::All => takes(&[Predicate, T]).over(BOOLEANS.vectors()),
        Spv::LogicalNot => UNARY.over(BOOLEANS),
        Spv::LogicalEqual | Spv::LogicalNotEqual | Spv::LogicalOr | Spv::LogicalAnd => {
            BINARY.over(BOOLEANS)
        }
        _ => return None,
    })
}

fn gives_two_halves(operation: &Instance) -> Verdict {
    let half = operation.type_of(0);
    let members = operation
        .types()
        .as_struct(operation.result)
        .map(|pair| &pair.members[..]);
    let is_pair = matches!(members, Some([low, high]) if low.ty == half && high.ty == half);
    demand(
        is_pair,
        "gives a struct of two members of its operands' type",
    )
}
