//! Decides which functions and variables are emitted, and gives them their names and linkage.

use rspirv::spirv::{Capability, Decoration, LinkageType, Op, Word};

use super::debug::Format;
use super::draft::Draft;
use super::{Emitter, placing};
use crate::builtins::is_reserved;
use crate::error::Result;
use crate::ir::{FunctionId, GlobalId, Linkage, Site, Space, Type};
use crate::parallel::{self, Threads};

impl<'m> Emitter<'m> {
    /// Emits every definition of a function, every variable that others may see, and what they refer to.
    pub(super) fn symbols(&mut self, debug_format: Option<Format>, threads: Threads) -> Result<()> {
        for id in self.module.globals.ids() {
            if self.module.globals[id].is_public_definition() {
                self.site = Site::Global(id);
                self.global_id(id)?;
            }
        }
        let functions = &self.module.functions;
        let (declarations, definitions): (Vec<_>, Vec<_>) = functions
            .ids()
            .partition(|&id| functions[id].is_declaration());
        self.define_functions(&definitions, debug_format, threads)?;
        let mut draft = Draft::new(self.module, None);
        for function in declarations {
            if let Some(id) = self.function_ids[function] {
                draft.prototype(function);
                self.serve(&mut draft)?;
                placing::move_words(&mut draft, &mut self.out.sections.prototypes);
                self.announce(id, &functions[function].name, Some(LinkageType::Import))?;
            }
        }
        for function in definitions {
            self.site = Site::Function(function, None);
            self.announce_definition(function, &mut draft)?;
        }
        Ok(())
    }

    fn define_functions(
        &mut self,
        definitions: &[FunctionId],
        debug_format: Option<Format>,
        threads: Threads,
    ) -> Result<()> {
        let module = self.module;
        let size = |&id: &FunctionId| module.functions[id].body.insts.len();
        let shares = threads.shares(definitions.iter().map(size));
        let drafts = parallel::map(shares, |share| {
            let mut draft = Draft::new(module, debug_format);
            // Untouched memory costs nothing, and growing would copy. The first draft takes in the others.
            let instructions: usize = definitions[share.start..].iter().map(size).sum();
            draft.words.reserve(7 * instructions);
            let outcome = definitions[share]
                .iter()
                .try_for_each(|&function| draft.definition(function));
            (draft, outcome)
        });
        for (mut draft, outcome) in drafts {
            self.serve(&mut draft)?;
            outcome?;
            placing::move_words(&mut draft, &mut self.out.sections.code);
        }
        Ok(())
    }

    /// Makes a function that only calls a definition's body, and returns its id.
    fn wrap(&mut self, function: FunctionId, draft: &mut Draft<'m>) -> Result<Word> {
        let wrapper = draft.wrapper(function)?;
        self.serve(draft)?;
        placing::move_words(draft, &mut self.out.sections.code);
        Ok(placing::resolve(&draft.placed, wrapper))
    }

    pub(super) fn function_id(&mut self, function: FunctionId) -> Word {
        *self.function_ids[function].get_or_insert_with(|| self.out.fresh_id())
    }

    fn announce_definition(&mut self, function: FunctionId, draft: &mut Draft<'m>) -> Result<()> {
        let (id, definition) = (self.function_id(function), &self.module.functions[function]);
        let name = &*definition.name;
        if !definition.is_kernel {
            let linkage = self.export(definition.linkage);
            if !is_reserved(name) {
                return self.announce(id, name, linkage);
            }
            // The body stays nameless, so that no driver takes its calls for those of a builtin.
            return match linkage {
                None => Ok(()),
                Some(_) if self.references.is_called(function) => {
                    let wrapper = self.wrap(function, draft)?;
                    self.announce(wrapper, name, linkage)
                }
                Some(_) => self.announce(id, name, linkage),
            };
        }
        // An entry point may be neither exported nor called.
        let mut entry = id;
        if self.references.is_called(function) {
            entry = self.wrap(function, draft)?;
        }
        self.references.add_entry_point(function, entry);
        self.align_local_buffers(function);
        self.announce(entry, name, None)
    }

    /// Intel's runtime can loop for ever on a local parameter that states no alignment. A driver allocates such a
    /// buffer for the parameter's pointee, so its alignment is no new promise.
    fn align_local_buffers(&mut self, kernel: FunctionId) {
        let (function, types) = (&self.module.functions[kernel], &self.module.types);
        let typed = function
            .parameters
            .iter()
            .zip(&types[function.signature].parameters);
        for ((parameter, &ty), &id) in typed.zip(&self.kernel_parameters[&kernel]) {
            if let Type::Pointer {
                space: Space::Local,
                pointee: Some(pointee),
            } = types[ty]
                && parameter
                    .decorations
                    .iter()
                    .all(|stated| stated.kind != Decoration::Alignment)
            {
                let align = types.align(pointee) as u32;
                self.out
                    .sections
                    .annotations
                    .push(Op::Decorate, &[id, Decoration::Alignment as u32, align]);
            }
        }
    }

    pub(super) fn announce_global(&mut self, global: GlobalId, id: Word) -> Result<()> {
        let variable = &self.module.globals[global];

        let linkage = match (variable.initializer, variable.linkage) {
            (None, Linkage::External | Linkage::ExternWeak) => Some(LinkageType::Import),
            // All modules must share one state, even without `LinkOnceODR`.
            (_, Linkage::OnceOdr) if !variable.read_only => self.export(Linkage::WeakOdr),
            (_, Linkage::Discardable) if !variable.read_only => self.export(Linkage::Weak),
            (_, linkage) => self.export(linkage),
        };
        self.announce(id, &variable.name, linkage)
    }

    /// Without `LinkOnceODR` each module keeps its own copy of what no other counts on.
    fn export(&mut self, linkage: Linkage) -> Option<LinkageType> {
        match linkage {
            Linkage::Internal
            | Linkage::Discardable
            | Linkage::AvailableExternally
            | Linkage::ExternWeak => None,
            Linkage::OnceOdr | Linkage::WeakOdr
                if self.out.requirements.try_extension("SPV_KHR_linkonce_odr") =>
            {
                Some(LinkageType::LinkOnceODR)
            }
            Linkage::OnceOdr => None,
            Linkage::External | Linkage::WeakOdr | Linkage::Weak | Linkage::Common => {
                Some(LinkageType::Export)
            }
        }
    }

    /// Runtimes confuse two functions of one name, so a repeated name is left out.
    fn announce(&mut self, id: Word, name: &'m [u8], linkage: Option<LinkageType>) -> Result<()> {
        if let Some(linkage) = linkage {
            self.out.requirements.capability(Capability::Linkage)?;
            let head = [id, Decoration::LinkageAttributes as u32];
            self.out.sections.annotations.push_text(
                Op::Decorate,
                &head,
                name,
                &[linkage as u32],
            )?;
        }
        let is_first = self.names.insert(name);
        if is_first {
            self.out.name(id, name)?;
        }
        Ok(())
    }
}
