//! rspirv's grammar tables, indexed by number. Its own lookups are linear searches.

use std::sync::LazyLock;

use rspirv::dr;
use rspirv::grammar::{
    self, BaseInstruction, ExtendedInstruction, Instruction, LogicalOperand, OperandKind,
};
use rspirv::spirv;

use super::unlisted;

type Index<Op> = Vec<Option<&'static BaseInstruction<'static, Op>>>;

fn index<Op: Copy + Into<u32>>(
    table: impl Iterator<Item = &'static BaseInstruction<'static, Op>>,
) -> Index<Op> {
    let mut index = Index::new();
    for entry in table {
        let number = entry.opcode.into() as usize;
        if number >= index.len() {
            index.resize(number + 1, None);
        }
        index[number].get_or_insert(entry);
    }
    index
}

pub fn instruction(opcode: u32) -> Option<&'static Instruction<'static>> {
    static INDEX: LazyLock<Index<spirv::Op>> = LazyLock::new(|| {
        let mut index = index(grammar::INSTRUCTION_TABLE.iter());
        for row in &unlisted::INSTRUCTIONS {
            index[usize::from(row.opcode)].get_or_insert(&row.grammar);
        }
        index
    });
    *INDEX.get(opcode as usize)?
}

/// A set of extended instructions.
pub struct ExtendedSet {
    /// Every operand in such a set is an id, so it can be read without a grammar.
    pub non_semantic: bool,
    index: Index<grammar::ExtInstOp>,
}

impl ExtendedSet {
    pub fn named(name: &str) -> Self {
        let index = grammar::ext_inst_table(name)
            .map(|table| index(table.iter()))
            .unwrap_or_default();
        Self {
            non_semantic: name.starts_with("NonSemantic."),
            index,
        }
    }

    pub fn instruction(&self, number: u32) -> Option<&'static ExtendedInstruction<'static>> {
        *self.index.get(number as usize)?
    }
}

/// Whether values of this kind are masks whose bits may bring operands of their own.
pub fn is_mask_with_parameters(kind: OperandKind) -> bool {
    use OperandKind::*;
    matches!(
        kind,
        ImageOperands | LoopControl | MemoryAccess | TensorAddressingOperands | TensorOperands
    )
}

/// The operands that follow a decoration, an execution mode or one bit of a mask, if the grammar knows it.
pub fn parameters(kind: OperandKind, value: u32) -> Option<Vec<LogicalOperand>> {
    let operand: dr::Operand = match kind {
        OperandKind::Decoration => spirv::Decoration::from_u32(value)?.into(),
        OperandKind::ExecutionMode => spirv::ExecutionMode::from_u32(value)?.into(),
        OperandKind::ImageOperands => spirv::ImageOperands::from_bits(value)?.into(),
        OperandKind::LoopControl => spirv::LoopControl::from_bits(value)?.into(),
        OperandKind::MemoryAccess => spirv::MemoryAccess::from_bits(value)?.into(),
        OperandKind::TensorAddressingOperands => {
            spirv::TensorAddressingOperands::from_bits(value)?.into()
        }
        OperandKind::TensorOperands => spirv::TensorOperands::from_bits(value)?.into(),
        _ => return None,
    };
    Some(operand.additional_operands())
}

/// The set bits of a mask, lowest first, which is the order of their operands.
pub fn bits(mask: u32) -> impl Iterator<Item = u32> {
    let without_lowest = |&rest: &u32| Some(rest & rest.wrapping_sub(1));
    std::iter::successors(Some(mask), without_lowest)
        .take_while(|&rest| rest != 0)
        .map(|rest| 1 << rest.trailing_zeros())
}

pub fn is_atomic(op: spirv::Op) -> bool {
    use spirv::Op;
    (Op::AtomicLoad..=Op::AtomicXor).contains(&op)
        || matches!(
            op,
            Op::AtomicFlagTestAndSet
                | Op::AtomicFlagClear
                | Op::AtomicFAddEXT
                | Op::AtomicFMinEXT
                | Op::AtomicFMaxEXT
        )
}
