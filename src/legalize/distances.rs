//! Declares `ClipDistance` and `CullDistance` exactly when their built-ins are used. Each demands a device feature.

use rspirv::spirv::{BuiltIn, Capability};

use super::block_uses::BuiltIns;
use crate::spirv::module::Module;

pub fn declare_used(module: &mut Module, built_ins: &BuiltIns, changes: &mut Vec<String>) {
    for (built_in, capability) in [
        (BuiltIn::ClipDistance, Capability::ClipDistance),
        (BuiltIn::CullDistance, Capability::CullDistance),
    ] {
        if built_ins.accessed.contains(&(built_in as u32)) {
            if module.add_capability(capability) {
                changes.push(format!("add the capability {capability:?}"));
            }
        } else if module.remove_capability(capability) {
            changes.push(format!("remove the capability {capability:?}"));
            // The capability implies Shader, and may have been all that did.
            if module.add_capability(Capability::Shader) {
                changes.push("add the capability Shader".to_owned());
            }
        }
    }
}
