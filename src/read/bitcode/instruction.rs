//! The records of instructions, with their fields given names. Nothing is looked up yet, so this serves both to build
//! an instruction and to quote one.

use super::attributes::alignment;
use super::codes::function as code;
use super::container::{Fields, too_short};
use crate::error::{Error, Result};
use crate::read::types::NodeId;

const CALL_MUST_BE_TAIL: u64 = 1 << 14;
const CONVENTION_BITS: u64 = 0x3FF;
const CALL_HAS_FAST_MATH: u64 = 1 << 17;

/// A value, by its number.
#[derive(Clone, Copy)]
pub struct Operand {
    pub number: u32,
    /// Stated where the value comes later, unless the instruction implies it.
    pub ty: Option<NodeId>,
}

/// Fields that name values.
#[derive(Clone, Copy)]
pub struct OperandFields<'f> {
    pub fields: Fields<'f>,
    /// The instruction's own number, from which operands count back. None in a constant expression, which has a type
    /// and a number for each.
    pub base: Option<u32>,
}

/// How memory is accessed.
#[derive(Clone, Copy)]
pub struct Manner {
    pub align: u32,
    pub is_volatile: bool,
    /// 0 if the access is not atomic.
    pub ordering: u64,
    pub scope: u64,
}

#[derive(Clone, Copy)]
pub struct Call<'f> {
    pub attributes: u64,
    pub convention: u64,
    pub fast_math: u64,
    pub must_be_tail: bool,
    pub signature: NodeId,
    pub callee: Operand,
    /// Only those past the signature's parameters state a type.
    pub arguments: OperandFields<'f>,
}

