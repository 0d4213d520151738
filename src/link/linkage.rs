//! The linkage decorations that the output keeps.

use rspirv::spirv::{Capability, Decoration, LinkageType};

use super::LinkOptions;
use super::symbols::linkage_type;
use crate::spirv::module::Module;

/// Removes the linkage that the output has no use for, and the capability and extension with the last of it.
pub fn drop_unneeded(module: &mut Module, options: &LinkOptions) {
    let code = &module.code;
    module.annotations.retain(|&inst| {
        if !code.decorates(inst, Decoration::LinkageAttributes) {
            return true;
        }
        match linkage_type(code, inst) {
            Some(LinkageType::Import) => options.allow_partial_linkage,
            _ => options.create_library,
        }
    });
    let left: Vec<_> = module
        .decorated(Decoration::LinkageAttributes)
        .map(|inst| linkage_type(code, inst))
        .collect();
    if !left.contains(&Some(LinkageType::LinkOnceODR)) {
        module
            .extensions
            .retain(|&inst| code.string(inst, 1) != b"SPV_KHR_linkonce_odr");
    }
    // Without the capability, a module must have an entry point.
    if left.is_empty() && !module.entry_points.is_empty() {
        module.remove_capability(Capability::Linkage);
    } else {
        module.add_capability(Capability::Linkage);
    }
}
