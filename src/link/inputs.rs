//! Reads the inputs into one module, and remembers where each id came from.

use hashbrown::{HashMap, HashSet};
use rspirv::spirv::{AddressingModel, MemoryModel, Op, SourceLanguage};

use super::reflection;
use crate::error::{Error, Result};
use crate::spirv::module::{Code, Id, Inst, Module, quoted};
use crate::spirv::{GENERATOR, binary};

pub struct Input {
    first_id: Id,
    pub version: u32,
    /// Whether this program wrote it.
    pub is_ours: bool,
}

/// The inputs own consecutive ranges of ids.
pub struct Origins(Vec<Input>);

impl Origins {
    pub fn index(&self, id: Id) -> usize {
        self.0.partition_point(|input| input.first_id <= id) - 1
    }

    pub fn input(&self, id: Id) -> &Input {
        &self.0[self.index(id)]
    }

    /// Makes an error name the inputs that define `ids`.
    pub fn blame(&self, error: Error, ids: &[Id]) -> Error {
        let mut indices: Vec<usize> = ids.iter().map(|&id| self.index(id)).collect();
        indices.dedup();
        indices.into_iter().fold(error, Error::in_input)
    }
}

pub fn concatenate(inputs: &[&[u8]]) -> Result<(Module, Origins)> {
    if inputs.is_empty() {
        return Err(Error::invalid("there are no modules to link"));
    }
    let mut whole = Module {
        generator: GENERATOR,
        ..Module::default()
    };
    let mut origins = Origins(Vec::new());
    let mut modules = Vec::new();
    for (index, bytes) in inputs.iter().enumerate() {
        modules.push(load(bytes).map_err(|error| error.in_input(index))?);
    }
    reflection::reconcile(&mut modules)?;
    for (index, module) in modules.into_iter().enumerate() {
        if index > 0 {
            check_memory_models(&whole, &module)
                .map_err(|error| error.in_input(0).in_input(index))?;
        }
        let first_id = whole.code.bound() as Id;
        origins.0.push(Input {
            first_id,
            version: module.version,
            is_ours: module.generator == GENERATOR,
        });
        whole.version = whole.version.max(module.version);
        whole.absorb(module)?;
    }
    drop_repeats(&mut whole);
    put_opencl_cpp_first(&mut whole);
    if whole.memory_model.len() > 2 {
        return Err(Error::invalid(
            "the modules disagree on OpSamplerImageAddressingModeNV",
        ));
    }
    check_entry_points(&whole, &origins)?;
    Ok((whole, origins))
}

fn load(bytes: &[u8]) -> Result<Module> {
    Module::load(&binary::native_words(bytes)?)
}

fn check_memory_models(first: &Module, other: &Module) -> Result<()> {
    let [first, other] = [first, other].map(|module| &module.code[module.memory_model[0]]);
    if first == other {
        return Ok(());
    }
    let [first, other] = [first, other].map(|words| {
        match (
            AddressingModel::from_u32(words[1]),
            MemoryModel::from_u32(words[2]),
        ) {
            (Some(addressing), Some(memory)) => format!("{addressing:?} {memory:?}"),
            _ => format!("{} {}", words[1], words[2]),
        }
    });
    Err(Error::invalid(format!(
        "the addressing and memory models differ: {first} and {other}"
    )))
}

fn drop_repeats(module: &mut Module) {
    let code: &Code = &module.code;
    // An OpSource with text may be continued by what follows it.
    let stands_alone = |inst: Inst| match inst.op {
        Op::Source => code[inst].len() <= 4,
        op => op != Op::SourceContinued,
    };
    let mut seen = HashSet::new();
    let Module {
        capabilities,
        extensions,
        memory_model,
        sources,
        processes,
        ..
    } = module;
    for section in [capabilities, extensions, memory_model, sources, processes] {
        section.retain(|&inst| !stands_alone(inst) || seen.insert(&code[inst]));
    }
}

/// Intel's CPU runtime reads only the first `OpSource`, and needs this language for atomics on generic pointers.
fn put_opencl_cpp_first(module: &mut Module) {
    const OPENCL_CPP: u32 = SourceLanguage::OpenCL_CPP as u32;
    let code = &module.code;
    // One that names a file must stay behind that string.
    let goes_first = |inst: Inst| inst.op == Op::Source && matches!(code[inst], [_, OPENCL_CPP, _]);
    module.sources.sort_by_key(|&inst| !goes_first(inst));
}

fn check_entry_points(module: &Module, origins: &Origins) -> Result<()> {
    let mut seen = HashMap::new();
    for &entry in &module.entry_points {
        let (model, function) = (module.code[entry][1], module.code[entry][2]);
        let name = || module.code.string(entry, 3);
        if module.code.definition(function).op != Op::Function {
            let message = format!(
                "malformed SPIR-V: the entry point {} is not a function",
                quoted(&name())
            );
            return Err(origins.blame(Error::invalid(message), &[function]));
        }
        if let Some(first) = seen.insert((model, name()), function) {
            let error = Error::invalid(format!(
                "the entry point {} is defined twice",
                quoted(&name())
            ));
            return Err(origins.blame(error, &[first, function]));
        }
    }
    Ok(())
}
