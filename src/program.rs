//! Several inputs, translated as one module.

use crate::error::{Error, Result};
use crate::ir::Module;
use crate::ir::merge::{self, Provenance};
use crate::options::Options;
use crate::pipeline::{self, Observer};
use crate::read;

/// The inputs so far. [`Error::inputs`] of each error says which are at fault, where that is known.
pub struct Program<'a> {
    options: &'a Options,
    inputs: Vec<&'a [u8]>,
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
        let module = read::with_source(input, self.options, |source| {
            if !source.is_valid() {
                source.mend()?;
            }
            let copy = read::copy(source).map_err(|error| pipeline::with_place(error, source))?;
            Ok(copy.module)
        });
        self.modules
            .push(module.map_err(|error| error.in_input(self.inputs.len()))?);
        self.inputs.push(input);
        pipeline::end_step("parse", observer);
        Ok(())
    }

    /// At least one input must have been added.
    pub fn translate(mut self, observer: Observer) -> Result<Vec<u32>> {
        let (module, provenance) = merge::merge(std::mem::take(&mut self.modules))?;
        pipeline::end_step("link", observer);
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
        let placed = read::with_source(self.inputs[position], self.options, |source| {
            if !source.is_valid() {
                source.mend()?;
            }
            Ok(pipeline::with_place(error.clone(), source))
        });
        placed.unwrap_or(error)
    }
}
