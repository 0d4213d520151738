//! Declares `ClipDistance` and `CullDistance` exactly when their built-ins are used. Each demands a device feature.

use rspirv::spirv::{BuiltIn, Capability};

use super::block_uses::BuiltIns;
use crate::spirv::module::Module;

pub fn declare_used(module: &mut Module, built_ins: &BuiltIns, changes: &mut Vec<String>) {
    for (built_in, capability) in [
        (BuiltIn::ClipDistance, Capability::ClipDistance),
        (BuiltIn::CullDistance, Capability::CullDistance),
    ] {
        let is_used = built_ins.accessed.contains(&(built_in as u32));
        if module.set_capability(capability, is_used) {
            changes.push(format!(
                "{} the capability {capability:?}",
                if is_used { "add" } else { "remove" }
            ));
            // The capability implies Shader, and may have been all that did.
            if !is_used && module.set_capability(Capability::Shader, true) {
                changes.push("add the capability Shader".to_owned());
            }
        }
    }
}
