//! The private and local variables, and which of them a pointer may reach.
//!
//! Private variables that one pointer may reach become one *region*, and share an array. Local ones never do,
//! since the host decides some of their lengths, and each counts against the limit of any kernel that names it.

use smallvec::SmallVec;

use super::congruence::Congruence;
use crate::ir::{FunctionId, GlobalId, IdVec, InstId, Space, TypeId, define_id};

define_id!(VariableId);

/// The region of the private variables whose addresses are exposed: put in memory, or turned into integers. It also
/// takes the other shared regions that are not one function's own.
pub const STACK: VariableId = VariableId::at(0);

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Home {
    /// [`STACK`] itself, which takes no room.
    Nowhere,
    Alloca(FunctionId, InstId),
    Local(GlobalId),
}

pub struct Variable {
    pub home: Home,
    pub storage: TypeId,
    pub align: u32,
    /// Regions are the sets of a union-find, in which this leads to the first variable.
    parent: VariableId,
    /// Of a region: its variables lie side by side. Otherwise they take turns in one place.
    pub is_shared: bool,
    /// Whether its address may be in memory or in an integer. [`STACK`] says this for all private variables.
    pub is_exposed: bool,
    /// See [`super::staging`].
    pub is_stage: bool,
}

pub struct Variables(pub IdVec<VariableId, Variable>);

/// The memory that a pointer may reach. Null reaches none.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Memory {
    pub global: bool,
    pub private: Option<VariableId>,
    /// Sorted.
    pub locals: SmallVec<[VariableId; 2]>,
    /// Also any exposed private variable, and any exposed local one of the running kernel.
    pub exposed_privates: bool,
    pub exposed_locals: bool,
}

#[derive(Clone, Default)]
pub struct Target {
    pub memory: Memory,
    pub offset: Congruence,
}

impl Memory {
    pub fn is_empty(&self) -> bool {
        !self.global && !self.has_variables()
    }

    pub fn has_variables(&self) -> bool {
        let has_exposed = self.exposed_privates || self.exposed_locals;
        self.private.is_some() || !self.locals.is_empty() || has_exposed
    }

    /// The part that a pointer into `space` can reach.
    pub fn within(&self, space: Space) -> Self {
        let mut part = Self::default();
        match space {
            Space::Generic => part.clone_from(self),
            Space::Private => {
                part.private = self.private;
                part.exposed_privates = self.exposed_privates;
            }
            Space::Local => {
                part.locals.clone_from(&self.locals);
                part.exposed_locals = self.exposed_locals;
            }
            _ => part.global = self.global,
        }
        part
    }

    pub fn add_locals(&mut self, locals: impl IntoIterator<Item = VariableId>) {
        self.locals.extend(locals);
        self.locals.sort_unstable();
        self.locals.dedup();
    }
}

impl Variables {
    pub fn new() -> Self {
        let mut variables = Self(IdVec::default());
        variables.add(Home::Nowhere, TypeId::VOID, 1);
        variables.0[STACK].is_shared = true;
        variables
    }

    pub fn add(&mut self, home: Home, storage: TypeId, align: u32) -> VariableId {
        self.0.push(Variable {
            home,
            storage,
            align,
            parent: VariableId::at(self.0.len()),
            is_shared: false,
            is_exposed: false,
            is_stage: false,
        })
    }

    /// The first variable of the region.
    pub fn region(&mut self, mut id: VariableId) -> VariableId {
        while self.0[id].parent != id {
            self.0[id].parent = self.0[self.0[id].parent].parent;
            id = self.0[id].parent;
        }
        id
    }

    /// Gives one place to two variables of one type that never live at the same time.
    pub fn overlay(&mut self, left: VariableId, right: VariableId) -> VariableId {
        let (left, right) = (self.region(left), self.region(right));
        let first = left.min(right);
        self.0[left.max(right)].parent = first;
        first
    }

    pub fn share(&mut self, left: VariableId, right: VariableId) {
        if self.region(left) != self.region(right) {
            let region = self.overlay(left, right);
            self.0[region].is_shared = true;
        }
    }

    pub fn is_shared(&mut self, id: VariableId) -> bool {
        let region = self.region(id);
        self.0[region].is_shared
    }

    /// Moves the shared regions with variables of several functions to the stack, where frames can take turns.
    pub fn gather_stack(&mut self) {
        for id in self.0.ids() {
            let region = self.region(id);
            if let (Home::Alloca(owner, _), Home::Alloca(first_owner, _)) =
                (self.0[id].home, self.0[region].home)
                && owner != first_owner
                && self.0[region].is_shared
            {
                self.share(region, STACK);
            }
        }
    }

    /// Lets `target` reach `memory` at `offset` too. Says whether `target` has changed.
    pub fn widen(&mut self, target: &mut Target, memory: Memory, offset: Congruence) -> bool {
        if memory.is_empty() {
            return false;
        }
        if target.memory.is_empty() {
            *target = Target { memory, offset };
            return true;
        }
        let before = target.clone();
        // Offsets in global memory are of no interest.
        if memory.has_variables() {
            target.offset = match before.memory.has_variables() {
                true => offset.or(before.offset),
                false => offset,
            };
        }
        match (target.memory.private, memory.private) {
            (Some(left), Some(right)) => self.share(left, right),
            (left, right) => target.memory.private = left.or(right),
        }
        target.memory.global |= memory.global;
        target.memory.exposed_privates |= memory.exposed_privates;
        target.memory.exposed_locals |= memory.exposed_locals;
        target.memory.add_locals(memory.locals);
        target.memory != before.memory || target.offset != before.offset
    }
}
