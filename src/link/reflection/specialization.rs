//! Gives the specialization constants that the host sets the lowest ids that no input's own constants have.

use hashbrown::{HashMap, HashSet};
use rspirv::spirv::{Decoration, NonsemanticClspvreflectionOp as Fact, Op};

use super::{Shader, records};
use crate::reflect::reflection::{ArgumentKind, Reflection};
use crate::spirv::module::Inst;

/// What the host sets a constant to.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Purpose {
    WorkgroupSize { dimension: usize },
    WorkDim,
    SubgroupMaxSize,
    LocalLength { input: usize, old_id: u32 },
}

pub fn share(shaders: &mut [Shader]) {
    let purposes: Vec<_> = shaders.iter().map(purposes).collect();
    let mut own_ids = HashSet::new();
    for (shader, purposes) in shaders.iter().zip(&purposes) {
        let reflected: HashSet<u32> = purposes.iter().map(|&(id, _)| id).collect();
        let ids = decorations(shader).map(|inst| shader.module.code[inst][3]);
        own_ids.extend(ids.filter(|id| !reflected.contains(id)));
    }
    let mut free_ids = (0..).filter(|id| !own_ids.contains(id));
    let mut shared_ids = HashMap::new();
    let keeps_defaults = all_require_one_size(shaders);
    for (shader, purposes) in shaders.iter_mut().zip(purposes) {
        if !keeps_defaults {
            reset_default_size(shader);
        }
        let mut new_ids = HashMap::new();
        for (old, purpose) in purposes {
            let fresh = || free_ids.next().expect("ids outnumber constants");
            new_ids.insert(old, *shared_ids.entry(purpose).or_insert_with(fresh));
        }
        let new = |old| new_ids.get(&old).copied().unwrap_or(old);
        for decoration in decorations(shader).collect::<Vec<_>>() {
            let id = &mut shader.module.code[decoration][3];
            *id = new(*id);
        }
        records::renumber(shader.module, positions_of_ids, new);
    }
}

fn positions_of_ids(fact: Fact) -> &'static [usize] {
    match fact {
        Fact::SpecConstantWorkgroupSize => &[0, 1, 2],
        Fact::SpecConstantWorkDim | Fact::SpecConstantSubgroupMaxSize => &[0],
        Fact::ArgumentWorkgroup => &[2],
        _ => &[],
    }
}

fn decorations(shader: &Shader) -> impl Iterator<Item = Inst> {
    shader.module.decorated(Decoration::SpecId)
}

/// Each id that the reflection names.
fn purposes(shader: &Shader) -> Vec<(u32, Purpose)> {
    let Reflection {
        spec_constants: ids,
        kernels,
        ..
    } = &shader.reflection;
    let mut purposes = Vec::new();
    for (dimension, &id) in ids.workgroup_size.iter().flatten().enumerate() {
        purposes.push((id, Purpose::WorkgroupSize { dimension }));
    }
    purposes.extend(ids.work_dim.zip(Some(Purpose::WorkDim)));
    purposes.extend(ids.subgroup_max_size.zip(Some(Purpose::SubgroupMaxSize)));
    for argument in kernels.iter().flat_map(|kernel| &kernel.arguments) {
        if let ArgumentKind::Local { spec_id, .. } = argument.kind {
            let (input, old_id) = (shader.index, spec_id);
            purposes.push((old_id, Purpose::LocalLength { input, old_id }));
        }
    }
    purposes
}

fn all_require_one_size(shaders: &[Shader]) -> bool {
    let kernels = shaders.iter().flat_map(|each| &each.reflection.kernels);
    let sizes: HashSet<_> = kernels.map(|each| each.required_workgroup_size).collect();
    let all_have_kernels = !shaders
        .iter()
        .any(|each| each.reflection.kernels.is_empty());
    all_have_kernels && sizes.len() == 1
}

/// With equal defaults, the inputs' `WorkgroupSize` constants become one.
fn reset_default_size(shader: &mut Shader) {
    let size_ids = shader.reflection.spec_constants.workgroup_size;
    for decoration in decorations(shader).collect::<Vec<_>>() {
        let code = &mut shader.module.code;
        let constant = code.definition(code[decoration][1]);
        let is_size = size_ids.is_some_and(|ids| ids.contains(&code[decoration][3]));
        if is_size && constant.op == Op::SpecConstant {
            code[constant][3] = 1;
        }
    }
}
