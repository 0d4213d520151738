//! The stages of a translation, in order.

use std::mem;

use crate::address::PointerCast;
use crate::emit::Emitted;
use crate::error::{Error, Result};
use crate::infer::Reasons;
use crate::ir::{self, Module, Stage};
use crate::options::Options;
use crate::parallel::Threads;
use crate::read::{Source, llvm};
use crate::report::TypeReport;
use crate::spirv::requirements::Requirements;
use crate::warning::{Warning, Warnings};
use crate::{address, annotate, builtins, drivers, emit, infer, normalize, vulkan};

/// A step of the translation that has just ended.
pub struct Step<'m> {
    /// As `--timings` shows it.
    pub name: &'static str,
    /// What the step has left, if it is one of the stages.
    pub module: Option<ir::Printer<'m>>,
}

/// Told of each step.
pub type Observer<'a> = &'a mut (dyn FnMut(Step) + Send);

/// The words, and what the `types` report tells about them.
pub struct Translation {
    pub emitted: Emitted,
    pub module: Module,
    pub reasons: Reasons,
    pub casts: Vec<PointerCast>,
}

/// A module, and what it does not carry of its input.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Translated {
    /// The SPIR-V module.
    pub words: Vec<u32>,
    /// One for each kind of loss. The same input gives the same list.
    pub warnings: Vec<Warning>,
}

impl Translated {
    /// Takes warnings that have their places.
    pub(crate) fn new(words: Vec<u32>, warnings: Vec<Warning>, options: &Options) -> Result<Self> {
        match warnings.first() {
            Some(first) if options.strict => Err(first.0.clone()),
            _ => Ok(Self { words, warnings }),
        }
    }
}

impl Translation {
    /// Those of all stages, in order.
    pub fn take_warnings(&mut self) -> Warnings {
        let mut warnings = mem::take(&mut self.module.warnings);
        warnings.extend(mem::take(&mut self.emitted.warnings));
        warnings
    }
}

/// Translates one module of bitcode or text.
pub fn translate(input: &[u8], options: &Options, observer: Observer) -> Result<Translated> {
    let source = Source::new(input, options)?;
    end_step("parse", observer);
    translate_source(&source, options, observer)
}

/// Translates a module that the caller holds, and leaves it as it is.
#[cfg(not(llvm2spv_no_llvm))]
pub fn translate_llvm(module: &llvm::Module, options: &Options) -> Result<Translated> {
    translate_bitcode(&llvm::write(module)?, options)
}

/// Translates what is known to be bitcode of an age that we read.
pub fn translate_bitcode(bitcode: &[u8], options: &Options) -> Result<Translated> {
    translate_source(&Source::from_bitcode(bitcode), options, &mut |_| {})
}

fn translate_source(source: &Source, options: &Options, observer: Observer) -> Result<Translated> {
    let mut translation = run(source, options, observer)?;
    let warnings = with_places(translation.take_warnings(), source);
    if options.skip_teardown {
        mem::forget(translation.module);
    }
    Translated::new(translation.emitted.words, warnings, options)
}

/// Translates a module to tell which types it gets, and why.
///
/// # Errors
///
/// Those of [`translate`](crate::translate).
pub fn describe_types(input: &[u8], options: &Options) -> Result<TypeReport> {
    let source = Source::new(input, options)?;
    let mut translation = run(&source, options, &mut |_| {})?;
    if options.strict
        && let Some(Warning(first)) = translation.take_warnings().into_iter().next()
    {
        return Err(with_place(first, &source));
    }
    let sites: Vec<_> = translation.casts.iter().map(|cast| cast.site).collect();
    Ok(TypeReport::new(&translation, &source.places(&sites)))
}

fn run(source: &Source, options: &Options, observer: Observer) -> Result<Translation> {
    let outcome =
        read(source, options, observer).and_then(|module| stages(module, options, observer));
    outcome.map_err(|error| with_place(error, source))
}

/// The verifier is the gate: no stage sees a module that it turns down.
pub fn read(source: &Source, options: &Options, observer: Observer) -> Result<Module> {
    let module = source.read(options)?;
    show_stage(Stage::Read, &module, observer);
    ir::verify(&module, Stage::Read, options.threads)?;
    end_step("verify", observer);
    Ok(module)
}

/// Takes a module that has been read and verified through the other stages, each once.
pub fn stages(mut module: Module, options: &Options, observer: Observer) -> Result<Translation> {
    let target = options.target();
    module.types.set_target(target);
    if target.runs_shaders() {
        vulkan::admit(&module, options)?;
    }
    let allowed = Requirements::new(options.allowed_version(), options.allowed_extensions())
        .within_triple(module.version_ceiling);
    let mut requirements = if target.runs_shaders() {
        vulkan::opencl_requirements(options)
    } else {
        allowed.clone()
    };
    builtins::resolve(&mut module, options, &mut requirements)?;
    end_stage(Stage::Builtins, &module, observer);
    normalize::module(&mut module, options, &mut requirements)?;
    end_stage(Stage::Normalize, &module, observer);
    if target.runs_shaders() {
        // What has been required so far is in OpenCL's terms.
        requirements = allowed;
        vulkan::module(&mut module, options, &mut requirements)?;
        end_stage(Stage::Vulkan, &module, observer);
    } else {
        annotate::module(&mut module, options, &mut requirements)?;
        end_stage(Stage::Annotate, &module, observer);
    }
    let mut reasons = infer::pointees(&mut module)?;
    end_stage(Stage::Infer, &module, observer);
    let casts = address::module(&mut module, options, &mut requirements)?;
    if !target.runs_shaders() {
        drivers::fit_features(&mut module, &options.profile())?;
        drivers::work_around(&mut module, &options.profile());
    }
    end_stage(Stage::Address, &module, observer);
    if target.has_logical_pointers {
        vulkan::state_layouts(&mut module, &mut reasons)?;
    }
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
pub fn end_stage(stage: Stage, module: &Module, observer: Observer) {
    show_stage(stage, module, observer);
    if cfg!(debug_assertions)
        && let Err(violation) = ir::verify(module, stage, Threads::ONE)
    {
        panic!(
            "the stage `{}` left a broken module: {violation}",
            stage.name()
        );
    }
}

fn show_stage(stage: Stage, module: &Module, observer: Observer) {
    observer(Step {
        name: stage.name(),
        module: Some(ir::Printer::new(module)),
    });
}

pub fn end_step(name: &'static str, observer: Observer) {
    observer(Step { name, module: None });
}

pub fn with_place(error: Error, source: &Source) -> Error {
    match source.places(error.site().as_slice()).pop() {
        Some(place) => error.with_place(place),
        None => error,
    }
}

/// The input is read again once, for all of them.
pub fn with_places(warnings: impl IntoIterator<Item = Warning>, source: &Source) -> Vec<Warning> {
    let warnings: Vec<Warning> = warnings.into_iter().collect();
    let sites: Vec<_> = warnings.iter().filter_map(|each| each.0.site()).collect();
    let mut places = source.places(&sites).into_iter();
    let placed = |Warning(error): Warning| match error.site().and_then(|_| places.next()) {
        Some(place) => Warning(error.with_place(place)),
        None => Warning(error),
    };
    warnings.into_iter().map(placed).collect()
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
