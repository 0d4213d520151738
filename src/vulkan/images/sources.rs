//! Which arguments and literals each operation's handle can be. A handle is followed back through
//! phis, selects, calls and plain variables. One from anywhere else can be any of its kernel's.

use hashbrown::HashMap;
use rspirv::spirv::Op as Spv;

use super::copies::Owners;
use super::descriptors::Descriptors;
use super::{Choice, handle_of, uses_image};
use crate::error::{Error, Result};
use crate::ir::{Body, CastOp, Constant, FunctionId, Handle, Id, Image, InstId, Module, Op, Value};
use crate::reach::connected;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Source {
    Argument {
        kernel: FunctionId,
        ordinal: u32,
    },
    /// A sampler, with the bits that OpenCL C makes it from.
    Literal(u32),
}

#[derive(Default)]
pub struct Choices {
    pub images: Vec<Source>,
    /// None if the operation takes no sampler.
    pub samplers: Option<Vec<Source>>,
}

/// An operation on an image.
pub struct Use {
    pub function: FunctionId,
    pub id: InstId,
    pub choices: Choices,
}

impl Choices {
    pub fn pairs(&self) -> Result<Vec<Choice>> {
        let samplers = match &self.samplers {
            Some(samplers) => samplers.iter().copied().map(Some).collect(),
            None => vec![None],
        };
        let with_each = |&image| samplers.iter().map(move |&sampler| (image, sampler));
        let pairs: Vec<Choice> = self.images.iter().flat_map(with_each).collect();
        if pairs.is_empty() {
            return Err(Error::unsupported(
                "Vulkan needs the image and its sampler to be arguments of the kernel, or the sampler a literal",
            ));
        }
        Ok(pairs)
    }
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Node {
    /// An instruction's result. That of a variable stands for its contents.
    Value(FunctionId, InstId),
    Result(FunctionId),
    Source(Source),
    Anything,
}

/// Edges lead from a handle to where it comes from.
struct Graph<'a> {
    module: &'a Module,
    descriptors: &'a Descriptors,
    nodes: Vec<Node>,
    positions: HashMap<Node, usize>,
    edges: Vec<(usize, usize)>,
    calls: HashMap<FunctionId, Vec<(FunctionId, InstId)>>,
    /// What is stored in each variable, or none if its address goes further.
    stores: HashMap<(FunctionId, InstId), Option<Vec<Value>>>,
}

/// In the order of the functions and their instructions.
pub fn find(module: &Module, descriptors: &Descriptors, owners: &Owners) -> Vec<Use> {
    let mut graph = Graph::new(module, descriptors);
    let mut uses = Vec::new();
    for (function, definition) in module.functions.iter() {
        let body = &definition.body;
        for id in body.live().filter(|&id| uses_image(body[id].op)) {
            graph.position(Node::Value(function, id));
            uses.push((function, id));
        }
    }
    graph.complete();
    let is_end =
        |&position: &usize| matches!(graph.nodes[position], Node::Source(_) | Node::Anything);
    let ends: Vec<usize> = (0..graph.nodes.len()).filter(is_end).collect();
    let starts: Vec<usize> = (0..uses.len()).collect();
    let mut pairs = connected(graph.nodes.len(), &graph.edges, &starts, &ends)
        .into_iter()
        .peekable();
    let literals = literals(module);
    let choose = |(position, (function, id)): (usize, (FunctionId, InstId))| {
        let kernel = owners[function].expect("a kernel reaches each function");
        let mut sources = Vec::new();
        let mut is_anything = false;
        while let Some((_, end)) = pairs.next_if(|&(start, _)| start == position) {
            match graph.nodes[ends[end]] {
                Node::Source(source) => sources.push(source),
                _ => is_anything = true,
            }
        }
        if is_anything {
            sources = descriptors
                .arguments_of(kernel)
                .chain(literals.iter().copied())
                .collect();
        }
        let choices = graph.fitting(kernel, &module.functions[function].body, id, &sources);
        Use {
            function,
            id,
            choices,
        }
    };
    uses.into_iter().enumerate().map(choose).collect()
}

pub fn literal(constant: &Constant) -> Option<Source> {
    const NEAREST: u32 = 0x10;
    match *constant {
        Constant::Sampler {
            addressing,
            normalized,
            filter,
        } => Some(Source::Literal(
            normalized | addressing << 1 | NEAREST << filter,
        )),
        _ => None,
    }
}

fn literals(module: &Module) -> Vec<Source> {
    let constants = &module.constants;
    constants
        .ids()
        .filter_map(|id| literal(&constants[id]))
        .collect()
}

impl<'a> Graph<'a> {
    fn new(module: &'a Module, descriptors: &'a Descriptors) -> Self {
        let mut graph = Self {
            module,
            descriptors,
            nodes: Vec::new(),
            positions: HashMap::new(),
            edges: Vec::new(),
            calls: HashMap::new(),
            stores: HashMap::new(),
        };
        for (function, definition) in module.functions.iter() {
            for id in definition.body.live() {
                graph.note_uses(function, &definition.body, id);
            }
        }
        graph
    }

