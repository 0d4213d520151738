//! Moves the code, data and hints of one input into the merged module, with that module's ids.

use std::mem;

use hashbrown::HashMap;

use super::targets::{GlobalTarget, Targets};
use crate::ir::debug::Location;
use crate::ir::import::TypeIds;
use crate::ir::{
    Alias, Attachments, Body, CastOp, Claim, Constant, ConstantId, Expansion, Function, Global, Id,
    IdVec, Metadata, Module, Name, Op, Subject, Tag, TbaaTypeId, TypeId, Value,
};

/// The TBAA types so far. Equal ones are one, as in LLVM.
pub type TbaaTypes = HashMap<(Name, Vec<(u64, TbaaTypeId)>), TbaaTypeId>;

pub struct Renumbering<'a> {
    types: &'a TypeIds,
    pub targets: &'a Targets,
    constants: IdVec<ConstantId, Value>,
    /// Some symbol has become a constant expression, which a body may not hold.
    has_expressions: bool,
    /// How many of each the earlier inputs have.
    tags_before: usize,
    records_before: usize,
    scopes_before: usize,
}

/// The id of an entry once its table has been appended to one with `before` entries.
pub fn shifted<I: Id>(id: I, before: usize) -> I {
    I::from_index(id.index() + before)
}

impl<'a> Renumbering<'a> {
    pub fn new(
        merged: &mut Module,
        input: &Module,
        types: &'a TypeIds,
        targets: &'a Targets,
    ) -> Self {
        let mut renumbering = Self {
            types,
            targets,
            constants: IdVec::default(),
            has_expressions: false,
            tags_before: merged.hints.tags.len(),
            records_before: merged.debug.records.len(),
            scopes_before: merged.debug.scopes.len(),
        };
        for id in input.constants.ids() {
            let ty = types[input.constants.type_of(id)];
            let value = renumbering.constant(merged, ty, input.constants[id].clone());
            renumbering.constants.push(value);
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
                    *operand = self.value(*operand);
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

    pub fn value(&self, value: Value) -> Value {
        value.as_constant().map_or(value, |id| self.constants[id])
    }

    pub fn attachments(&self, attachments: &Attachments) -> Attachments {
        let named = attachments.0.iter();
        Attachments(
            named
                .map(|(name, node)| (*name, self.metadata(node)))
                .collect(),
        )
    }

    fn metadata(&self, metadata: &Metadata) -> Metadata {
        match metadata {
            Metadata::Absent | Metadata::Text(_) => metadata.clone(),
            Metadata::Constant(value) => Metadata::Constant(self.value(*value)),
            Metadata::Node(operands) => {
                Metadata::Node(operands.iter().map(|node| self.metadata(node)).collect())
            }
        }
    }

    pub fn move_hints(&self, merged: &mut Module, input: &mut Module, known: &mut TbaaTypes) {
        let hints = mem::take(&mut input.hints);
        let mut tbaa_ids = IdVec::<TbaaTypeId, TbaaTypeId>::default();
        for node in hints.tbaa_types.values() {
            let mut node = node.clone();
            for (_, field) in &mut node.fields {
                *field = tbaa_ids[*field];
            }
            let entry = known.entry((node.name.clone(), node.fields.clone()));
            tbaa_ids.push(*entry.or_insert_with(|| merged.hints.tbaa_types.push(node)));
        }
        for tag in hints.tags.values() {
            merged.hints.tags.push(Tag {
                base: tbaa_ids[tag.base],
                scalar: tbaa_ids[tag.scalar],
                offset: tag.offset,
            });
        }
        for claim in hints.claims {
            if let Some(subject) = self.subject(claim.subject) {
                merged.hints.claims.push(Claim {
                    subject,
                    ty: self.types[claim.ty],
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
            Subject::Member(ty, offset) => Subject::Member(self.types[ty], offset),
        })
    }

    pub fn move_symbols(&self, merged: &mut Module, input: &mut Module) {
        for (id, global) in input.globals.iter() {
            if self.targets.staying_global(id).is_some() {
                merged.globals.push(Global {
                    storage: self.types[global.storage],
                    initializer: global.initializer.map(|value| self.value(value)),
                    metadata: self.attachments(&global.metadata),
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
            let signature = input.types[own.signature].with_ids(self.types);
            let mut function = Function {
                signature: merged.types.function(signature),
                metadata: self.attachments(&own.metadata),
                body,
                ..own.clone()
            };
            for parameter in &mut function.parameters {
                parameter.storage = parameter.storage.map(|ty| self.types[ty]);
            }
            merged.functions.push(function);
        }
        for Alias { name, target } in mem::take(&mut input.aliases) {
            let target = self.value(target);
            merged.aliases.push(Alias { name, target });
        }
    }

    fn renumber_body(&self, body: &mut Body) {
        body.renumber(self.types, |value| self.value(value));
        for inst in body.insts.values_mut() {
            match &mut inst.op {
                Op::Load(access) | Op::Store(access) => {
                    access.tag = access.tag.map(|tag| shifted(tag, self.tags_before));
                }
                Op::Debug(record) => *record = shifted(*record, self.records_before),
                _ => {}
            }
        }
        for Location { scope, .. } in body.locations.values_mut().flatten() {
            *scope = shifted(*scope, self.scopes_before);
        }
        for annotation in &mut body.annotations {
            annotation.node = self.metadata(&annotation.node);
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
