//! The stages of a translation, in order.

use std::{mem, panic, thread};

use crate::emit::Emitted;
use crate::error::{Error, Result};
use crate::infer::Reasons;
use crate::ir::Module;
use crate::options::{DebugFormat, Options};
use crate::read::{LlvmModule, Source};
use crate::report::TypeReport;
use crate::spirv::requirements::Requirements;
use crate::{address, annotate, builtins, emit, infer, normalize, read};

/// Told the name of each stage as it ends.
pub type Observer<'a> = &'a mut (dyn FnMut(&'static str) + Send);

/// From this size on, verifying takes much longer than starting a thread.
const OVERLAP_BYTES: usize = 32 << 10;

/// Translates one module of bitcode or text.
pub fn translate(input: &[u8], options: &Options, observer: Observer) -> Result<Vec<u32>> {
    read::with_source(input, options, |source| {
        observer("parse");
        let (Emitted { words, module, .. }, _) = run(source, options, observer)?;
        if options.skip_teardown {
            mem::forget(module);
        }
        Ok(words)
    })
}

/// Translates a module that the caller holds, and leaves it as it is.
pub fn translate_llvm(
    module: &LlvmModule,
    options: &Options,
    observer: Observer,
) -> Result<Vec<u32>> {
    Ok(run(&mut Source::borrow(module), options, observer)?.0.words)
}

/// Translates a module to tell which types it gets, and why.
///
/// # Errors
///
/// Those of [`translate`](crate::translate).
pub fn describe_types(input: &[u8], options: &Options) -> Result<TypeReport> {
    read::with_source(input, options, |source| {
        let (emitted, reasons) = run(source, options, &mut |_| {})?;
        Ok(TypeReport::new(
            &emitted,
            &reasons,
            &source.places(emitted.casts.iter().map(|cast| cast.site)),
        ))
    })
}

fn stages(mut module: Module, options: &Options, observer: Observer) -> Result<(Emitted, Reasons)> {
    let mut extensions = options.extensions.clone();
    if options.debug_format == DebugFormat::NonSemanticShader100 {
        extensions.set("SPV_KHR_non_semantic_info", true);
    }
    let mut requirements = Requirements::new(options.max_version, extensions);
    builtins::resolve(&mut module, options, &mut requirements)?;
    observer("builtins");
    normalize::module(&mut module, options, &mut requirements)?;
    annotate::module(&mut module, options, &mut requirements)?;
    observer("normalize");
    let reasons = infer::pointees(&mut module)?;
    address::branch_on_selects(&mut module)?;
    observer("infer");
    let emitted = emit::module(module, options, requirements)?;
    observer("emit");
    Ok((emitted, reasons))
}

fn run(source: &mut Source, options: &Options, observer: Observer) -> Result<(Emitted, Reasons)> {
    let overlaps = source.bytes().len() >= OVERLAP_BYTES && !options.single_threaded;
    let outcome = match overlaps
        .then(|| while_verifying(source, options, observer))
        .flatten()
    {
        Some(outcome) => outcome,
        None => {
            if !source.is_valid() {
                source.mend()?;
            }
            observer("verify");
            read::copy(source).and_then(|copy| {
                observer("copy");
                stages(copy.module, options, observer)
            })
        }
    };
    outcome.map_err(|error| with_place(error, source))
}

/// Runs the stages on a second thread while LLVM verifies. Their outcome counts only if the
/// module is valid, since they may do anything short of hanging on one that is not.
fn while_verifying(
    source: &Source,
    options: &Options,
    observer: Observer,
) -> Option<Result<(Emitted, Reasons)>> {
    let copy = read::copy(source).ok().filter(|copy| copy.is_orderly)?;
    observer("copy");
    let outcome = thread::scope(|scope| {
        let worker = thread::Builder::new()
            .spawn_scoped(scope, || stages(copy.module, options, observer))
            .ok()?;
        let is_valid = source.is_valid();
        let outcome = worker.join();
        is_valid.then(|| outcome.unwrap_or_else(|bug| panic::resume_unwind(bug)))
    });
    observer("verify");
    outcome
}

fn with_place(error: Error, source: &Source) -> Error {
    match source.places(error.site()).pop() {
        Some(place) => error.with_place(place),
        None => error,
    }
}
