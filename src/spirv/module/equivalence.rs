//! Which definitions are equal: those where following the operands never finds a difference, cycles included.

use hashbrown::HashMap;
use rspirv::spirv::{Decoration, Op};

use super::partition::{self, Edge};
use super::{Code, Decorations, Id, Inst, Module, MultiMap, Replacements, Role, Word};

/// What counts when a definition is compared with others.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Compare {
    /// It equals only itself.
    Identity,
    /// Its opcode, operands and decorations.
    Whole,
    /// As `Whole`, but a pointer type's pointee does not count.
    WithoutPointee,
    /// As `Whole`, but of the decorations only `BuiltIn` counts.
    ByBuiltIn,
}

impl Module {
    /// Maps each definition outside the functions to the first one that equals it.
    pub fn equal_definitions(
        &self,
        decorations: &Decorations,
        compare: impl Fn(Inst) -> Compare,
    ) -> Replacements {
        let code = &self.code;
        let mut graph = Graph {
            code,
            decorations,
            node_of: HashMap::new(),
            key: Vec::new(),
            targets: Vec::new(),
        };
        let sections = [&self.instruction_sets, &self.sources, &self.globals];
        let compared: Vec<(Id, Compare)> = (sections.into_iter().flatten())
            .filter_map(|&inst| Some((code.result(inst)?, compare(inst))))
            .filter(|&(_, compare)| compare != Compare::Identity)
            .collect();
        graph
            .node_of
            .extend(compared.iter().zip(0..).map(|(&(id, _), node)| (id, node)));

        let mut known: HashMap<Vec<u32>, u32> = HashMap::new();
        let mut labels = Vec::with_capacity(compared.len());
        let mut edges = Vec::new();
        for (from, &(id, compare)) in (0..).zip(&compared) {
            graph.describe(id, compare);
            let next = known.len() as u32;
            labels.push(*known.entry_ref(graph.key.as_slice()).or_insert(next));
            for (slot, &to) in (0..).zip(&graph.targets) {
                edges.push((to, Edge { slot, from }));
            }
        }

        let classes = partition::refine(labels, &MultiMap::new(compared.len(), edges));
        let mut firsts = vec![None; compared.len()];
        let mut replacements = Replacements::none(code);
        for (&(id, _), class) in compared.iter().zip(classes) {
            let first = *firsts[class as usize].get_or_insert(id);
            replacements.set(id, first);
        }
        replacements
    }
}

/// Says how to read the words of a key that follow it, so that different definitions never spell the same key.
enum Tag {
    Literal,
    Edge,
    Identity,
    Length,
    SpecializedLength,
    Decoration,
}

struct Graph<'m> {
    code: &'m Code,
    decorations: &'m Decorations,
    node_of: HashMap<Id, u32>,
    /// All about the current definition but the nodes that it refers to.
    key: Vec<u32>,
    targets: Vec<u32>,
}

impl Graph<'_> {
    fn describe(&mut self, id: Id, compare: Compare) {
        let code = self.code;
        let inst = code.definition(id);
        self.key.clear();
        self.targets.clear();
        self.key.push(inst.op as u32);
        for (index, operand) in (1..).zip(code.operands(inst)) {
            match (inst.op, index) {
                (Op::TypeArray, 3) => self.length(operand),
                (Op::TypePointer, 3) if compare == Compare::WithoutPointee => {}
                _ => self.operand(operand),
            }
        }
        let mut decorations = self.decorations.on(id).to_vec();
        if compare == Compare::ByBuiltIn {
            decorations.retain(|&inst| code.decorates(inst, Decoration::BuiltIn));
        }
        decorations.sort_by_key(|&inst| &code[inst]);
        decorations.dedup_by_key(|inst| &code[*inst]);
        for decoration in decorations {
            self.key
                .extend([Tag::Decoration as u32, decoration.op as u32]);
            for operand in code.operands(decoration).skip(1) {
                self.operand(operand);
            }
        }
    }

    fn operand(&mut self, (role, word): Word) {
        match role {
            Role::Result => {}
            Role::Literal => self.key.extend([Tag::Literal as u32, word]),
            Role::Use => match self.node_of.get(&word) {
                Some(&node) => {
                    self.key.push(Tag::Edge as u32);
                    self.targets.push(node);
                }
                None => self.key.extend([Tag::Identity as u32, word]),
            },
        }
    }

    /// The integer type of an array's length does not count.
    fn length(&mut self, operand @ (_, id): Word) {
        let code = self.code;
        let spec_id = self.decorations.find(code, id, Decoration::SpecId);
        match (
            code.constant(id),
            code.defined_as(id, Op::SpecConstant),
            spec_id,
        ) {
            (Some(value), ..) => {
                self.key
                    .extend([Tag::Length as u32, value as u32, (value >> 32) as u32])
            }
            (_, Some(&[_, _, _, low, ref high @ ..]), Some(&[spec_id])) => {
                self.key.extend([
                    Tag::SpecializedLength as u32,
                    spec_id,
                    low,
                    high.first().copied().unwrap_or(0),
                ]);
            }
            _ => self.operand(operand),
        }
    }
}
