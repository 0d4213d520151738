//! Spells out sites, for errors and reports.

use hashbrown::HashMap;

use super::Source;
use super::llvm::{Opcode, Ty, TypeKind, Val};
use super::source::trusting_llvm;
use super::symbols::{copied_functions, copied_globals};
use crate::error::Place;
use crate::ir::{Id, Site};
use crate::limits;

/// Longer names and instructions are cut.
const MAX_CHARACTERS: usize = 200;
const MAX_SPELLED_TYPES: u32 = 1 << 16;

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
            let Some(&symbol) = symbol else {
                return Place::default();
            };
            let name = String::from_utf8_lossy(symbol.name())
                .escape_debug()
                .take(MAX_CHARACTERS)
                .collect();
            let found = origin.and_then(|at| {
                listings
                    .entry(symbol)
                    .or_insert_with(|| listing(symbol))
                    .get(at.index())
            });
            Place {
                symbol: Some(name),
                instruction: found.map(|(_, text)| text.clone()),
                source: found.and_then(|&(instruction, _)| source_location(instruction)),
            }
        };
        sites.into_iter().map(place).collect()
    }
}

/// Each instruction with its text, or none if a type is too long to print. Printing one instruction alone costs as much
/// as printing the whole function.
fn listing(function: Val) -> Vec<(Val, String)> {
    let instructions = || function.function_blocks().flat_map(Val::block_instructions);
    let mut lengths = HashMap::new();
    let mut types = instructions()
        .flat_map(named_types)
        .chain([function.value_type()]);
    if !types.all(|ty| spelled_length(ty, 0, &mut lengths).is_some()) {
        return Vec::new();
    }
    let text = trusting_llvm(|| function.text());
    let lines = text
        .lines()
        .filter_map(|line| line.strip_prefix("  "))
        .filter(|line| !line.starts_with([' ', ']']));
    let texts = lines.map(|line| {
        let without_metadata = line.split(", !").next().unwrap_or(line);
        without_metadata.chars().take(MAX_CHARACTERS).collect()
    });
    instructions().zip(texts).collect()
}

fn named_types(instruction: Val) -> impl Iterator<Item = Ty> {
    let stated = match instruction.opcode() {
        Opcode::LLVMAlloca => instruction.alloca_type(),
        Opcode::LLVMGetElementPtr => instruction.gep_source(),
        _ => instruction.ty(),
    };
    (0..instruction.operand_count())
        .map(move |index| instruction.operand(index).ty())
        .chain([stated])
}

/// How many types LLVM prints for this one. None if they are too many or too deep: literal structs share their parts,
/// so a short file can hold one that takes for ever to print.
fn spelled_length<'m>(ty: Ty<'m>, depth: u32, lengths: &mut HashMap<Ty<'m>, u32>) -> Option<u32> {
    if let Some(&known) = lengths.get(&ty) {
        return Some(known);
    }
    let parts = match ty.kind() {
        TypeKind::LLVMArrayTypeKind => vec![ty.element()],
        TypeKind::LLVMStructTypeKind if ty.struct_is_literal() => (0..ty.struct_len())
            .map(|index| ty.struct_member(index))
            .collect(),
        TypeKind::LLVMFunctionTypeKind => {
            [ty.function_parameters(), vec![ty.function_result()]].concat()
        }
        _ => return Some(1),
    };
    if depth >= limits::NESTING {
        return None;
    }
    let mut length = 1;
    for part in parts {
        length += spelled_length(part, depth + 1, lengths)?;
        if length > MAX_SPELLED_TYPES {
            return None;
        }
    }
    lengths.insert(ty, length);
    Some(length)
}

fn source_location(instruction: Val) -> Option<String> {
    let line = Some(instruction.source_line()).filter(|&line| line != 0)?;
    let file = String::from_utf8_lossy(instruction.source_file());
    Some(format!(
        "{}:{line}:{}",
        file.escape_debug(),
        instruction.source_column()
    ))
}
