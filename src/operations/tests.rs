//! Compares each row with SPIR-V's grammar.

use rspirv::grammar::{self, ExtInstOp, LogicalOperand, OperandKind, OperandQuantifier};
use rspirv::spirv::Capability;

use super::signature::OperandType;
use super::{Operation, atomics, find};
use crate::ir::{Op, TypeId};

fn check_operands(name: &str, operation: &Operation, listed: &[LogicalOperand]) {
    let is_result = |kind| matches!(kind, OperandKind::IdResult | OperandKind::IdResultType);
    let listed: Vec<_> = listed.iter().filter(|each| !is_result(each.kind)).collect();
    let stated = &operation.signature[1..];
    let required = listed
        .iter()
        .filter(|each| each.quantifier == OperandQuantifier::One)
        .count();
    assert!((required..=listed.len()).contains(&stated.len()), "{name}");
    for (stated, listed) in stated.iter().zip(listed) {
        let agrees = match stated {
            OperandType::ScopeId => listed.kind == OperandKind::IdScope,
            OperandType::Semantics => listed.kind == OperandKind::IdMemorySemantics,
            OperandType::Literal => !format!("{:?}", listed.kind).starts_with("Id"),
            _ => listed.kind == OperandKind::IdRef,
        };
        assert!(agrees, "{name} has {stated:?} for {:?}", listed.kind);
    }
}

#[test]
fn core_rows_agree_with_the_grammar() {
    let mut rows = 0;
    for instruction in grammar::INSTRUCTION_TABLE.iter() {
        let Some(operation) = find(Op::Core(instruction.opcode)) else {
            continue;
        };
        rows += 1;
        let (name, listed) = (instruction.opname, instruction.capabilities);
        check_operands(name, &operation, instruction.operands);
        let mut kinds = instruction.operands.iter().map(|operand| operand.kind);
        let has_result = kinds.next() == Some(OperandKind::IdResultType);
        assert_eq!(
            operation.signature[0] != OperandType::Void,
            has_result,
            "{name}"
        );

        let is_always_there = listed.is_empty()
            || listed.contains(&Capability::Kernel)
            || listed.contains(&Capability::Addresses);
        let for_floats = atomics::capability(instruction.opcode, TypeId::F32);
        match operation.capability.or(for_floats) {
            Some(capability) => assert!(listed.contains(&capability), "{name}"),
            // A quirk that chooses between instructions asks for the capability of its choice.
            None => assert!(
                is_always_there || operation.capability_rule.is_some() || operation.quirk.is_some(),
                "{name}"
            ),
        }
    }
    assert!(rows > 200);
}

#[test]
fn opencl_rows_agree_with_the_grammar() {
    for instruction in grammar::OPENCL_STD_100_INSTRUCTION_TABLE.iter() {
        let ExtInstOp::OpenclStd100(op) = instruction.opcode else {
            panic!("{} is of another set", instruction.opname);
        };
        let operation = find(Op::OpenCl(op)).expect("all of OpenCL.std has rows");
        check_operands(instruction.opname, &operation, instruction.operands);
    }
}
