//! The input as LLVM holds it: parsing, verifying, and mending what LLVM 22 alone objects to.

use std::cell::Cell;
use std::ffi::{c_char, c_void};
use std::ptr::{from_mut, null_mut};
use std::sync::Once;

use inkwell::llvm_sys::analysis::{LLVMVerifierFailureAction, LLVMVerifyModule};
use inkwell::llvm_sys::core::*;
use inkwell::llvm_sys::debuginfo::LLVMStripModuleDebugInfo;
use inkwell::llvm_sys::ir_reader::LLVMParseIRInContext2;
use inkwell::llvm_sys::prelude::LLVMDiagnosticInfoRef;
use inkwell::llvm_sys::support::LLVMParseCommandLineOptions;

use super::llvm::{Mod, Opcode, take_message};
use super::symbols::KERNEL_CONVENTION;
use super::{LlvmContext, LlvmModule};
use crate::error::{Error, Result};
use crate::limits;
use crate::options::Options;

const FUNCTION_CONVENTION: u32 = 75;
const BITCODE_MAGICS: [&[u8]; 2] = [b"BC\xC0\xDE", b"\xDE\xC0\x17\x0B"];
const SPIRV_MAGICS: [&[u8]; 2] = [b"\x03\x02\x23\x07", b"\x07\x23\x02\x03"];
const BYTE_ORDER_MARK: &[u8] = b"\xEF\xBB\xBF";

thread_local! {
    static INSIDE_LLVM: Cell<bool> = const { Cell::new(false) };
}

/// Whether this thread is in LLVM's reader, verifier or printer, which damaged input can crash.
/// A signal handler may ask.
pub fn inside_llvm() -> bool {
    INSIDE_LLVM.get()
}

pub(super) fn trusting_llvm<T>(work: impl FnOnce() -> T) -> T {
    INSIDE_LLVM.set(true);
    let result = work();
    INSIDE_LLVM.set(false);
    result
}

/// The major, minor and patch version of the LLVM that is linked in.
pub fn llvm_version() -> (u32, u32, u32) {
    inkwell::support::get_llvm_version()
}

/// A module of LLVM's, and the bytes that it came from.
pub struct Source<'a, 'c> {
    module: Holder<'a, 'c>,
    bytes: &'a [u8],
}

enum Holder<'a, 'c> {
    Ours(LlvmModule<'c>),
    Callers(&'a LlvmModule<'c>),
}

/// Parses bitcode or text in a context of its own, for as long as `work` runs.
pub fn with_source<T>(
    bytes: &[u8],
    options: &Options,
    work: impl FnOnce(&mut Source) -> Result<T>,
) -> Result<T> {
    let context = LlvmContext::create();
    let outcome = Source::parse(&context, bytes).and_then(|mut source| {
        let outcome = work(&mut source);
        free(source, options);
        outcome
    });
    free(context, options);
    outcome
}

/// What damaged input did to LLVM's objects may show only when they are freed.
fn free<T>(object: T, options: &Options) {
    if options.skip_teardown {
        std::mem::forget(object)
    } else {
        trusting_llvm(|| drop(object))
    }
}

impl<'a, 'c> Source<'a, 'c> {
    fn parse(context: &'c LlvmContext, bytes: &'a [u8]) -> Result<Self> {
        let bytes = bytes.strip_prefix(BYTE_ORDER_MARK).unwrap_or(bytes);
        if bytes.trim_ascii().is_empty() {
            return Err(Error::invalid("the input is empty"));
        }
        if bytes.len() > limits::INPUT_BYTES {
            return Err(Error::limit(format!(
                "the input is larger than {} MiB",
                limits::INPUT_BYTES >> 20
            )));
        }
        if SPIRV_MAGICS.iter().any(|magic| bytes.starts_with(magic)) {
            return Err(Error::invalid("the input is SPIR-V, not LLVM IR")
                .with_help("the subcommands `link` and `legalize` take SPIR-V"));
        }
        let module = if BITCODE_MAGICS.iter().any(|magic| bytes.starts_with(magic)) {
            parse(context, bytes).map_err(|message| bitcode_error(bytes, &message))
        } else {
            // The lexer reads up to a NUL.
            parse(context, &[bytes, b"\0"].concat()[..bytes.len()])
                .map_err(|message| text_error(&message))
        }?;
        Ok(Self {
            module: Holder::Ours(module),
            bytes,
        })
    }

    /// Reads from a caller's module, and leaves it as it is.
    pub fn borrow(module: &'a LlvmModule<'c>) -> Self {
        Self {
            module: Holder::Callers(module),
            bytes: &[],
        }
    }

    pub(super) fn module(&self) -> Mod<'_> {
        match &self.module {
            Holder::Ours(module) => Mod::new(module),
            Holder::Callers(module) => Mod::new(module),
        }
    }

