//! A constant decorated `WorkgroupSize` overrides `LocalSize` for every entry point of its module. After linking it
//! must not reach those of other inputs.

use hashbrown::{HashMap, HashSet};
use rspirv::spirv::{BuiltIn, Decoration, ExecutionMode, ExecutionModel, Op};

use super::Origins;
use crate::error::{Error, Result};
use crate::spirv::module::{Code, Id, Inst, Module, Replacements, literal, quoted, used};

/// Turns each such constant into `LocalSize` modes, unless all inputs agree on one.
pub fn localize(module: &mut Module, origins: &Origins, equal: &Replacements) -> Result<()> {
    let code = &module.code;
    let constants = module
        .annotations
        .iter()
        .filter(|&&inst| sets_size(code, inst))
        .map(|&inst| code[inst][1]);
    let by_input: HashMap<usize, Id> = constants.map(|id| (origins.index(id), id)).collect();
    let entries: Vec<(Inst, Option<Id>)> = (module.entry_points.iter())
        .filter(|&&entry| has_workgroups(code[entry][1]))
        .map(|&entry| (entry, by_input.get(&origins.index(code[entry][2])).copied()))
        .collect();
    let mut distinct: HashSet<Option<Id>> = HashSet::new();
    distinct.extend(by_input.values().map(|&id| Some(equal.get(id))));
    distinct.extend(
        entries
            .iter()
            .map(|&(_, constant)| constant.map(|id| equal.get(id))),
    );
    if distinct.len() <= 1 {
        return Ok(());
    }

    let mut sizes = Vec::new();
    for (entry, constant) in entries {
        let Some(constant) = constant else { continue };
        let size = fixed_size(code, constant).ok_or_else(|| {
            let name = quoted(&code.string(entry, 3));
            let message = format!(
                "the specialized WorkgroupSize of {name} would apply to other entry points too"
            );
            origins.blame(
                Error::unsupported(message).with_help("use LocalSizeId"),
                &[constant],
            )
        })?;
        sizes.push((code[entry][2], size));
    }
    set_local_sizes(module, sizes);
    Ok(())
}

/// Gives these entry points their sizes as modes, in place of every `WorkgroupSize`.
fn set_local_sizes(module: &mut Module, sizes: Vec<(Id, [u32; 3])>) {
    let code = &module.code;
    let resized: HashSet<Id> = sizes.iter().map(|&(function, _)| function).collect();
    let is_size =
        |mode| mode == ExecutionMode::LocalSize as u32 || mode == ExecutionMode::LocalSizeId as u32;
    module
        .execution_modes
        .retain(|&inst| !(resized.contains(&code[inst][1]) && is_size(code[inst][2])));
    module.annotations.retain(|&inst| !sets_size(code, inst));
    for (function, size) in sizes {
        let mode = [used(function), literal(ExecutionMode::LocalSize as u32)];
        let operands = mode.into_iter().chain(size.map(literal));
        let inst = module.code.add(Op::ExecutionMode, operands);
        module.execution_modes.push(inst);
    }
}

fn sets_size(code: &Code, annotation: Inst) -> bool {
    code.decorates(annotation, Decoration::BuiltIn)
        && code[annotation][3] == BuiltIn::WorkgroupSize as u32
        && code.definition(code[annotation][1]).op.is_constant()
}

fn has_workgroups(model: u32) -> bool {
    use ExecutionModel::*;
    matches!(
        ExecutionModel::from_u32(model),
        Some(GLCompute | Kernel | TaskNV | MeshNV | TaskEXT | MeshEXT)
    )
}

fn fixed_size(code: &Code, constant: Id) -> Option<[u32; 3]> {
    let &[_, _, _, x, y, z] = code.defined_as(constant, Op::ConstantComposite)? else {
        return None;
    };
    let extent = |id| u32::try_from(code.constant(id)?).ok();
    Some([extent(x)?, extent(y)?, extent(z)?])
}
