//! Moves the code, data and hints of one input into the merged module, with that module's ids.

use std::mem;

use super::targets::{GlobalTarget, Targets};
use crate::ir::debug::Location;
use crate::ir::import::{Ids, TypeIds};
use crate::ir::{
    Alias, Body, CastOp, Claim, Constant, Expansion, Function, Global, Id, IdVec, Module, Op,
    Subject, TypeId, Value,
};

pub struct Renumbering<'a> {
    pub ids: Ids,
    pub targets: &'a Targets,
    /// Some symbol has become a constant expression, which a body may not hold.
    has_expressions: bool,
    /// How many of each the earlier inputs have.
    records_before: usize,
    scopes_before: usize,
}

/// The id of an entry once its table has been appended to one with `before` entries.
pub fn shifted<I: Id>(id: I, before: usize) -> I {
    I::from_index(id.index() + before)
}

impl<'a> Renumbering<'a> {
    pub fn new(merged: &mut Module, input: &Module, types: TypeIds, targets: &'a Targets) -> Self {
        let mut renumbering = Self {
            ids: Ids {
                types,
                constants: IdVec::default(),
                tags: merged.hints.import_tbaa(&input.hints),
            },
            targets,
            has_expressions: false,
            records_before: merged.debug.records.len(),
            scopes_before: merged.debug.scopes.len(),
        };
        for id in input.constants.ids() {
            let ty = renumbering.ids.types[input.constants.type_of(id)];
            let value = renumbering.constant(merged, ty, input.constants[id].clone());
            renumbering.ids.constants.push(value);
        }
        renumbering
    }

    fn constant(&mut self, merged: &mut Module, ty: TypeId, mut constant: Constant) -> Value {
        match &mut constant {
            Constant::Function(id) => *id = self.targets.functions[*id].id,
            Constant::Global(id) => match self.targets.globals.get(*id) {
                Some(&Some(target)) => return self.address(merged, target, ty),
                _ => constant = Constant::Null,
            },
            _ => {
                for operand in constant.operands_mut() {
                    *operand = self.ids.value(*operand);
                }
            }
        }
        merged.constants.intern(ty, constant)
    }

    /// The address of a variable, as a pointer of type `ty`.
    fn address(&mut self, merged: &mut Module, target: GlobalTarget, ty: TypeId) -> Value {
        let own_type = merged.types.pointer(target.space);
        let constants = &mut merged.constants;
        let mut address = constants.intern(own_type, Constant::Global(target.id));
        if target.bytes != 0 {
            let (base, bytes) = (address, target.bytes);
            address = constants.intern(own_type, Constant::Offset { base, bytes });
            self.has_expressions = true;
        }
        if own_type != ty {
            address = constants.intern(ty, Constant::Cast(CastOp::Space, address));
            self.has_expressions = true;
        }
        address
    }

    pub fn add_claims(&self, merged: &mut Module, input: &Module) {
        for claim in &input.hints.claims {
            if let Some(subject) = self.subject(claim.subject) {
                merged.hints.claims.push(Claim {
                    subject,
                    ty: self.ids.types[claim.ty],
                    source: claim.source,
                });
            }
        }
    }

    /// None for a symbol that another has overridden, since that may have other types.
    fn subject(&self, subject: Subject) -> Option<Subject> {
        let function = |id| {
            let target = self.targets.functions[id];
            target.stays.then_some(target.id)
        };
        Some(match subject {
            Subject::Parameter(id, index) => Subject::Parameter(function(id)?, index),
            Subject::Result(id) => Subject::Result(function(id)?),
            Subject::Global(id) => Subject::Global(self.targets.staying_global(id)?),
            Subject::Member(ty, offset) => Subject::Member(self.ids.types[ty], offset),
        })
    }

    pub fn move_symbols(&self, merged: &mut Module, input: &mut Module) {
        for (id, global) in input.globals.iter() {
            if self.targets.staying_global(id).is_some() {
                merged.globals.push(Global {
                    storage: self.ids.types[global.storage],
                    initializer: global.initializer.map(|value| self.ids.value(value)),
                    metadata: self.ids.attachments(&global.metadata),
                    ..global.clone()
                });
            }
        }
        for id in input.functions.ids() {
            if !self.targets.functions[id].stays {
                continue;
            }
            let mut body = mem::take(&mut input.functions[id].body);
            self.renumber_body(&mut body);
            if self.has_expressions {
                expand_expressions(merged, &mut body);
            }
            let own = &input.functions[id];
            let signature = input.types[own.signature].with_ids(&self.ids.types);
            let mut function = Function {
                signature: merged.types.function(signature),
                metadata: self.ids.attachments(&own.metadata),
                body,
                ..own.clone()
            };
            for parameter in &mut function.parameters {
                parameter.storage = parameter.storage.map(|ty| self.ids.types[ty]);
            }
            merged.functions.push(function);
        }
        for Alias { name, target } in mem::take(&mut input.aliases) {
            let target = self.ids.value(target);
            merged.aliases.push(Alias { name, target });
        }
    }

    fn renumber_body(&self, body: &mut Body) {
        self.ids.renumber(body);
        for inst in body.insts.values_mut() {
            if let Op::Debug(record) = &mut inst.op {
                *record = shifted(*record, self.records_before);
            }
        }
        for Location { scope, .. } in body.locations.values_mut().flatten() {
            *scope = shifted(*scope, self.scopes_before);
        }
    }
}

fn expand_expressions(merged: &mut Module, body: &mut Body) {
    let mut expansion = Expansion::default();
    for id in body.insts.ids() {
        for index in 0..body.operands(id).len() {
            let operand = body.operands(id)[index];
            body.operands_mut(id)[index] = expansion.compute(merged, body, operand, None);
        }
    }
    expansion.finish(body);
}
