//! Links SPIR-V modules into one. `docs/link-and-legalize.md` has the rules.

mod casts;
mod compatibility;
mod inputs;
mod interfaces;
mod kernels;
mod layout;
mod linkage;
mod merge;
mod names;
mod reflection;
mod symbols;
mod versions;
mod workgroup_size;

use self::inputs::Origins;
use self::symbols::{Binding, Symbols};
use crate::error::{Error, Result};
use crate::limits;
use crate::spirv::module::{Module, Replacements};

/// What [`link`] may leave open. The default makes a complete program.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct LinkOptions {
    /// Keep the exports, so that the output can be linked again.
    pub create_library: bool,
    /// Keep an import that no input defines, instead of failing.
    pub allow_partial_linkage: bool,
}

/// Links SPIR-V binaries, each in either byte order, and returns the words of one module.
///
/// # Errors
/// If an input is malformed, or the inputs do not fit together. [`Error::inputs`] says which are at fault.
pub fn link(inputs: &[&[u8]], options: &LinkOptions) -> Result<Vec<u32>, Error> {
    let (mut module, origins) = inputs::concatenate(inputs)?;
    versions::upgrade(&mut module, &origins)?;
    merge::equal_globals(&mut module, &origins)?;
    reflection::drop_repeats(&mut module);

    let symbols = Symbols::of(&module, &origins)?;
    let bindings = symbols.resolve(&module, &origins, options)?;
    compatibility::check(&module, &origins, &bindings)?;
    kernels::wrap_called(&mut module, &bindings);
    casts::insert(&mut module, &bindings);
    bind(&mut module, &bindings);
    module.order_globals()?;

    linkage::drop_unneeded(&mut module, options);
    names::make_distinct(&mut module, &symbols);
    interfaces::complete(&mut module);
    module
        .functions
        .sort_by_cached_key(|function| function.has_body());
    check_variable_counts(&module)?;
    module.write_compact()
}

/// Inputs that each keep to these limits may pass them together.
fn check_variable_counts(module: &Module) -> Result<()> {
    let globals = module.globals.iter().filter(|inst| inst.is_variable());
    let locals = module
        .function_instructions()
        .filter(|inst| inst.is_variable());
    limits::check_variables(globals.count(), locals.count())
}

fn bind(module: &mut Module, bindings: &[Binding]) {
    merge::detach_debug_info(module, bindings);
    let mut replacements = Replacements::none(&module.code);
    for binding in bindings.iter() {
        replacements.set(binding.from, binding.to);
    }
    module.replace(replacements);
}
