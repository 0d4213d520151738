//! Translates LLVM IR to SPIR-V for OpenCL and Vulkan, and links and legalizes SPIR-V modules.
//!
//! ```
//! use llvm2spv::{Options, Version};
//!
//! let bitcode = std::fs::read("llvm-fixtures/list.clang22.bc")?;
//! let options = Options::new().max_version(Version::V1_2).strip_debug(true);
//! let words = llvm2spv::translate(&bitcode, &options)?;
//! assert_eq!(words[0], 0x0723_0203);
//! assert!(llvm2spv::disassemble(&words)?.contains("OpTypeForwardPointer"));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! Any number of threads may call these functions at once. They do not print or exit, they keep no memory between
//! calls, and the same input always gives the same words.
//!
//! # Damaged input
//!
//! Bitcode of LLVM 14 and later, and SPIR-V, are read by safe Rust, which returns an error for any malformed input.
//!
//! Text and older bitcode go through LLVM, which trusts them: it may crash, abort, spin or allocate without bound, and
//! very deeply nested text overflows its stack. No library can catch that. Translate such input in a process of its own
//! if you do not trust it, for example with the `llvm2spv` command, which turns all of these into an error.
//!
//! # Features
//!
//! - `cli` (default): the command and its dependencies. A library user turns it off with `default-features = false`.
//! - `json`, which `cli` includes: `Reflection::to_json`.
//! - `llvm22`: the module of that name, which translates an inkwell module.
//!
//! With `RUSTFLAGS="--cfg llvm2spv_no_llvm"` the crate is built without LLVM, and refuses text and older bitcode.
//! For WebAssembly it always is.

#![warn(missing_docs)]
// Each feature exports a few items that nothing else uses. The build with all of them finds what is truly unused.
#![cfg_attr(
    any(llvm2spv_no_llvm, not(all(feature = "cli", feature = "llvm22"))),
    allow(dead_code, unused_imports)
)]

mod address;
mod annotate;
mod builtins;
#[cfg(feature = "cli")]
mod cli;
mod drivers;
mod emit;
mod error;
#[cfg(fuzzing)]
#[doc(hidden)]
pub mod fuzzing;
mod infer;
mod ir;
mod kernel_names;
mod legalize;
mod limits;
mod link;
mod normalize;
mod operations;
mod options;
mod parallel;
mod pipeline;
mod program;
mod reach;
mod read;
mod reflect;
mod report;
mod spirv;
mod target;
mod vulkan;
mod warning;

pub use drivers::Driver;
pub use error::{Error, ErrorKind};
pub use legalize::{LegalizeOptions, Legalized, legalize};
pub use link::{LinkOptions, link};
pub use options::{DebugFormat, FpContract, Options};
pub use pipeline::{Translated, describe_types};
pub use read::llvm::llvm_version;
pub use reflect::{reflect, reflection};
pub use report::TypeReport;
pub use spirv::binary::native_words as words_from_bytes;
pub use spirv::disassemble;
pub use spirv::requirements::Version;
pub use target::TargetEnv;
pub use warning::Warning;

/// The size of the largest input that is accepted, in bytes.
pub const MAX_INPUT_BYTES: usize = limits::INPUT_BYTES;

/// Translates one module of LLVM bitcode or text to the words of a SPIR-V module.
///
/// # Errors
///
/// If the input is invalid, passes a limit, or uses what SPIR-V cannot express under these options.
///
/// ```
/// use llvm2spv::{ErrorKind, Options};
///
/// let text = r#"
///     target triple = "spir64"
///     define spir_kernel void @wait() {
///       call void asm sideeffect "pause", ""()
///       ret void
///     }"#;
/// let error = llvm2spv::translate(text.as_bytes(), &Options::new()).unwrap_err();
/// assert_eq!(error.kind(), ErrorKind::Unsupported);
/// assert_eq!(error.symbol(), Some("wait"));
/// ```
pub fn translate(input: &[u8], options: &Options) -> Result<Vec<u32>, Error> {
    Ok(translate_with_warnings(input, options)?.words)
}

