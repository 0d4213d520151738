//! The variables that a shader has and a kernel has not.

use rspirv::spirv;

use crate::ir::{Decoration, Global, Linkage, Module, Space, TypeId, Value};

/// Adds a variable that has no initial value, and gives its address.
pub fn add(
    module: &mut Module,
    name: &[u8],
    space: Space,
    storage: TypeId,
    decorations: Vec<Decoration>,
) -> Value {
    let global = module.globals.push(Global {
        name: name.into(),
        storage,
        space,
        initializer: None,
        linkage: Linkage::Internal,
        read_only: false,
        align: 0,
        metadata: Default::default(),
        decorations,
    });
    module.address_of_global(global)
}

/// The decorations of a descriptor.
pub fn binding(set: u32, binding: u32) -> Vec<Decoration> {
    vec![
        Decoration::new(spirv::Decoration::DescriptorSet, &[set]),
        Decoration::new(spirv::Decoration::Binding, &[binding]),
    ]
}
