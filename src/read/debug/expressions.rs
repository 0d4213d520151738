//! Copies the DWARF expressions that say how a variable follows from an operand.

use hashbrown::HashMap;

use super::entities::Entities;
use super::nodes::{Node, NodeKind};
use crate::ir::debug::{Expression, ExpressionId, Operation};

/// More operations than any compiler writes, and few enough for one instruction.
const MAX_OPERATIONS: usize = 1024;

#[derive(Clone, Copy)]
pub struct Copied {
    pub id: ExpressionId,
    /// If not, SPIR-V lacks one of its operations, and the copy only names the fragment that is meant.
    pub is_complete: bool,
}

#[derive(Default)]
pub struct Expressions<'m> {
    by_node: HashMap<Node<'m>, Option<Copied>>,
    by_operations: HashMap<Expression, ExpressionId>,
}

impl<'m> Expressions<'m> {
    pub fn copy(&mut self, entities: &mut Entities<'m>, node: Node<'m>) -> Option<Copied> {
        if let Some(&known) = self.by_node.get(&node) {
            return known;
        }
        let copied = self.copy_new(entities, node);
        self.by_node.insert(node, copied);
        copied
    }

    fn copy_new(&mut self, entities: &mut Entities<'m>, node: Node<'m>) -> Option<Copied> {
        if !matches!(node.kind(), NodeKind::LLVMDIExpressionMetadataKind) {
            return None;
        }
        let printed = node.printed(entities.llvm, &node.operands(entities.llvm));
        let words: Vec<&str> = printed
            .arguments()
            .split(", ")
            .filter(|word| !word.is_empty())
            .collect();
        let (operations, is_complete) = match parse(&words) {
            Some(operations) if operations.len() <= MAX_OPERATIONS => (operations, true),
            _ => {
                let fragment = words.iter().position(|&word| word == "DW_OP_LLVM_fragment");
                (parse(&words[fragment.unwrap_or(words.len())..])?, false)
            }
        };
        let add = |operations: &Expression| entities.info.expressions.push(operations.clone());
        let id = *self.by_operations.entry(operations).or_insert_with_key(add);
        Some(Copied { id, is_complete })
    }
}

/// LLVM prints an invalid expression as bare numbers, which are no operations.
fn parse(words: &[&str]) -> Option<Expression> {
    let mut words = words.iter();
    let mut operations = Expression::new();
    while let Some(&word) = words.next() {
        let mut number = || words.next()?.parse().ok();
        operations.push(match word {
            "DW_OP_deref" => Operation::Deref,
            "DW_OP_plus" => Operation::Plus,
            "DW_OP_minus" => Operation::Minus,
            "DW_OP_plus_uconst" => Operation::PlusConstant(number()?),
            "DW_OP_swap" => Operation::Swap,
            "DW_OP_xderef" => Operation::SpaceDeref,
            "DW_OP_stack_value" => Operation::StackValue,
            "DW_OP_constu" => Operation::Constant(number()?),
            "DW_OP_LLVM_fragment" => Operation::Fragment {
                offset: number()?,
                bits: number()?,
            },
            _ => Operation::Constant(word.strip_prefix("DW_OP_lit")?.parse().ok()?),
        });
    }
    Some(operations)
}
