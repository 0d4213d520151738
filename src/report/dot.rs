//! The report as a graph for Graphviz.

use super::{Kind, Record};

pub fn write(records: &[Record]) -> String {
    let mut graph =
        "digraph types {\n  rankdir=LR;\n  node [shape=plain, fontname=\"monospace\"];\n"
            .to_owned();
    for (position, record) in records.iter().enumerate() {
        let colour = if record.kind == Kind::Kernel {
            "lightblue"
        } else {
            "lightgrey"
        };
        graph += &format!(
            "  n{position} [label=<<table border=\"0\" cellborder=\"1\" cellspacing=\"0\" cellpadding=\"4\">\n"
        );
        graph += &format!(
            "    <tr><td port=\"name\" bgcolor=\"{colour}\">{}</td></tr>\n",
            escape(&record.name)
        );
        for (index, field) in record.fields.iter().enumerate() {
            graph += &format!(
                "    <tr><td port=\"f{index}\" align=\"left\">{}</td></tr>\n",
                escape(&field.declaration)
            );
        }
        graph += "  </table>>];\n";
        for (index, field) in record.fields.iter().enumerate() {
            let Some(target) = field.target else { continue };
            let style = match (field.is_forward, field.is_pointer) {
                (true, _) => " [color=red, penwidth=2]",
                (false, true) => "",
                (false, false) => " [style=dashed]",
            };
            let side = if target == position { ":e" } else { "" };
            graph += &format!("  n{position}:f{index}{side} -> n{target}:name{side}{style};\n");
        }
    }
    graph + "}\n"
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