    fn note_uses(&mut self, function: FunctionId, body: &Body, id: InstId) {
        if let Some(callee) = body.callee(&self.module.constants, id) {
            self.calls.entry(callee).or_default().push((function, id));
        }
        let operands = body.operands(id);
        for (index, operand) in operands.iter().enumerate() {
            let is_variable = |&id: &InstId| matches!(body[id].op, Op::Alloca { .. });
            let Some(variable) = operand.as_inst().filter(is_variable) else {
                continue;
            };
            let stores = self
                .stores
                .entry((function, variable))
                .or_insert(Some(Vec::new()));
            match (body[id].op, index, stores.as_mut()) {
                (Op::Store(_), 0, Some(stores)) => stores.push(operands[1]),
                (
                    Op::Load(_) | Op::Debug(_) | Op::Core(Spv::LifetimeStart | Spv::LifetimeStop),
                    ..,
                ) => {}
                _ => *stores = None,
            }
        }
    }

    fn position(&mut self, node: Node) -> usize {
        *self.positions.entry(node).or_insert_with(|| {
            self.nodes.push(node);
            self.nodes.len() - 1
        })
    }

    fn complete(&mut self) {
        let mut next = 0;
        while let Some(&node) = self.nodes.get(next) {
            for origin in self.origins(node) {
                let origin = self.position(origin);
                self.edges.push((next, origin));
            }
            next += 1;
        }
    }

    fn node(&self, function: FunctionId, value: Value) -> Option<Node> {
        match self.module.constants.get(value) {
            None => value.as_inst().map(|id| Node::Value(function, id)),
            Some(Constant::Undef | Constant::Null) => None,
            Some(constant) => Some(literal(constant).map_or(Node::Anything, Node::Source)),
        }
    }

    fn origins(&self, node: Node) -> Vec<Node> {
        match node {
            Node::Value(function, id) => self.origins_of_value(function, id),
            Node::Result(function) => {
                let body = &self.module.functions[function].body;
                let returns = body.live().filter(|&id| body[id].op == Op::Return);
                returns
                    .filter_map(|id| self.node(function, body.operands(id)[0]))
                    .collect()
            }
            Node::Source(_) | Node::Anything => Vec::new(),
        }
    }

    fn origins_of_value(&self, function: FunctionId, id: InstId) -> Vec<Node> {
        let body = &self.module.functions[function].body;
        let operands = body.operands(id);
        let values = match body[id].op {
            Op::Parameter => return self.origins_of_parameter(function, id.index()),
            Op::Call => {
                return body
                    .callee(&self.module.constants, id)
                    .map(Node::Result)
                    .into_iter()
                    .collect();
            }
            Op::Alloca { .. } => match self.stores.get(&(function, id)) {
                Some(Some(stores)) => stores,
                _ => return vec![Node::Anything],
            },
            Op::Load(_)
                if operands[0]
                    .as_inst()
                    .is_some_and(|id| matches!(body[id].op, Op::Alloca { .. })) =>
            {
                operands
            }
            Op::Phi | Op::ToHandle | Op::FromHandle | Op::Cast(CastOp::Space) => operands,
            Op::Core(Spv::SampledImage | Spv::Image) => operands,
            Op::Select => &operands[1..],
            op if uses_image(op) => &operands[..1],
            _ => return vec![Node::Anything],
        };
        values
            .iter()
            .filter_map(|&value| self.node(function, value))
            .collect()
    }

    fn origins_of_parameter(&self, function: FunctionId, index: usize) -> Vec<Node> {
        let argument = |&(caller, call): &(FunctionId, InstId)| {
            self.node(
                caller,
                self.module.functions[caller].body.operands(call)[index + 1],
            )
        };
        let calls = self.calls.get(&function).into_iter().flatten();
        let mut origins: Vec<Node> = calls.filter_map(argument).collect();
        if self.module.functions[function].is_kernel {
            origins.push(Node::Source(Source::Argument {
                kernel: function,
                ordinal: index as u32,
            }));
        }
        origins
    }

    /// Those of the sources that are the kernel's own, and that the operation can take.
    fn fitting(&self, kernel: FunctionId, body: &Body, id: InstId, sources: &[Source]) -> Choices {
        let ty = body.type_of(&self.module.constants, body.operands(id)[0]);
        let (image, samplers) = match handle_of(&self.module.types, ty) {
            Some(Handle::Image(image)) => (image, None),
            Some(Handle::SampledImage(image)) => (image, Some(Vec::new())),
            _ => return Choices::default(),
        };
        let mut choices = Choices {
            images: Vec::new(),
            samplers,
        };
        let kind = |image: Image| (image.dim, image.arrayed, image.multisampled, image.access);
        for &source in sources {
            let is_foreign =
                matches!(source, Source::Argument { kernel: owner, .. } if owner != kernel);
            match (self.descriptors.handle(source), &mut choices.samplers) {
                _ if is_foreign => {}
                (Some(Handle::Sampler), Some(samplers)) => samplers.push(source),
                (Some(Handle::Image(own)), _) if kind(own) == kind(image) => {
                    choices.images.push(source);
                }
                _ => {}
            }
        }
        choices
    }
}
