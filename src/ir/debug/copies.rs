//! Debug info for functions that the source does not have.
//!
//! A `DebugFunction` may have only one definition. So a copy of a function gets its own, with its own blocks and
//! variables. What was inlined into it keeps those of the callee, under a copy of the call.

use hashbrown::HashMap;

use super::{CallId, DebugInfo, Entity, EntityId, Kind, Location, Record, Scope, ScopeId, Traits};
use crate::ir::{Body, FunctionId, Op};

impl DebugInfo {
    /// Describes `copy`, whose `body` has been cloned from that of `original`.
    pub fn describe_copy(&mut self, original: FunctionId, copy: FunctionId, body: &mut Body) {
        let Some(&Some(outermost)) = self.functions.get(original) else {
            return;
        };
        let mut copier = Copier {
            info: self,
            entities: HashMap::new(),
            scopes: HashMap::new(),
            calls: HashMap::new(),
        };
        let outermost = copier.function(outermost);
        for location in body.locations.values_mut().flatten() {
            *location = copier.location(*location);
        }
        for inst in body.insts.values_mut() {
            if let Op::Debug(id) = &mut inst.op {
                let record = copier.record(copier.info.records[*id].clone());
                *id = copier.info.records.push(record);
            }
        }
        *self.functions.entry(copy) = Some(outermost);
    }

    /// Describes an entry point that only calls `kernel`, as an artificial function in the kernel's place.
    pub fn describe_entry_point(&mut self, kernel: FunctionId, entry: FunctionId) {
        let Some(&Some(scope)) = self.functions.get(kernel) else {
            return;
        };
        let kernel = &self.entities[self.scopes[scope].entity];
        let entity = self.entities.push(Entity {
            traits: Traits::DEFINITION | Traits::ARTIFICIAL,
            kind: Kind::Function {
                signature: None,
                linkage_name: kernel.name.clone(),
                body_line: kernel.line,
            },
            ..kernel.clone()
        });
        *self.functions.entry(entry) = Some(self.scopes.push(Scope {
            entity,
            inlined_at: None,
        }));
    }
}

/// Each map leads from the original to its copy.
struct Copier<'a> {
    info: &'a mut DebugInfo,
    entities: HashMap<EntityId, EntityId>,
    scopes: HashMap<ScopeId, ScopeId>,
    calls: HashMap<CallId, CallId>,
}

impl Copier<'_> {
    fn function(&mut self, outermost: ScopeId) -> ScopeId {
        let original = self.info.scopes[outermost].entity;
        let copy = self.info.entities[original].clone();
        let copy = self.info.entities.push(copy);
        self.entities.insert(original, copy);
        self.scope(outermost)
    }

    /// A block or variable of the function, with the blocks around it.
    fn entity(&mut self, original: EntityId) -> EntityId {
        let mut missing = Vec::new();
        let mut next = Some(original);
        while let Some(id) = next.filter(|id| !self.entities.contains_key(id)) {
            missing.push(id);
            next = self.info.entities[id].parent;
        }
        for id in missing.into_iter().rev() {
            let mut copy = self.info.entities[id].clone();
            copy.parent = copy.parent.map(|parent| self.entities[&parent]);
            self.entities.insert(id, self.info.entities.push(copy));
        }
        self.entities[&original]
    }

    /// The outermost call is copied first, so that `scope` finds the others' and does not recurse further.
    fn call(&mut self, original: CallId) -> CallId {
        let mut missing = Vec::new();
        let mut next = Some(original);
        while let Some(id) = next.filter(|id| !self.calls.contains_key(id)) {
            missing.push(id);
            next = self.info.scopes[self.info.calls[id].scope].inlined_at;
        }
        for id in missing.into_iter().rev() {
            let copy = self.location(self.info.calls[id]);
            self.calls.insert(id, self.info.calls.push(copy));
        }
        self.calls[&original]
    }

    fn scope(&mut self, original: ScopeId) -> ScopeId {
        if let Some(&known) = self.scopes.get(&original) {
            return known;
        }
        let mut scope = self.info.scopes[original];
        match scope.inlined_at {
            Some(call) => scope.inlined_at = Some(self.call(call)),
            None => scope.entity = self.entity(scope.entity),
        }
        let copy = self.info.scopes.push(scope);
        self.scopes.insert(original, copy);
        copy
    }

    fn location(&mut self, mut location: Location) -> Location {
        location.scope = self.scope(location.scope);
        location
    }

    fn record(&mut self, mut record: Record) -> Record {
        if self.info.scopes[record.location.scope].inlined_at.is_none() {
            record.variable = self.entity(record.variable);
        }
        record.location = self.location(record.location);
        record
    }
}
