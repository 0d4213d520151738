//! What each instruction and initializer says about pointees.

use hashbrown::HashSet;

use super::Evidence;
use super::indices::largest_value;
use super::solver::{Choice, Rank, Solver, Use};
use super::terms::{Place, Term, Var};
use crate::ir::debug::RecordId;
use crate::ir::{
    Access, Body, CastOp, Constant, ConstantId, Displacement, Flags, FunctionId, GlobalId, Id,
    IdVec, InstId, Module, Op, Scaled, TagId, Type, TypeId, Types, Value, ValueKind,
};

/// The terms of a function's parameters and result.
pub struct Interface {
    pub parameters: Vec<Term>,
    pub result: Term,
}

/// A load or store with a TBAA tag.
pub struct TaggedAccess {
    pub tag: TagId,
    pub place: Place,
    pub value: Term,
}

/// Which variables stand for what, and the hints that were met on the way.
#[derive(Default)]
pub struct Findings {
    pub functions: IdVec<FunctionId, Interface>,
    /// The variable for each global's address, and the term of its contents.
    pub globals: IdVec<GlobalId, (Var, Term)>,
    /// The first variable of each value that holds pointers and is not derived from another.
    pub values: Vec<(FunctionId, InstId, Var)>,
    pub tagged: Vec<TaggedAccess>,
    pub records: Vec<(RecordId, Place)>,
}

pub fn gather(module: &Module) -> (Solver, Findings) {
    let mut rules = Rules {
        module,
        types: &module.types,
        solver: Solver::default(),
        found: Findings::default(),
        places: IdVec::default(),
        visited_constants: HashSet::new(),
        recent: [None; 128],
    };
    rules.declare_symbols();
    for (id, global) in module.globals.iter() {
        if let Some(initializer) = global.initializer {
            rules.copy(initializer, rules.found.globals[id].1);
        }
    }
    for (id, function) in module
        .functions
        .iter()
        .filter(|(_, function)| !function.is_declaration())
    {
        rules.function(id, &function.body);
    }
    (rules.solver, rules.found)
}

struct Rules<'a> {
    module: &'a Module,
    types: &'a Types,
    solver: Solver,
    found: Findings,
    /// Where each pointer of the current function points. For an aggregate, the root is its first variable.
    places: IdVec<InstId, Option<Place>>,
    visited_constants: HashSet<(ConstantId, Var)>,
    recent: [Option<(Place, TypeId)>; 128],
}

