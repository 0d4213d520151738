//! Turns byte offsets into access chains, and gives each use of a pointer the pointee that it needs.
//!
//! It needs the pointees that `infer` has chosen. Afterwards types are exact, as SPIR-V has them:
//!
//! - Every pointer has a pointee, constants included, and each operand has the very type that its
//!   instruction takes. Only a function that is named outright, as by a call, has none.
//! - There is no `Offset`, `View`, `ToHandle` or `FromHandle`. Addresses are `Chain`s and `Bitcast`s,
//!   a cast between address spaces keeps the pointee, and no `Select` chooses handles.
//! - No chain claims a bound that the input does not. An index into an array is proven to stay
//!   inside it, or is the input's own index into it. A pointer to an element of an inner array is
//!   never moved, and handed on only to a function that stays inside that array.
//! - The types of functions and of variables' addresses exist, so `emit` only reads the module.
//! - Debug records that will not be written are gone, like the contents of unused variables.

mod constants;
mod copies;
mod function;
mod handles;
mod instructions;
mod operand_decorations;
mod paths;
mod shares;
mod spelling;
mod views;

use hashbrown::HashMap;
use rspirv::spirv::Capability;

use crate::error::{Error, Result};
use crate::ir::extents::Extents;
use crate::ir::{Body, FunctionId, IdVec, Module, Site, TypeId, Value};
use crate::options::Options;
use crate::spirv::requirements::Requirements;
use paths::Trust;

/// A bitcast between pointer types, at the first use that needs it.
pub struct PointerCast {
    pub site: Site,
    pub from: TypeId,
    pub to: TypeId,
}

/// What holds for every function, and is worked out before any is rewritten.
struct Rules {
    extents: Extents,
    copies: copies::Copies,
    trust: Trust,
    /// The functions whose debug records will be written.
    keeps_records: IdVec<FunctionId, bool>,
}

/// The state of the pass, shared by the files of this folder.
struct Addresser<'a> {
    module: &'a mut Module,
    rules: &'a Rules,
    requirements: &'a mut Requirements,
    constants: constants::State,
    concrete_types: HashMap<TypeId, TypeId>,
    casts: Vec<PointerCast>,
    /// The use that is being served.
    site: Site,
    /// The body of the current function, which is out of the module.
    body: Body,
    locals: function::Locals,
}

/// Returns the casts that it took.
pub fn module(
    module: &mut Module,
    options: &Options,
    requirements: &mut Requirements,
) -> Result<Vec<PointerCast>> {
    handles::branch_on_selects(module)?;
    let writes_debug_info = !options.strip_debug && module.debug.main_unit.is_some();
    let has_scope = |id| matches!(module.debug.functions.get(id), Some(Some(_)));
    let keeps_records = |id| writes_debug_info && has_scope(id);
    let trust = if options.profile().believes_indices {
        Trust::Nothing
    } else if module.had_typed_pointers {
        Trust::Unfolded
    } else {
        Trust::All
    };
    let rules = Rules {
        extents: Extents::of(module),
        copies: copies::to_parameters(module),
        trust,
        keeps_records: module.functions.ids().map(keeps_records).collect(),
    };
    let found = shares::functions(module, &rules, requirements, options.threads)?;
    Addresser::new(module, &rules, requirements).initializers(&found.used_globals)?;
    Ok(found.casts)
}

impl<'a> Addresser<'a> {
    fn new(module: &'a mut Module, rules: &'a Rules, requirements: &'a mut Requirements) -> Self {
        Self {
            constants: constants::State::new(module),
            module,
            rules,
            requirements,
            concrete_types: HashMap::new(),
            casts: Vec::new(),
            site: Site::Function(FunctionId::at(0), None),
            body: Body::default(),
            locals: function::Locals::default(),
        }
    }

    fn type_of(&self, value: Value) -> TypeId {
        self.body.type_of(&self.module.constants, value)
    }

    #[inline(always)]
    fn pointee_of(&self, pointer: Value) -> TypeId {
        self.module
            .types
            .pointee(self.type_of(pointer))
            .expect("the pointer has been given a pointee")
    }

    /// `ty` with bytes for each pointee that it lacks.
    fn concrete(&mut self, ty: TypeId) -> TypeId {
        let or_bytes = |pointee: Option<TypeId>| pointee.or(Some(TypeId::I8));
        self.module
            .types
            .map_pointees(ty, &mut self.concrete_types, or_bytes)
    }

    fn require_function_pointers(&mut self) -> Result<()> {
        self.requirements
            .capability(Capability::FunctionPointersINTEL)
            .map_err(|error| {
                let cause = "core SPIR-V has no function pointers or indirect calls";
                Error::unsupported(cause).with_help(error.help().unwrap_or_default())
            })
    }
}
