//! The report as a graph for Graphviz.

use super::{Field, Kind, Record};

pub fn write(records: &[Record]) -> String {
    let mut graph = String::from("digraph types {\n");
    graph += "  rankdir=LR;\n";
    graph += "  node [shape=plain, fontname=\"monospace\"];\n";
    for (position, record) in records.iter().enumerate() {
        graph += &node(position, record);
        for (index, field) in record.fields.iter().enumerate() {
            let Some(target) = field.target else { continue };
            // An edge to its own node loops round the east side.
            let side = if target == position { ":e" } else { "" };
            let style = edge_style(field);
            graph += &format!("  n{position}:f{index}{side} -> n{target}:name{side}{style};\n");
        }
    }
    graph + "}\n"
}

/// A table with a row for the name and one for each field. Edges attach to the rows' ports.
fn node(position: usize, record: &Record) -> String {
    const TABLE: &str = r#"<table border="0" cellborder="1" cellspacing="0" cellpadding="4">"#;
    let colour = if record.kind == Kind::Kernel {
        "lightblue"
    } else {
        "lightgrey"
    };
    let name = escape(&record.name);
    let mut node = format!("  n{position} [label=<{TABLE}\n");
    node += &format!("    <tr><td port=\"name\" bgcolor=\"{colour}\">{name}</td></tr>\n");
    for (index, field) in record.fields.iter().enumerate() {
        let declaration = escape(&field.declaration);
        node += &format!("    <tr><td port=\"f{index}\" align=\"left\">{declaration}</td></tr>\n");
    }
    node + "  </table>>];\n"
}

fn edge_style(field: &Field) -> &'static str {
    if field.is_forward {
        " [color=red, penwidth=2]"
    } else if field.is_pointer {
        ""
    } else {
        " [style=dashed]"
    }
}

/// Graphviz reads markup in a table, and backslash sequences such as `\N` in any label.
fn escape(text: &str) -> String {
    let entity = |character: char| match character {
        '\\' => "\\\\".to_owned(),
        '&' | '<' | '>' | '"' | '[' | ']' => format!("&#{};", u32::from(character)),
        _ => character.to_string(),
    };
    text.chars().map(entity).collect()
}
