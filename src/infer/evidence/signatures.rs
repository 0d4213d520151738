//! The pointees that `kernel_arg_base_type` names, such as `float4*` and `struct Tree*`.

use super::drafts::{Built, Drafts, SourceType};
use super::{Evidence, c_names};
use crate::infer::findings::Findings;
use crate::infer::solver::{Choice, Rank, Solver};
use crate::infer::terms::Var;
use crate::ir::{Metadata, Module, Types};

/// The variable of each parameter whose pointee is named, with that pointee.
pub struct Signatures(Vec<(Var, SourceType)>);

impl Signatures {
    pub fn new(module: &mut Module, findings: &Findings, drafts: &mut Drafts) -> Self {
        let types = &mut module.types;
        let mut pointees = Vec::new();
        // Not only kernels: clang gives the callable copy of a kernel the same metadata.
        for (id, function) in module.functions.iter() {
            let Some(names) = function.metadata.get("kernel_arg_base_type") else {
                continue;
            };
            for (name, term) in names.iter().zip(&findings.functions[id].parameters) {
                if types.space(term.ty).is_some()
                    && let Some(name) = pointee_name(name)
                    && let Some(pointee) = type_named(types, drafts, name)
                {
                    pointees.push((term.first_var, pointee));
                }
            }
        }
        Self(pointees)
    }

    pub fn pointees(&self) -> &[(Var, SourceType)] {
        &self.0
    }

    pub fn offer(&self, types: &Types, built: &Built, solver: &mut Solver) {
        for &(var, pointee) in &self.0 {
            let Some(ty) = built.type_of(pointee) else {
                continue;
            };
            let choice = Choice::new(solver.terms.fresh(types, ty), Evidence::KernelSignature);
            solver.offer(types, var, choice, Rank::Signature);
        }
    }
}

/// `int` for `int*`.
fn pointee_name(pointer: &Metadata) -> Option<&[u8]> {
    Some(pointer.as_text()?.strip_suffix(b"*")?.trim_ascii())
}

/// The type that clang prints as `name`.
fn type_named(types: &mut Types, drafts: &mut Drafts, name: &[u8]) -> Option<SourceType> {
    if name.is_empty() {
        return None;
    }
    if let Some(ty) = c_names::scalar(name).or_else(|| c_names::vector(types, name)) {
        return Some(SourceType::Known(ty));
    }
    if let Some(tag) = name.strip_prefix(b"struct ") {
        return drafts.with_tag_or_new(types, tag);
    }
    // A bare name may be an enum's or `void`, and a union's members overlap, so neither is rebuilt.
    drafts.with_tag(types, name.strip_prefix(b"union ").unwrap_or(name))
}
