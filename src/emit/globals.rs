//! Declares global variables, each after those that its initializer names.

use hashbrown::HashSet;
use rspirv::spirv::{Decoration, Op, StorageClass, Word};

use super::Emitter;
use crate::error::{Error, Result};
use crate::ir::{self, Constant, Constants, Global, GlobalId, Site, Space, Type, TypeId, Value};

#[derive(Clone, Copy)]
pub enum State {
    Unused,
    /// Waiting for the variables that its initializer names.
    InProgress,
    Done(Word),
}

impl Emitter<'_> {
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
        let mut dependencies = Vec::new();
        if let Some(initializer) = self.module.globals[global].initializer {
            for symbol in symbols_in(&self.module.constants, initializer) {
                self.references.note(Site::Global(global), symbol);
                if let Constant::Global(dependency) = *symbol {
                    dependencies.push(dependency);
                }
            }
        }
        (global, dependencies)
    }

    /// Notes that `user` refers to each variable and function whose address a constant holds.
    pub(super) fn note_symbols_in(&mut self, user: Site, value: Value) {
        let constants = &self.module.constants;
        match constants.get(value) {
            Some(Constant::Null | Constant::Undef | Constant::Bits(_)) => {}
            Some(symbol @ Constant::Global(_)) => self.references.note(user, symbol),
            _ => {
                for symbol in symbols_in(constants, value) {
                    self.references.note(user, symbol);
                }
            }
        }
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
        let initializer = self.initializer(global)?;
        let decorations = &self.module.globals[global].decorations[..];
        let (pointer, decorations) = match decorations {
            [length] if length.kind == Decoration::SpecId && space == Space::Local => {
                (self.pointer_to_sized_array(storage, length)?, &[][..])
            }
            _ => (self.pointer_to_variable(space, storage)?, decorations),
        };
        let head = [
            pointer,
            self.out.fresh_id(),
            self.module.types.target().storage_class(space) as u32,
        ];
        self.out
            .sections
            .declarations
            .push_list(Op::Variable, &head, initializer.as_slice())?;
        self.out.decorate(head[1], decorations)?;
        self.announce_global(global, head[1])?;
        self.out.global_variables += 1;
        self.out.check_size()?;
        Ok(head[1])
    }

    fn pointer_to_variable(&mut self, space: Space, storage: TypeId) -> Result<Word> {
        if matches!(space, Space::PushConstant | Space::Uniform) {
            let operands = [self.type_id(storage)?, Decoration::Block as u32];
            self.out.sections.annotations.push(Op::Decorate, &operands);
        }
        let pointer = self.module.types.find(Type::Pointer {
            space,
            pointee: Some(storage),
        });
        self.type_id(pointer.expect("`address` makes the type of each used variable"))
    }

    /// The type of a shader's `local` argument, whose length the host sets. No other value has this type.
    fn pointer_to_sized_array(&mut self, storage: TypeId, length: &ir::Decoration) -> Result<Word> {
        let element = self.module.types.part(storage, 0).expect("it is an array");
        let element = self.type_id(element.ty)?;
        let count = self.specialization(TypeId::I32, length.literals[0], 1)?;
        let length = match length.literals[..] {
            [_, element_size] => self.quotient_rounded_up(count, element_size)?,
            _ => count,
        };
        let (array, pointer) = (self.out.fresh_id(), self.out.fresh_id());
        let declarations = &mut self.out.sections.declarations;
        declarations.push(Op::TypeArray, &[array, element, length]);
        declarations.push(
            Op::TypePointer,
            &[pointer, StorageClass::Workgroup as u32, array],
        );
        Ok(pointer)
    }

    fn initializer(&mut self, global: GlobalId) -> Result<Option<Word>> {
        let Global {
            space,
            storage,
            initializer,
            ..
        } = self.module.globals[global];
        let Some(value) = initializer else {
            return Ok(None);
        };
        if space == Space::Local && !self.module.constants.is_blank(value) {
            return Err(
                Error::unsupported("OpenCL gives local memory no initial value")
                    .with_help("store the value in the kernel, and follow that with a barrier"),
            );
        }
        let lacks_null = !self.module.types.is_aggregate(storage) && !self.has_null(storage);
        match self.module.constants.get(value) {
            Some(Constant::Undef) if matches!(space, Space::Local | Space::Invocation) => Ok(None),
            Some(Constant::Undef | Constant::Null) if lacks_null => Ok(None),
            // An initializer cannot be `OpUndef`, and runtimes take a constant without one for an import.
            Some(Constant::Undef) => self.zero(storage).map(Some),
            _ => self.constant(value).map(Some),
        }
    }
}

/// The addresses of variables and functions that a constant holds.
fn symbols_in(constants: &Constants, constant: Value) -> Vec<&Constant> {
    let (mut symbols, mut pending, mut seen) = (Vec::new(), vec![constant], HashSet::new());
    while let Some(value) = pending.pop() {
        let Some(constant) = constants.get(value) else {
            continue;
        };
        if matches!(constant, Constant::Bits(_) | Constant::Data(_)) || !seen.insert(value) {
            continue;
        }
        if matches!(constant, Constant::Global(_) | Constant::Function(_)) {
            symbols.push(constant);
        }
        pending.extend(constant.operands());
    }
    symbols
}
