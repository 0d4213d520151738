//! Readable names for ids: from `OpName`, or from what a type or a constant is.

use std::fmt::Write;

use hashbrown::HashMap;
use rspirv::spirv::{BuiltIn, Decoration, Op, StorageClass};

use super::numbers;
use crate::error::Result;
use crate::spirv::reader::{OperandForm, Parsed, Reader};
use crate::spirv::words::string_bytes;

/// A longer name is no help, and those of nested types would grow without bound.
const MAX_NAME_LENGTH: usize = 200;

#[derive(Default)]
pub struct Names {
    by_id: HashMap<u32, String>,
    /// Every name in use, with the suffix that the next id to want it should try.
    next_suffix: HashMap<String, u32>,
}

impl Names {
    pub fn of(module: &[u32]) -> Result<Self> {
        let mut names = Self::default();
        let mut reader = Reader::new(module)?;
        while let Some(instruction) = reader.next_instruction()?
            && instruction.op != Op::Function
        {
            if let Some((id, name)) = names.suggestion(&instruction) {
                names.assign(id, &name);
            }
        }
        Ok(names)
    }

    pub fn print(&self, text: &mut String, id: u32) {
        text.push('%');
        match self.by_id.get(&id) {
            Some(name) => text.push_str(name),
            None => _ = write!(text, "{id}"),
        }
    }

    fn name(&self, id: u32) -> String {
        self.by_id
            .get(&id)
            .cloned()
            .unwrap_or_else(|| id.to_string())
    }

    fn assign(&mut self, id: u32, wish: &str) {
        if wish.is_empty() || wish.len() > MAX_NAME_LENGTH || self.by_id.contains_key(&id) {
            return;
        }
        let mut stem = wish.replace(|character: char| !character.is_ascii_alphanumeric(), "_");
        // Ids without a name go by their numbers.
        if stem.starts_with(|character: char| character.is_ascii_digit()) {
            stem.insert(0, '_');
        }
        let mut name = stem.clone();
        while self.next_suffix.contains_key(&name) {
            let suffix = self.next_suffix.entry_ref(&stem).or_default();
            name = format!("{stem}_{suffix}");
            *suffix += 1;
        }
        self.next_suffix.insert(name.clone(), 0);
        self.by_id.insert(id, name);
    }

    fn suggestion(&self, instruction: &Parsed) -> Option<(u32, String)> {
        let words = instruction.words;
        match instruction.op {
            Op::Name => Some((
                words[1],
                String::from_utf8_lossy(&string_bytes(&words[2..])).into_owned(),
            )),
            Op::Decorate if words[2] == Decoration::BuiltIn as u32 => {
                Some((words[1], format!("{:?}", BuiltIn::from_u32(words[3])?)))
            }
            Op::ConstantTrue => Some((words[2], "true".to_owned())),
            Op::ConstantFalse => Some((words[2], "false".to_owned())),
            Op::Constant => {
                let OperandForm::Number(number) = instruction.operands[2].form else {
                    return None;
                };
                let mut name = self.name(words[1]) + "_";
                numbers::print(&mut name, number, &words[3..])?;
                Some((words[2], name.replace('-', "n")))
            }
            _ => self.type_name(instruction).map(|name| (words[1], name)),
        }
    }

    fn type_name(&self, instruction: &Parsed) -> Option<String> {
        let words = instruction.words;
        Some(match instruction.op {
            Op::TypeVoid => "void".to_owned(),
            Op::TypeBool => "bool".to_owned(),
            Op::TypeInt => integer_name(words[2], words[3]),
            Op::TypeFloat => match words[2..] {
                [16] => "half".to_owned(),
                [32] => "float".to_owned(),
                [64] => "double".to_owned(),
                _ => format!("fp{}", words[2]),
            },
            Op::TypeVector => format!("v{}{}", words[3], self.name(words[2])),
            Op::TypeMatrix => format!("mat{}{}", words[3], self.name(words[2])),
            Op::TypeArray => format!("_arr_{}_{}", self.name(words[2]), self.name(words[3])),
            Op::TypeRuntimeArray => format!("_runtimearr_{}", self.name(words[2])),
            Op::TypePointer => format!(
                "_ptr_{:?}_{}",
                StorageClass::from_u32(words[2])?,
                self.name(words[3])
            ),
            Op::TypeStruct => format!("_struct_{}", words[1]),
            Op::TypeOpaque => format!(
                "Opaque_{}",
                String::from_utf8_lossy(&string_bytes(&words[2..]))
            ),
            Op::TypeEvent | Op::TypeDeviceEvent | Op::TypeReserveId | Op::TypeQueue => {
                instruction.name.strip_prefix("Type")?.to_owned()
            }
            _ => return None,
        })
    }
}

/// For the operands of `OpTypeInt`.
fn integer_name(bits: u32, signedness: u32) -> String {
    let name = match (bits, signedness) {
        (8, _) => "char",
        (16, _) => "short",
        (32, _) => "int",
        (64, _) => "long",
        (_, 0) => return format!("u{bits}"),
        _ => return format!("i{bits}"),
    };
    let prefix = if signedness == 0 { "u" } else { "" };
    format!("{prefix}{name}")
}
