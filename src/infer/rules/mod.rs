//! What each instruction and initializer says about pointees.
//!
//! This file follows pointers from value to value. [`memory`] has the rules for offsets and accesses.

mod memory;

use hashbrown::HashSet;

use super::Evidence;
use super::findings::{Findings, FunctionTerms, GlobalTerms};
use super::places::Place;
use super::solver::{Choice, Solver, Use};
use super::terms::{Term, Var};
use crate::ir::{
    Body, CastOp, Constant, ConstantId, Function, FunctionId, IdVec, InstId, Module, Op, TypeId,
    Types, Value, ValueKind,
};
use memory::RecentUses;

pub fn gather(module: &Module) -> (Solver, Findings) {
    let mut rules = Rules {
        module,
        types: &module.types,
        solver: Solver::default(),
        findings: Findings::default(),
        places: IdVec::default(),
        copied_constants: HashSet::new(),
        recent_uses: RecentUses::default(),
    };
    for global in module.globals.values() {
        rules.declare_global(global.storage);
    }
    for function in module.functions.values() {
        rules.declare_function(function);
    }
    for (id, global) in module.globals.iter() {
        if let Some(initializer) = global.initializer {
            rules.copy(initializer, rules.findings.globals[id].contents);
        }
    }
    for (id, function) in module.functions.iter() {
        if !function.is_declaration() {
            rules.function(id, &function.body);
        }
    }
    (rules.solver, rules.findings)
}

struct Rules<'a> {
    module: &'a Module,
    types: &'a Types,
    solver: Solver,
    findings: Findings,
    /// Where each pointer of the current function points. For an aggregate, the root is its first
    /// variable.
    places: IdVec<InstId, Option<Place>>,
    /// Constants share their parts, so without this a small table could take exponential time.
    copied_constants: HashSet<(ConstantId, Var)>,
    recent_uses: RecentUses,
}

