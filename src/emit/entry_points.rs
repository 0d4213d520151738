//! Declares the entry points, each with the global variables that it reaches.

use rspirv::spirv::{Capability, Op, Word};

use super::Emitter;
use super::globals::State;
use crate::error::{Error, Result};
use crate::ir::{Constant, FunctionId, GlobalId, Id, Module, Site, Space};
use crate::limits;
use crate::reach::connected;
use crate::spirv::requirements::Version;

/// Who refers to whom. The functions are the first nodes, and the variables follow.
pub struct References {
    function_count: usize,
    edges: Vec<(usize, usize)>,
    /// For each node, the last that referred to it, which keeps most repeats out of `edges`.
    last_user: Vec<Option<usize>>,
    entry_points: Vec<(FunctionId, Word)>,
}

impl References {
    pub fn new(module: &Module) -> Self {
        let function_count = module.functions.len();
        let last_user = vec![None; function_count + module.globals.len()];
        Self {
            function_count,
            edges: Vec::new(),
            last_user,
            entry_points: Vec::new(),
        }
    }

    /// `symbol` is the address of a variable or function.
    pub fn note(&mut self, user: Site, symbol: &Constant) {
        match *symbol {
            Constant::Global(global) => self.add(user, self.global_node(global)),
            Constant::Function(function) => self.note_function(user, function),
            _ => {}
        }
    }

    pub fn note_function(&mut self, user: Site, callee: FunctionId) {
        self.add(user, callee.index());
    }

    pub fn is_called(&self, function: FunctionId) -> bool {
        self.last_user[function.index()].is_some()
    }

    pub fn add_entry_point(&mut self, kernel: FunctionId, id: Word) {
        self.entry_points.push((kernel, id));
    }

    pub fn entry_points(&self) -> &[(FunctionId, Word)] {
        &self.entry_points
    }

    fn global_node(&self, global: GlobalId) -> usize {
        self.function_count + global.index()
    }

    fn add(&mut self, user: Site, used: usize) {
        let user = match user {
            Site::Function(function, _) => function.index(),
            Site::Global(global) => self.global_node(global),
        };
        if self.last_user[used] != Some(user) {
            self.last_user[used] = Some(user);
            self.edges.push((user, used));
        }
    }

    /// The pairs of an entry point and a variable that it reaches, as sorted positions in the two lists.
    fn reached(&self, globals: &[GlobalId]) -> Vec<(usize, usize)> {
        let kernels: Vec<usize> = self
            .entry_points
            .iter()
            .map(|(kernel, _)| kernel.index())
            .collect();
        let globals: Vec<usize> = globals
            .iter()
            .map(|&global| self.global_node(global))
            .collect();
        connected(self.last_user.len(), &self.edges, &kernels, &globals)
    }
}

impl Emitter<'_> {
    /// Runs last, since the version decides what an interface lists.
    pub(super) fn entry_points(&mut self) -> Result<()> {
        if self.references.entry_points.is_empty() {
            return self.out.requirements.capability(Capability::Linkage);
        }
        let lists_all = self.out.requirements.needed_version() >= Version::V1_4;
        let listed = self
            .globals
            .iter()
            .filter_map(|(global, state)| match state {
                State::Done(id)
                    if lists_all || self.module.globals[global].space == Space::Input =>
                {
                    Some((global, *id))
                }
                _ => None,
            });
        let (globals, ids): (Vec<GlobalId>, Vec<Word>) = listed.unzip();
        let mut reached = self.references.reached(&globals).into_iter().peekable();
        for (position, &(kernel, id)) in self.references.entry_points.iter().enumerate() {
            let own = std::iter::from_fn(|| reached.next_if(|&(entry, _)| entry == position));
            let interface: Vec<Word> = own.map(|(_, global)| ids[global]).collect();
            let (function, sections) = (&self.module.functions[kernel], &mut self.out.sections);
            let at_kernel = |error: Error| error.at(Site::Function(kernel, None));
            let head = [self.module.types.target().execution_model as u32, id];
            sections
                .entry_points
                .push_text(Op::EntryPoint, &head, &function.name, &interface)
                .map_err(at_kernel)?;
            let count = function.execution_modes.len();
            limits::check(
                "a kernel",
                count,
                "execution modes",
                limits::EXECUTION_MODES,
            )
            .map_err(at_kernel)?;
            for (mode, literals) in &function.execution_modes {
                sections
                    .execution_modes
                    .push_list(Op::ExecutionMode, &[id, *mode as u32], literals)
                    .map_err(at_kernel)?;
            }
        }
        Ok(())
    }
}
