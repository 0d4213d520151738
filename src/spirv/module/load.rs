//! Sorts the instructions of a binary into the sections of a [`Module`].

use hashbrown::HashSet;
use rspirv::spirv::Op;

use super::{Function, Id, Inst, Module};
use crate::error::{Error, Result};
use crate::spirv::reader::Reader;

/// The instructions that may outgrow the word count, each with the one that continues it.
pub const CONTINUATIONS: [(Op, Op); 3] = [
    (Op::TypeStruct, Op::TypeStructContinuedINTEL),
    (Op::ConstantComposite, Op::ConstantCompositeContinuedINTEL),
    (
        Op::SpecConstantComposite,
        Op::SpecConstantCompositeContinuedINTEL,
    ),
];

fn malformed(fault: impl std::fmt::Display) -> Error {
    Error::invalid(format!("malformed SPIR-V: {fault}"))
}

impl Module {
    /// Reads words that are in this machine's byte order.
    pub fn load(words: &[u32]) -> Result<Self> {
        let mut reader = Reader::new(words)?;
        let mut module = Self {
            version: reader.header.version,
            generator: reader.header.generator,
            ..Self::default()
        };
        let mut insts: Vec<Inst> = Vec::new();
        while let Some(parsed) = reader.next_instruction()? {
            let is_continued = |last: &mut Inst| CONTINUATIONS.contains(&(last.op, parsed.op));
            let start = match insts.pop_if(is_continued) {
                Some(last) => last,
                None => module.code.begin(&parsed),
            };
            insts.push(module.code.extend(start, parsed.operands));
        }
        module.distribute(&insts)?;
        let models = &mut module.memory_model;
        models.sort_by_key(|inst| inst.op != Op::MemoryModel);
        if models.partition_point(|inst| inst.op == Op::MemoryModel) != 1 {
            return Err(malformed("a module needs exactly one OpMemoryModel"));
        }
        if let Some(id) = module.code.undefined_id() {
            return Err(malformed(format_args!("%{id} is used and never defined")));
        }
        module.check_types()?;
        module.dissolve_groups()?;
        Ok(module)
    }

    /// Passes drop types freely, so one must not count as a use of a variable or of a computed value.
    fn check_types(&self) -> Result<()> {
        let declarations = self.globals.iter().filter(|inst| !inst.is_variable());
        let declared: HashSet<Id> = declarations
            .filter_map(|&inst| self.code.result(inst))
            .collect();
        let types = self.globals.iter().filter(|inst| inst.is_type());
        match types
            .flat_map(|&inst| self.code.uses(inst))
            .find(|id| !declared.contains(id))
        {
            Some(id) => Err(malformed(format_args!(
                "a type names %{id}, which is neither a type nor a constant"
            ))),
            None => Ok(()),
        }
    }

    fn distribute(&mut self, mut insts: &[Inst]) -> Result<()> {
        while let Some(next) = insts.iter().position(|inst| !inst.is_line()) {
            let count = if insts[next].op == Op::Function {
                self.load_function(insts, next)?
            } else {
                for &inst in &insts[..=next] {
                    self.load_outside_function(inst)?;
                }
                next + 1
            };
            insts = &insts[count..];
        }
        Ok(())
    }

    /// Takes the function whose `OpFunction` is at `header`, and returns where it ends.
    fn load_function(&mut self, insts: &[Inst], header: usize) -> Result<usize> {
        let id = self.code[insts[header]][2];
        for (index, inst) in insts.iter().enumerate().skip(header + 1) {
            if inst.op == Op::FunctionEnd {
                self.functions.push(Function {
                    id,
                    insts: insts[..=index].to_vec(),
                });
                return Ok(index + 1);
            }
            if inst.op == Op::Function
                || inst.op.is_type()
                || self.preamble_section(inst.op).is_some()
            {
                return Err(malformed(format_args!(
                    "Op{:?} is inside the function %{id}",
                    inst.op
                )));
            }
        }
        Err(malformed(format_args!("the function %{id} does not end")))
    }

    fn load_outside_function(&mut self, inst: Inst) -> Result<()> {
        let op = inst.op;
        if let Some(section) = self.preamble_section(op) {
            section.push(inst);
            return Ok(());
        }
        match op {
            Op::TypeForwardPointer | Op::Nop => {}
            Op::GraphARM
            | Op::GraphEntryPointARM
            | Op::ConditionalCapabilityINTEL
            | Op::ConditionalExtensionINTEL
            | Op::ConditionalEntryPointINTEL => {
                return Err(Error::unsupported(format!("Op{op:?} is not supported")));
            }
            _ if !self.functions.is_empty() && (inst.is_line() || inst.is_extended()) => {
                self.epilogue.push(inst)
            }
            Op::Line | Op::NoLine => self.globals.push(inst),
            _ if self.code.result(inst).is_none()
                || matches!(op, Op::Label | Op::FunctionParameter | Op::FunctionCall) =>
            {
                return Err(malformed(format_args!("Op{op:?} is out of place")));
            }
            _ => self.globals.push(inst),
        }
        Ok(())
    }

    fn preamble_section(&mut self, op: Op) -> Option<&mut Vec<Inst>> {
        Some(match op {
            Op::Capability => &mut self.capabilities,
            Op::Extension => &mut self.extensions,
            Op::ExtInstImport => &mut self.instruction_sets,
            Op::MemoryModel | Op::SamplerImageAddressingModeNV => &mut self.memory_model,
            Op::EntryPoint => &mut self.entry_points,
            Op::ExecutionMode | Op::ExecutionModeId => &mut self.execution_modes,
            Op::String | Op::Source | Op::SourceContinued | Op::SourceExtension => {
                &mut self.sources
            }
            Op::Name | Op::MemberName => &mut self.names,
            Op::ModuleProcessed => &mut self.processes,
            Op::AliasDomainDeclINTEL | Op::AliasScopeDeclINTEL | Op::AliasScopeListDeclINTEL => {
                &mut self.alias_scopes
            }
            _ if op.is_annotation() => &mut self.annotations,
            _ => return None,
        })
    }
}
