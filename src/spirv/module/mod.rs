//! A SPIR-V module that can be edited, for `link` and `legalize`.
//!
//! Every id in it has a definition. Nothing says that the definition is of the right kind, so code that follows an id
//! checks the opcode that it finds. Decoration groups are spelled out on their targets, continued composites are one
//! instruction, and there are no forward pointers until [`Module::order_globals`] declares those that are needed.

mod code;
mod decorations;
mod equivalence;
mod load;
mod multimap;
mod order;
mod partition;
mod replace;
mod write;

use rspirv::spirv::{Capability, Decoration, Op};

pub use self::code::{Code, Id, Inst, Role, Word, literal, result, used};
pub use self::decorations::Decorations;
pub use self::equivalence::Compare;
pub use self::multimap::MultiMap;
pub use self::replace::Replacements;
use super::words::push_string;
use crate::error::{Error, Result};

#[derive(Default)]
pub struct Module {
    pub version: u32,
    pub generator: u32,
    pub code: Code,
    pub capabilities: Vec<Inst>,
    pub extensions: Vec<Inst>,
    pub instruction_sets: Vec<Inst>,
    /// `OpMemoryModel` comes first.
    pub memory_model: Vec<Inst>,
    pub entry_points: Vec<Inst>,
    pub execution_modes: Vec<Inst>,
    pub sources: Vec<Inst>,
    pub names: Vec<Inst>,
    pub processes: Vec<Inst>,
    /// The domains, scopes and lists of SPV_INTEL_memory_access_aliasing.
    pub alias_scopes: Vec<Inst>,
    pub annotations: Vec<Inst>,
    pub globals: Vec<Inst>,
    pub functions: Vec<Function>,
    /// Non-semantic instructions between and after the functions.
    pub epilogue: Vec<Inst>,
}

pub struct Function {
    pub id: Id,
    /// From the `OpLine` before `OpFunction`, if there is one, to `OpFunctionEnd`.
    pub insts: Vec<Inst>,
}

impl Function {
    pub fn parameters(&self) -> impl Iterator<Item = Inst> + '_ {
        let header = self
            .insts
            .iter()
            .copied()
            .take_while(|inst| inst.op != Op::Label);
        header.filter(|inst| inst.op == Op::FunctionParameter)
    }

    pub fn has_body(&self) -> bool {
        self.insts.iter().any(|inst| inst.op == Op::Label)
    }
}

pub fn string_operand(bytes: &[u8]) -> impl Iterator<Item = Word> + use<> {
    let mut words = Vec::new();
    push_string(&mut words, bytes);
    words.into_iter().map(literal)
}

/// A name from the input, made fit for a one-line message.
pub fn quoted(name: &[u8]) -> String {
    format!("`{}`", String::from_utf8_lossy(name).escape_debug())
}

impl Module {
    /// The sections before the functions, in order.
    fn preamble(&mut self) -> (&mut Code, [&mut Vec<Inst>; 12]) {
        let sections = [
            &mut self.capabilities,
            &mut self.extensions,
            &mut self.instruction_sets,
            &mut self.memory_model,
            &mut self.entry_points,
            &mut self.execution_modes,
            &mut self.sources,
            &mut self.names,
            &mut self.processes,
            &mut self.alias_scopes,
            &mut self.annotations,
            &mut self.globals,
        ];
        (&mut self.code, sections)
    }

    /// Every instruction, in order.
    fn all_instructions(&mut self) -> Vec<Inst> {
        let mut all = Vec::new();
        let (_, sections) = self.preamble();
        for section in sections {
            all.extend_from_slice(section);
        }
        all.extend(self.function_instructions());
        all.extend_from_slice(&self.epilogue);
        all
    }

    pub fn function_instructions(&self) -> impl Iterator<Item = Inst> + '_ {
        self.functions
            .iter()
            .flat_map(|function| function.insts.iter().copied())
    }

    /// For each id, the globals and the instructions in functions that use it, once per use.
    pub fn users(&self) -> MultiMap<Inst> {
        let insts = self
            .globals
            .iter()
            .copied()
            .chain(self.function_instructions());
        MultiMap::new(
            self.code.bound(),
            insts.flat_map(|inst| self.code.uses(inst).map(move |id| (id, inst))),
        )
    }

    /// Appends each section of `other` to its counterpart, under fresh ids.
    pub fn absorb(&mut self, mut other: Self) -> Result<()> {
        if self.code.word_count() + other.code.word_count() > i32::MAX as usize {
            return Err(Error::limit("the inputs together are larger than 8 GiB"));
        }
        // A source position would otherwise run on into the next module's globals.
        if other.globals.iter().any(|inst| inst.is_line()) {
            other.globals.push(other.code.add(Op::NoLine, []));
        }
        let moved = self.code.absorb(&other.code);
        for (section, more) in self.preamble().1.into_iter().zip(other.preamble().1) {
            section.extend(more.drain(..).map(&moved));
        }
        for mut function in other.functions {
            function.id = self.code[moved(other.code.definition(function.id))][2];
            for inst in function.insts.iter_mut() {
                *inst = moved(*inst);
            }
            self.functions.push(function);
        }
        self.epilogue.extend(other.epilogue.into_iter().map(moved));
        Ok(())
    }

    pub fn declares(&self, capability: Capability) -> bool {
        self.capabilities
            .iter()
            .any(|&inst| self.code[inst][1] == capability as u32)
    }

    /// Says whether the capability is new.
    pub fn add_capability(&mut self, capability: Capability) -> bool {
        if self.declares(capability) {
            return false;
        }
        let inst = self.code.add(Op::Capability, [literal(capability as u32)]);
        self.capabilities.push(inst);
        true
    }

    /// Says whether the capability was there.
    pub fn remove_capability(&mut self, capability: Capability) -> bool {
        let was_declared = self.declares(capability);
        self.capabilities
            .retain(|&inst| self.code[inst][1] != capability as u32);
        was_declared
    }

    /// What a message calls `id`: its linkage name, or else its debug name.
    pub fn describe(&self, id: Id) -> Option<String> {
        let code = &self.code;
        let linkage = self
            .decorated(Decoration::LinkageAttributes)
            .map(|inst| (inst, 3));
        let names = self
            .names
            .iter()
            .filter(|inst| inst.op == Op::Name)
            .map(|&inst| (inst, 2));
        linkage
            .chain(names)
            .find(|&(inst, _)| code[inst][1] == id)
            .map(|(inst, at)| quoted(&code.string(inst, at)))
    }

    /// Every `OpDecorate` with this decoration.
    pub fn decorated(&self, decoration: Decoration) -> impl Iterator<Item = Inst> + '_ {
        self.annotations
            .iter()
            .copied()
            .filter(move |&inst| self.code.decorates(inst, decoration))
    }
}
