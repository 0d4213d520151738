//! Writes the solution into the module as types, weakening those that SPIR-V cannot spell.

use smallvec::SmallVec;

use super::hints::subject_term;
use super::rules::Findings;
use super::solver::Solver;
use super::terms::{Term, Var};
use super::{Evidence, Reasons};
use crate::ir::{IdVec, Module, Signature, Subject, Type, TypeId, Types};

/// Longer chains of pointers to pointers end in bytes. Deeper walks are cut in the same way.
const MOST_INDIRECTIONS: u32 = 32;
const MOST_DEPTH: u32 = 512;

pub fn write_types(module: &mut Module, found: &Findings, solver: Solver) -> Reasons {
    let Module {
        types,
        functions,
        globals,
        ..
    } = module;
    let mut resolver = Resolver {
        types,
        solver,
        pointees: IdVec::default(),
        structs: IdVec::default(),
    };
    let mut subjects = Vec::new();
    for ty in resolver.solver.terms.known_types().collect::<Vec<_>>() {
        if resolver.types.holds_pointers(ty) && resolver.solver.terms.is_shared(resolver.types, ty)
        {
            let members = resolver
                .types
                .as_struct(ty)
                .into_iter()
                .flat_map(|definition| &definition.members);
            subjects.extend(members.map(|member| Subject::Member(ty, member.offset)));
        }
    }
    for (id, function) in functions.iter().filter(|(_, function)| function.is_kernel) {
        subjects.extend(
            (0..function.parameters.len() as u32).map(|index| Subject::Parameter(id, index)),
        );
    }
    let terms: Vec<(Subject, Term)> = subjects
        .into_iter()
        .filter_map(|subject| {
            Some((
                subject,
                subject_term(resolver.types, found, &mut resolver.solver, subject)?,
            ))
        })
        .collect();

    // Members change type only once all are worked out, since terms name them by their old types.
    let retyped: Vec<(Subject, TypeId)> = terms
        .iter()
        .map(|&(subject, term)| (subject, resolver.whole(term)))
        .collect();
    for (global, &(_, contents)) in globals.values_mut().zip(found.globals.values()) {
        global.storage = resolver.whole(contents);
    }
    for (function, interface) in functions.values_mut().zip(found.functions.values()) {
        let parameters = interface
            .parameters
            .iter()
            .map(|&term| resolver.whole(term))
            .collect();
        let signature = Signature {
            result: resolver.whole(interface.result),
            parameters,
            variadic: false,
        };
        function.signature = resolver.types.function(signature);
    }
    for &(function, id, slots) in &found.values {
        let inst = &mut functions[function].body[id];
        inst.ty = resolver.whole(Term { ty: inst.ty, slots });
    }
    let reasons = terms
        .into_iter()
        .filter_map(|(subject, term)| Some((subject, resolver.evidence(term)?)))
        .collect();
    for (subject, ty) in retyped {
        if let Subject::Member(owner, offset) = subject
            && let (Type::Struct(id), Some((index, _))) =
                (types[owner], types.part_at(owner, offset))
        {
            types.retype_member(id, index as usize, ty);
        }
    }
    reasons
}

#[derive(Clone, Copy, Default)]
enum Pointee {
    #[default]
    Unvisited,
    InProgress,
    Done(Resolved),
    Weakened,
}

#[derive(Clone, Copy, Default, PartialEq)]
enum Visit {
    #[default]
    Unvisited,
    InProgress,
    Done,
}

#[derive(Clone, Copy)]
struct Resolved {
    ty: TypeId,
    indirections: u32,
}

/// Walks every edge between types except from a pointer directly to a struct that has shared
/// variables. Only those can be forward-declared, so each cycle that the walk finds must be cut.
struct Resolver<'a> {
    types: &'a mut Types,
    solver: Solver,
    pointees: IdVec<Var, Pointee>,
    structs: IdVec<TypeId, Visit>,
}

