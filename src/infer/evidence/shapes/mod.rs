//! Rebuilds recursive structs that no metadata describes, from the accesses alone.
//!
//! ```c
//! for (p = first; p; p = *(void **)(p + 8))    // struct { int at0; Self *at8; }
//!   sum += *(int *)p;
//! ```
//!
//! [`classes`] finds the pointers that point to the same kind of object, and the fields of each kind.
//! Where a pointer among those leads back to its own class, [`layout`] makes structs of the classes
//! around it. Each pointer of a class is offered its struct, and takes it if it fits.

mod classes;
mod layout;

use hashbrown::{HashMap, HashSet};

use super::Evidence;
use super::drafts::{DraftId, Drafts, SourceType};
use super::signatures::Signatures;
use super::struct_index;
use crate::infer::findings::Findings;
use crate::infer::solver::{Choice, Rank, Solver, Use};
use crate::infer::terms::Var;
use crate::ir::components::components;
use crate::ir::{IdVec, Module, Packing, TypeId, Types};
use classes::Classes;

/// What other evidence says that a pointer points to, weakest first.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Prior {
    /// A struct of which a kernel's signature gives only the name.
    Named(DraftId),
    Struct(TypeId),
    /// TBAA describes its members, and will make its own offers.
    Described,
}

pub fn offer(
    module: &mut Module,
    findings: &Findings,
    signatures: &Signatures,
    drafts: &mut Drafts,
    solver: &mut Solver,
) {
    let loads_pointers = followed_roots(&module.types, solver).next().is_some();
    if module.had_typed_pointers || !loads_pointers {
        return;
    }
    let priors = priors(module, findings, signatures, drafts, solver);
    let types = &mut module.types;
    if is_all_explained(types, solver, &priors) {
        return;
    }
    let classes = Classes::of(types, solver, &same_structs(&priors));
    let mut strongest: HashMap<Var, Prior> = HashMap::new();
    for (var, prior) in priors {
        let known = strongest.entry(classes.class_of(var)).or_insert(prior);
        if prior.strength(types) > known.strength(types) {
            *known = prior;
        }
    }
    let packed: HashSet<Var> = findings
        .underaligned
        .iter()
        .map(|&var| classes.class_of(var))
        .collect();

    let mut offers = IdVec::filled(classes.len(), None);
    for (number, class) in (1..).zip(records(&classes)) {
        let draft = match strongest.get(&class) {
            Some(Prior::Described) => continue,
            Some(&Prior::Struct(ty)) => {
                offers[class] = Some((ty, Rank::Scalar));
                continue;
            }
            Some(&Prior::Named(draft)) => Some(draft),
            None => None,
        };
        let name = match draft {
            Some(draft) => drafts.name(draft).clone(),
            None => struct_index::new_name(format!("Record{number}").as_bytes()),
        };
        let packing = if packed.contains(&class) {
            Packing::Packed
        } else {
            Packing::Natural
        };
        let Some(ty) = layout::build(types, &classes, class, name, packing) else {
            continue;
        };
        if let Some(draft) = draft {
            drafts.settle(draft, ty);
        }
        offers[class] = Some((ty, Rank::Recovered));
    }
    for var in offers.ids() {
        if let Some((ty, rank)) = offers[classes.class_of(var)] {
            let choice = Choice::new(solver.terms.fresh(types, ty), Evidence::Shape);
            solver.offer(types, var, choice, rank);
        }
    }
}

impl Prior {
    /// Of two structs the larger wins, since it may start with the other.
    fn strength(self, types: &Types) -> u64 {
        match self {
            Self::Named(_) => 0,
            Self::Struct(ty) => 1 + types.size(ty),
            Self::Described => u64::MAX,
        }
    }
}

/// The pointers through which another pointer is loaded or stored. Without one there is no cycle.
fn followed_roots(types: &Types, solver: &Solver) -> impl Iterator<Item = Var> {
    solver.uses().filter_map(|(place, usage)| match usage {
        Use::Read(value) | Use::Write(value) if types.space(value.ty).is_some() => Some(place.root),
        _ => None,
    })
}

/// Whether every pointer in memory is a member of a struct that other evidence describes.
fn is_all_explained(types: &Types, solver: &Solver, priors: &[(Var, Prior)]) -> bool {
    let mut is_explained = IdVec::filled(solver.terms.len(), false);
    for &(var, prior) in priors {
        is_explained[var] |= !matches!(prior, Prior::Named(_));
    }
    followed_roots(types, solver).all(|root| is_explained[root])
}

fn priors(
    module: &Module,
    findings: &Findings,
    signatures: &Signatures,
    drafts: &Drafts,
    solver: &Solver,
) -> Vec<(Var, Prior)> {
    let mut priors = Vec::new();
    let mut pointees: Vec<(Var, TypeId)> = solver.proposed_pointees().collect();
    for &(var, pointee) in signatures.pointees() {
        match pointee {
            SourceType::Known(ty) => pointees.push((var, ty)),
            SourceType::Draft(draft) if drafts.is_only_named(draft) => {
                priors.push((var, Prior::Named(draft)))
            }
            SourceType::Draft(_) => priors.push((var, Prior::Described)),
        }
    }
    for (var, ty) in pointees {
        if module.types.as_struct(ty).is_some() {
            priors.push((var, Prior::Struct(ty)));
        }
    }
    for access in &findings.tagged {
        let tag = module.hints.tags[access.tag];
        if tag.base != tag.scalar {
            priors.push((access.place.root, Prior::Described));
        }
    }
    priors
}

/// Pairs of pointers that are said to point to one struct.
fn same_structs(priors: &[(Var, Prior)]) -> Vec<(Var, Var)> {
    let mut firsts = HashMap::new();
    let structs = priors
        .iter()
        .filter(|(_, prior)| *prior != Prior::Described);
    structs
        .map(|&(var, prior)| (*firsts.entry(prior).or_insert(var), var))
        .collect()
}

/// The classes that should be structs: those on a cycle of pointers, and those of the same data
/// structure whose fields differ. A table of pointers on the way stays a pointer to a pointer.
fn records(classes: &Classes) -> Vec<Var> {
    let components = components(classes.len(), |class| {
        classes.pointees(class).collect::<Vec<Var>>()
    });
    let is_on_cycle = |class| {
        classes
            .pointees(class)
            .any(|pointee| components[pointee] == components[class])
    };
    let all = || (0..classes.len()).map(Var::at);

    let mut neighbours: HashMap<Var, Vec<Var>> = HashMap::new();
    for class in all() {
        for pointee in classes.pointees(class) {
            neighbours.entry(class).or_default().push(pointee);
            neighbours.entry(pointee).or_default().push(class);
        }
    }
    let mut is_near_cycle = IdVec::filled(classes.len(), false);
    let mut pending: Vec<Var> = all().filter(|&class| is_on_cycle(class)).collect();
    while let Some(class) = pending.pop() {
        if !is_near_cycle[class] {
            is_near_cycle[class] = true;
            pending.extend(&neighbours[&class]);
        }
    }

    let is_uniform: IdVec<Var, bool> = all().map(|class| classes.is_uniform(class)).collect();
    let is_table =
        |class| is_uniform[class] && classes.pointees(class).all(|pointee| !is_uniform[pointee]);
    let is_record = |&class: &Var| {
        if is_on_cycle(class) {
            return !is_table(class);
        }
        is_near_cycle[class] && !is_uniform[class]
    };
    all().filter(is_record).collect()
}
