//! The calls of LLVM.

use std::ffi::{CStr, c_char, c_void};
use std::ptr::null_mut;
use std::sync::{Once, OnceLock};

pub use inkwell::context::Context;
use inkwell::llvm_sys::analysis::{LLVMVerifierFailureAction, LLVMVerifyModule};
use inkwell::llvm_sys::bit_writer::LLVMWriteBitcodeToMemoryBuffer;
use inkwell::llvm_sys::core::*;
use inkwell::llvm_sys::ir_reader::LLVMParseIRInContext2;
use inkwell::llvm_sys::prelude::LLVMDiagnosticInfoRef;
use inkwell::llvm_sys::support::LLVMParseCommandLineOptions;
pub use inkwell::module::Module;

use super::{Outcome, Work, messages};
use crate::error::Result;
use crate::options::Options;
use crate::read::data_layout;
use crate::read::target::Target;

static PREPARATION: OnceLock<fn()> = OnceLock::new();

/// Has `prepare` run once, when an input first needs LLVM. The first function given stays.
pub fn before_llvm(prepare: fn()) {
    PREPARATION.get_or_init(|| prepare);
}

/// The major, minor and patch version of the LLVM that is linked in, which is the newest whose text can be read.
pub fn llvm_version() -> (u32, u32, u32) {
    inkwell::support::get_llvm_version()
}

/// The bitcode of a text.
pub fn assemble(text: &[u8], options: &Options) -> Result<Vec<u8>> {
    let outcome = run(text, options, &|| bitcode_of_text(text, options))?;
    outcome.map_err(|report| messages::text_error(text, &report))
}

fn run(input: &[u8], options: &Options, work: Work) -> Result<Outcome> {
    match options.llvm_isolation {
        Some(isolation) => isolation(input.len(), work),
        None => Ok(work()),
    }
}

fn bitcode_of_text(text: &[u8], options: &Options) -> Outcome {
    let assembled = with_text(&[text], options, |module| match implied_layout(module) {
        None => Assembled::Bitcode(bitcode_of(module)),
        Some(layout) => Assembled::NeedsLayout(layout),
    });
    match assembled? {
        Assembled::Bitcode(bitcode) => Ok(bitcode),
        Assembled::NeedsLayout(layout) => {
            let heading = format!("target datalayout = \"{layout}\" ");
            with_text(&[heading.as_bytes(), text], options, bitcode_of)
        }
    }
}

enum Assembled {
    Bitcode(Vec<u8>),
    /// The parser fills in alignments as it goes, so it has to start again with the triple's layout.
    NeedsLayout(String),
}

/// Today's bitcode for that of an LLVM that is older than we read.
pub fn upgrade(bitcode: &[u8], options: &Options) -> Result<Vec<u8>> {
    let outcome = run(bitcode, options, &|| {
        with_module(bitcode, options, bitcode_of)
    })?;
    outcome.map_err(|report| messages::bitcode_error(&report))
}

/// The bitcode of a caller's module, which stays as it is.
pub fn write(module: &Module) -> Result<Vec<u8>> {
    let mut report = null_mut();
    let action = LLVMVerifierFailureAction::LLVMReturnStatusAction;
    // SAFETY: the module is alive, this action makes LLVM return instead of aborting, and the report is ours.
    let report = unsafe {
        LLVMVerifyModule(module.as_mut_ptr(), action, &mut report);
        take_message(report)
    };
    messages::check_writable(&report)?;
    Ok(bitcode_of(module))
}

/// The layout that the triple gives, if the module states none.
fn implied_layout(module: &Module) -> Option<String> {
    if !data_layout::is_unstated(module.get_data_layout().as_str().to_bytes()) {
        return None;
    }
    let target = Target::parse(module.get_triple().as_str().to_bytes()).ok()?;
    Some(target.data_layout())
}

fn bitcode_of(module: &Module) -> Vec<u8> {
    // SAFETY: the module is alive, and the buffer is ours and is freed after its bytes are copied.
    unsafe {
        let buffer = LLVMWriteBitcodeToMemoryBuffer(module.as_mut_ptr());
        let start = LLVMGetBufferStart(buffer).cast();
        let bitcode = std::slice::from_raw_parts(start, LLVMGetBufferSize(buffer)).to_vec();
        LLVMDisposeMemoryBuffer(buffer);
        bitcode
    }
}

fn with_text<T>(
    pieces: &[&[u8]],
    options: &Options,
    work: impl FnOnce(&Module) -> T,
) -> Result<T, String> {
    // The lexer reads up to a NUL.
    let text = [pieces, &[b"\0"]].concat().concat();
    with_module(&text[..text.len() - 1], options, work)
}

/// Parses the input in a context of its own, for as long as `work` runs. Fails with LLVM's report.
fn with_module<T>(
    input: &[u8],
    options: &Options,
    work: impl FnOnce(&Module) -> T,
) -> Result<T, String> {
    static SET_UP: Once = Once::new();
    SET_UP.call_once(set_up);
    let context = Context::create();
    let outcome = parse(&context, input).map(|module| {
        let result = work(&module);
        free(module, options);
        result
    });
    free(context, options);
    outcome
}

fn set_up() {
    if let Some(prepare) = PREPARATION.get() {
        prepare();
    }
    // The upgrade verifies the module as it is read, and aborts if that fails.
    let arguments = [
        c"llvm2spv".as_ptr(),
        c"-disable-auto-upgrade-debug-info".as_ptr(),
    ];
    // SAFETY: the arguments are C strings that live for ever.
    unsafe { LLVMParseCommandLineOptions(2, arguments.as_ptr(), c"".as_ptr()) };
}

/// A process that is about to end frees nothing.
fn free<T>(object: T, options: &Options) {
    if options.llvm_isolation.is_some() {
        std::mem::forget(object);
    }
}

/// Without a handler, LLVM prints warnings and exits on errors. Errors also fail the parse.
extern "C" fn ignore_diagnostic(_: LLVMDiagnosticInfoRef, _: *mut c_void) {}

fn parse<'c>(context: &'c Context, input: &[u8]) -> Result<Module<'c>, String> {
    let (mut module, mut message) = (null_mut(), null_mut());
    // SAFETY: the buffer only borrows `input` and is freed here. The parse reads the whole module, so it keeps no
    // reference to either, and the module or message that it makes is ours.
    unsafe {
        LLVMContextSetDiagnosticHandler(context.raw(), Some(ignore_diagnostic), null_mut());
        let buffer = LLVMCreateMemoryBufferWithMemoryRange(
            input.as_ptr().cast(),
            input.len(),
            c"input".as_ptr(),
            0,
        );
        let failed = LLVMParseIRInContext2(context.raw(), buffer, &mut module, &mut message) != 0;
        LLVMDisposeMemoryBuffer(buffer);
        if failed {
            Err(take_message(message))
        } else {
            Ok(Module::new(module))
        }
    }
}

/// Copies and frees a message.
///
/// # Safety
///
/// `message` is a C string that LLVM allocated for us.
unsafe fn take_message(message: *mut c_char) -> String {
    // SAFETY: the caller's promise.
    unsafe {
        let text = CStr::from_ptr(message).to_string_lossy().into_owned();
        LLVMDisposeMessage(message);
        text
    }
}
