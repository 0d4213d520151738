//! Takes the functions through the pass, those of a large module on several threads.

use std::ops::Range;

use super::{Addresser, PointerCast, Rules};
use crate::error::Result;
use crate::ir::{FunctionId, GlobalId, Module, Shard, Type};
use crate::parallel::{self, Threads};
use crate::spirv::requirements::Requirements;

/// What some functions have led to, beside their new code.
#[derive(Default)]
pub struct Findings {
    pub casts: Vec<PointerCast>,
    /// In the order of their first uses. One may stand more than once.
    pub used_globals: Vec<GlobalId>,
}

pub fn functions(
    module: &mut Module,
    rules: &Rules,
    requirements: &mut Requirements,
    threads: Threads,
) -> Result<Findings> {
    let sizes = module.functions.values();
    let ranges = threads.shares(sizes.map(|function| function.body.insts.len()));
    // The first share is rewritten in place.
    let mut shards: Vec<Shard> = ranges[1..]
        .iter()
        .map(|range| module.take_shard(range.clone()))
        .collect();
    let others = shards.iter_mut().map(|shard| &mut shard.module);
    let shares = [&mut *module].into_iter().chain(others).zip(ranges);
    let outcomes = parallel::map(shares.collect(), |(module, range)| {
        let mut own = requirements.clone();
        (share(module, rules, &mut own, range), own)
    });

    let mut all = Findings::default();
    let shards = [None].into_iter().chain(shards.into_iter().map(Some));
    for ((outcome, own), shard) in outcomes.into_iter().zip(shards) {
        let mut found = outcome?;
        if let Some(shard) = shard {
            let type_ids = module.put_back(shard);
            for cast in &mut found.casts {
                (cast.from, cast.to) = (type_ids[cast.from], type_ids[cast.to]);
            }
        }
        for &capability in own.needed_capabilities() {
            requirements.capability(capability)?;
        }
        all.casts.append(&mut found.casts);
        all.used_globals.append(&mut found.used_globals);
    }
    Ok(all)
}

fn share(
    module: &mut Module,
    rules: &Rules,
    requirements: &mut Requirements,
    functions: Range<usize>,
) -> Result<Findings> {
    let mut addresser = Addresser::new(module, rules, requirements);
    for id in functions.map(FunctionId::at) {
        let module = &mut *addresser.module;
        let function = &module.functions[id];
        module.types.intern(Type::Function(function.signature));
        if !function.is_declaration() {
            addresser
                .function(id)
                .map_err(|error| error.at(addresser.site))?;
        }
    }
    Ok(Findings {
        casts: addresser.casts,
        used_globals: addresser.constants.pending,
    })
}
