//! Turns LLVM's reports into errors of one line.

use super::llvm_version;
use crate::error::{Error, Result};

/// How a text names the compiler that wrote it, in `!llvm.ident` and in debug info.
const PRODUCER: &str = "clang version ";

/// The words by which LLVM's verifier reports what bitcode has no way to say. Other faults are for ours to find.
const UNWRITABLE: [&str; 6] = [
    "another function",
    "another module",
    "different module",
    "not embedded in a basic block",
    "Operand is null",
    "does not have terminator",
];

/// LLVM reports `:LINE:COLUMN: error: CAUSE`, perhaps after warnings, and then quotes the line.
pub fn text_error(text: &[u8], report: &str) -> Error {
    let line = report.lines().next().unwrap_or_default();
    let (position, cause) = line.split_once(" error: ").unwrap_or(("", line));
    let fault = match position.split(':').collect::<Vec<_>>()[..] {
        [.., line, column, ""] => format!(" at line {line}, column {column}: {cause}"),
        _ => format!(": {cause}"),
    };
    let (ours, ..) = llvm_version();
    match producer_version(text) {
        Some(theirs) if theirs > ours => Error::unsupported(format!(
            "the text is from LLVM {theirs}, and LLVM {ours}, which reads text for llvm2spv, stops{fault}"
        ))
        .with_help("pass bitcode, which clang writes with `-c` in place of `-S`"),
        _ => Error::invalid(format!("invalid LLVM IR{fault}")),
    }
}

fn producer_version(text: &[u8]) -> Option<u32> {
    let text = String::from_utf8_lossy(text);
    let (_, version) = text.rsplit_once(PRODUCER)?;
    version.split('.').next()?.parse().ok()
}

pub fn bitcode_error(report: &str) -> Error {
    let line = report.lines().next().unwrap_or_default();
    let cause = line.split_once("error: ").map_or(line, |(_, cause)| cause);
    Error::invalid(format!("damaged bitcode: {cause}"))
}

/// Takes the verifier's report on a module in memory.
pub fn check_writable(report: &str) -> Result<()> {
    // Indented lines quote the module.
    let is_unwritable =
        |line: &&str| !line.starts_with(' ') && UNWRITABLE.iter().any(|words| line.contains(words));
    match report.lines().find(is_unwritable) {
        Some(rule) => Err(Error::invalid(format!(
            "invalid LLVM IR: {}",
            rule.trim_end_matches('!')
        ))),
        None => Ok(()),
    }
}
