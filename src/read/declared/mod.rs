//! Makes claims of the pointees that typed-pointer input declares.
//!
//! Bitcode that we read ourselves has them in its table of types. LLVM drops them from text and from older bitcode, so
//! those are read a second time, for their types and symbols only. A failure there loses hints and nothing else, and
//! a claim is made only where the declared type is the IR's but for its pointees.

mod handles;
pub mod lexer;
mod pointees;
#[cfg(test)]
mod tests;
mod text;

use std::borrow::Cow;

use hashbrown::HashMap;

use super::types::{Converter, Node, NodeId, Nodes, Prototype, named_structs};
use crate::ir::{Claim, ClaimSource, FunctionId, GlobalId, Module, Subject, TypeId};
use pointees::Pointees;
pub use text::from_text;

/// What a second reading finds. Symbols are in the order of the file.
#[derive(Clone, Debug, Default)]
pub struct Declarations<'a> {
    pub nodes: Nodes<'a>,
    pub variables: Vec<Symbol<'a>>,
    pub functions: Vec<Symbol<'a>>,
}

/// A global variable with the type of its contents, or a function. A numbered one has an empty name.
#[derive(Clone, Debug)]
pub struct Symbol<'a> {
    pub name: Cow<'a, [u8]>,
    pub ty: NodeId,
}

/// A variable or function as the bitcode has it, with its id if the module has it too.
pub struct Listed<'a, I> {
    pub name: &'a [u8],
    pub ty: NodeId,
    pub id: Option<I>,
}

/// Runs after the last body. `dropped` is the second reading, if there was one.
pub fn add_claims<'a>(
    module: &mut Module,
    converter: &mut Converter,
    variables: impl Iterator<Item = Listed<'a, GlobalId>>,
    functions: impl Iterator<Item = Listed<'a, FunctionId>>,
    dropped: Option<&Declarations>,
) {
    let nodes = dropped.map_or(converter.nodes, |dropped| &dropped.nodes);
    module.had_typed_pointers = nodes.values().any(is_typed_pointer);
    if let Some(dropped) = dropped {
        let mut converter = converter.for_other_reading(&mut module.types, &dropped.nodes);
        let variables = paired(variables, &dropped.variables);
        let functions = paired(functions, &dropped.functions);
        claim(module, &mut converter, &variables, &functions);
    } else if module.had_typed_pointers {
        claim(
            module,
            converter,
            &with_ids(variables),
            &with_ids(functions),
        );
    }
}

fn is_typed_pointer(node: &Node) -> bool {
    matches!(
        node,
        Node::Pointer {
            pointee: Some(_),
            ..
        }
    )
}

fn with_ids<'a, I>(symbols: impl Iterator<Item = Listed<'a, I>>) -> Vec<(I, NodeId)> {
    symbols
        .filter_map(|symbol| Some((symbol.id?, symbol.ty)))
        .collect()
}

/// The type of each symbol in the second reading. Those without a name are paired in order.
fn paired<'a, I>(
    symbols: impl Iterator<Item = Listed<'a, I>>,
    declared: &[Symbol],
) -> Vec<(I, NodeId)> {
    let by_name: HashMap<&[u8], &Symbol> = declared
        .iter()
        .map(|symbol| (&*symbol.name, symbol))
        .collect();
    let mut unnamed = declared.iter().filter(|symbol| symbol.name.is_empty());
    let pair = |symbol: Listed<I>| {
        let declared = match symbol.name {
            [] => unnamed.next()?,
            name => by_name.get(name)?,
        };
        Some((symbol.id?, declared.ty))
    };
    symbols.filter_map(pair).collect()
}

/// Something that holds pointers, with its declared type and its type in the IR.
type Candidate = (Subject, NodeId, TypeId);

fn claim(
    module: &mut Module,
    converter: &mut Converter,
    variables: &[(GlobalId, NodeId)],
    functions: &[(FunctionId, NodeId)],
) {
    let nodes = converter.nodes;
    let mut candidates = symbol_candidates(module, nodes, variables, functions);
    let mut pointees = Pointees::new(&mut module.types, converter);
    for (_, node) in named_structs(nodes) {
        pointees.convert(node);
    }
    // Numbered structs with equal members are paired in the order of use, so symbols come first.
    for &(_, node, _) in &candidates {
        pointees.convert(node);
    }
    for (id, node) in nodes.iter() {
        if let Node::Struct {
            fields: Some(fields),
            ..
        } = node
            && let Some(owner) = pointees.convert(id)
            && let Some(definition) = pointees.types.as_struct(owner.plain)
        {
            for (member, &node) in definition.members.iter().zip(&fields.types) {
                candidates.push((Subject::Member(owner.plain, member.offset), node, member.ty));
            }
        }
    }
    for (subject, node, actual) in candidates {
        let Some(declared) = pointees.convert(node) else {
            continue;
        };
        let ty = declared.with_pointees;
        // A member with no size shares its offset with the next.
        if declared.plain == actual && ty != actual && pointees.types.size(ty) > 0 {
            module.hints.claims.push(Claim {
                subject,
                ty,
                source: ClaimSource::Declared,
            });
        }
    }
}

/// Each variable, result and parameter.
fn symbol_candidates(
    module: &Module,
    nodes: &Nodes,
    variables: &[(GlobalId, NodeId)],
    functions: &[(FunctionId, NodeId)],
) -> Vec<Candidate> {
    let mut candidates = Vec::new();
    for &(id, node) in variables {
        candidates.push((Subject::Global(id), node, module.globals[id].storage));
    }
    for &(id, node) in functions {
        let actual = &module.types[module.functions[id].signature];
        if let Some(Prototype {
            result, parameters, ..
        }) = Prototype::of(nodes, node)
            && parameters.len() == actual.parameters.len()
        {
            candidates.push((Subject::Result(id), result, actual.result));
            for (index, (&node, &ty)) in (0..).zip(parameters.iter().zip(&actual.parameters)) {
                candidates.push((Subject::Parameter(id, index), node, ty));
            }
        }
    }
    candidates
}