    /// Empty for a caller's module.
    pub fn bytes(&self) -> &'a [u8] {
        self.bytes
    }

    pub fn is_valid(&self) -> bool {
        // LLVM's verifier would never end on such scopes.
        !super::debug::has_endless_scopes(self.module()) && !self.run_verifier(None)
    }

    /// Whether the module is broken. LLVM takes far longer if it must also report why.
    fn run_verifier(&self, report: Option<&mut *mut c_char>) -> bool {
        let (action, report) = (
            LLVMVerifierFailureAction::LLVMReturnStatusAction,
            report.map_or(null_mut(), from_mut),
        );
        // SAFETY: the module is alive, and this action makes LLVM return instead of aborting.
        trusting_llvm(|| unsafe { LLVMVerifyModule(self.module().0, action, report) }) != 0
    }

    fn first_fault(&self) -> Error {
        let mut report = null_mut();
        self.run_verifier(Some(&mut report));
        let report = take_message(report);
        // The first line gives the rule, and the second what breaks it.
        let mut lines = report.lines().map(str::trim);
        let rule = lines.next().unwrap_or_default();
        let culprit = lines
            .next()
            .map(|line| format!(": `{line:.200}`"))
            .unwrap_or_default();
        Error::invalid(format!(
            "invalid LLVM IR: {}{culprit}",
            rule.trim_end_matches('!')
        ))
    }

    /// Verifies a module that failed once, after undoing the two harmless causes: a kernel that
    /// calls a kernel, which clang 19 and older emit, and broken debug info.
    pub fn mend(&mut self) -> Result<()> {
        if let Holder::Callers(module) = self.module {
            // SAFETY: the clone is a new module in the same context, and ours alone.
            self.module =
                Holder::Ours(unsafe { LlvmModule::new(LLVMCloneModule(module.as_mut_ptr())) });
        }
        let blocks = self
            .module()
            .functions()
            .flat_map(|function| function.function_blocks());
        for instruction in blocks.flat_map(|block| block.block_instructions()) {
            if instruction.opcode() == Opcode::LLVMCall
                && instruction.call_convention() == KERNEL_CONVENTION
            {
                instruction.set_call_convention(FUNCTION_CONVENTION);
            }
        }
        // SAFETY: the module is ours, and no handle into it is held.
        let strip_debug_info =
            || trusting_llvm(|| unsafe { LLVMStripModuleDebugInfo(self.module().0) }) != 0;
        if self.is_valid() || (strip_debug_info() && self.is_valid()) {
            Ok(())
        } else {
            Err(self.first_fault())
        }
    }
}

/// Without a handler, LLVM prints warnings and exits on errors. Errors also fail the parse.
extern "C" fn ignore_diagnostic(_: LLVMDiagnosticInfoRef, _: *mut c_void) {}

fn parse<'c>(context: &'c LlvmContext, bytes: &[u8]) -> Result<LlvmModule<'c>, String> {
    static CONFIGURE: Once = Once::new();
    CONFIGURE.call_once(|| {
        // The upgrade verifies the module as it is read, and aborts if that fails.
        let arguments = [
            c"llvm2spv".as_ptr(),
            c"-disable-auto-upgrade-debug-info".as_ptr(),
        ];
        // SAFETY: the arguments are C strings that live for ever.
        unsafe { LLVMParseCommandLineOptions(2, arguments.as_ptr(), c"".as_ptr()) };
    });
    let (mut module, mut message) = (null_mut(), null_mut());
    // SAFETY: the buffer only borrows `bytes` and is freed here. The parse reads the whole module,
    // so it keeps no reference to either, and the module that it makes is ours.
    trusting_llvm(|| unsafe {
        LLVMContextSetDiagnosticHandler(context.raw(), Some(ignore_diagnostic), null_mut());
        let buffer = LLVMCreateMemoryBufferWithMemoryRange(
            bytes.as_ptr().cast(),
            bytes.len(),
            c"input".as_ptr(),
            0,
        );
        let failed = LLVMParseIRInContext2(context.raw(), buffer, &mut module, &mut message) != 0;
        LLVMDisposeMemoryBuffer(buffer);
        if failed {
            Err(take_message(message))
        } else {
            Ok(LlvmModule::new(module))
        }
    })
}

/// LLVM reports `:LINE:COLUMN: error: CAUSE`, perhaps after warnings, and then quotes the line.
fn text_error(report: &str) -> Error {
    let line = report.lines().next().unwrap_or_default();
    let (position, cause) = line.split_once(" error: ").unwrap_or(("", line));
    match position.split(':').collect::<Vec<_>>()[..] {
        [.., line, column, ""] => Error::invalid(format!(
            "invalid LLVM IR at line {line}, column {column}: {cause}"
        )),
        _ => Error::invalid(format!("invalid LLVM IR: {cause}")),
    }
}

fn bitcode_error(bytes: &[u8], report: &str) -> Error {
    let line = report.lines().next().unwrap_or_default();
    let cause = line.split_once("error: ").map_or(line, |(_, cause)| cause);
    let (ours, ..) = llvm_version();
    match producer_version(bytes) {
        Some(theirs) if theirs > ours => Error::unsupported(format!(
            "the bitcode is from LLVM {theirs}, and llvm2spv reads up to LLVM {ours}"
        ))
        .with_help(format!("compile with clang {ours} or older")),
        _ => Error::invalid(format!("damaged bitcode: {cause}")),
    }
}

/// The major version in the producer's name, such as `LLVM22.1.8`. LLVM always opens bitcode with
/// the same abbreviation, so the name's six-bit characters start at a fixed place.
fn producer_version(bytes: &[u8]) -> Option<u32> {
    const ALPHABET: &[u8] = b"abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789._";
    let packed = u64::from_le_bytes(*bytes.get(16..)?.first_chunk()?);
    let name: String = (1..10)
        .map(|index| char::from(ALPHABET[(packed >> (6 * index)) as usize % 64]))
        .collect();
    name.strip_prefix("LLVM")?.split('.').next()?.parse().ok()
}
