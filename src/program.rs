//! Several inputs, translated as one module.

use crate::error::{Error, Result};
use crate::ir::merge::{self, Provenance};
use crate::ir::{Module, Stage};
use crate::options::Options;
use crate::pipeline::{self, Observer};
use crate::read::Source;

/// The inputs so far. [`Error::inputs`] of each error says which are at fault, where that is known.
pub struct Program<'a> {
    options: &'a Options,
    inputs: Vec<Source<'a>>,
    modules: Vec<Module>,
}

impl<'a> Program<'a> {
    /// A program with no input yet.
    pub fn new(options: &'a Options) -> Self {
        Self {
            options,
            inputs: Vec::new(),
            modules: Vec::new(),
        }
    }

    /// Reads one more module of bitcode or text.
    pub fn add(&mut self, input: &'a [u8], observer: Observer) -> Result<()> {
        let position = self.inputs.len();
        let source = Source::new(input, self.options).map_err(|error| error.in_input(position))?;
        pipeline::end_step("parse", observer);
        // Only the merged module is shown.
        let module = pipeline::read(&source, self.options, &mut |step| {
            pipeline::end_step(step.name, observer)
        })
        .map_err(|error| pipeline::with_place(error, &source).in_input(position))?;
        self.modules.push(module);
        self.inputs.push(source);
        Ok(())
    }

    /// At least one input must have been added.
    pub fn translate(mut self, observer: Observer) -> Result<Vec<u32>> {
        let (module, provenance) = merge::merge(std::mem::take(&mut self.modules))?;
        pipeline::end_step("link", observer);
        pipeline::end_stage(Stage::Read, &module, observer);
        match pipeline::stages(module, self.options, observer) {
            Ok(translation) => Ok(translation.emitted.words),
            Err(error) => Err(self.placed_in_input(error, &provenance)),
        }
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
