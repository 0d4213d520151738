//! Writes a module as SPIR-V words, straight into one buffer for each section.
//!
//! It only reads the module, in which `address` has left one instruction for each of SPIR-V's.
//! Functions are drafted apart (`draft`), and then given their ids (`placing`).

mod alias_scopes;
mod assembly;
mod auxiliary;
mod constants;
mod debug;
mod draft;
mod entry_points;
mod flags;
mod globals;
mod interface;
mod opcodes;
mod output;
mod placing;
mod symbols;
mod type_declarations;
mod type_map;

use hashbrown::{HashMap, HashSet};
use rspirv::spirv::{Capability, Word};

use crate::error::Result;
use crate::ir::{FunctionId, GlobalId, IdVec, Module, Site, TypeId};
use crate::options::Options;
use crate::spirv::requirements::Requirements;
use crate::warning::Warnings;
use output::Output;
use type_map::TypeMap;

pub struct Emitted {
    pub words: Vec<u32>,
    /// In the order of their declarations.
    pub declared_types: Vec<TypeId>,
    pub warnings: Warnings,
}

/// The state of an emission, shared by the files of this folder.
struct Emitter<'m> {
    module: &'m Module,
    out: Output,
    type_map: TypeMap<'m>,
    constants: constants::State,
    globals: IdVec<GlobalId, globals::State>,
    function_ids: IdVec<FunctionId, Option<Word>>,
    /// The ids of the parameters of each kernel's entry point, which is the last function written for it.
    kernel_parameters: HashMap<FunctionId, Vec<Word>>,
    references: entry_points::References,
    names: HashSet<&'m [u8]>,
    alias_scopes: alias_scopes::Declared,
    /// Present while debug info is being written.
    debug_set: Option<debug::Set>,
    warnings: Warnings,
    /// What is being emitted.
    site: Site,
}

pub fn module(module: &Module, options: &Options, requirements: Requirements) -> Result<Emitted> {
    let mut emitter = Emitter {
        module,
        out: Output::new(requirements),
        type_map: TypeMap::new(&module.types),
        constants: constants::State::new(module),
        globals: IdVec::filled(module.globals.len(), globals::State::Unused),
        function_ids: IdVec::filled(module.functions.len(), None),
        kernel_parameters: HashMap::new(),
        references: entry_points::References::new(module),
        names: HashSet::new(),
        alias_scopes: HashMap::new(),
        debug_set: None,
        warnings: Warnings::default(),
        site: Site::Function(FunctionId::at(0), None),
    };
    for &capability in module.types.target().capabilities {
        emitter.out.requirements.capability(capability)?;
    }
    let debug_format = emitter.begin_debug_info(options)?;
    emitter
        .symbols(debug_format, options.threads)
        .map_err(|error| error.at(emitter.site))?;
    emitter.finish_debug_info();
    emitter.interface()?;
    if options.preserves_auxiliary_data {
        emitter.auxiliary_data()?;
    }
    emitter.entry_points()?;
    Ok(Emitted {
        words: emitter.out.finish(module)?,
        declared_types: emitter.type_map.into_declared(),
        warnings: emitter.warnings,
    })
}

impl Emitter<'_> {
    #[inline]
    fn type_id(&mut self, ty: TypeId) -> Result<Word> {
        self.type_map.id(&mut self.out, ty)
    }

    /// The id of a type that a value has. Pointing to halves needs less than computing with them.
    #[inline]
    fn value_type(&mut self, ty: TypeId) -> Result<Word> {
        if self.module.types.scalar(ty) == TypeId::F16 {
            self.out.requirements.capability(Capability::Float16)?;
        }
        self.type_id(ty)
    }
}
