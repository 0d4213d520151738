//! Parses and verifies with LLVM, and copies the result into `ir`.
//!
//! This folder only fills the module, and draws no conclusions from it. Pointees go in as the input
//! states them: typed pointers as claims, and TBAA and debug info as their own tables.

mod addresses;
mod constants;
mod debug;
mod declared;
mod function;
#[cfg(feature = "cli")]
pub mod guard;
mod instructions;
mod llvm;
mod lookup;
mod metadata;
mod places;
mod source;
mod symbols;
mod types;

#[cfg(fuzzing)]
pub use declared::{from_bitcode, from_text};
use hashbrown::HashMap;
pub use inkwell::context::Context as LlvmContext;
pub use inkwell::module::Module as LlvmModule;
pub use source::{Source, inside_llvm, llvm_version, with_source};

use crate::error::{Error, Result};
use crate::ir::{FunctionId, GlobalId, IdVec, Module, Op, Site, Value};
use llvm::{Mod, Ty, Val};
use lookup::AddressMap;

/// A module, copied out of LLVM.
pub struct Copy {
    pub module: Module,
    /// Every block ends in a terminator, and only phis refer to later instructions. The stages
    /// come to an end on such a module even if it turns out to be invalid.
    pub is_orderly: bool,
}

/// The state of a copy, shared by the files of this folder.
struct Reader<'m> {
    llvm: Mod<'m>,
    module: Module,
    types: AddressMap<Ty<'m>, types::Converted>,
    constants: AddressMap<Val<'m>, constants::Converted>,
    /// The `Offset` for each `getelementptr` met with one constant index, and with two.
    constant_offsets: [HashMap<addresses::Shape<'m>, (Op, Value)>; 2],
    functions: IdVec<FunctionId, Val<'m>>,
    globals: IdVec<GlobalId, Val<'m>>,
    metadata: metadata::State<'m>,
    debug: debug::State<'m>,
    is_orderly: bool,
}

/// Copies a module, which need not have been verified.
pub fn copy(source: &Source) -> Result<Copy> {
    let llvm = source.module();
    let mut reader = Reader {
        llvm,
        module: Module::new(pointer_bits(llvm)?),
        types: AddressMap::default(),
        constants: AddressMap::default(),
        constant_offsets: Default::default(),
        functions: IdVec::default(),
        globals: IdVec::default(),
        metadata: metadata::State::new(llvm),
        debug: debug::State::new(llvm),
        is_orderly: true,
    };
    reader.module.version_ceiling = version_ceiling(llvm.triple());
    reader.symbols()?;
    reader.module_metadata();
    let mut locals = function::Locals::default();
    for id in reader.functions.ids() {
        reader
            .body(id, &mut locals)
            .map_err(|error| error.at(Site::Function(id, None)))?;
    }
    reader.declared_pointees(source.bytes());
    reader.finish_debug_info();
    reader.module.drop_unusable_record_operands();
    Ok(Copy {
        module: reader.module,
        is_orderly: reader.is_orderly,
    })
}

/// The width of a pointer on the module's target, which must be one of SPIR's.
fn pointer_bits(llvm: Mod) -> Result<u32> {
    let triple = String::from_utf8_lossy(llvm.triple());
    let architecture = triple.split(['-', '_']).next().unwrap_or_default();
    // `spir64_gen` names a device too, and `spirv64v1.2` a version.
    let bits = match architecture
        .split_once("v1.")
        .map_or(architecture, |(name, _)| name)
    {
        "spir" | "spirv32" => 32,
        "spir64" | "spirv64" => 64,
        _ => {
            let found = if triple.is_empty() {
                "no target triple".into()
            } else {
                format!("the triple `{triple}`")
            };
            return Err(Error::unsupported(format!(
                "the module has {found}, not spir, spir64, spirv32 or spirv64"
            ))
            .with_help("compile with `clang --target=spir64 -c -emit-llvm kernel.cl`"));
        }
    };
    if llvm.is_big_endian() {
        return Err(Error::unsupported("the data layout is big-endian"));
    }
    Ok(bits)
}

/// The minor version in a triple such as `spirv64v1.2-unknown-unknown`.
fn version_ceiling(triple: &[u8]) -> Option<u8> {
    let architecture = str::from_utf8(triple).ok()?.split('-').next()?;
    architecture.split_once("v1.")?.1.parse().ok()
}
