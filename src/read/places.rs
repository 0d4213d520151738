//! Spells out sites, for errors and reports.

use hashbrown::HashMap;

use super::Source;
use super::llvm::Val;
use super::symbols::{copied_functions, copied_globals};
use crate::error::Place;
use crate::ir::{Id, Site};

/// Longer names and instructions are cut.
const MOST_CHARACTERS: usize = 200;

impl Source<'_, '_> {
    /// The module must have been verified, since LLVM prints only such modules safely.
    pub fn places(&self, sites: impl IntoIterator<Item = Site>) -> Vec<Place> {
        let functions: Vec<Val> = copied_functions(self.module()).collect();
        let globals: Vec<Val> = copied_globals(self.module()).collect();
        let mut listings = HashMap::new();
        let place = |site| {
            let (symbol, origin) = match site {
                Site::Global(id) => (globals.get(id.index()), None),
                Site::Function(id, origin) => (functions.get(id.index()), origin),
            };
            let Some(&symbol) = symbol else { return Place::default() };
            let name = String::from_utf8_lossy(symbol.name()).escape_debug().take(MOST_CHARACTERS).collect();
            let found = origin.and_then(|at| listings.entry(symbol).or_insert_with(|| listing(symbol)).get(at.index()));
            Place {
                symbol: Some(name),
                instruction: found.map(|(_, text)| text.clone()),
                source: found.and_then(|&(instruction, _)| source_location(instruction)),
            }
        };
        sites.into_iter().map(place).collect()
    }
}

/// Each instruction with its text. Printing one alone costs as much as printing the whole function.
fn listing(function: Val) -> Vec<(Val, String)> {
    let text = function.text();
    let lines = text.lines().filter_map(|line| line.strip_prefix("  ")).filter(|line| !line.starts_with([' ', ']']));
    let texts = lines.map(|line| {
        let without_metadata = line.split(", !").next().unwrap_or(line);
        without_metadata.chars().take(MOST_CHARACTERS).collect()
    });
    function.function_blocks().flat_map(Val::block_instructions).zip(texts).collect()
}

fn source_location(instruction: Val) -> Option<String> {
    let line = Some(instruction.source_line()).filter(|&line| line != 0)?;
    let file = String::from_utf8_lossy(instruction.source_file());
    Some(format!("{}:{line}:{}", file.escape_debug(), instruction.source_column()))
}
