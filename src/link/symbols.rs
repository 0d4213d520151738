//! Linkage: which definition each import and each spare `LinkOnceODR` copy stands for.

use hashbrown::{HashMap, HashSet};
use rspirv::spirv::{Decoration, ExecutionModel, LinkageType, Op};

use super::{LinkOptions, Origins};
use crate::error::{Error, Result};
use crate::kernel_names;
use crate::spirv::module::{Code, Decorations, Id, Inst, Module, quoted};

/// llvm-spirv exports its code for an LLVM intrinsic from every module that needs it. The copies are alike.
const INTRINSIC_PREFIX: &[u8] = b"spirv.llvm_";
/// How many undefined symbols one message lists.
const LISTED_SYMBOLS: usize = 10;

struct Symbol {
    id: Id,
    name: Vec<u8>,
    linkage: LinkageType,
}

/// The symbols of all inputs, in order.
pub struct Symbols(Vec<Symbol>);

/// `from` goes, and its uses pass to `to`, which stays.
pub struct Binding<'s> {
    pub name: &'s [u8],
    pub from: Id,
    pub to: Id,
}

pub fn linkage_type(code: &Code, decoration: Inst) -> Option<LinkageType> {
    LinkageType::from_u32(*code[decoration].last()?)
}

/// llvm-spirv marks built-in variables as imports. It is the driver that provides them.
fn is_built_in(code: &Code, decorations: &Decorations, linkage: Inst) -> bool {
    decorations.has(code, code[linkage][1], Decoration::BuiltIn)
}

/// What a linkage decoration may be on.
#[derive(Clone, Copy)]
enum Linkable {
    Variable,
    Declaration,
    Definition,
}

fn linkables(module: &Module) -> HashMap<Id, Linkable> {
    let mut linkables = HashMap::new();
    for &inst in module.globals.iter().filter(|inst| inst.is_variable()) {
        linkables.insert(module.code[inst][2], Linkable::Variable);
    }
    for function in &module.functions {
        let kind = if function.has_body() {
            Linkable::Definition
        } else {
            Linkable::Declaration
        };
        linkables.insert(function.id, kind);
    }
    linkables
}

/// The error completes a sentence that starts with the symbol's name.
fn check_linkage(
    linkage: Option<LinkageType>,
    target: Option<Linkable>,
) -> Result<LinkageType, &'static str> {
    use LinkageType::{Export, Import, LinkOnceODR};
    match (linkage, target) {
        (None, _) => Err("has an unknown linkage type"),
        (_, None) => Err("is not the one linkage name of a function or a global variable"),
        (Some(Import), Some(Linkable::Definition)) => Err("is imported and has a body"),
        (Some(Export | LinkOnceODR), Some(Linkable::Declaration)) => {
            Err("is exported without a body")
        }
        (Some(linkage), _) => Ok(linkage),
    }
}

/// What an import of a kernel, or of its body, is bound to: an exported body, an exported function, or the entry point.
fn find_kernel(
    code: &Code,
    definitions: &HashMap<&[u8], &Symbol>,
    kernels: &HashMap<Vec<u8>, Id>,
    name: &[u8],
) -> Option<Id> {
    let [body, plain] = kernel_names::spellings(name);
    for name in [&body, &plain] {
        if let Some(symbol) = definitions.get(name.as_slice())
            && code.definition(symbol.id).op == Op::Function
        {
            return Some(symbol.id);
        }
    }
    kernels.get(&plain).copied()
}

impl Symbols {
    pub fn of(module: &Module, origins: &Origins) -> Result<Self> {
        let code = &module.code;
        let decorations = Decorations::of(module);
        let mut unnamed = linkables(module);
        let mut seen = HashSet::new();
        let mut symbols = Vec::new();
        for inst in module.decorated(Decoration::LinkageAttributes) {
            if !seen.insert(&code[inst]) || is_built_in(code, &decorations, inst) {
                continue;
            }
            let id = code[inst][1];
            let name = code.string(inst, 3);
            let target = unnamed.remove(&id);
            let mut linkage = check_linkage(linkage_type(code, inst), target).map_err(|fault| {
                let error = Error::invalid(format!("{} {fault}", quoted(&name)));
                origins.blame(error, &[id])
            })?;
            if linkage == LinkageType::Export && name.starts_with(INTRINSIC_PREFIX) {
                linkage = LinkageType::LinkOnceODR;
            }
            symbols.push(Symbol { id, name, linkage });
        }
        Ok(Self(symbols))
    }

