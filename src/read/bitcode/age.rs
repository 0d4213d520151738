//! Tells bitcode that is older than we read, and finds the pointees that it declares, which LLVM will drop.

use std::borrow::Cow;

use super::codes::{block, module, name};
use super::container::{spells, text};
use super::outline::{Outline, Producer};
use super::symbols::STATES_CONTENTS;
use super::{OLDEST_LLVM, type_table};
use crate::error::Result;
use crate::read::declared::{Declarations, Symbol};
use crate::read::types::{Node, NodeId, Nodes};

/// Every file lists the tags of operand bundles, and this one came with LLVM 13. LLVM 14 added none, but it changed no
/// record that we need either, so we read the files of both.
const NEWEST_TAG: &str = "clang.arc.attachedcall";

/// What a file declares, if it is for LLVM to upgrade.
///
/// LLVM is not safe on damaged input, so a producer's name alone does not send a file there: its contents must be old
/// too. That also serves for producers with versions of their own.
pub fn too_old(input: &[u8]) -> Result<Option<Declarations<'_>>> {
    if Producer::of(input)?.version() >= Some(OLDEST_LLVM) {
        return Ok(None);
    }
    let outline = Outline::read(input)?;
    let nodes = type_table::read(&outline)?;
    let mut is_recent = nodes
        .values()
        .any(|node| matches!(node, Node::Pointer { pointee: None, .. }));
    outline.for_each_record(block::BUNDLE_TAGS, |_, tag| {
        is_recent |= spells(tag, NEWEST_TAG);
        Ok(())
    })?;
    if is_recent {
        return Ok(None);
    }
    declarations(&outline, nodes).map(Some)
}

fn declarations<'a>(outline: &Outline<'a>, nodes: Nodes<'a>) -> Result<Declarations<'a>> {
    let mut declarations = Declarations::default();
    // Old files state the type of a symbol's address.
    let pointee = |ty: NodeId| match nodes.get(ty) {
        Some(&Node::Pointer {
            pointee: Some(pointee),
            ..
        }) => pointee,
        _ => ty,
    };
    for (record, name) in outline.symbols.iter().zip(names(outline)?) {
        let [ty, flags, ..] = record.fields;
        let ty = NodeId::from_number(ty);
        let (list, ty) = match record.code {
            module::VARIABLE if flags & STATES_CONTENTS != 0 => (&mut declarations.variables, ty),
            module::VARIABLE => (&mut declarations.variables, pointee(ty)),
            module::FUNCTION => (&mut declarations.functions, pointee(ty)),
            _ => continue,
        };
        list.push(Symbol { name, ty });
    }
    declarations.nodes = nodes;
    Ok(declarations)
}

/// The name of each symbol. Before LLVM 5 they had a block of their own.
fn names<'a>(outline: &Outline<'a>) -> Result<Vec<Cow<'a, [u8]>>> {
    let listed = outline
        .symbols
        .iter()
        .map(|record| outline.name(record).map(Cow::from));
    let mut names: Vec<_> = listed.collect::<Result<_>>()?;
    if outline.has_names_in_table() {
        return Ok(names);
    }
    outline.for_each_record(block::NAMES, |code, fields| {
        if let (name::VALUE, [number, spelled @ ..]) | (name::FUNCTION, [number, _, spelled @ ..]) =
            (code, fields)
            && let Ok(number) = usize::try_from(*number)
            && let Some(name) = names.get_mut(number)
        {
            *name = text(spelled).into();
        }
        Ok(())
    })?;
    Ok(names)
}
