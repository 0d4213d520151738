//! Declares global variables, each after those that its initializer names.

use hashbrown::HashSet;
use rspirv::spirv::{Op, Word};

use super::Emitter;
use super::type_map::storage_class;
use crate::error::{Error, Result};
use crate::ir::{Constant, GlobalId, Site, Space, Value};

#[derive(Clone, Copy)]
pub enum State {
    Unused,
    /// Waiting for the variables that its initializer names.
    InProgress,
    Done(Word),
}

impl Emitter {
    #[inline]
    pub(super) fn global_id(&mut self, global: GlobalId) -> Result<Word> {
        match self.globals[global] {
            State::Done(id) => Ok(id),
            _ => self.declare_with_dependencies(global),
        }
    }

    fn declare_with_dependencies(&mut self, root: GlobalId) -> Result<Word> {
        let mut stack = vec![self.begin_global(root)];
        loop {
            let (global, dependencies) = stack.last_mut().expect("the root is the last to go");
            let (global, site) = (*global, Site::Global(*global));
            match dependencies.pop().map(|next| (next, self.globals[next])) {
                Some((next, State::Unused)) => stack.push(self.begin_global(next)),
                Some((_, State::InProgress)) => {
                    let cause = "the initializer reaches the variable's own address, and SPIR-V has no forward reference to a variable";
                    return Err(Error::unsupported(cause)
                        .with_help("set the pointer at run time")
                        .at(site));
                }
                Some((_, State::Done(_))) => {}
                None => {
                    let id = self
                        .declare_global(global)
                        .map_err(|error| error.at(site))?;
                    self.globals[global] = State::Done(id);
                    stack.pop();
                    if stack.is_empty() {
                        return Ok(id);
                    }
                }
            }
        }
    }

    fn begin_global(&mut self, global: GlobalId) -> (GlobalId, Vec<GlobalId>) {
        self.globals[global] = State::InProgress;
        let dependencies = self.module.globals[global]
            .initializer
            .map(|value| self.globals_in(value))
            .unwrap_or_default();
        dependencies
            .iter()
            .for_each(|&dependency| self.references.note(Site::Global(global), dependency));
        (global, dependencies)
    }

    /// The variables whose addresses a constant holds.
    pub(super) fn globals_in(&self, constant: Value) -> Vec<GlobalId> {
        let (mut globals, mut pending, mut seen) = (Vec::new(), vec![constant], HashSet::new());
        while let Some(value) = pending.pop() {
            match self.module.constants.get(value) {
                None | Some(Constant::Bits(_) | Constant::Data(_)) => {}
                _ if !seen.insert(value) => {}
                Some(Constant::Global(global)) => globals.push(*global),
                Some(Constant::Composite(parts)) => pending.extend_from_slice(parts),
                Some(Constant::Offset { base, .. } | Constant::Cast(_, base)) => {
                    pending.push(*base)
                }
                Some(Constant::Binary(_, left, right)) => pending.extend([*left, *right]),
                Some(_) => {}
            }
        }
        globals
    }

    fn declare_global(&mut self, global: GlobalId) -> Result<Word> {
        let (space, storage) = (
            self.module.globals[global].space,
            self.module.globals[global].storage,
        );
        if matches!(space, Space::Private | Space::Generic | Space::Code) {
            return Err(Error::unsupported(
                "SPIR-V has no global variable in this address space",
            ));
        }
        if space == Space::Input && self.module.globals[global].initializer.is_some() {
            return Err(Error::unsupported(
                "a variable in the input address space cannot have an initializer",
            ));
        }
        let is_object = !self.module.types.is_aggregate(storage) && !self.has_null(storage);
        let is_undefined = |value| self.module.constants.get(value) == Some(&Constant::Undef);
        let initializer = match self.module.globals[global].initializer {
            // An initializer cannot be `OpUndef`, and runtimes take a constant without one for an import.
            Some(value) if is_undefined(value) && space == Space::Local => None,
            Some(value)
                if is_object
                    && matches!(
                        self.module.constants.get(value),
                        Some(Constant::Undef | Constant::Null)
                    ) =>
            {
                None
            }
            Some(value) if is_undefined(value) => {
                Some(self.module.constants.zero(&self.module.types, storage))
            }
            initializer => initializer,
        };
        let initializer = initializer
            .map(|value| self.constant(value, storage))
            .transpose()?;
        let pointer = self.module.types.pointer_to(space, storage);
        let head = [
            self.type_id(pointer)?,
            self.out.fresh_id(),
            storage_class(space) as u32,
        ];
        self.out
            .sections
            .declarations
            .push_list(Op::Variable, &head, initializer.as_slice())?;
        self.out
            .decorate(head[1], &self.module.globals[global].decorations)?;
        self.announce_global(global, head[1])?;
        Ok(head[1])
    }
}