/// Operands are in the order of LLVM's text.
#[derive(Clone, Copy)]
pub enum Instruction<'f> {
    Binary {
        opcode: u64,
        operands: [Operand; 2],
        flags: u64,
    },
    Compare {
        predicate: u64,
        operands: [Operand; 2],
        flags: u64,
    },
    Negate {
        value: Operand,
        flags: u64,
    },
    Cast {
        opcode: u64,
        value: Operand,
        ty: NodeId,
    },
    Freeze(Operand),
    Select([Operand; 3]),
    ExtractElement([Operand; 2]),
    InsertElement([Operand; 3]),
    Shuffle([Operand; 3]),
    ExtractValue(Operand, &'f [u64]),
    InsertValue([Operand; 2], &'f [u64]),
    /// A `getelementptr`: the pointer, and then the indices.
    Address {
        flags: u64,
        source: NodeId,
        operands: OperandFields<'f>,
    },
    /// Each pair is a signed distance to a value, and a block.
    Phi {
        ty: NodeId,
        incoming: &'f [[u64; 2]],
    },
    Alloca {
        storage: NodeId,
        count: Operand,
        align: u32,
        space: Option<u64>,
    },
    Load {
        ty: NodeId,
        pointer: Operand,
        manner: Manner,
    },
    Store {
        value: Operand,
        pointer: Operand,
        manner: Manner,
    },
    Update {
        opcode: u64,
        operands: [Operand; 2],
        manner: Manner,
    },
    CompareExchange {
        operands: [Operand; 3],
        manner: Manner,
        failure: u64,
    },
    Fence {
        ordering: u64,
        scope: u64,
    },
    Call(Call<'f>),
    /// With the blocks for a return and for an exception.
    Invoke(Call<'f>, [u64; 2]),
    LandingPad(NodeId),
    Resume(Operand),
    VaArg {
        list: Operand,
        ty: NodeId,
    },
    Branch(u64),
    BranchIf(Operand, [u64; 2]),
    /// Each case is the number of a constant, and a block.
    Switch {
        selector: Operand,
        default: u64,
        cases: &'f [[u64; 2]],
    },
    Return(Option<Operand>),
    Unreachable,
    /// One that SPIR-V lacks, with its keyword and the name for its kind.
    Foreign {
        keyword: &'static str,
        kind: &'static str,
    },
}

impl Operand {
    /// A number that is too large still names no value.
    pub fn absolute(number: u64) -> Self {
        Self {
            number: number.try_into().unwrap_or(u32::MAX),
            ty: None,
        }
    }

    /// Distances to later values wrap at 32 bits.
    #[inline(always)]
    pub fn relative(base: u32, distance: u64) -> Self {
        Self {
            number: base.wrapping_sub(distance as u32),
            ty: None,
        }
    }
}

impl OperandFields<'_> {
    /// An operand whose type the instruction implies.
    #[inline(always)]
    pub fn untyped(&mut self) -> Result<Operand> {
        let field = self.fields.take()?;
        Ok(match self.base {
            Some(base) => Operand::relative(base, field),
            None => Operand::absolute(field),
        })
    }

    #[inline(always)]
    pub fn typed(&mut self) -> Result<Operand> {
        let Some(base) = self.base else {
            self.fields.take()?;
            return self.untyped();
        };
        let mut operand = self.untyped()?;
        if operand.number >= base {
            operand.ty = Some(self.ty()?);
        }
        Ok(operand)
    }

    /// An operand that follows its type.
    fn after_type(&mut self) -> Result<Operand> {
        let ty = Some(self.ty()?);
        Ok(Operand {
            ty,
            ..self.untyped()?
        })
    }

    #[inline(always)]
    pub fn ty(&mut self) -> Result<NodeId> {
        self.fields.take().map(NodeId::from_number)
    }

    #[inline(always)]
    pub fn number(&mut self) -> Result<u64> {
        self.fields.take()
    }

    /// Writers leave out flags that are all clear.
    #[inline(always)]
    fn flags(&mut self) -> u64 {
        self.fields.optional().unwrap_or(0)
    }

    pub fn is_empty(&self) -> bool {
        self.fields.is_empty()
    }

    #[inline(always)]
    fn alignment(&mut self) -> Result<u32> {
        stated_alignment(self.number()?)
    }

    /// The last fields of a load or store.
    #[inline(always)]
    fn manner(&mut self, code: u64) -> Result<Manner> {
        let (align, is_volatile) = (self.alignment()?, self.number()? != 0);
        let (mut ordering, mut scope) = (0, 0);
        if matches!(code, code::ATOMIC_LOAD | code::ATOMIC_STORE) {
            (ordering, scope) = (self.number()?, self.number()?);
        }
        Ok(Manner {
            align,
            is_volatile,
            ordering,
            scope,
        })
    }
}

#[inline(always)]
fn stated_alignment(field: u64) -> Result<u32> {
    match alignment(field)? {
        0 => Err(Error::damaged("an instruction lacks its alignment")),
        align => Ok(align),
    }
}

impl<'f> Instruction<'f> {
    /// `number` is the one that the instruction's value would get.
    #[inline(always)]
    pub fn decode(code: u64, fields: &'f [u64], number: u32) -> Result<Self> {
        let mut record = OperandFields {
            fields: Fields(fields),
            base: Some(number),
        };
        // Fields are taken in the order in which they are written here.
        Ok(match code {
            code::BINARY => Self::Binary {
                operands: [record.typed()?, record.untyped()?],
                opcode: record.number()?,
                flags: record.flags(),
            },
            code::COMPARE => Self::Compare {
                operands: [record.typed()?, record.untyped()?],
                predicate: record.number()?,
                flags: record.flags(),
            },
            code::CAST => Self::Cast {
                value: record.typed()?,
                ty: record.ty()?,
                opcode: record.number()?,
            },
            code::ADDRESS => Self::Address {
                flags: record.number()?,
                source: record.ty()?,
                operands: record,
            },
            code::LOAD | code::ATOMIC_LOAD => Self::Load {
                pointer: record.typed()?,
                ty: record.ty()?,
                manner: record.manner(code)?,
            },
            code::STORE | code::ATOMIC_STORE => Self::Store {
                pointer: record.typed()?,
                value: record.typed()?,
                manner: record.manner(code)?,
            },
            code::PHI => Self::Phi {
                ty: record.ty()?,
                // An odd field at the end holds flags.
                incoming: record.fields.0.as_chunks().0,
            },
            code::SELECT => {
                let (if_true, if_false) = (record.typed()?, record.untyped()?);
                Self::Select([record.typed()?, if_true, if_false])
            }
            code::EXTRACT_ELEMENT => Self::ExtractElement([record.typed()?, record.typed()?]),
            code::INSERT_ELEMENT => {
                Self::InsertElement([record.typed()?, record.untyped()?, record.typed()?])
            }
            code::SHUFFLE => Self::Shuffle([record.typed()?, record.untyped()?, record.typed()?]),
            code::CALL => Self::Call(call(record)?),
            code::BRANCH => match *fields {
                [target] => Self::Branch(target),
                [if_true, if_false, condition] => {
                    Self::BranchIf(Operand::relative(number, condition), [if_true, if_false])
                }
                _ => return Err(too_short()),
            },
            _ => Self::decode_rare(code, record)?,
        })
    }

    #[inline(never)]
    fn decode_rare(code: u64, mut record: OperandFields<'f>) -> Result<Self> {
        let foreign = |keyword, kind| Self::Foreign { keyword, kind };
        Ok(match code {
            code::NEGATE => match (record.typed()?, record.number()?) {
                (value, 0) => Self::Negate {
                    value,
                    flags: record.flags(),
                },
                _ => return Err(Error::damaged("an operator is unknown")),
            },
            code::FREEZE => Self::Freeze(record.typed()?),
            code::EXTRACT_VALUE => Self::ExtractValue(record.typed()?, record.fields.0),
            code::INSERT_VALUE => {
                Self::InsertValue([record.typed()?, record.typed()?], record.fields.0)
            }
            code::ALLOCA => alloca(record.fields.0)?,
            code::READ_MODIFY_WRITE => Self::Update {
                operands: [record.typed()?, record.typed()?],
                opcode: record.number()?,
                manner: Manner {
                    is_volatile: record.number()? != 0,
                    ordering: record.number()?,
                    scope: record.number()?,
                    align: record.alignment()?,
                },
            },
            code::COMPARE_EXCHANGE => compare_exchange(record)?,
            code::FENCE => Self::Fence {
                ordering: record.number()?,
                scope: record.number()?,
            },
            code::SWITCH => switch(record)?,
            code::RETURN if record.is_empty() => Self::Return(None),
            code::RETURN => Self::Return(Some(record.typed()?)),
            code::UNREACHABLE => Self::Unreachable,
            code::VA_ARG => Self::VaArg {
                list: record.after_type()?,
                ty: record.ty()?,
            },
            code::INDIRECT_BRANCH => foreign("indirectbr", "indirect branches"),
            code::CALL_BRANCH => foreign("callbr", "inline assembly that branches"),
            code::INVOKE => invoke(record)?,
            code::RESUME => Self::Resume(record.typed()?),
            code::LANDING_PAD => Self::LandingPad(record.ty()?),
            code::CLEANUP_RETURN => foreign("cleanupret", "exceptions"),
            code::CATCH_RETURN => foreign("catchret", "exceptions"),
            code::CATCH_PAD => foreign("catchpad", "exceptions"),
            code::CLEANUP_PAD => foreign("cleanuppad", "exceptions"),
            code::CATCH_SWITCH => foreign("catchswitch", "exceptions"),
            _ => return Err(Error::damaged(format!("the instruction {code} is unknown"))),
        })
    }
}

#[inline(always)]
fn call(mut record: OperandFields) -> Result<Call> {
    let (attributes, markers) = (record.number()?, record.number()?);
    let mut fast_math = 0;
    if markers & CALL_HAS_FAST_MATH != 0 {
        fast_math = record.number()?;
    }
    Ok(Call {
        attributes,
        convention: markers >> 1 & CONVENTION_BITS,
        must_be_tail: markers & CALL_MUST_BE_TAIL != 0,
        fast_math,
        signature: record.ty()?,
        callee: record.typed()?,
        arguments: record,
    })
}

fn invoke(mut record: OperandFields) -> Result<Instruction> {
    let (attributes, markers) = (record.number()?, record.number()?);
    let targets = [record.number()?, record.number()?];
    let call = Call {
        attributes,
        convention: markers & CONVENTION_BITS,
        fast_math: 0,
        must_be_tail: false,
        signature: record.ty()?,
        callee: record.typed()?,
        arguments: record,
    };
    Ok(Instruction::Invoke(call, targets))
}

fn alloca(fields: &[u64]) -> Result<Instruction<'static>> {
    let &[storage, _count_type, count, packed, ref space @ ..] = fields else {
        return Err(too_short());
    };
    // Three flags stand between the low and the high bits of the alignment.
    let align = packed & 0x1F | (packed >> 8 & 7) << 5;
    Ok(Instruction::Alloca {
        storage: NodeId::from_number(storage),
        count: Operand::absolute(count),
        align: stated_alignment(align)?,
        space: space.first().copied(),
    })
}

fn compare_exchange(mut record: OperandFields) -> Result<Instruction> {
    let operands = [record.typed()?, record.typed()?, record.untyped()?];
    let &[volatile, ordering, scope, failure, _weak, align, ..] = record.fields.0 else {
        return Err(too_short());
    };
    let manner = Manner {
        align: stated_alignment(align)?,
        is_volatile: volatile != 0,
        ordering,
        scope,
    };
    Ok(Instruction::CompareExchange {
        operands,
        manner,
        failure,
    })
}

fn switch(mut record: OperandFields) -> Result<Instruction> {
    let selector = record.after_type()?;
    let default = record.number()?;
    let (cases, []) = record.fields.0.as_chunks() else {
        return Err(too_short());
    };
    Ok(Instruction::Switch {
        selector,
        default,
        cases,
    })
}
