//! Linkage: which definition each import and each spare `LinkOnceODR` copy stands for.

use hashbrown::{HashMap, HashSet};
use rspirv::spirv::{Capability, Decoration, ExecutionModel, LinkageType, Op};

use super::{LinkOptions, Origins};
use crate::error::{Error, Result};
use crate::spirv::module::{Code, Decorations, Id, Inst, Module, quoted};

/// clang 22 calls a kernel through a function whose name has this prefix.
const KERNEL_BODY_PREFIX: &[u8] = b"__clang_ocl_kern_imp_";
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

fn linkage_type(code: &Code, decoration: Inst) -> Option<LinkageType> {
    LinkageType::from_u32(*code[decoration].last()?)
}

/// llvm-spirv marks built-in variables as imports. It is the driver that provides them.
fn is_built_in(code: &Code, decorations: &Decorations, linkage: Inst) -> bool {
    decorations.has(code, code[linkage][1], Decoration::BuiltIn)
}

impl Symbols {
    pub fn of(module: &Module, origins: &Origins) -> Result<Self> {
        let code = &module.code;
        let decorations = Decorations::of(module);
        let variables = module
            .globals
            .iter()
            .filter(|inst| inst.is_variable())
            .map(|&inst| (code[inst][2], None));
        let functions = module
            .functions
            .iter()
            .map(|function| (function.id, Some(function.has_body())));
        let mut has_body: HashMap<Id, Option<bool>> = variables.chain(functions).collect();
        let mut seen = HashSet::new();
        let mut symbols = Vec::new();
        for inst in module.decorated(Decoration::LinkageAttributes) {
            if !seen.insert(&code[inst]) || is_built_in(code, &decorations, inst) {
                continue;
            }
            let (id, name) = (code[inst][1], code.string(inst, 3));
            let fault = match (linkage_type(code, inst), has_body.remove(&id)) {
                (None, _) => "has an unknown linkage type",
                (_, None) => "is not the one linkage name of a function or a global variable",
                (Some(LinkageType::Import), Some(Some(true))) => "is imported and has a body",
                (Some(LinkageType::Export | LinkageType::LinkOnceODR), Some(Some(false))) => {
                    "is exported without a body"
                }
                (Some(linkage), _) => {
                    let is_copy =
                        linkage == LinkageType::Export && name.starts_with(INTRINSIC_PREFIX);
                    symbols.push(Symbol {
                        id,
                        name,
                        linkage: if is_copy {
                            LinkageType::LinkOnceODR
                        } else {
                            linkage
                        },
                    });
                    continue;
                }
            };
            return Err(origins.blame(Error::invalid(format!("{} {fault}", quoted(&name))), &[id]));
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
        let is_function = |id: &Id| code.definition(*id).op == Op::Function;
        let as_kernel = |name: &[u8]| {
            let plain = name.strip_prefix(KERNEL_BODY_PREFIX).unwrap_or(name);
            let exported = |name: &[u8]| {
                definitions
                    .get(name)
                    .map(|symbol| symbol.id)
                    .filter(is_function)
            };
            exported(&[KERNEL_BODY_PREFIX, plain].concat())
                .or(exported(plain))
                .or(kernels.get(plain).copied())
        };

        let mut bindings = Vec::new();
        let mut undefined: Vec<&Symbol> = Vec::new();
        let mut declarations = HashMap::new();
        for symbol @ Symbol { id, name, .. } in &self.0 {
            let definition = definitions
                .get(name.as_slice())
                .map(|definition| definition.id);
            let to = definition
                .or_else(|| is_function(id).then(|| as_kernel(name))?)
                .unwrap_or_else(|| {
                    *declarations.entry(name).or_insert_with(|| {
                        undefined.push(symbol);
                        *id
                    })
                });
            bindings.extend((to != *id).then_some(Binding {
                name,
                from: *id,
                to,
            }));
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

/// Removes the linkage that the output has no use for, and the capability and extension with the last of it.
pub fn drop_linkage(module: &mut Module, options: &LinkOptions) {
    if options.export_link_once {
        export_link_once(module);
    }
    let code = &module.code;
    module.annotations.retain(|&inst| {
        !code.decorates(inst, Decoration::LinkageAttributes)
            || match linkage_type(code, inst) {
                Some(LinkageType::Import) => options.allow_partial_linkage,
                _ => options.create_library,
            }
    });
    let left: Vec<_> = module
        .decorated(Decoration::LinkageAttributes)
        .map(|inst| linkage_type(code, inst))
        .collect();
    if !left.contains(&Some(LinkageType::LinkOnceODR)) {
        module
            .extensions
            .retain(|&inst| code.string(inst, 1) != b"SPV_KHR_linkonce_odr");
    }
    // Without the capability, a module must have an entry point.
    module.set_capability(
        Capability::Linkage,
        !left.is_empty() || module.entry_points.is_empty(),
    );
}

fn export_link_once(module: &mut Module) {
    for inst in module
        .decorated(Decoration::LinkageAttributes)
        .collect::<Vec<_>>()
    {
        if let Some(linkage) = module.code[inst]
            .last_mut()
            .filter(|word| **word == LinkageType::LinkOnceODR as u32)
        {
            *linkage = LinkageType::Export as u32;
        }
    }
}
