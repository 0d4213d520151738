//! States the source's types of parameters, results, variables and records as claims.

use super::expressions::without_space;
use super::source_types::SourceTypes;
use crate::ir::debug::{Entity, EntityId, Kind, Operation, RecordId};
use crate::ir::{
    Attributes, Claim, ClaimSource, Function, FunctionId, IdVec, Module, Op, Space, Subject,
    TypeId, Types,
};

/// Something in the IR of which the source has the type.
struct Witness {
    about: About,
    source: Option<EntityId>,
    form: Form,
}

enum About {
    Subject(Subject),
    Record(RecordId),
}

#[derive(Clone, Copy)]
enum Form {
    /// It is a value of the source's type, and has this type in the IR.
    Value(TypeId),
    /// It points to one, whose type in the IR may be known.
    Address(Space, Option<TypeId>),
}

pub fn gather(module: &mut Module) {
    let mut witnesses = Vec::new();
    global_witnesses(module, &mut witnesses);
    for (id, scope) in module.debug.functions.iter() {
        if let &Some(scope) = scope {
            signature_witnesses(
                module,
                id,
                module.debug.scopes[scope].entity,
                &mut witnesses,
            );
            record_witnesses(module, &module.functions[id], &mut witnesses);
        }
    }

    let mut source_types = SourceTypes::new(&mut module.types, &module.debug);
    for witness in &witnesses {
        if let Form::Value(actual) | Form::Address(_, Some(actual)) = witness.form {
            source_types.identify(witness.source, actual);
        }
    }
    let mut operand_types = Vec::new();
    for Witness {
        about,
        source,
        form,
    } in witnesses
    {
        let found = match form {
            Form::Value(actual) => source_types.with_pointees(source, actual),
            Form::Address(space, _) => source_types.pointer_to(space, source),
        };
        match (about, found) {
            (About::Subject(subject), Some(ty)) => {
                module.hints.claims.push(Claim {
                    subject,
                    ty,
                    source: ClaimSource::DebugInfo,
                });
            }
            (About::Record(record), _) => operand_types.push((record, found)),
            (About::Subject(_), None) => {}
        }
    }
    source_types.claim_members(&mut module.hints.claims);
    for (record, ty) in operand_types {
        module.debug.records[record].operand_type = ty;
    }
}

fn global_witnesses(module: &Module, witnesses: &mut Vec<Witness>) {
    for entity in module.debug.entities.values() {
        if let Kind::Global {
            ty,
            storage: Some(global),
            ..
        } = entity.kind
        {
            let form = Form::Value(module.globals[global].storage);
            witnesses.push(Witness {
                about: About::Subject(Subject::Global(global)),
                source: ty,
                form,
            });
        }
    }
}

/// The result and parameters of a function's type.
fn signature(
    entities: &IdVec<EntityId, Entity>,
    function: EntityId,
) -> Option<(Option<EntityId>, &[EntityId])> {
    let Kind::Function { signature, .. } = entities[function].kind else {
        return None;
    };
    let Kind::Signature { result, parameters } = &entities[signature?].kind else {
        return None;
    };
    Some((*result, parameters))
}

fn signature_witnesses(
    module: &Module,
    id: FunctionId,
    entity: EntityId,
    witnesses: &mut Vec<Witness>,
) {
    let Some((result, parameters)) = signature(&module.debug.entities, entity) else {
        return;
    };
    let function = &module.functions[id];
    let actual = &module.types[function.signature];
    let mut add = |subject, source, form| {
        witnesses.push(Witness {
            about: About::Subject(subject),
            source,
            form,
        })
    };
    add(Subject::Result(id), result, Form::Value(actual.result));

    let mut sources: Vec<_> = parameters.iter().copied().map(Some).collect();
    let hidden = function
        .parameters
        .iter()
        .position(|found| found.attributes.contains(Attributes::STRUCT_RETURN));
    if let Some(position) = hidden.filter(|&position| position <= sources.len()) {
        sources.insert(position, result);
    }
    // An optimizer has removed or split parameters. Their records still speak.
    if sources.len() != actual.parameters.len() {
        return;
    }
    for (index, (source, &ty)) in sources.into_iter().zip(&actual.parameters).enumerate() {
        let form = match function.parameters[index].storage {
            None => Some(Form::Value(ty)),
            storage => address(&module.types, ty, storage),
        };
        if let Some(form) = form {
            add(Subject::Parameter(id, index as u32), source, form);
        }
    }
}

fn record_witnesses(module: &Module, function: &Function, witnesses: &mut Vec<Witness>) {
    let Module { debug, types, .. } = module;
    let body = &function.body;
    for id in body.live() {
        let Op::Debug(record_id) = body[id].op else {
            continue;
        };
        let record = &debug.records[record_id];
        let (Some(operand), &Kind::Local { ty: source, .. }) = (
            body.operands(id)[0].as_inst(),
            &debug.entities[record.variable].kind,
        ) else {
            continue;
        };
        let storage = if let Op::Alloca { storage, .. } = body[operand].op {
            Some(storage)
        } else {
            None
        };
        let ty = body[operand].ty;
        let form = match (
            record.is_declaration,
            without_space(&debug.expressions[record.expression]),
        ) {
            (false, []) => types.space(ty).map(|_| Form::Value(ty)),
            (true, []) | (false, [Operation::Deref]) => address(types, ty, storage),
            _ => None,
        };
        witnesses.extend(form.map(|form| Witness {
            about: About::Record(record_id),
            source,
            form,
        }));
    }
}

fn address(types: &Types, pointer: TypeId, storage: Option<TypeId>) -> Option<Form> {
    Some(Form::Address(types.space(pointer)?, storage))
}
