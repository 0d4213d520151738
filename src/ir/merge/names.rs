//! Renames the internal symbols whose names another input has too.

use hashbrown::HashMap;

use crate::ir::{Linkage, Module, Name};

/// A later `helper` becomes `helper.1`.
pub fn make_distinct(merged: &mut Module) {
    let functions = merged.functions.values_mut();
    let globals = merged.globals.values_mut();
    let symbols = functions
        .map(|function| (&mut function.name, function.linkage))
        .chain(globals.map(|global| (&mut global.name, global.linkage)));
    let (internal, public): (Vec<_>, Vec<_>) =
        symbols.partition(|&(_, linkage)| linkage == Linkage::Internal);

    // Each name in use, with the last suffix that was tried on it.
    let mut taken: HashMap<Name, u32> = HashMap::new();
    taken.extend(public.into_iter().map(|(name, _)| (name.clone(), 0)));
    taken.extend(merged.aliases.iter().map(|alias| (alias.name.clone(), 0)));
    for (name, _) in internal.into_iter().filter(|(name, _)| !name.is_empty()) {
        let stem = name.clone();
        while taken.try_insert(name.clone(), 0).is_err() {
            let suffix = taken.entry(stem.clone()).or_default();
            *suffix += 1;
            *name = [&stem, format!(".{suffix}").as_bytes()].concat().into();
        }
    }
}
