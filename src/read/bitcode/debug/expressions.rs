//! Copies the DWARF expressions that say how a variable follows from an operand.

use super::Copier;
use crate::ir::debug::{Expression, ExpressionId, Operation};
use crate::read::bitcode::codes::metadata as code;
use crate::read::bitcode::metadata::{Memo, Node};

/// More operations than any compiler writes, and few enough for one instruction.
const MAX_OPERATIONS: usize = 1024;

/// DWARF's `DW_OP`, and from 0x1000 on LLVM's.
mod op {
    pub const DEREF: u64 = 0x06;
    pub const CONSTU: u64 = 0x10;
    pub const CONSTS: u64 = 0x11;
    pub const SWAP: u64 = 0x16;
    pub const XDEREF: u64 = 0x18;
    pub const MINUS: u64 = 0x1C;
    pub const PLUS: u64 = 0x22;
    pub const PLUS_UCONST: u64 = 0x23;
    pub const LIT0: u64 = 0x30;
    pub const LIT31: u64 = 0x4F;
    pub const BREG0: u64 = 0x70;
    pub const REGX: u64 = 0x90;
    pub const BREGX: u64 = 0x92;
    pub const DEREF_SIZE: u64 = 0x94;
    pub const STACK_VALUE: u64 = 0x9F;
    pub const FRAGMENT: u64 = 0x1000;
    pub const CONVERT: u64 = 0x1001;
    pub const TAG_OFFSET: u64 = 0x1002;
    pub const ENTRY_VALUE: u64 = 0x1003;
    pub const ARG: u64 = 0x1005;
    pub const EXTRACT_BITS_SEXT: u64 = 0x1006;
    pub const EXTRACT_BITS_ZEXT: u64 = 0x1007;
}

#[derive(Clone, Copy)]
pub struct CopiedExpression {
    pub id: ExpressionId,
    /// If not, SPIR-V lacks one of its operations, and the copy only names the fragment that is meant.
    pub is_complete: bool,
}

impl<'r> Copier<'_, 'r> {
    pub(super) fn expression(&mut self, node: Node<'r>) -> Option<CopiedExpression> {
        match node.memo().get() {
            Memo::Expression(known) => return Some(known),
            Memo::Unread if node.code() == code::EXPRESSION => node.memo().set(Memo::Unusable),
            _ => return None,
        }
        let (operations, is_complete) = parse(node.fields().get(1..)?)?;
        let copied = CopiedExpression {
            id: self.intern(operations),
            is_complete,
        };
        node.memo().set(Memo::Expression(copied));
        Some(copied)
    }

    /// The expression for what is stored where another one points.
    pub(super) fn dereferenced(&mut self, address: CopiedExpression) -> Option<CopiedExpression> {
        let operations = &self.state.info.expressions[address.id];
        if !self.allowance.grants::<Operation>(operations.len()) {
            return None;
        }
        let is_suffix = |operation: &Operation| {
            matches!(
                operation,
                Operation::StackValue | Operation::Fragment { .. }
            )
        };
        let end = operations
            .iter()
            .position(is_suffix)
            .unwrap_or(operations.len());
        let mut operations = operations.clone();
        operations.insert(end, Operation::Deref);
        Some(CopiedExpression {
            id: self.intern(operations),
            ..address
        })
    }

    fn intern(&mut self, operations: Expression) -> ExpressionId {
        let table = &mut self.state.info.expressions;
        *self
            .state
            .expressions
            .entry(operations)
            .or_insert_with_key(|operations| table.push(operations.clone()))
    }
}

/// The operations, and whether they are all there. None for a malformed expression.
fn parse(mut words: &[u64]) -> Option<(Expression, bool)> {
    let mut operations = Expression::new();
    let mut is_complete = true;
    while let Some(&opcode) = words.split_off_first() {
        let arguments = words.split_off(..argument_count(opcode))?;
        let copied = operation(opcode, arguments);
        if opcode == op::FRAGMENT && (copied.is_none() || !words.is_empty()) {
            return None;
        }
        is_complete &= copied.is_some();
        operations.extend(copied);
    }
    is_complete &= operations.len() <= MAX_OPERATIONS;
    if !is_complete {
        operations.retain(|operation| matches!(operation, Operation::Fragment { .. }));
    }
    Some((operations, is_complete))
}

fn argument_count(opcode: u64) -> usize {
    use op::*;
    match opcode {
        FRAGMENT | CONVERT | EXTRACT_BITS_SEXT | EXTRACT_BITS_ZEXT | BREGX => 2,
        CONSTU
        | CONSTS
        | PLUS_UCONST
        | BREG0..=REGX
        | DEREF_SIZE
        | TAG_OFFSET
        | ENTRY_VALUE
        | ARG => 1,
        _ => 0,
    }
}

fn operation(opcode: u64, arguments: &[u64]) -> Option<Operation> {
    let argument = |index: usize| u32::try_from(arguments[index]).ok();
    Some(match opcode {
        op::DEREF => Operation::Deref,
        op::PLUS => Operation::Plus,
        op::MINUS => Operation::Minus,
        op::PLUS_UCONST => Operation::PlusConstant(argument(0)?),
        op::SWAP => Operation::Swap,
        op::XDEREF => Operation::SpaceDeref,
        op::STACK_VALUE => Operation::StackValue,
        op::CONSTU => Operation::Constant(argument(0)?),
        op::LIT0..=op::LIT31 => Operation::Constant((opcode - op::LIT0) as u32),
        op::FRAGMENT => Operation::Fragment {
            offset: argument(0)?,
            bits: argument(1)?,
        },
        _ => return None,
    })
}
