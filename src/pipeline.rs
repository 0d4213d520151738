//! The stages of a translation, in order.

use std::{mem, panic, thread};

use crate::address::PointerCast;
use crate::emit::Emitted;
use crate::error::{Error, Result};
use crate::infer::Reasons;
use crate::ir::{self, Module, Stage};
use crate::options::Options;
use crate::read::{LlvmModule, Source};
use crate::report::TypeReport;
use crate::spirv::requirements::Requirements;
use crate::{address, annotate, builtins, drivers, emit, infer, normalize, read};

/// A step of the translation that has just ended.
pub struct Step<'m> {
    /// As `--timings` shows it.
    pub name: &'static str,
    /// What the step has left, if it is one of the stages.
    pub module: Option<ir::Printer<'m>>,
}

/// Told of each step.
pub type Observer<'a> = &'a mut (dyn FnMut(Step) + Send);

/// From this size on, verifying takes much longer than starting a thread.
const OVERLAP_BYTES: usize = 32 << 10;

/// The words, and what the `types` report tells about them.
pub struct Translation {
    pub emitted: Emitted,
    pub module: Module,
    pub reasons: Reasons,
    pub casts: Vec<PointerCast>,
}

/// Translates one module of bitcode or text.
pub fn translate(input: &[u8], options: &Options, observer: Observer) -> Result<Vec<u32>> {
    read::with_source(input, options, |source| {
        end_step("parse", observer);
        let Translation {
            emitted, module, ..
        } = run(source, options, observer)?;
        if options.skip_teardown {
            mem::forget(module);
        }
        Ok(emitted.words)
    })
}

/// Translates a module that the caller holds, and leaves it as it is.
pub fn translate_llvm(module: &LlvmModule, options: &Options) -> Result<Vec<u32>> {
    let translation = run(&mut Source::borrow(module), options, &mut |_| {})?;
    Ok(translation.emitted.words)
}

/// Translates a module to tell which types it gets, and why.
///
/// # Errors
///
/// Those of [`translate`](crate::translate).
pub fn describe_types(input: &[u8], options: &Options) -> Result<TypeReport> {
    read::with_source(input, options, |source| {
        let translation = run(source, options, &mut |_| {})?;
        let places = source.places(translation.casts.iter().map(|cast| cast.site));
        Ok(TypeReport::new(&translation, &places))
    })
}

/// Takes a module that has just been read through the other stages, each once.
pub fn stages(mut module: Module, options: &Options, observer: Observer) -> Result<Translation> {
    let mut requirements =
        Requirements::new(options.allowed_version(), options.allowed_extensions())
            .within_triple(module.version_ceiling);
    end_stage(Stage::Read, &module, observer);
    builtins::resolve(&mut module, options, &mut requirements)?;
    end_stage(Stage::Builtins, &module, observer);
    normalize::module(&mut module, options, &mut requirements)?;
    end_stage(Stage::Normalize, &module, observer);
    annotate::module(&mut module, options, &mut requirements)?;
    end_stage(Stage::Annotate, &module, observer);
    let reasons = infer::pointees(&mut module)?;
    end_stage(Stage::Infer, &module, observer);
    let casts = address::module(&mut module, options, &mut requirements)?;
    drivers::fit_features(&mut module, &options.profile())?;
    drivers::work_around(&mut module, &options.profile());
    end_stage(Stage::Address, &module, observer);
    let emitted = emit::module(&module, options, requirements)?;
    end_step("emit", observer);
    Ok(Translation {
        emitted,
        module,
        reasons,
        casts,
    })
}

/// In a debug build, a stage that breaks its promise is reported as the bug that it is.
fn end_stage(stage: Stage, module: &Module, observer: Observer) {
    observer(Step {
        name: stage.name(),
        module: Some(ir::Printer::new(module)),
    });
    if cfg!(debug_assertions)
        && let Err(violation) = ir::verify(module, stage)
    {
        panic!(
            "the stage `{}` left a broken module: {violation}",
            stage.name()
        );
    }
}

pub fn end_step(name: &'static str, observer: Observer) {
    observer(Step { name, module: None });
}

fn run(source: &mut Source, options: &Options, observer: Observer) -> Result<Translation> {
    let mut outcome = None;
    if source.bytes().len() >= OVERLAP_BYTES && !options.single_threaded {
        outcome = while_verifying(source, options, observer);
    }
    let outcome = outcome.unwrap_or_else(|| after_verifying(source, options, observer));
    outcome.map_err(|error| with_place(error, source))
}

fn after_verifying(
    source: &mut Source,
    options: &Options,
    observer: Observer,
) -> Result<Translation> {
    if !source.is_valid() {
        source.mend()?;
    }
    end_step("verify", observer);
    stages(read::copy(source)?.module, options, observer)
}

/// Runs the stages on a second thread while LLVM verifies. Their outcome counts only if the
/// module is valid, since they may do anything short of hanging on one that is not.
fn while_verifying(
    source: &Source,
    options: &Options,
    observer: Observer,
) -> Option<Result<Translation>> {
    let copy = read::copy(source).ok()?;
    if !copy.is_orderly {
        return None;
    }
    let outcome = thread::scope(|scope| {
        let worker = thread::Builder::new()
            .spawn_scoped(scope, || stages(copy.module, options, observer))
            .ok()?;
        let is_valid = source.is_valid();
        let outcome = worker.join();
        if !is_valid {
            return None;
        }
        Some(outcome.unwrap_or_else(|bug| panic::resume_unwind(bug)))
    });
    end_step("verify", observer);
    outcome
}

pub fn with_place(error: Error, source: &Source) -> Error {
    match source.places(error.site()).pop() {
        Some(place) => error.with_place(place),
        None => error,
    }
}

#[cfg(all(test, debug_assertions))]
mod tests {
    use super::*;
    use crate::ir::{Op, TypeId};

    #[test]
    #[should_panic = "the stage `normalize` left a broken module: in @f, at `%1 = freeze i32, %0`"]
    fn a_broken_promise_is_a_bug_with_the_name_of_its_stage() {
        let mut module = Module::new(64);
        let define = |builder: &mut ir::Builder, parameters: &[ir::Value]| {
            let frozen = builder.push(Op::Freeze, TypeId::I32, parameters);
            builder.finish(Some(frozen))
        };
        module
            .define(b"f"[..].into(), TypeId::I32, &[TypeId::I32], define)
            .unwrap();
        end_stage(Stage::Builtins, &module, &mut |_| {});
        end_stage(Stage::Normalize, &module, &mut |_| {});
    }
}
