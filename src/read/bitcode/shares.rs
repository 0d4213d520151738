//! Reads the bodies of a large module on several threads.
//!
//! Each thread has a reader of its own, and all reach the same state before the first body. The main reader then takes
//! in what the others have added, in order, which gives the ids that it would have made itself. Whatever is not plain
//! it reads again alone: bodies with an error, and those with debug info, whose scopes refer to each other.

use std::mem;
use std::ops::Range;

use hashbrown::HashMap;

use super::container::Block;
use super::{File, Reader};
use crate::error::Result;
use crate::ir::{Module, TableSizes, TypeId};
use crate::parallel::{self, Threads};
use crate::read::types::NodeId;

/// Bodies that another reader has read.
struct Part {
    module: Module,
    shared: TableSizes,
    converted: Vec<(NodeId, TypeId)>,
    /// The numbers of the symbols that are defined or referred to.
    needed: Vec<usize>,
    copied_bytes: usize,
}

impl Reader<'_> {
    /// Reads all that can fail at a site.
    pub(super) fn contents(&mut self, file: &File, threads: Threads) -> Result<()> {
        let blocks = file.outline.bodies.iter();
        let shares = threads.shares(blocks.map(Block::likely_instructions));
        let first = || {
            self.module_level()?;
            self.bodies(shares[0].clone())
        };
        let others = || shares[1..].iter().cloned();
        let read_part = |share| {
            file.with_reader(|reader| reader.into_part(share))
                .ok()
                .flatten()
        };
        let (outcome, parts) = parallel::beside(first, others(), read_part);
        outcome?;
        for (share, part) in others().zip(parts) {
            match part {
                Some(part) => self.take_in(part, share)?,
                None => self.bodies(share)?,
            }
        }
        Ok(())
    }

    fn into_part(mut self, share: Range<usize>) -> Result<Option<Part>> {
        self.module_level()?;
        if self.graph.named("llvm.dbg.cu").is_some() {
            return Ok(None);
        }
        let shared = self.module.table_sizes();
        let function_count = self.module.functions.len();
        self.allowance.renew();
        self.bodies(share)?;
        // Bringing a call up to date may declare a function, under an id that another reader has given too.
        let adds_functions = self.module.functions.len() > function_count;
        if adds_functions || !self.debug.info().entities.is_empty() {
            return Ok(None);
        }
        Ok(Some(Part {
            shared,
            converted: self.converter.converted().collect(),
            needed: self.symbols.needed().collect(),
            copied_bytes: self.allowance.spent(),
            module: self.module,
        }))
    }

    fn take_in(&mut self, mut part: Part, share: Range<usize>) -> Result<()> {
        self.allowance.spend::<u8>(part.copied_bytes)?;
        let is_named = |ty| {
            let definition = part.module.types.as_struct(ty);
            definition.is_some_and(|found| found.name.is_some())
        };
        let named = part.converted.iter().filter(|&&(_, ty)| is_named(ty));
        let nodes: HashMap<TypeId, NodeId> = named.map(|&(node, ty)| (ty, node)).collect();
        let ids = self
            .module
            .import_additions(&part.module, part.shared, |types, ty| {
                self.converter.try_ty(types, *nodes.get(&ty)?)
            });
        for &(node, _) in &part.converted {
            self.converter.try_ty(&mut self.module.types, node);
        }
        self.symbols.mark_needed(&part.needed);
        for (id, _) in self.definitions(share) {
            let (theirs, ours) = (
                &mut part.module.functions[id],
                &mut self.module.functions[id],
            );
            ours.body = mem::take(&mut theirs.body);
            ids.renumber(&mut ours.body);
            ours.metadata = ids.attachments(&theirs.metadata);
            // A body's block names the parameters.
            ours.parameters = mem::take(&mut theirs.parameters);
        }
        self.module.warnings.extend(part.module.warnings);
        Ok(())
    }
}
