//! Writes a module as text close to LLVM's, for people and tests. Nothing reads it back.
//!
//! Values and blocks go by their ids, which stay the same from stage to stage.

mod instructions;
mod operands;

use std::fmt::{self, Display, Formatter};

use super::{
    Attributes, Body, Decoration, Function, Global, Id, Linkage, Module, Packing, Struct, TypeId,
};
use operands::{is_spelled_out, quoted};

/// Displays a module, and offers the text of its parts.
#[derive(Clone, Copy)]
pub struct Printer<'m> {
    module: &'m Module,
}

impl Display for Printer<'_> {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        let Module {
            types,
            globals,
            functions,
            ..
        } = self.module;
        for (ty, _) in types.iter() {
            if let Some(definition) = types.as_struct(ty)
                && !is_spelled_out(types, definition)
            {
                writeln!(f, "{} = type {}", self.ty(ty), self.members(definition))?;
            }
        }
        for (id, global) in globals.iter() {
            writeln!(f, "{} = {}", self.global_name(id), self.global(global))?;
        }
        for (id, function) in functions.iter() {
            writeln!(f, "\n{}", self.header(function, &self.function_name(id)))?;
            if !function.is_declaration() {
                self.write_body(f, &function.body)?;
            }
        }
        Ok(())
    }
}

impl<'m> Printer<'m> {
    pub fn new(module: &'m Module) -> Self {
        Self { module }
    }

    fn members(self, definition: &Struct) -> String {
        let members = list(definition.members.iter().map(|member| self.ty(member.ty)));
        match definition.packing {
            _ if definition.incomplete => "opaque".to_owned(),
            Packing::Natural => format!("{{ {members} }}"),
            Packing::Packed => format!("<{{ {members} }}>"),
        }
    }

    fn global(self, global: &Global) -> String {
        let kind = if global.read_only {
            "constant"
        } else {
            "global"
        };
        let mut text = format!(
            "{}addrspace({}) {kind} {}",
            linkage(global.linkage),
            global.space.number(),
            self.ty(global.storage)
        );
        if let Some(initializer) = global.initializer {
            text += &format!(" {}", self.value(initializer));
        }
        if global.align != 0 {
            text += &format!(", align {}", global.align);
        }
        text + &decorations(&global.decorations)
    }

    fn header(self, function: &Function, name: &str) -> String {
        let signature = &self.module.types[function.signature];
        let parameter = |(index, &ty): (usize, &TypeId)| {
            let parameter = &function.parameters[index];
            format!(
                "{}{}{} %{index}",
                self.ty(ty),
                attributes(parameter.attributes),
                decorations(&parameter.decorations)
            )
        };
        let mut parameters: Vec<String> = signature
            .parameters
            .iter()
            .enumerate()
            .map(parameter)
            .collect();
        if signature.variadic {
            parameters.push("...".to_owned());
        }
        let mut text = format!(
            "{} {}{}{} {name}({}){}{}",
            if function.is_declaration() {
                "declare"
            } else {
                "define"
            },
            linkage(function.linkage),
            if function.is_kernel {
                "spir_kernel "
            } else {
                ""
            },
            self.ty(signature.result),
            list(parameters),
            attributes(function.attributes),
            decorations(&function.decorations),
        );
        for (mode, literals) in &function.execution_modes {
            text += &tag(mode, literals);
        }
        if !function.is_declaration() {
            text += " {";
        }
        text
    }

    fn write_body(self, f: &mut Formatter, body: &Body) -> fmt::Result {
        let mut tags = vec![String::new(); body.insts.len()];
        for (id, decoration) in &body.decorations {
            tags[id.index()] += &tag(decoration.kind, &decoration.literals);
        }
        for &block in &body.order {
            writeln!(f, "b{}:", block.index())?;
            for &id in &body.blocks[block] {
                writeln!(f, "  {}{}", self.instruction(body, id), tags[id.index()])?;
            }
        }
        writeln!(f, "}}")
    }

    fn symbol(name: &[u8], stem: &str, index: usize) -> String {
        if name.is_empty() {
            format!("@{stem}.{index}")
        } else {
            format!("@{}", quoted(name))
        }
    }
}

fn list(items: impl IntoIterator<Item = String>) -> String {
    items.into_iter().collect::<Vec<_>>().join(", ")
}

fn linkage(linkage: Linkage) -> &'static str {
    match linkage {
        Linkage::Internal => "internal ",
        Linkage::External => "",
        Linkage::OnceOdr => "linkonce_odr ",
        Linkage::WeakOdr => "weak_odr ",
        Linkage::Discardable => "linkonce ",
        Linkage::Weak => "weak ",
        Linkage::Common => "common ",
        Linkage::AvailableExternally => "available_externally ",
        Linkage::ExternWeak => "extern_weak ",
    }
}

fn attributes(attributes: Attributes) -> String {
    attributes
        .iter_names()
        .map(|(name, _)| format!(" {}", name.to_lowercase()))
        .collect()
}

fn decorations(decorations: &[Decoration]) -> String {
    decorations
        .iter()
        .map(|decoration| tag(decoration.kind, &decoration.literals))
        .collect()
}

/// A decoration or execution mode, such as ` !Alignment(4)`.
fn tag(kind: impl fmt::Debug, literals: &[u32]) -> String {
    if literals.is_empty() {
        return format!(" !{kind:?}");
    }
    format!(" !{kind:?}({})", list(literals.iter().map(u32::to_string)))
}
