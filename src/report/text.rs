//! The report as C-like text.

use super::spelling::Spelling;
use super::{Field, Kind, Record};
use crate::address::PointerCast;
use crate::error::Place;
use crate::ir::Packing;

pub fn write(
    records: &[Record],
    casts: &[PointerCast],
    places: &[Place],
    spelling: &Spelling,
) -> String {
    let mut text: String = records.iter().map(|each| record(each) + "\n\n").collect();
    text += &match casts.len() {
        0 => "// No pointer casts.\n".to_owned(),
        1 => "// 1 pointer cast:\n".to_owned(),
        count => format!("// {count} pointer casts:\n"),
    };
    for (cast, place) in casts.iter().zip(places) {
        let [from, to] = [cast.from, cast.to].map(|ty| spelling.declaration(ty, ""));
        text += &format!("//   {place}{from} to {to}\n");
    }
    text
}

fn record(record: &Record) -> String {
    let Record { kind, name, fields } = record;
    let (open, separator, last, close) = match kind {
        Kind::Incomplete => return format!("{name};"),
        Kind::Struct(Packing::Natural) => (" {", ";", ";", "};"),
        Kind::Struct(Packing::Packed) => (" {", ";", ";", "} __attribute__((packed));"),
        Kind::Kernel => ("(", ",", "", ");"),
    };
    let width = fields
        .iter()
        .map(|field| field.declaration.chars().count() + 1)
        .max()
        .unwrap_or(0)
        .min(60);
    let line = |(index, field): (usize, &Field)| {
        let code = format!(
            "{}{}",
            field.declaration,
            if index + 1 == fields.len() {
                last
            } else {
                separator
            }
        );
        let forward = if field.is_forward {
            "forward pointer, "
        } else {
            ""
        };
        match field.evidence {
            Some(evidence) => format!("  {code:width$}  // {forward}{evidence}\n"),
            None => format!("  {code}\n"),
        }
    };
    format!(
        "{name}{open}\n{}{close}",
        fields.iter().enumerate().map(line).collect::<String>()
    )
}
