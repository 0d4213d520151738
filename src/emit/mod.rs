//! Writes a normalized, typed module as SPIR-V words, straight into one buffer for each section.

mod constants;
mod debug;
mod entry_points;
mod flags;
mod function;
mod globals;
mod instructions;
mod opcodes;
mod output;
mod paths;
mod pointers;

mod spaces;
mod symbols;
mod type_map;

use hashbrown::{HashMap, HashSet};
use rspirv::spirv::{Capability, Word};

use crate::error::Result;
use crate::ir::{Body, ConstantId, FunctionId, GlobalId, IdVec, Module, Name, Site, TypeId};
use crate::options::Options;
use crate::spirv::requirements::Requirements;
use output::Output;
use type_map::TypeMap;

/// The words, and what the `types` report tells about them.
pub struct Emitted {
    pub words: Vec<u32>,
    /// Without its function bodies.
    pub module: Module,
    /// In the order of their declarations.
    pub declared_types: Vec<TypeId>,
    pub casts: Vec<PointerCast>,
}

/// An `OpBitcast` between pointer types, at the first use that needs it.
pub struct PointerCast {
    pub site: Site,
    pub from: TypeId,
    pub to: TypeId,
}

/// The state of an emission, shared by the files of this folder.
struct Emitter {
    module: Module,
    out: Output,
    type_map: TypeMap,
    /// Constants that hold no pointers, and so have one type.
    plain_constants: IdVec<ConstantId, Option<constants::Declared>>,
    typed_constants: HashMap<(ConstantId, TypeId), constants::Declared>,
    /// The constants that most access chains are made of.
    small_indices: [Option<Word>; 64],
    concrete_types: HashMap<TypeId, TypeId>,
    nullable_types: IdVec<TypeId, Option<bool>>,
    globals: IdVec<GlobalId, globals::State>,
    function_ids: IdVec<FunctionId, Option<Word>>,
    /// The ids of the parameters of each kernel's entry point, which is the last function written for it.
    kernel_parameters: HashMap<FunctionId, Vec<Word>>,
    references: entry_points::References,
    names: HashSet<Name>,
    casts: Vec<PointerCast>,
    debug: Option<debug::State>,
    /// What is being emitted.
    site: Site,
    /// The body of the current function, which is out of the module.
    body: Body,
    locals: function::Locals,
}

pub fn module(module: Module, options: &Options, requirements: Requirements) -> Result<Emitted> {
    let mut emitter = Emitter {
        out: Output::new(requirements),
        type_map: TypeMap::default(),
        plain_constants: IdVec::default(),
        typed_constants: HashMap::new(),
        small_indices: [None; 64],
        concrete_types: HashMap::new(),
        nullable_types: IdVec::default(),
        globals: IdVec::filled(module.globals.len(), globals::State::Unused),
        function_ids: IdVec::filled(module.functions.len(), None),
        kernel_parameters: HashMap::new(),
        references: entry_points::References::new(&module),
        names: HashSet::new(),
        casts: Vec::new(),
        debug: None,
        site: Site::Function(FunctionId::at(0), None),
        body: Body::default(),
        locals: function::Locals::default(),
        module,
    };
    // Untouched memory costs nothing, and growing would copy.
    let instructions: usize = emitter
        .module
        .functions
        .values()
        .map(|function| function.body.insts.len())
        .sum();
    emitter.out.sections.code.words.reserve(7 * instructions);
    emitter.out.requirements.capability(Capability::Addresses)?;
    emitter.out.requirements.capability(Capability::Kernel)?;
    emitter.begin_debug_info(options)?;
    emitter.symbols().map_err(|error| error.at(emitter.site))?;
    emitter.finish_debug_info();
    emitter.entry_points()?;
    let Emitter {
        module,
        out,
        type_map,
        casts,
        ..
    } = emitter;
    Ok(Emitted {
        words: out.finish(&module)?,
        module,
        declared_types: type_map.into_declared(),
        casts,
    })
}

impl Emitter {
    #[inline]
    fn type_id(&mut self, ty: TypeId) -> Result<Word> {
        self.type_map.id(&mut self.module.types, &mut self.out, ty)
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