impl Resolver<'_> {
    fn whole(&mut self, term: Term) -> TypeId {
        self.term(term, 0)
            .expect("a cycle has a pointer on it, which cuts it")
            .ty
    }

    fn evidence(&mut self, term: Term) -> Option<Evidence> {
        if self.solver.terms.slot_count(self.types, term.ty) == 0 {
            return None;
        }
        let var = self.solver.find(term.slots);
        match self.pointees.entry(var) {
            Pointee::Weakened => Some(Evidence::Weakened),
            _ => Some(self.solver.choice(var)?.evidence),
        }
    }

    /// None if the term closes a cycle, or lies too deep.
    fn term(&mut self, term: Term, depth: u32) -> Option<Resolved> {
        let plain = Resolved {
            ty: term.ty,
            indirections: 0,
        };
        match self.types[term.ty] {
            _ if !self.types.holds_pointers(term.ty) => Some(plain),
            Type::Pointer { space, .. } => {
                let pointee = self.pointee(term.slots, depth)?;
                let ty = match self.types[pointee.ty] {
                    Type::HandleBody(handle) => self.types.intern(Type::Handle(handle)),
                    _ => self.types.pointer_to(space, pointee.ty),
                };
                Some(Resolved {
                    ty,
                    indirections: pointee.indirections + 1,
                })
            }
            Type::Array {
                element,
                len,
                stride,
            } => {
                let element = self.term(
                    Term {
                        ty: element,
                        ..term
                    },
                    depth + 1,
                )?;
                Some(Resolved {
                    ty: self.types.intern(Type::Array {
                        element: element.ty,
                        len,
                        stride,
                    }),
                    ..element
                })
            }
            Type::Struct(_) if self.solver.terms.slot_count(self.types, term.ty) == 0 => {
                if *self.structs.entry(term.ty) == Visit::Unvisited {
                    self.structs[term.ty] = Visit::InProgress;
                    let members = self.members(term, depth);
                    self.structs[term.ty] = if members.is_some() {
                        Visit::Done
                    } else {
                        Visit::Unvisited
                    };
                }
                (self.structs[term.ty] == Visit::Done).then_some(plain)
            }
            Type::Struct(id) => {
                let members = self.members(term, depth)?;
                let mut definition = self.types[id].clone();
                definition
                    .members
                    .iter_mut()
                    .zip(&members)
                    .for_each(|(member, resolved)| member.ty = resolved.ty);
                let indirections = members
                    .iter()
                    .map(|member| member.indirections)
                    .max()
                    .unwrap_or(0);
                Some(Resolved {
                    ty: self.types.add_struct(definition),
                    indirections,
                })
            }
            _ => Some(plain),
        }
    }

    fn members(&mut self, whole: Term, depth: u32) -> Option<SmallVec<[Resolved; 8]>> {
        let count = self.types.part_count(whole.ty);
        let member = |index| {
            let member = self.solver.terms.part(self.types, whole, index)?;
            self.term(member, depth + 1)
        };
        (0..count).map(member).collect()
    }

    /// None if the variable is being resolved already. The innermost pointer on a cycle becomes bytes.
    fn pointee(&mut self, var: Var, depth: u32) -> Option<Resolved> {
        let bytes = Resolved {
            ty: TypeId::I8,
            indirections: 0,
        };
        let var = self.solver.find(var);
        let choice = match (*self.pointees.entry(var), self.solver.choice(var)) {
            (Pointee::InProgress, _) => return None,
            (Pointee::Done(resolved), _) => return Some(resolved),
            (Pointee::Weakened, _) | (Pointee::Unvisited, None) => return Some(bytes),
            (Pointee::Unvisited, Some(choice)) => choice,
        };
        if !self.types.holds_pointers(choice.term.ty)
            || self.solver.terms.is_shared(self.types, choice.term.ty)
        {
            return Some(Resolved {
                ty: choice.term.ty,
                indirections: 0,
            });
        }
        self.pointees[var] = Pointee::InProgress;
        let resolved = (depth < MOST_DEPTH)
            .then(|| self.term(choice.term, depth + 1))
            .flatten();
        // Storage keeps its type. No cycle passes through the address of a variable.
        let is_storage = depth == 0 && choice.evidence == Evidence::Storage;
        let resolved =
            resolved.filter(|resolved| is_storage || resolved.indirections < MOST_INDIRECTIONS);
        self.pointees[var] = resolved.map_or(Pointee::Weakened, Pointee::Done);
        Some(resolved.unwrap_or(bytes))
    }
}
