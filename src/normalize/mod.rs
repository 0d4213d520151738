//! Rewrites what SPIR-V cannot say. Afterwards, of the instructions that stand in a block:
//!
//! - **Types** are legal (see [`crate::ir::legality`]) in results, operands, signatures, variables and
//!   hints. No boolean is in memory or in a kernel's parameter. Legal types keep their ids, and kernel
//!   parameters their number and size. A kernel takes an aggregate only as a `BY_VALUE` struct.
//! - **Blocks** are reachable and follow their dominators. A phi names each predecessor once, and
//!   holds no aggregate of 1 to 1,024 bytes. A `BranchIf` has two different targets. A switch has a
//!   selector of 8 to 64 bits and fits in one instruction. Each loop has one entry.
//! - **Allocas** without a count open the entry block, and those whose count is a specialization
//!   constant follow them. One whose count is known only at run time stays where it was.
//! - **`bfloat`** occurs only under SPV_KHR_bfloat16, and is then only moved and converted.
//! - **Booleans** take no `Binary` but `And`, `Or` and `Xor`, and no `ICmp` but `Eq` and `Ne`. No cast
//!   takes or gives one.
//! - There is no `Freeze`, no `FRem`, no `ICmp` of pointers and no `FCmp` that is `True` or `False`. A
//!   `Select` has a condition for each lane, and its type is neither an aggregate nor a `Handle`. No
//!   constant lane index is out of range.
//! - **Pointers** are never bitcast, and change space only between the generic one and the private,
//!   global or local one. The generic null is not cast. An `Offset` is scalar, with an index of 8 to 64 bits.
//! - **Atomics and intrinsics** have become plain, `Core` and `OpenCl` instructions, whose capabilities
//!   are required. The only intrinsics still called are unknown ones that the options admit as imports.
//! - **Direct calls** match their callee's signature, which is not variadic. Nor is any definition.
//! - **Global variables** are not in the private space, and each constant fits in one instruction.
//!   `Module::aliases` is empty.
//! - Flags stay only where they are still true. Unchanged instructions keep their ids.

mod accuracy;
mod aggregate_phis;
mod alloca_counts;
mod allocas;
mod assembly;
mod atomics;
mod bfloat;
mod booleans;
mod calls;
mod control_flow;
mod dead_code;
mod freeze;
mod imports;
mod initializers;
mod intrinsics;
mod irreducible;
mod kernel_parameters;
mod landing_pads;
mod loop_allocas;
mod lower;
mod memory_image;
mod misaligned;
mod operations;
mod private_stack;
mod private_variables;
mod scan;
mod stand_ins;
mod symbols;
mod traps;
mod union_arguments;
mod variadics;
mod wide_vectors;

pub use intrinsics::bits::uniform_constant;
pub use intrinsics::integer::{saturating_by_select, shift_right};

use crate::error::Result;
use crate::ir::{FunctionId, Id, Module};
use crate::options::Options;
use crate::spirv::requirements::Requirements;

pub use dead_code::remove as remove_dead_code;
pub use memory_image::MemoryImage;
use scan::Needs;
pub use stand_ins::StandIns;

/// What the passes share.
struct Context<'a> {
    options: &'a Options,
    requirements: &'a mut Requirements,
    callees: loop_allocas::Callees,
    called_kernels: freeze::CalledKernels,
    /// Whether the current function allocates at run time.
    grows_stack: bool,
    intrinsics: intrinsics::Declared,
    stand_ins: stand_ins::StandIns,
    variadics: variadics::Lists,
    whole_words: atomics::WholeWords,
}

pub fn module(
    module: &mut Module,
    options: &Options,
    requirements: &mut Requirements,
) -> Result<()> {
    if module.has_landing_pads {
        landing_pads::drop_handlers(module);
    }
    imports::check_signatures(module, options, requirements)?;
    if !module.types.target().runs_shaders() {
        union_arguments::pass_all_bytes(module);
    }
    let variadics = variadics::pass_in_memory(module)?;
    let mut context = Context {
        options,
        requirements,
        callees: loop_allocas::Callees::default(),
        called_kernels: freeze::CalledKernels::default(),
        grows_stack: false,
        intrinsics: intrinsics::Declared::of(module),
        stand_ins: stand_ins::StandIns::default(),
        variadics,
        whole_words: atomics::WholeWords::default(),
    };
    symbols::settle_unnamed(module);
    symbols::export_aliases(module)?;
    symbols::import_copied_variables(module);
    symbols::run_constructors(module, context.requirements)?;
    traps::end_work_items(module, &context.intrinsics)?;
    context.stand_ins.legality.private_is_generic = private_variables::relocate(module)?;
    if context.stand_ins.legality.private_is_generic {
        imports::warn_of_generic_pointers(module);
    }
    kernel_parameters::legalize(module, &mut context.stand_ins);
    // Helper functions join the end of the list as they are made, and take the same passes.
    let mut index = 0;
    while index < module.functions.len() {
        let id = FunctionId::from_index(index);
        if !module.functions[id].is_declaration() {
            function(module, &mut context, id)?;
        }
        index += 1;
    }
    initializers::legalize(module, &mut context.stand_ins)?;
    context.whole_words.pad_variables(module);
    context.stand_ins.map_signatures(module)?;
    context.stand_ins.map_hints(module);
    if module.has_bfloat {
        bfloat::store_as_integers(module, context.requirements)?;
    }
    Ok(())
}

/// Runs the passes that a function needs. Each may leave work for the later ones.
fn function(module: &mut Module, context: &mut Context, id: FunctionId) -> Result<()> {
    control_flow::normalize(&mut module.functions[id].body);
    let first_new = module.functions[id].body.insts.len();
    let mut needs = scan::function(module, context, id);
    context.grows_stack = needs.contains(Needs::ALLOCAS)
        && alloca_counts::grows_stack(module, context.requirements, id);
    if needs.contains(Needs::CALLS) {
        needs |= calls::expand(module, context, id)?;
    }
    if module.has_bfloat {
        bfloat::compute_through_float(module, context.requirements, id)?;
        needs |= scan::function(module, context, id);
    }
    if needs.contains(Needs::ALLOCAS) {
        alloca_counts::settle(module, context.requirements, id)?;
        allocas::hoist(module, &mut context.callees, id)?;
    }
    if needs.contains(Needs::FREEZE) {
        freeze::remove(module, &mut context.called_kernels, id)?;
    }
    let was_tangled = irreducible::untangle(module, id);
    if was_tangled || needs.intersects(Needs::ALLOCAS | Needs::FREEZE) {
        needs = scan::function(module, context, id);
    }
    if needs.contains(Needs::TYPES) && module.types.has_wide_vectors() {
        wide_vectors::split(module, context.requirements, id)?;
        context.stand_ins.legality.update(module);
    }
    if needs.intersects(Needs::TYPES | Needs::RECORDS) {
        lower::function(module, context, id)?;
    }
    if context.stand_ins.legality.private_is_generic {
        private_stack::restore(module, id)?;
    }
    if needs.intersects(Needs::PHIS | Needs::TYPES) {
        aggregate_phis::split(module, id)?;
    }
    if needs.intersects(Needs::OPERATIONS | Needs::TYPES) {
        operations::legalize(module, id)?;
    }
    accuracy::meet_bounds(module, context.requirements, id)?;
    if context.options.profile().needs_aligned_accesses {
        misaligned::split(module, id)?;
    }
    if needs.intersects(Needs::PHIS | Needs::TYPES) {
        dead_code::remove(&mut module.functions[id].body, first_new);
    }
    Ok(())
}