    pub fn ids(&self) -> impl Iterator<Item = Id> + '_ {
        self.0.iter().map(|symbol| symbol.id)
    }

    pub fn resolve(
        &self,
        module: &Module,
        origins: &Origins,
        options: &LinkOptions,
    ) -> Result<Vec<Binding<'_>>> {
        let code = &module.code;
        let definitions = self.definitions(origins)?;
        let kernels: HashMap<Vec<u8>, Id> = (module.entry_points.iter())
            .filter(|&&entry| code[entry][1] == ExecutionModel::Kernel as u32)
            .map(|&entry| (code.string(entry, 3), code[entry][2]))
            .collect();

        let mut bindings = Vec::new();
        let mut undefined: Vec<&Symbol> = Vec::new();
        // Imports that nothing defines are bound to the first of their name.
        let mut first_imports = HashMap::new();
        for symbol in &self.0 {
            let from = symbol.id;
            let name = symbol.name.as_slice();
            let mut target = definitions.get(name).map(|definition| definition.id);
            if target.is_none() && code.definition(from).op == Op::Function {
                target = find_kernel(code, &definitions, &kernels, name);
            }
            if target.is_none() {
                target = first_imports.get(name).copied();
            }
            match target {
                Some(to) if to != from => bindings.push(Binding { name, from, to }),
                Some(_) => {}
                None => {
                    first_imports.insert(name, from);
                    undefined.push(symbol);
                }
            }
        }
        match undefined.first() {
            Some(first) if !options.allow_partial_linkage => {
                Err(origins.blame(undefined_error(&undefined), &[first.id]))
            }
            _ => check_targets_stay(bindings, origins),
        }
    }

    /// The export of each name, or else its first `LinkOnceODR` copy.
    fn definitions(&self, origins: &Origins) -> Result<HashMap<&[u8], &Symbol>> {
        let with = |linkage| {
            self.0
                .iter()
                .filter(move |symbol| symbol.linkage == linkage)
        };
        let mut definitions = HashMap::new();
        for symbol in with(LinkageType::Export) {
            if let Some(first) = definitions.insert(symbol.name.as_slice(), symbol) {
                let error = Error::invalid(format!("{} is exported twice", quoted(&symbol.name)));
                return Err(origins.blame(error, &[first.id, symbol.id]));
            }
        }
        for symbol in with(LinkageType::LinkOnceODR) {
            definitions.entry(symbol.name.as_slice()).or_insert(symbol);
        }
        Ok(definitions)
    }
}

/// Only an entry point that has linkage, against the rules, can be both bound and bound to.
fn check_targets_stay<'s>(
    bindings: Vec<Binding<'s>>,
    origins: &Origins,
) -> Result<Vec<Binding<'s>>> {
    let leaving: HashSet<Id> = bindings.iter().map(|binding| binding.from).collect();
    match bindings
        .iter()
        .find(|binding| leaving.contains(&binding.to))
    {
        Some(Binding { name, to, .. }) => Err(origins.blame(
            Error::invalid(format!("the entry point {} has linkage", quoted(name))),
            &[*to],
        )),
        None => Ok(bindings),
    }
}

fn undefined_error(undefined: &[&Symbol]) -> Error {
    let names: Vec<String> = undefined
        .iter()
        .take(LISTED_SYMBOLS)
        .map(|symbol| quoted(&symbol.name))
        .collect();
    let mut message = format!("unresolved import: no input defines {}", names.join(", "));
    if undefined.len() > names.len() {
        message += &format!(" and {} more", undefined.len() - names.len());
    }
    Error::invalid(message).with_help("add the module that does, or pass --allow-partial-linkage")
}
