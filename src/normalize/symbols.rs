//! Symbols without names, exported aliases, and the lists of constructors and destructors.

use hashbrown::HashSet;
use rspirv::spirv::ExecutionMode;

use crate::error::{Error, Result};
use crate::ir::{
    Alias, Constant, Function, FunctionId, GlobalId, Linkage, Module, Name, Site, TypeId, Value,
};
use crate::spirv::requirements::{Requirements, Version};

/// No other module can refer to `@0`, so it is not exported. A kernel needs a name of its own all the same.
pub fn settle_unnamed(module: &mut Module) {
    module.aliases.retain(|alias| !alias.name.is_empty());
    for global in module.globals.values_mut() {
        if global.name.is_empty() && global.initializer.is_some() {
            global.linkage = Linkage::Internal;
        }
    }
    let mut kernels = Vec::new();
    for id in module.functions.ids() {
        let function = &mut module.functions[id];
        if !function.name.is_empty() || function.is_declaration() {
            continue;
        }
        if function.is_kernel {
            kernels.push(id);
        } else {
            function.linkage = Linkage::Internal;
        }
    }
    if !kernels.is_empty() {
        name_kernels(module, &kernels);
    }
}

/// These are the names that LLVM's back ends give.
fn name_kernels(module: &mut Module, kernels: &[FunctionId]) {
    let functions = module.functions.values();
    let taken: HashSet<Name> = functions.map(|function| function.name.clone()).collect();
    let names = (1..).map(|number| Name::from(format!("__unnamed_{number}").into_bytes()));
    for (&kernel, name) in kernels
        .iter()
        .zip(names.filter(|name| !taken.contains(name)))
    {
        module.functions[kernel].name = name;
    }
}

/// In SPIR-V a function or variable has one name to link by.
pub fn export_aliases(module: &mut Module) -> Result<()> {
    let is_library = !module.functions.values().any(|function| function.is_kernel);
    for Alias { name, target } in std::mem::take(&mut module.aliases) {
        match module.constants.get(target) {
            Some(&Constant::Function(function)) => forward(module, name, function)?,
            Some(&Constant::Global(global))
                if module.globals[global].linkage == Linkage::Internal =>
            {
                module.globals[global].name = name;
                module.globals[global].linkage = Linkage::External;
            }
            _ if is_library => {
                let name = String::from_utf8_lossy(&name);
                return Err(Error::unsupported(format!(
                    "the alias @{name} would be a second exported name of a variable"
                ))
                .with_help("give the alias or the variable internal linkage"));
            }
            // The kernels work without it, and a module that imports it fails to link.
            _ => {}
        }
    }
    Ok(())
}

/// Exports a function that only calls `target`.
fn forward(module: &mut Module, name: Name, target: FunctionId) -> Result<()> {
    let wrapper = module.define_forwarder(name.clone(), target)?;
    let body = std::mem::take(&mut module.functions[wrapper].body);
    module.functions[wrapper] = Function {
        name,
        linkage: Linkage::External,
        body,
        ..module.functions[target].clone()
    };
    Ok(())
}

/// A copy of another module's variable would miss what that module writes.
pub fn import_copied_variables(module: &mut Module) {
    for global in module.globals.values_mut() {
        if global.linkage == Linkage::AvailableExternally && !global.read_only {
            global.linkage = Linkage::External;
            global.initializer = None;
        }
    }
}

/// Makes kernels that the runtime runs when it loads and unloads the module.
pub fn run_constructors(module: &mut Module, requirements: &mut Requirements) -> Result<()> {
    for global in module.globals.ids() {
        let mode = match &*module.globals[global].name {
            b"llvm.global_ctors" => ExecutionMode::Initializer,
            b"llvm.global_dtors" => ExecutionMode::Finalizer,
            _ => continue,
        };
        run_list(module, requirements, global, mode)
            .map_err(|error| error.at(Site::Global(global)))?;
    }
    Ok(())
}

fn run_list(
    module: &mut Module,
    requirements: &mut Requirements,
    list: GlobalId,
    mode: ExecutionMode,
) -> Result<()> {
    module.globals[list].linkage = Linkage::Internal;
    let Some(entries) = module.globals[list].initializer.take() else {
        return Ok(());
    };
    let mut functions = by_priority(module, entries)?;
    if mode == ExecutionMode::Finalizer {
        functions.reverse();
    }
    let kernel = match functions[..] {
        [] => return Ok(()),
        [only] if module.functions[only].is_kernel && !module.functions[only].is_declaration() => {
            only
        }
        [first, ..] => {
            // Named after a function of this module, so that linking several does not clash.
            let prefix = format!("__llvm2spv_{mode:?}_").to_lowercase();
            let name = [prefix.as_bytes(), &module.functions[first].name].concat();
            module.define(name.into(), TypeId::VOID, &[], |builder, _| {
                for &function in &functions {
                    builder.call(function, &[]);
                }
                builder.finish(None)
            })?
        }
    };
    requirements.version(Version::V1_1)?;
    let kernel = &mut module.functions[kernel];
    kernel.is_kernel = true;
    kernel.linkage = Linkage::External;
    kernel.execution_modes.push((mode, Vec::new()));
    Ok(())
}

fn by_priority(module: &mut Module, list: Value) -> Result<Vec<FunctionId>> {
    let Module {
        types, constants, ..
    } = module;
    let Some(Constant::Composite(entries)) = constants.get(list).cloned() else {
        return Ok(Vec::new());
    };
    let mut functions = Vec::new();
    for entry in entries {
        let priority = constants
            .part(types, entry, 0)
            .and_then(|priority| constants.bits(priority));
        let mut target = constants
            .part(types, entry, 1)
            .and_then(|target| constants.get(target));
        while let Some(&Constant::Cast(_, inner)) = target {
            target = constants.get(inner);
        }
        match target {
            Some(&Constant::Function(function)) => functions.push((priority, function)),
            Some(Constant::Null) => {}
            _ => return Err(Error::unsupported("an entry of the list is not a function")),
        }
    }
    functions.sort_by_key(|&(priority, _)| priority);
    Ok(functions
        .into_iter()
        .map(|(_, function)| function)
        .collect())
}
