//! Calls of `__spirv_*` functions with arbitrary types must be translated or refused, without a panic.

use llvm2spv::{Options, Version};
use rspirv::grammar::{
    INSTRUCTION_TABLE, LogicalOperand, OPENCL_STD_100_INSTRUCTION_TABLE, OperandKind,
};

const ROUNDS: usize = 8;
const TYPES: &[&str] = &[
    "i32",
    "i32",
    "i32",
    "i32",
    "i1",
    "i64",
    "float",
    "<4 x i8>",
    "<3 x i64>",
    "<2 x float>",
    "{ i32, i32 }",
    "ptr",
    "ptr addrspace(1)",
    "ptr addrspace(4)",
    "target(\"spirv.Event\")",
];

/// A module with one call that has about the right number of arguments.
fn module(random: &mut fastrand::Rng, name: &str, operands: usize) -> String {
    let count = (operands + random.usize(..5) / 4).saturating_sub(random.usize(..5) / 3);
    // Most instructions want one type in several places.
    let favourite = TYPES[random.usize(..TYPES.len())];
    let mut some_type = || match random.u8(..3) {
        0 => TYPES[random.usize(..TYPES.len())],
        _ => favourite,
    };
    let types: Vec<&str> = (0..count).map(|_| some_type()).collect();
    let result = some_type();
    let result = if random.u8(..4) == 0 { "void" } else { result };
    let parameters: Vec<String> = types
        .iter()
        .enumerate()
        .map(|(index, ty)| format!("{ty} %a{index}"))
        .collect();
    let constant_or = |parameter: &String| {
        if parameter.starts_with("i32") && random.bool() {
            format!("i32 {}", random.u32(..8))
        } else {
            parameter.clone()
        }
    };
    let arguments: Vec<String> = parameters.iter().map(constant_or).collect();
    let call = format!("call {result} @__spirv_{name}({})", arguments.join(", "));
    let body = if result == "void" {
        format!("{call}\nret void")
    } else {
        format!("%r = {call}\nret {result} %r")
    };
    format!(
        "target triple = \"spir64\"\ndeclare {result} @__spirv_{name}({})\ndefine {result} @f({}) {{\n{body}\n}}",
        types.join(", "),
        parameters.join(", ")
    )
}

fn arguments(operands: &[LogicalOperand]) -> usize {
    operands
        .iter()
        .filter(|operand| {
            !matches!(
                operand.kind,
                OperandKind::IdResult | OperandKind::IdResultType
            )
        })
        .count()
}

#[test]
fn no_call_panics() {
    let core = INSTRUCTION_TABLE
        .iter()
        .map(|op| (op.opname.to_owned(), arguments(op.operands)));
    let extended = OPENCL_STD_100_INSTRUCTION_TABLE
        .iter()
        .map(|op| (format!("ocl_{}", op.opname), op.operands.len()));
    let others = [
        ("BuiltInGlobalSize", 1),
        ("BuiltInWorkDim", 0),
        ("BuildNDRange_2D", 3),
    ];
    let (mut random, mut translated) = (fastrand::Rng::with_seed(4), 0);
    let options = [
        Options::new().max_version(Version::V1_0),
        Options::new().extension("all", true),
    ];
    for (name, operands) in core
        .chain(extended)
        .chain(others.map(|(name, operands)| (name.to_owned(), operands)))
    {
        for options in options.iter().cycle().take(ROUNDS) {
            let text = module(&mut random, &name, operands);
            let outcome =
                std::panic::catch_unwind(|| llvm2spv::translate(text.as_bytes(), options).is_ok());
            translated += usize::from(outcome.unwrap_or_else(|_| panic!("the input was:\n{text}")));
        }
    }
    assert!(
        translated > 100,
        "only {translated} calls got past the checks"
    );
}
