//! Pairs things in the IR with the types that the source gives them.

use crate::ir::debug::{DebugInfo, EntityId, Kind, Operation, RecordId, without_space};
use crate::ir::{
    Attributes, Body, Function, FunctionId, IdVec, InstId, Module, Op, Space, Subject, TypeId,
};

/// Something in the IR of which the source has the type.
pub struct Witness {
    pub about: About,
    pub source: Option<EntityId>,
    pub relation: Relation,
}

pub enum About {
    Subject(Subject),
    /// The operand of a debug record.
    Record(RecordId),
}

/// How the thing in the IR stands to the source's type.
#[derive(Clone, Copy)]
pub enum Relation {
    /// It is a value of the source's type, and has this type in the IR.
    Value(TypeId),
    /// It points to one, as a variable's `alloca` or a `byval` parameter does.
    Address {
        space: Space,
        /// The IR's type for what is there, if it is known.
        storage: Option<TypeId>,
    },
}

pub fn gather(module: &Module) -> Vec<Witness> {
    let mut witnesses = Vec::new();
    for entity in module.debug.entities.values() {
        if let Kind::Global { ty, storage, .. } = entity.kind
            && let Some(global) = storage
        {
            witnesses.push(Witness {
                about: About::Subject(Subject::Global(global)),
                source: ty,
                relation: Relation::Value(module.globals[global].storage),
            });
        }
    }
    for (id, &scope) in module.debug.functions.iter() {
        let Some(scope) = scope else { continue };
        let entity = module.debug.scopes[scope].entity;
        of_signature(module, id, entity, &mut witnesses);
        let body = &module.functions[id].body;
        witnesses.extend(body.live().filter_map(|inst| of_record(module, body, inst)));
    }
    witnesses
}

/// The result and parameters of a function's type.
fn signature(info: &DebugInfo, function: EntityId) -> Option<(Option<EntityId>, &[EntityId])> {
    let Kind::Function { signature, .. } = info.entities[function].kind else {
        return None;
    };
    let Kind::Signature { result, parameters } = &info.entities[signature?].kind else {
        return None;
    };
    Some((*result, parameters))
}

fn of_signature(module: &Module, id: FunctionId, entity: EntityId, witnesses: &mut Vec<Witness>) {
    let Some((result, parameters)) = signature(&module.debug, entity) else {
        return;
    };
    let function = &module.functions[id];
    let actual = &module.types[function.signature];
    witnesses.push(Witness {
        about: About::Subject(Subject::Result(id)),
        source: result,
        relation: Relation::Value(actual.result),
    });

    // `struct S f(int)` is `void f(struct S *result, int)` in the IR.
    let mut sources: Vec<_> = parameters.iter().copied().map(Some).collect();
    let hidden_result = function
        .parameters
        .iter()
        .position(|parameter| parameter.attributes.contains(Attributes::STRUCT_RETURN));
    if let Some(position) = hidden_result
        && position <= sources.len()
    {
        sources.insert(position, result);
    }
    // An optimizer has removed or split parameters. Only their debug records can tell their types.
    if sources.len() != actual.parameters.len() {
        return;
    }
    for (index, (source, &ty)) in sources.into_iter().zip(&actual.parameters).enumerate() {
        let storage = function.parameters[index].storage;
        let relation = match (storage, module.types.space(ty)) {
            (None, _) => Relation::Value(ty),
            (Some(_), Some(space)) => Relation::Address { space, storage },
            (Some(_), None) => continue,
        };
        witnesses.push(Witness {
            about: About::Subject(Subject::Parameter(id, index as u32)),
            source,
            relation,
        });
    }
}

/// None unless the instruction is a record of a pointer that is a whole variable, or its address.
fn of_record(module: &Module, body: &Body, id: InstId) -> Option<Witness> {
    let Op::Debug(record_id) = body[id].op else {
        return None;
    };
    let record = &module.debug.records[record_id];
    let Kind::Local { ty: source, .. } = module.debug.entities[record.variable].kind else {
        return None;
    };
    let operand = &body[body.operands(id)[0].as_inst()?];
    let space = module.types.space(operand.ty)?;
    let storage = match operand.op {
        Op::Alloca { storage, .. } => Some(storage),
        _ => None,
    };
    let relation = match without_space(&module.debug.expressions[record.expression]) {
        [] if record.is_declaration => Relation::Address { space, storage },
        [] => Relation::Value(operand.ty),
        [Operation::Deref] if !record.is_declaration => Relation::Address { space, storage },
        _ => return None,
    };
    Some(Witness {
        about: About::Record(record_id),
        source,
        relation,
    })
}

/// The types of the variables whose records `normalize` has taken out of the code.
pub fn types_of_removed_records(module: &Module) -> Vec<Option<EntityId>> {
    let info = &module.debug;
    let mut is_live = IdVec::filled(info.records.len(), false);
    for Function { body, .. } in module.functions.values() {
        for id in body.live() {
            if let Op::Debug(record) = body[id].op {
                is_live[record] = true;
            }
        }
    }
    let mut types = Vec::new();
    for (id, record) in info.records.iter() {
        if !is_live[id]
            && let Kind::Local { ty, .. } = info.entities[record.variable].kind
        {
            types.push(ty);
        }
    }
    types
}