/// Like [`translate`], and tells what of the input the module does not carry.
///
/// # Errors
///
/// Those of [`translate`].
///
/// ```
/// let text = r#"
///     target triple = "spir64"
///     @count = addrspace(1) global i32 0, !spirv.Decorations !{!{i32 987654}}"#;
/// let translated = llvm2spv::translate_with_warnings(text.as_bytes(), &llvm2spv::Options::new())?;
/// assert_eq!(translated.warnings[0].symbol(), Some("count"));
/// # Ok::<(), llvm2spv::Error>(())
/// ```
pub fn translate_with_warnings(input: &[u8], options: &Options) -> Result<Translated, Error> {
    pipeline::translate(input, options, &mut |_| {})
}

/// Merges modules of LLVM bitcode or text as `llvm-link` does, and translates the result.
///
/// # Errors
///
/// Those of [`translate`], and if there is no input or the inputs do not fit together. [`Error::inputs`] says which are
/// at fault.
///
/// ```
/// let caller = r#"
///     target triple = "spir64"
///     declare spir_func void @helper()
///     define spir_kernel void @run() {
///       call spir_func void @helper()
///       ret void
///     }"#;
/// let callee = r#"target triple = "spir64" define spir_func void @helper() { ret void }"#;
/// let inputs = [caller.as_bytes(), callee.as_bytes()];
/// let translated = llvm2spv::translate_several(&inputs, &llvm2spv::Options::new())?;
/// assert!(!llvm2spv::disassemble(&translated.words)?.contains("Import"));
/// # Ok::<(), llvm2spv::Error>(())
/// ```
pub fn translate_several(inputs: &[&[u8]], options: &Options) -> Result<Translated, Error> {
    program::translate(inputs, options, &mut |_| {})
}

/// Translation from a module that LLVM 22 holds in memory, through inkwell 0.11 with its feature `llvm22-1`.
#[cfg(all(feature = "llvm22", not(llvm2spv_no_llvm)))]
pub mod llvm22 {
    use crate::{Error, Options, Translated, pipeline};

    pub use crate::read::llvm::{Context, Module};

    /// Translates a module, and leaves it as it is.
    ///
    /// ```
    /// use inkwell::{context::Context, targets::TargetTriple};
    ///
    /// const SPIR_KERNEL: u32 = 76;
    /// let context = Context::create();
    /// let module = context.create_module("jit");
    /// module.set_triple(&TargetTriple::create("spir64-unknown-unknown"));
    /// let kernel = module.add_function("nothing", context.void_type().fn_type(&[], false), None);
    /// kernel.set_call_conventions(SPIR_KERNEL);
    /// let builder = context.create_builder();
    /// builder.position_at_end(context.append_basic_block(kernel, "entry"));
    /// builder.build_return(None)?;
    ///
    /// let words = llvm2spv::llvm22::translate(&module, &llvm2spv::Options::new())?;
    /// assert!(llvm2spv::disassemble(&words)?.contains("OpEntryPoint Kernel"));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    ///
    /// As for [`translate`](crate::translate).
    pub fn translate(module: &Module, options: &Options) -> Result<Vec<u32>, Error> {
        Ok(translate_with_warnings(module, options)?.words)
    }

    /// Like [`translate`], and tells what of the input the module does not carry.
    ///
    /// # Errors
    ///
    /// As for [`translate`](crate::translate).
    pub fn translate_with_warnings(
        module: &Module,
        options: &Options,
    ) -> Result<Translated, Error> {
        pipeline::translate_llvm(module, options)
    }
}

/// What the project's own programs need beyond the API. It may change in any release.
#[cfg(feature = "cli")]
#[doc(hidden)]
pub mod internal {
    pub use crate::cli::{Allocator, run_command};
    pub use crate::read::count_records;
    #[cfg(not(llvm2spv_no_llvm))]
    pub use crate::read::llvm::before_llvm;
}
