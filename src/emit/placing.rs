//! Serves the requests of a draft, and puts its words into the output with ids for their symbols.

use std::hint::select_unpredictable;
use std::{mem, slice};

use rspirv::spirv::{Decoration, Op, Word};

use super::Emitter;
use super::draft::{Draft, Meaning, Request, SYMBOL};
use super::output::Section;
use crate::annotate;
use crate::error::Result;

impl<'m> Emitter<'m> {
    /// Gives ids to the symbols that are new since the last call.
    pub(super) fn serve(&mut self, draft: &mut Draft<'m>) -> Result<()> {
        let placed = &mut draft.placed;
        placed.reserve(draft.symbol_count as usize - placed.len());
        for entry in draft.requests.drain(..) {
            self.site = entry.site;
            placed.resize_with(entry.symbols_before as usize, || self.out.fresh_id());
            self.request(entry.request, placed)?;
        }
        placed.resize_with(draft.symbol_count as usize, || self.out.fresh_id());
        Ok(())
    }

    fn request(&mut self, request: Request<'m>, placed: &mut Vec<Word>) -> Result<()> {
        let id = |symbol| resolve(placed, symbol);
        match request {
            Request::Symbol(meaning) => placed.push(self.word_for(meaning)?),
            Request::Name(target, name) => self.out.name(id(target), name)?,
            Request::Decorations(target, all) => self.out.decorate(id(target), all)?,
            Request::InstructionDecoration(target, decoration) => {
                if !self.module.types.target().runs_shaders() {
                    annotate::require_decoration(decoration, &mut self.out.requirements)?;
                }
                self.out.decorate(id(target), slice::from_ref(decoration))?;
            }
            Request::Flags(target, inst) => self.arithmetic_flags(id(target), inst),
            Request::Alignment(target, align) => {
                let operands = [id(target), Decoration::Alignment as u32, align];
                self.out.sections.annotations.push(Op::Decorate, &operands);
            }
            Request::NoteConstant(constant) => self.note_symbols_in(self.site, constant.into()),
            Request::NoteCallee(callee) => self.references.note_function(self.site, callee),
            Request::KernelParameters(kernel, symbols) => {
                let ids = symbols.into_iter().map(id).collect();
                self.kernel_parameters.insert(kernel, ids);
            }
            Request::CheckSize(variables) => {
                self.out.local_variables += variables;
                self.out.check_size()?;
            }
        }
        Ok(())
    }

    fn word_for(&mut self, meaning: Meaning) -> Result<Word> {
        match meaning {
            Meaning::Type(ty) => self.type_id(ty),
            Meaning::ValueType(ty) => self.value_type(ty),
            Meaning::ArrayPointer { element, length } => self.array_pointer(element, length),
            Meaning::Constant(constant) => self.constant(constant.into()),
            Meaning::Function(function) => Ok(self.function_id(function)),
            Meaning::InstructionSet(name) => self.out.instruction_set(name),
            Meaning::FunctionControl(attributes) => Ok(self.function_control(attributes)),
            Meaning::AliasList(function, list) => self.alias_list(function, list),
            Meaning::Literal(number) => Ok(number),
            Meaning::Debug(request) => self.debug_id(request),
        }
    }
}

/// The id of a symbol that has been served, or any other word itself.
#[inline]
pub fn resolve(placed: &[Word], word: Word) -> Word {
    // Symbols and numbers alternate at random, so a branch would be mispredicted.
    let is_symbol = word & SYMBOL != 0;
    let index = select_unpredictable(is_symbol, word & !SYMBOL, 0);
    select_unpredictable(is_symbol, placed[index as usize], word)
}

/// Moves the words of a draft that has been served to the end of a section.
pub fn move_words(draft: &mut Draft, section: &mut Section) {
    let placed = &draft.placed;
    if section.words.is_empty() {
        // The code is most of a module, and is not copied.
        section.words = mem::take(&mut draft.words);
        for word in &mut section.words {
            *word = resolve(placed, *word);
        }
    } else {
        let words = draft.words.drain(..);
        section
            .words
            .extend(words.map(|word| resolve(placed, word)));
    }
}
