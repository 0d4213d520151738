//! Several inputs, translated as one module.

use std::mem;

use crate::error::{Error, Result};
use crate::ir::merge::{self, Provenance};
use crate::ir::{Module, Stage};
use crate::options::Options;
use crate::pipeline::{self, Observer, Translated};
use crate::read::Source;
use crate::warning::{Warning, Warnings};

/// The inputs so far. [`Error::inputs`] of each error says which are at fault, where that is known.
pub struct Program<'a> {
    options: &'a Options,
    inputs: Vec<Source<'a>>,
    modules: Vec<Module>,
    /// They have their places, and the positions of their inputs.
    warnings: Warnings,
}

impl<'a> Program<'a> {
    /// A program with no input yet.
    pub fn new(options: &'a Options) -> Self {
        Self {
            options,
            inputs: Vec::new(),
            modules: Vec::new(),
            warnings: Warnings::default(),
        }
    }

    /// Reads one more module of bitcode or text.
    pub fn add(&mut self, input: &'a [u8], observer: Observer) -> Result<()> {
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

    /// At least one input must have been added.
    pub fn translate(mut self, observer: Observer) -> Result<Translated> {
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
