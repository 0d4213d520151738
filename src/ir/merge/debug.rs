//! Joins the inputs' debug info.
//!
//! Each input describes the structs of a shared header anew. Those become one entity, or inference
//! would take them for different types.

use hashbrown::HashMap;

use super::renumber::shifted;
use super::targets::Targets;
use crate::ir::debug::{DebugInfo, Entity, EntityId, FileId, Kind};
use crate::ir::{IdVec, Name};
use crate::limits;

#[derive(Default)]
pub struct Merger {
    files: HashMap<Name, FileId>,
    /// The structs of the earlier inputs.
    structs: HashMap<StructKey, EntityId>,
}

/// What tells a struct from any other of the program.
#[derive(PartialEq, Eq, Hash)]
struct StructKey {
    /// The struct's name, and those of the scopes around it.
    names: Vec<Name>,
    line: u32,
    bits: u64,
    /// The name, offset and size of each, and its type as [`outline`] gives it.
    fields: Vec<(Name, u64, u64, Vec<Name>)>,
}

type EntityIds = IdVec<EntityId, EntityId>;

impl Merger {
    pub fn append(&mut self, merged: &mut DebugInfo, mut input: DebugInfo, targets: &Targets) {
        let mut files = IdVec::<FileId, FileId>::default();
        for path in input.files.values() {
            let entry = self.files.entry(path.clone());
            files.push(*entry.or_insert_with(|| merged.files.push(path.clone())));
        }
        let entities = self.entity_ids(&input, merged.entities.len());
        for (id, entity) in input.entities.iter() {
            if entities[id] != EntityId::at(merged.entities.len()) {
                continue;
            }
            let mut entity = entity.clone();
            if entity.parent.is_none() && !matches!(entity.kind, Kind::Unit { .. }) {
                entity.parent = input.main_unit;
            }
            renumber(&mut entity, &entities, &files, targets);
            merged.entities.push(entity);
        }

        let (scopes_before, calls_before) = (merged.scopes.len(), merged.calls.len());
        for scope in input.scopes.values_mut() {
            scope.entity = entities[scope.entity];
            scope.inlined_at = scope.inlined_at.map(|call| shifted(call, calls_before));
        }
        for call in input.calls.values_mut() {
            call.scope = shifted(call.scope, scopes_before);
        }
        for record in input.records.values_mut() {
            record.variable = entities[record.variable];
            record.location.scope = shifted(record.location.scope, scopes_before);
            record.expression = shifted(record.expression, merged.expressions.len());
        }
        for (function, scope) in input.functions.iter() {
            let target = targets.functions[function];
            if target.stays {
                *merged.functions.entry(target.id) =
                    scope.map(|scope| shifted(scope, scopes_before));
            }
        }
        merged.scopes.append(&mut input.scopes);
        merged.calls.append(&mut input.calls);
        merged.expressions.append(&mut input.expressions);
        merged.records.append(&mut input.records);
        let unit = input.main_unit.map(|unit| entities[unit]);
        merged.main_unit = merged.main_unit.or(unit);
        merged.dwarf_version = merged.dwarf_version.max(input.dwarf_version);
    }

    /// The merged id of each entity: that of an earlier input's equal struct, or else the next one.
    fn entity_ids(&mut self, input: &DebugInfo, mut count: usize) -> EntityIds {
        let mut ids = EntityIds::default();
        let mut new_structs = Vec::new();
        for entity in input.entities.values() {
            let key = struct_key(input, entity);
            if let Some(&known) = key.as_ref().and_then(|key| self.structs.get(key)) {
                ids.push(known);
                continue;
            }
            let id = EntityId::at(count);
            count += 1;
            ids.push(id);
            new_structs.extend(key.map(|key| (key, id)));
        }
        self.structs.extend(new_structs);
        ids
    }
}

/// None for anything but a struct outside functions.
fn struct_key(info: &DebugInfo, entity: &Entity) -> Option<StructKey> {
    let Kind::Composite(composite) = &entity.kind else {
        return None;
    };
    let mut names = vec![entity.name.clone(), composite.linkage_name.clone()];
    let parent_of = |entity: &Entity| entity.parent.map(|parent| &info.entities[parent]);
    let scopes = std::iter::successors(parent_of(entity), |scope| parent_of(scope));
    for scope in scopes.take(limits::NESTING as usize) {
        match scope.kind {
            Kind::Unit { .. } => break,
            Kind::Namespace | Kind::Composite(_) => names.push(scope.name.clone()),
            _ => return None,
        }
    }
    let mut fields = Vec::new();
    for field in &composite.fields {
        let ty = outline(info, field.ty);
        fields.push((field.name.clone(), field.offset, field.bits, ty));
    }
    Some(StructKey {
        names,
        line: entity.line,
        bits: composite.bits,
        fields,
    })
}

/// The names on the way from a type, through typedefs, pointers and arrays, to a scalar or a struct.
fn outline(info: &DebugInfo, ty: Option<EntityId>) -> Vec<Name> {
    let inner = |&id: &EntityId| match info.entities[id].kind {
        Kind::Pointer { pointee: inner, .. }
        | Kind::Qualified { base: inner, .. }
        | Kind::Typedef { base: inner }
        | Kind::Array { element: inner, .. }
        | Kind::Vector { element: inner, .. } => inner,
        _ => None,
    };
    let steps = std::iter::successors(ty, inner).take(limits::NESTING as usize);
    steps.map(|id| info.entities[id].name.clone()).collect()
}

fn renumber(
    entity: &mut Entity,
    entities: &EntityIds,
    files: &IdVec<FileId, FileId>,
    targets: &Targets,
) {
    let update = |id: &mut Option<EntityId>| *id = id.map(|id| entities[id]);
    update(&mut entity.parent);
    entity.file = entity.file.map(|file| files[file]);
    match &mut entity.kind {
        Kind::Unknown
        | Kind::Unit { .. }
        | Kind::Namespace
        | Kind::Block { .. }
        | Kind::Basic { .. } => {}
        Kind::Function { signature: ty, .. }
        | Kind::Local { ty, .. }
        | Kind::Pointer { pointee: ty, .. }
        | Kind::Qualified { base: ty, .. }
        | Kind::Typedef { base: ty }
        | Kind::Array { element: ty, .. }
        | Kind::Vector { element: ty, .. }
        | Kind::Enum { base: ty, .. } => update(ty),
        Kind::Global { ty, storage, .. } => {
            update(ty);
            *storage = storage.and_then(|global| targets.staying_global(global));
        }
        Kind::Composite(composite) => {
            for field in &mut composite.fields {
                update(&mut field.ty);
                field.file = field.file.map(|file| files[file]);
            }
        }
        Kind::Signature { result, parameters } => {
            update(result);
            for parameter in parameters {
                *parameter = entities[*parameter];
            }
        }
    }
}
