//! Spells out sites, for errors and reports. That is rare, so nothing is kept for it, and the input is read again.

mod listing;
mod operands;
mod quote;

use hashbrown::HashMap;

use super::function::Scratch;
use super::{File, Reader};
use crate::error::Place;
use crate::ir::{FunctionId, Id, Origin, Site};
use crate::options::Options;
use crate::parallel::Threads;
use listing::Listing;
use quote::Quoter;

/// Longer names and instructions are cut.
const MAX_CHARACTERS: usize = 200;

/// The places of sites in the module that `read` gives or fails on, in their order.
pub fn places(input: &[u8], sites: &[Site]) -> Vec<Place> {
    let mut places = vec![Place::default(); sites.len()];
    if !sites.is_empty() {
        // A file that has no outline has no sites either.
        _ = File::open(input, &Options::new()).and_then(|file| {
            file.with_reader(|mut reader| {
                reader.find_places(&file, sites, &mut places);
                Ok(())
            })
        });
    }
    places
}

impl Reader<'_> {
    fn find_places(&mut self, file: &File, sites: &[Site], places: &mut [Place]) {
        let is_complete = self.contents(file, Threads::ONE).is_ok();
        let (globals, functions) = self.symbols.numbers(is_complete);
        let mut by_function = HashMap::<FunctionId, Vec<_>>::new();
        for (&site, place) in sites.iter().zip(places) {
            let (number, origin) = match site {
                Site::Global(id) => (globals.get(id), None),
                Site::Function(id, origin) => (functions.get(id), origin),
            };
            let Some(&number) = number else { continue };
            let name = String::from_utf8_lossy(self.symbols.name(number).unwrap_or_default());
            place.symbol = Some(name.escape_debug().take(MAX_CHARACTERS).collect());
            if let (Some(Site::Function(id, _)), Some(origin)) =
                (self.symbols.site(number as u64), origin)
            {
                by_function.entry(id).or_default().push((origin, place));
            }
        }
        let mut scratch = Scratch::default();
        for (id, wanted) in by_function {
            self.quote_instructions(id, wanted, &mut scratch);
        }
    }

    fn quote_instructions(
        &mut self,
        id: FunctionId,
        wanted: Vec<(Origin, &mut Place)>,
        scratch: &mut Scratch,
    ) {
        let Some(block) = self.symbols.body(id) else {
            return;
        };
        // Even if this fails, it leaves the types of the values up to the instruction at fault.
        self.allowance.renew();
        _ = self.body(id, block, scratch);
        let listing = Listing::read(self, id, block);
        for (origin, place) in wanted {
            let Some(line) = listing.lines.get(origin.index()) else {
                continue;
            };
            let mut quoter = Quoter {
                reader: self,
                listing: &listing,
                values: &scratch.values,
            };
            place.instruction = quoter
                .line(line)
                .ok()
                .map(|text| text.chars().take(MAX_CHARACTERS).collect());
            if let Some(position) = line.position
                && position.line != 0
            {
                let file = self
                    .debug_copier()
                    .file_name(position.scope.into())
                    .unwrap_or_default();
                let file = String::from_utf8_lossy(file);
                place.source = Some(format!(
                    "{}:{}:{}",
                    file.escape_debug(),
                    position.line,
                    position.column
                ));
            }
        }
    }
}
