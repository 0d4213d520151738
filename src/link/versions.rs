//! What an older input may hold and the version of the output no longer has.

use hashbrown::HashSet;
use rspirv::spirv::{Capability, Decoration, Dim, Op, StorageClass};

use super::Origins;
use crate::error::{Error, Result};
use crate::spirv::module::{Code, Id, Inst, Module, Word, result, used};
use crate::spirv::requirements::Version;

/// The first version without each instruction, and one that the specification gives the same meaning.
const SUCCESSORS: [(Version, Op, Op); 2] = [
    (
        Version::V1_4,
        Op::AtomicCompareExchangeWeak,
        Op::AtomicCompareExchange,
    ),
    (Version::V1_6, Op::LessOrGreater, Op::FOrdNotEqual),
];

/// Something that has no replacement.
struct Removal {
    since: Version,
    /// Finds the ids that have it.
    find: fn(&Module) -> Vec<Id>,
    /// For an id without a name.
    subject: &'static str,
    fault: &'static str,
}

const REMOVALS: [Removal; 3] = [
    Removal {
        since: Version::V1_4,
        find: buffer_blocks,
        subject: "a struct",
        fault: "is a BufferBlock",
    },
    Removal {
        since: Version::V1_5,
        find: private_variables_with_layout,
        subject: "a variable",
        fault: "is private memory with an explicit layout",
    },
    Removal {
        since: Version::V1_6,
        find: sampled_buffers,
        subject: "a type",
        fault: "is a sampled image of a buffer",
    },
];

pub fn upgrade(module: &mut Module, origins: &Origins) -> Result<()> {
    for removal in &REMOVALS {
        refuse(module, origins, removal)?;
    }
    for (since, old, new) in SUCCESSORS {
        if module.version >= since.word() {
            replace_opcode(module, old, new);
        }
    }
    if module.version >= Version::V1_6.word() {
        separate_equal_labels(module);
    }
    Ok(())
}

fn refuse(module: &Module, origins: &Origins, removal: &Removal) -> Result<()> {
    let Removal { since, fault, .. } = removal;
    if module.version < since.word() {
        return Ok(());
    }
    let is_older = |&id: &Id| origins.input(id).version < since.word();
    let Some(id) = (removal.find)(module).into_iter().find(is_older) else {
        return Ok(());
    };
    let name = module.describe(id);
    let name = name.as_deref().unwrap_or(removal.subject);
    let error = Error::unsupported(format!(
        "{name} {fault}, which SPIR-V {since} and later do not have"
    ));
    let error = error.with_help("compile all the inputs for one version");
    Err(origins.blame(error, &[id]))
}

fn buffer_blocks(module: &Module) -> Vec<Id> {
    let decorations = module.decorated(Decoration::BufferBlock);
    decorations.map(|inst| module.code[inst][1]).collect()
}

fn sampled_buffers(module: &Module) -> Vec<Id> {
    let code = &module.code;
    let is_buffer = |image: Id| {
        code.defined_as(image, Op::TypeImage)
            .is_some_and(|words| words[3] == Dim::DimBuffer as u32)
    };
    let globals = module.globals.iter();
    globals
        .filter(|&&inst| inst.op == Op::TypeSampledImage && is_buffer(code[inst][2]))
        .map(|&inst| code[inst][1])
        .collect()
}

/// This rule is Vulkan's, so kernels are exempt.
fn private_variables_with_layout(module: &Module) -> Vec<Id> {
    if !module.declares(Capability::Shader) {
        return Vec::new();
    }
    let code = &module.code;
    let laid_out = types_with_layout(module);
    let insts = module.globals.iter().copied();
    let mut variables = Vec::new();
    for inst in insts.chain(module.function_instructions()) {
        if let (Op::Variable, &[_, pointer, id, class, ..]) = (inst.op, &code[inst])
            && let Some(StorageClass::Function | StorageClass::Private) =
                StorageClass::from_u32(class)
            && let Some(storage) = code.pointee(pointer)
            && laid_out.contains(&storage)
        {
            variables.push(id);
        }
    }
    variables
}

/// The arrays and structs that have offsets or strides, or hold one that has.
fn types_with_layout(module: &Module) -> HashSet<Id> {
    use Decoration::{ArrayStride, Block, ColMajor, MatrixStride, Offset, RowMajor};
    let code = &module.code;
    let mut decorated = HashSet::new();
    for &inst in &module.annotations {
        let kind = match inst.op {
            Op::Decorate => code[inst][2],
            Op::MemberDecorate => code[inst][3],
            _ => continue,
        };
        if let Some(ArrayStride | Block | ColMajor | MatrixStride | Offset | RowMajor) =
            Decoration::from_u32(kind)
        {
            decorated.insert(code[inst][1]);
        }
    }
    let mut types = HashSet::new();
    for &inst in &module.globals {
        if matches!(inst.op, Op::TypeArray | Op::TypeStruct)
            && (decorated.contains(&code[inst][1])
                || code.uses(inst).any(|part| types.contains(&part)))
        {
            types.insert(code[inst][1]);
        }
    }
    types
}

fn replace_opcode(module: &mut Module, old: Op, new: Op) {
    let functions = module.functions.iter_mut();
    for inst in functions.flat_map(|function| &mut function.insts) {
        if inst.op == old {
            let operands: Vec<Word> = module.code.operands(*inst).collect();
            *inst = module.code.add(new, operands);
        }
    }
}

/// From 1.6 on, a conditional branch has two different targets.
fn separate_equal_labels(module: &mut Module) {
    let code = &mut module.code;
    for function in &mut module.functions {
        let mut insts: Vec<Inst> = Vec::with_capacity(function.insts.len());
        for &inst in &function.insts {
            if inst.op != Op::BranchConditional || code[inst][2] != code[inst][3] {
                insts.push(inst);
                continue;
            }
            let (condition, target) = (code[inst][1], code[inst][2]);
            let previous = insts.iter().rfind(|inst| !inst.is_line());
            if previous.is_some_and(|inst| inst.op == Op::SelectionMerge)
                && let Some(boolean) = code.type_of(condition)
            {
                let (constant, always) = code.add_value(Op::ConstantTrue, boolean, []);
                module.globals.push(constant);
                insts.extend(one_way_selection(code, always, target));
            } else {
                insts.push(code.add(Op::Branch, [used(target)]));
            }
        }
        function.insts = insts;
    }
}

/// A selection has to keep its conditional branch, since branches inside it may count on its merge
/// block. The other way leads nowhere, so no phi changes.
fn one_way_selection(code: &mut Code, always: Id, target: Id) -> [Inst; 3] {
    let nowhere = code.fresh_id();
    [
        code.add(Op::BranchConditional, [always, target, nowhere].map(used)),
        code.add(Op::Label, [result(nowhere)]),
        code.add(Op::Unreachable, []),
    ]
}