impl Rules<'_> {
    fn fresh(&mut self, ty: TypeId) -> Term {
        self.solver.terms.fresh(self.types, ty)
    }

    /// Makes `var` point to new storage of this type.
    fn point_to_storage(&mut self, var: Var, ty: TypeId) -> Term {
        let storage = self.fresh(ty);
        self.solver.fix(var, storage);
        storage
    }

    fn is_pointer(&self, ty: TypeId) -> bool {
        self.types.space(ty).is_some()
    }

    fn declare_global(&mut self, storage: TypeId) {
        let address = self.solver.terms.new_vars(1);
        let contents = self.point_to_storage(address, storage);
        let terms = GlobalTerms { address, contents };
        self.findings.globals.push(terms);
    }

    fn declare_function(&mut self, function: &Function) {
        let signature = &self.types[function.signature];
        let parameter_types = signature.parameters.iter();
        let parameters: Vec<Term> = parameter_types.map(|&ty| self.fresh(ty)).collect();
        for (term, parameter) in parameters.iter().zip(&function.parameters) {
            if !self.is_pointer(term.ty) {
                continue;
            }
            if let Some(storage) = parameter.storage {
                self.point_to_storage(term.first_var, storage);
            } else {
                self.solver.mark_parameter(term.first_var);
            }
        }
        let result = self.fresh(signature.result);
        let terms = FunctionTerms { parameters, result };
        self.findings.functions.push(terms);
    }

    fn function(&mut self, function: FunctionId, body: &Body) {
        self.places.reset(body.insts.len(), None);
        for index in 0..self.findings.functions[function].parameters.len() {
            let term = self.findings.functions[function].parameters[index];
            self.define(function, Body::parameter(index), term);
        }
        let mut phis = Vec::new();
        for id in body.live() {
            let Some(term) = self.instruction(function, body, id) else {
                continue;
            };
            self.define(function, id, term);
            if matches!(body[id].op, Op::Phi) {
                phis.push((id, term));
            }
        }
        // A phi's values may be defined after it.
        for (phi, term) in phis {
            for &incoming in body.operands(phi).iter().step_by(2) {
                self.copy(incoming, term);
            }
        }
    }

    fn define(&mut self, function: FunctionId, id: InstId, term: Term) {
        if self.types.holds_pointers(term.ty) {
            self.places[id] = Some(Place::at(term.first_var));
            self.findings.values.push((function, id, term.first_var));
        }
    }

    /// States the facts of one instruction, and returns the term of its result if that has its own.
    fn instruction(&mut self, function: FunctionId, body: &Body, id: InstId) -> Option<Term> {
        let inst = &body[id];
        let operands = body.operands(id);
        match inst.op {
            Op::Load(access) => return self.load(id, inst, operands[0], access),
            Op::Call => return self.call(operands, inst.ty),
            Op::Store(access) => self.store(body, id, access),
            Op::Offset { source, .. } => self.places[id] = self.offset(body, id, source),
            Op::Cast(CastOp::Space) => self.places[id] = self.place(operands[0]),
            Op::View { pointee } => self.places[id] = self.view(operands[0], pointee, inst.flags),
            Op::ToHandle => self.use_as_handle(operands[0], inst.ty),
            Op::Return => {
                if let Some(&value) = operands.first() {
                    self.copy(value, self.findings.functions[function].result);
                }
            }
            Op::Debug(record) => {
                if let Some(place) = self.place(operands[0]) {
                    self.findings.records.push((record, place));
                }
            }
            _ if self.types.holds_pointers(inst.ty) => return Some(self.pointer_value(body, id)),
            _ => {}
        }
        None
    }

    /// An instruction that touches no memory and whose result holds pointers.
    fn pointer_value(&mut self, body: &Body, id: InstId) -> Term {
        let inst = &body[id];
        let operands = body.operands(id);
        let result = self.fresh(inst.ty);
        match inst.op {
            Op::Alloca { storage, .. } | Op::Element { pointee: storage } => {
                self.point_to_storage(result.first_var, storage);
            }
            Op::FromHandle => {
                let handle = body.type_of(&self.module.constants, operands[0]);
                if let Some(handle_body) = self.types.handle_body(handle) {
                    self.point_to_storage(result.first_var, handle_body);
                }
            }
            Op::Core(_) | Op::OpenCl(_) if self.is_pointer(inst.ty) => {
                self.point_to_storage(result.first_var, TypeId::I8);
            }
            Op::Select => {
                self.copy(operands[1], result);
                self.copy(operands[2], result);
            }
            Op::Cast(CastOp::CheckedSpace) => self.copy(operands[0], result),
            Op::Construct => self.copy_parts(operands, result),
            Op::InsertValue => {
                self.copy(operands[0], result);
                let part = self.nested_part(result, &operands[2..]);
                self.copy(operands[1], part);
            }
            Op::ExtractValue => {
                let whole = self.fresh(body.type_of(&self.module.constants, operands[0]));
                self.copy(operands[0], whole);
                return self.nested_part(whole, &operands[1..]);
            }
            _ => {}
        }
        result
    }

    fn part(&mut self, whole: Term, index: u32) -> Term {
        let part = self.solver.terms.part(self.types, whole, index.into());
        part.unwrap_or(whole)
    }

    /// What the literal indices of an `ExtractValue` or `InsertValue` lead to.
    fn nested_part(&mut self, whole: Term, indices: &[Value]) -> Term {
        let mut term = whole;
        for index in indices.iter().filter_map(|index| index.as_literal()) {
            term = self.part(term, index);
        }
        term
    }

    /// Null and undef have no place, and take their type at each use.
    fn place(&self, pointer: Value) -> Option<Place> {
        match pointer.kind() {
            ValueKind::Inst(id) => self.places[id],
            ValueKind::Constant(id) => match self.module.constants[id] {
                Constant::Global(global) => Some(Place::at(self.findings.globals[global].address)),
                Constant::Cast(CastOp::Space, base) => self.place(base),
                Constant::Offset { base, bytes } => Some(self.place(base)?.plus_bytes(bytes)),
                _ => None,
            },
            ValueKind::Block(_) | ValueKind::Literal(_) => None,
        }
    }

    /// A value flows into `target`.
    fn copy(&mut self, value: Value, target: Term) {
        if !self.types.holds_pointers(target.ty) {
            return;
        }
        let place = self.place(value);
        if self.is_pointer(target.ty) {
            if let Some(place) = place {
                let usage = Use::Copy(target.first_var);
                self.solver.add_use(self.types, place, usage);
            }
        } else if let Some(place) = place {
            // An aggregate cannot be cast, so it shares the target's variables.
            let source = Term {
                first_var: place.root,
                ..target
            };
            self.solver.equate(self.types, source, target);
        } else if let Some(constant) = value.as_constant() {
            self.copy_constant(constant, target);
        }
    }

    fn copy_constant(&mut self, constant: ConstantId, target: Term) {
        let Constant::Composite(parts) = &self.module.constants[constant] else {
            return;
        };
        let is_first_visit = self.copied_constants.insert((constant, target.first_var));
        if is_first_visit {
            self.copy_parts(parts, target);
        }
    }

    fn copy_parts(&mut self, parts: &[Value], target: Term) {
        for (index, &value) in (0..).zip(parts) {
            let part = self.part(target, index);
            self.copy(value, part);
        }
    }

    fn call(&mut self, operands: &[Value], result: TypeId) -> Option<Term> {
        let Some(callee) = self.module.constants.function(operands[0]) else {
            if !self.types.holds_pointers(result) {
                return None;
            }
            return Some(self.fresh(result));
        };
        for (index, &argument) in operands[1..].iter().enumerate() {
            let parameter = *self.findings.functions[callee].parameters.get(index)?;
            self.copy(argument, parameter);
        }
        Some(self.findings.functions[callee].result)
    }

    /// A builtin takes `pointer` for an image, a sampler or the like.
    fn use_as_handle(&mut self, pointer: Value, handle: TypeId) {
        let Some(handle_body) = self.types.handle_body(handle) else {
            return;
        };
        let choice = Choice::new(self.fresh(handle_body), Evidence::Builtin);
        if let Some(place) = self.place(pointer) {
            self.solver.suggest(self.types, place, choice);
        }
    }
}