impl Rules<'_> {
    fn fresh(&mut self, ty: TypeId) -> Term {
        self.solver.terms.fresh(self.types, ty)
    }

    /// Makes `var` point to new storage of this type.
    fn fix(&mut self, var: Var, ty: TypeId) -> Term {
        let storage = self.fresh(ty);
        self.solver.fix(var, storage);
        storage
    }

    fn declare_symbols(&mut self) {
        for global in self.module.globals.values() {
            let address = self.solver.terms.variables(1);
            let contents = self.fix(address, global.storage);
            self.found.globals.push((address, contents));
        }
        for function in self.module.functions.values() {
            let signature = &self.types[function.signature];
            let parameters: Vec<Term> = signature
                .parameters
                .iter()
                .map(|&ty| self.fresh(ty))
                .collect();
            for (term, parameter) in parameters.iter().zip(&function.parameters) {
                match (self.types.space(term.ty), parameter.storage) {
                    (Some(_), Some(storage)) => _ = self.fix(term.slots, storage),
                    (Some(_), None) => self.solver.mark_parameter(term.slots),
                    (None, _) => {}
                }
            }
            let result = self.fresh(signature.result);
            self.found.functions.push(Interface { parameters, result });
        }
    }

    fn function(&mut self, function: FunctionId, body: &Body) {
        self.places.reset(body.insts.len(), None);
        for index in 0..self.found.functions[function].parameters.len() {
            let term = self.found.functions[function].parameters[index];
            self.define(function, Body::parameter(index), term);
        }
        let mut phis = Vec::new();
        for id in body.live() {
            if let Some(term) = self.instruction(function, body, id) {
                self.define(function, id, term);
                phis.extend(matches!(body[id].op, Op::Phi).then_some((id, term)));
            }
        }
        for (phi, term) in phis {
            body.operands(phi)
                .iter()
                .step_by(2)
                .for_each(|&incoming| self.copy(incoming, term));
        }
    }

    fn define(&mut self, function: FunctionId, id: InstId, term: Term) {
        if self.types.holds_pointers(term.ty) {
            self.places[id] = Some(Place::at(term.slots));
            self.found.values.push((function, id, term.slots));
        }
    }

    /// States the facts of one instruction, and returns the term of its result if that has its own.
    fn instruction(&mut self, function: FunctionId, body: &Body, id: InstId) -> Option<Term> {
        let (inst, operands) = (&body[id], body.operands(id));
        match inst.op {
            Op::Load(access) => {
                return self.load(id, self.place(operands[0]), inst.ty, access, inst.flags);
            }
            Op::Store(access) => {
                let ty = body.type_of(&self.module.constants, operands[1]);
                self.store(
                    self.place(operands[0])?,
                    operands[1],
                    ty,
                    access,
                    inst.flags,
                );
            }
            Op::Offset { source, .. } => self.places[id] = self.offset(body, id, source),
            Op::Cast(CastOp::Space) => self.places[id] = self.place(operands[0]),
            Op::View { pointee } => {
                let (place, term) = (self.place(operands[0])?, self.fresh(pointee));
                self.places[id] = Some(place);
                self.access(
                    place,
                    Use::Read(term),
                    Choice {
                        term,
                        evidence: Evidence::Builtin,
                    },
                    inst.flags,
                );
            }
            Op::ToHandle => {
                let term = self.fresh(self.types.handle_body(inst.ty)?);
                self.solver.suggest(
                    self.types,
                    self.place(operands[0])?,
                    Choice {
                        term,
                        evidence: Evidence::Builtin,
                    },
                );
            }
            Op::Call => return self.call(operands, inst.ty),
            Op::Return => self.copy(*operands.first()?, self.found.functions[function].result),
            Op::Debug(record) => self
                .found
                .records
                .push((record, self.place(*operands.first()?)?)),
            _ if self.types.holds_pointers(inst.ty) => return Some(self.pointer_value(body, id)),
            _ => {}
        }
        None
    }

    /// An instruction that touches no memory and whose result holds pointers.
    fn pointer_value(&mut self, body: &Body, id: InstId) -> Term {
        let (inst, operands) = (&body[id], body.operands(id));
        let result = self.fresh(inst.ty);
        match inst.op {
            Op::Alloca { storage, .. } => _ = self.fix(result.slots, storage),
            Op::FromHandle => {
                if let Some(ty) = self
                    .types
                    .handle_body(body.type_of(&self.module.constants, operands[0]))
                {
                    self.fix(result.slots, ty);
                }
            }
            Op::Core(_) | Op::OpenCl(_) if self.types.space(inst.ty).is_some() => {
                _ = self.fix(result.slots, TypeId::I8)
            }
            Op::Select => operands[1..]
                .iter()
                .for_each(|&value| self.copy(value, result)),
            Op::Cast(CastOp::CheckedSpace) => self.copy(operands[0], result),
            Op::Construct => {
                for (index, &value) in (0..).zip(operands) {
                    let part = self.part(result, &[Value::literal(index)]);
                    self.copy(value, part);
                }
            }
            Op::InsertValue => {
                self.copy(operands[0], result);
                let part = self.part(result, &operands[2..]);
                self.copy(operands[1], part);
            }
            Op::ExtractValue => {
                let whole = self.term_of(
                    operands[0],
                    body.type_of(&self.module.constants, operands[0]),
                );
                return self.part(whole, &operands[1..]);
            }
            _ => {}
        }
        result
    }

    fn part(&mut self, whole: Term, indices: &[Value]) -> Term {
        let indices = indices.iter().filter_map(|index| index.as_literal());
        indices.fold(whole, |term, index| {
            self.solver
                .terms
                .part(self.types, term, index.into())
                .unwrap_or(term)
        })
    }

    /// New variables that take a copy of `value`.
    fn term_of(&mut self, value: Value, ty: TypeId) -> Term {
        let term = self.fresh(ty);
        self.copy(value, term);
        term
    }

    /// Null and undef have no place, and take their type at each use.
    fn place(&self, pointer: Value) -> Option<Place> {
        match pointer.kind() {
            ValueKind::Inst(id) => self.places[id],
            ValueKind::Constant(id) => match self.module.constants[id] {
                Constant::Global(global) => Some(Place::at(self.found.globals[global].0)),
                Constant::Cast(CastOp::Space, base) => self.place(base),
                Constant::Offset { base, bytes } => self.place(base).map(|place| Place {
                    offset: place.offset.wrapping_add(bytes),
                    ..place
                }),
                _ => None,
            },
            ValueKind::Block(_) | ValueKind::Literal(_) => None,
        }
    }

    /// A value flows into `target`. An aggregate cannot be cast, so it shares the target's variables.
    fn copy(&mut self, value: Value, target: Term) {
        if !self.types.holds_pointers(target.ty) {
            return;
        }
        match (
            self.types.space(target.ty),
            self.place(value),
            value.as_constant(),
        ) {
            (Some(_), Some(place), _) => {
                self.solver.add(self.types, place, Use::Copy(target.slots))
            }
            (None, Some(place), _) => self.solver.equate(
                self.types,
                Term {
                    slots: place.root,
                    ..target
                },
                target,
            ),
            (None, None, Some(id)) if self.visited_constants.insert((id, target.slots)) => {
                let Constant::Composite(parts) = &self.module.constants[id] else {
                    return;
                };
                for (index, &value) in (0..).zip(parts) {
                    let part = self.part(target, &[Value::literal(index)]);
                    self.copy(value, part);
                }
            }
            _ => {}
        }
    }

    fn call(&mut self, operands: &[Value], ty: TypeId) -> Option<Term> {
        let Some(callee) = self.module.constants.function(operands[0]) else {
            return self.types.holds_pointers(ty).then(|| self.fresh(ty));
        };
        for (index, &argument) in operands[1..].iter().enumerate() {
            self.copy(
                argument,
                *self.found.functions[callee].parameters.get(index)?,
            );
        }
        Some(self.found.functions[callee].result)
    }

    fn offset(&mut self, body: &Body, id: InstId, source: Option<TypeId>) -> Option<Place> {
        // The type is registered even for a null base, since `emit` may cast to it.
        source
            .into_iter()
            .for_each(|ty| _ = self.solver.terms.slot_count(self.types, ty));
        let base = self.place(body.operands(id)[0])?;
        let displacement = body.displacement(self.module, id);
        if let Some(mut ty) = source {
            // A constant index into an array says nothing that its element does not.
            while let (Type::Array { element, .. }, Displacement::Bytes(_)) =
                (self.types[ty], displacement)
            {
                ty = element;
            }
            let term = self.fresh(ty);
            if self.solver.choice(base.root).is_none()
                && ty != TypeId::I8
                && self.types.size(ty) > 0
            {
                self.solver.suggest(
                    self.types,
                    base,
                    Choice {
                        term,
                        evidence: Evidence::Indexing,
                    },
                );
                if self.types.is_aggregate(ty) && self.is_news(base, ty) {
                    self.solver.add(self.types, base, Use::Indexed(ty));
                }
            }
        }
        Some(match displacement {
            Displacement::Bytes(bytes) => Place {
                offset: base.offset.wrapping_add(bytes),
                ..base
            },
            Displacement::Indexed(index) => {
                let Scaled { index, stride, .. } = index.factored.unwrap_or(index.plain);
                let reach = largest_value(self.module, body, index)
                    .saturating_mul(stride)
                    .try_into()
                    .unwrap_or(0);
                let stride = if base.stride == 0 {
                    stride
                } else {
                    stride.min(base.stride)
                };
                Place {
                    stride,
                    reach: base.reach.saturating_add(reach),
                    ..base
                }
            }
        })
    }

    /// The object of this type at a place in fixed storage, whose variables are known already.
    fn in_storage(&mut self, place: Place, ty: TypeId) -> Option<Term> {
        let storage = self.solver.choice(place.root)?;
        if !self.types.holds_pointers(ty)
            || (storage.term.ty == ty && place.offset == 0 && place.stride == 0)
        {
            return Some(Term { ty, ..storage.term });
        }
        self.solver
            .terms
            .contents(self.types, storage.term, place)
            .find(ty)
    }

    fn load(
        &mut self,
        id: InstId,
        place: Option<Place>,
        ty: TypeId,
        access: Access,
        flags: Flags,
    ) -> Option<Term> {
        let Some(place) = place else {
            return Some(self.fresh(ty));
        };
        let stored = self.in_storage(place, ty);
        let term = stored.unwrap_or_else(|| self.accessed_term(place, ty, Use::Read, flags));
        self.note_tag(access, place, term);
        // Such a pointer needs no type of its own, since `emit` takes the storage's.
        if stored.is_some() && self.types.space(ty).is_some() {
            self.places[id] = Some(Place::at(term.slots));
            return None;
        }
        Some(term)
    }

    fn store(&mut self, place: Place, value: Value, ty: TypeId, access: Access, flags: Flags) {
        let term = self
            .in_storage(place, ty)
            .unwrap_or_else(|| self.accessed_term(place, ty, Use::Write, flags));
        self.copy(value, term);
        self.note_tag(access, place, term);
    }

    /// New variables for a value that is loaded or stored outside fixed storage.
    fn accessed_term(
        &mut self,
        place: Place,
        ty: TypeId,
        usage: fn(Term) -> Use,
        flags: Flags,
    ) -> Term {
        let term = self.fresh(ty);
        self.access(
            place,
            usage(term),
            Choice {
                term,
                evidence: Evidence::Access,
            },
            flags,
        );
        term
    }

    fn access(&mut self, place: Place, usage: Use, choice: Choice, flags: Flags) {
        if !self.types.holds_pointers(choice.term.ty)
            && !self.types.is_aggregate(choice.term.ty)
            && !self.is_news(place, choice.term.ty)
        {
            return;
        }
        self.solver.add(self.types, place, usage);
        if flags.contains(Flags::INVENTED) {
            self.solver
                .offer(self.types, place.root, choice, Rank::Invented);
        } else {
            self.solver.suggest(self.types, place, choice);
        }
    }

    /// Whether this type has not been seen at this place lately. Most accesses repeat an earlier one.
    fn is_news(&mut self, place: Place, ty: TypeId) -> bool {
        let slot =
            (place.root.index() * 17).wrapping_add(place.offset as usize / 4) % self.recent.len();
        self.recent[slot].replace((place, ty)) != Some((place, ty))
    }

    fn note_tag(&mut self, access: Access, place: Place, value: Term) {
        let Some(tag) = access.tag else { return };
        let path = self.module.hints.tags[tag];
        if path.base != path.scalar || self.types.space(value.ty).is_some() {
            self.found.tagged.push(TaggedAccess { tag, place, value });
        }
    }
}
