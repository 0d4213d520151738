//! Several inputs, translated as one module.

use std::mem;

use crate::error::{Error, Result};
use crate::ir::merge::{self, Provenance};
use crate::ir::{Module, Stage};
use crate::options::Options;
use crate::pipeline::{self, Observer, Translated};
use crate::read::Source;
use crate::warning::{Warning, Warnings};

/// [`Error::inputs`] of each error and warning says which inputs it is about, where that is known.
pub fn translate(inputs: &[&[u8]], options: &Options, observer: Observer) -> Result<Translated> {
    match inputs {
        [] => Err(Error::invalid("there are no modules to translate")),
        [input] => translate_alone(input, options, observer),
        _ => {
            let mut program = Program::new(options);
            for input in inputs {
                program.add(input, observer)?;
            }
            program.translate(observer)
        }
    }
}

fn translate_alone(input: &[u8], options: &Options, observer: Observer) -> Result<Translated> {
    let mut translated =
        pipeline::translate(input, options, observer).map_err(|error| error.in_input(0))?;
    for Warning(error) in mem::take(&mut translated.warnings) {
        translated.warnings.push(Warning(error.in_input(0)));
    }
    Ok(translated)
}

/// The inputs so far.
struct Program<'a> {
    options: &'a Options,
    inputs: Vec<Source<'a>>,
    modules: Vec<Module>,
    /// They have their places, and the positions of their inputs.
    warnings: Warnings,
}

impl<'a> Program<'a> {
    fn new(options: &'a Options) -> Self {
        Self {
            options,
            inputs: Vec::new(),
            modules: Vec::new(),
            warnings: Warnings::default(),
        }
    }

    /// Reads one more module of bitcode or text.
    fn add(&mut self, input: &'a [u8], observer: Observer) -> Result<()> {
        let position = self.inputs.len();
        let source = Source::new(input, self.options).map_err(|error| error.in_input(position))?;
        pipeline::end_step("parse", observer);
        // Only the merged module is shown.
        let mut module = pipeline::read(&source, self.options, &mut |step| {
            pipeline::end_step(step.name, observer)
        })
        .map_err(|error| pipeline::with_place(error, &source).in_input(position))?;
        for Warning(error) in pipeline::with_places(mem::take(&mut module.warnings), &source) {
            self.warnings.add(Warning(error.in_input(position)));
        }
        self.modules.push(module);
        self.inputs.push(source);
        Ok(())
    }

    fn translate(mut self, observer: Observer) -> Result<Translated> {
        let (module, provenance) = merge::merge(mem::take(&mut self.modules))?;
        pipeline::end_step("link", observer);
        pipeline::end_stage(Stage::Read, &module, observer);
        let mut translation = pipeline::stages(module, self.options, observer)
            .map_err(|error| self.placed_in_input(error, &provenance))?;
        for Warning(error) in translation.take_warnings() {
            let placed = self.placed_in_input(error, &provenance);
            self.warnings.add(Warning(placed));
        }
        let warnings = self.warnings.into_iter().collect();
        Translated::new(translation.emitted.words, warnings, self.options)
    }

    fn placed_in_input(&self, error: Error, provenance: &Provenance) -> Error {
        let Some((position, site)) = error.site().and_then(|site| provenance.site_in_input(site))
        else {
            return error;
        };
        let error = error.moved_to(site).in_input(position);
        pipeline::with_place(error, &self.inputs[position])
    }
}
