//! Instructions and capabilities of Intel's that rspirv's grammar does not list.
//!
//! An opcode must be one of rspirv's, so [`STAND_IN`] takes its place: in `ir` with the real one as a literal before
//! the operands, and in a loaded module with the real one as its first word.

use rspirv::grammar::{Instruction, LogicalOperand, OperandKind, OperandQuantifier};
use rspirv::spirv::Op;

/// OpenCL has no use for it, and no pass looks for it.
pub const STAND_IN: Op = Op::CooperativeMatrixLoadNV;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Capability {
    pub number: u32,
    pub extension: &'static str,
}

const fn joint_matrix(number: u32) -> Capability {
    Capability {
        number,
        extension: "SPV_INTEL_joint_matrix",
    }
}

pub const PACKED_MATRICES: Capability = joint_matrix(6434);
pub const TF32_MATRICES: Capability = joint_matrix(6436);
pub const BFLOAT_MATRICES: Capability = joint_matrix(6437);
const CHECKED: Capability = joint_matrix(6192);
const OFFSET: Capability = joint_matrix(6238);
const PREFETCH: Capability = joint_matrix(6411);
const INVOCATION: Capability = joint_matrix(6435);
pub const ROUNDED_DIVISION: Capability = Capability {
    number: 6265,
    extension: "SPV_INTEL_rounded_divide_sqrt",
};
const PREDICATED: Capability = Capability {
    number: 6257,
    extension: "SPV_INTEL_predicated_io",
};

/// What an instruction does with its first operand.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Access {
    None,
    Read,
    Write,
}

pub struct Unlisted {
    pub opcode: u16,
    pub capability: Capability,
    pub access: Access,
    pub grammar: Instruction<'static>,
}

const fn one(kind: OperandKind) -> LogicalOperand {
    LogicalOperand {
        kind,
        quantifier: OperandQuantifier::One,
    }
}

const TYPE: LogicalOperand = one(OperandKind::IdResultType);
const RESULT: LogicalOperand = one(OperandKind::IdResult);
const ID: LogicalOperand = one(OperandKind::IdRef);
const NUMBER: LogicalOperand = one(OperandKind::LiteralInteger);
const MEMORY: LogicalOperand = LogicalOperand {
    kind: OperandKind::MemoryAccess,
    quantifier: OperandQuantifier::ZeroOrOne,
};

const fn row(
    opname: &'static str,
    opcode: u16,
    capability: Capability,
    access: Access,
    operands: &'static [LogicalOperand],
) -> Unlisted {
    let grammar = Instruction {
        opname,
        opcode: STAND_IN,
        capabilities: &[],
        extensions: &[],
        operands,
    };
    Unlisted {
        opcode,
        capability,
        access,
        grammar,
    }
}

// rustfmt would give each row seven lines.
#[rustfmt::skip]
pub static INSTRUCTIONS: [Unlisted; 9] = {
    use Access::{None, Read, Write};
    [
        row("CooperativeMatrixLoadCheckedINTEL", 6193, CHECKED, Read, &[TYPE, RESULT, ID, ID, ID, ID, ID, ID, ID, MEMORY]),
        row("CooperativeMatrixStoreCheckedINTEL", 6194, CHECKED, Write, &[ID, ID, ID, ID, ID, ID, ID, ID, MEMORY]),
        row("CooperativeMatrixConstructCheckedINTEL", 6195, CHECKED, None, &[TYPE, RESULT, ID, ID, ID, ID, ID]),
        row("CooperativeMatrixLoadOffsetINTEL", 6239, OFFSET, Read, &[TYPE, RESULT, ID, ID, ID, ID, ID, MEMORY]),
        row("CooperativeMatrixStoreOffsetINTEL", 6240, OFFSET, Write, &[ID, ID, ID, ID, ID, ID, MEMORY]),
        row("CooperativeMatrixPrefetchINTEL", 6449, PREFETCH, Read, &[ID, ID, ID, NUMBER, ID, ID]),
        row("JointMatrixGetElementCoordINTEL", 6440, INVOCATION, None, &[TYPE, RESULT, ID, ID]),
        row("PredicatedLoadINTEL", 6258, PREDICATED, Read, &[TYPE, RESULT, ID, ID, ID, MEMORY]),
        row("PredicatedStoreINTEL", 6259, PREDICATED, Write, &[ID, ID, ID, MEMORY]),
    ]
};
