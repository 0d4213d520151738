//! Writes the solution into the module as types.

use super::Reasons;
use super::findings::Findings;
use super::resolve::Resolver;
use super::solver::Solver;
use super::terms::{Term, Terms};
use crate::ir::{Module, Signature, Subject, Type, TypeId, Types};

pub fn types(module: &mut Module, findings: &Findings, mut solver: Solver) -> Reasons {
    let subjects = explained_subjects(module, findings, &mut solver.terms);
    let mut resolver = Resolver::new(&mut module.types, solver);

    // The order of resolving decides where a cycle is cut, and members come first.
    let mut subject_types = Vec::with_capacity(subjects.len());
    for &(subject, term) in &subjects {
        subject_types.push((subject, resolver.type_of(term)));
    }
    for (global, terms) in module.globals.values_mut().zip(findings.globals.values()) {
        global.storage = resolver.type_of(terms.contents);
    }
    let functions = module.functions.values_mut();
    for (function, terms) in functions.zip(findings.functions.values()) {
        let parameters = terms.parameters.iter();
        let signature = Signature {
            parameters: parameters.map(|&term| resolver.type_of(term)).collect(),
            result: resolver.type_of(terms.result),
            variadic: false,
        };
        function.signature = resolver.types.function(signature);
    }
    for &(function, id, first_var) in &findings.values {
        let inst = &mut module.functions[function].body[id];
        let ty = inst.ty;
        inst.ty = resolver.type_of(Term { ty, first_var });
    }

    let mut reasons = Reasons::new();
    for (subject, term) in subjects {
        if let Some(evidence) = resolver.evidence(term) {
            reasons.push((subject, evidence));
        }
    }
    // Members change type last, since terms name them by their old types.
    for (subject, ty) in subject_types {
        if let Subject::Member(owner, offset) = subject {
            retype_member(&mut module.types, owner, offset, ty);
        }
    }
    reasons
}

/// The members of the structs that share their variables, and then the parameters of kernels.
fn explained_subjects(
    module: &Module,
    findings: &Findings,
    terms: &mut Terms,
) -> Vec<(Subject, Term)> {
    let types = &module.types;
    let mut subjects = Vec::new();
    let used_types: Vec<TypeId> = terms.used_types().collect();
    for ty in used_types {
        let Some(definition) = types.as_struct(ty) else {
            continue;
        };
        if types.holds_pointers(ty) && terms.is_shared(types, ty) {
            for member in &definition.members {
                subjects.push(Subject::Member(ty, member.offset));
            }
        }
    }
    for (_, body) in module.kernels() {
        for index in 0..module.functions[body].parameters.len() {
            subjects.push(Subject::Parameter(body, index as u32));
        }
    }
    let with_term = |subject| Some((subject, findings.term_of(types, terms, subject)?));
    subjects.into_iter().filter_map(with_term).collect()
}

fn retype_member(types: &mut Types, owner: TypeId, offset: u64, ty: TypeId) {
    if let Type::Struct(id) = types[owner]
        && let Some((index, _)) = types.part_at(owner, offset)
    {
        types.retype_member(id, index as usize, ty);
    }
}
