//! SPIR-V assembly that `spirv-as` turns back into the same module, up to the numbering of ids.

mod enumerants;
mod names;
mod numbers;

use std::fmt::Write;

use self::names::Names;
use super::binary;
use super::reader::{Operand, OperandForm, Parsed, Reader};
use super::words::{push_string, string_bytes};
use crate::error::Error;

/// Opcodes start in this column, unless a long result name pushes them on.
const OPCODE_COLUMN: usize = 15;

/// Prints a SPIR-V module, in either byte order, as assembly for `spirv-as`.
///
/// # Errors
/// If the words are malformed, or hold an instruction that the grammar does not have.
pub fn disassemble(words: &[u32]) -> Result<String, Error> {
    let words = binary::native_order(words)?;
    let names = Names::of(&words)?;
    let mut reader = Reader::new(&words)?;
    let header = reader.header;
    let (major, minor) = header.major_minor();
    let mut text = format!(
        "; SPIR-V\n; Version: {major}.{minor}\n; Generator: {:#010x}\n; Bound: {}\n; Schema: 0\n",
        header.generator, header.bound
    );
    text.reserve(words.len() * 10);
    while let Some(instruction) = reader.next_instruction()? {
        print_instruction(&mut text, &instruction, &names);
    }
    Ok(text)
}

fn print_instruction(text: &mut String, instruction: &Parsed, names: &Names) {
    let is_result = |operand: &&Operand| matches!(operand.form, OperandForm::Result);
    let start = text.len();
    if let Some(result) = instruction.operands.iter().find(is_result) {
        names.print(text, result.words[0]);
        text.push_str(" = ");
    }
    const INDENT: &str = "                    ";
    text.insert_str(
        start,
        &INDENT[..OPCODE_COLUMN.saturating_sub(text.len() - start)],
    );
    text.push_str("Op");
    text.push_str(instruction.name);

    // What has no spelling is written as raw words. After one, the assembler knows only ids and more raw words.
    let mut raw = false;
    for operand in instruction
        .operands
        .iter()
        .filter(|operand| !is_result(operand))
    {
        let start = text.len();
        text.push(' ');
        if matches!(operand.form, OperandForm::ResultType | OperandForm::Id) {
            names.print(text, operand.words[0]);
            continue;
        }
        if !raw && print_literal(text, operand).is_some() {
            continue;
        }
        raw = true;
        text.truncate(start);
        for word in operand.words {
            _ = write!(text, " !{word:#x}");
        }
    }
    text.push('\n');
}

fn print_literal(text: &mut String, operand: &Operand) -> Option<()> {
    match operand.form {
        OperandForm::Number(number) => numbers::print(text, number, operand.words),
        OperandForm::String => print_string(text, operand.words),
        OperandForm::Enumerant(kind) => enumerants::print(text, kind, operand.words[0]),
        OperandForm::Opcode(Some(name)) => text.write_str(name).ok(),
        _ => write!(text, "{}", operand.words[0]).ok(),
    }
}

fn print_string(text: &mut String, words: &[u32]) -> Option<()> {
    let string = String::from_utf8(string_bytes(words)).ok()?;
    let mut assembled = Vec::with_capacity(words.len());
    push_string(&mut assembled, string.as_bytes());
    if assembled != words {
        return None;
    }
    text.push('"');
    for character in string.chars() {
        if matches!(character, '"' | '\\') {
            text.push('\\');
        }
        text.push(character);
    }
    text.write_char('"').ok()
}
