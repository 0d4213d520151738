//! What follows a function's instructions: metadata on them and on the function, and names.

use super::{BodyReader, Scratch};
use crate::error::{Error, Result};
use crate::ir::{Annotation, AnnotationKind, Flags, InstId, Metadata, Op, Origin, Site};
use crate::read::bitcode::codes::{metadata, name};
use crate::read::bitcode::container::{Block, text};
use crate::read::bitcode::metadata::Kind;

impl BodyReader<'_, '_> {
    /// A record holds pairs of a kind and a node, after the position of an instruction if it is for one.
    pub(super) fn attachments(&mut self, block: Block) -> Result<()> {
        let mut least_position = 0;
        block.for_each_record(&self.reader.outline.abbreviations, |code, fields| {
            match (code, fields.as_rchunks()) {
                (metadata::ATTACHMENT, ([], pairs)) => self.attach_to_function(pairs),
                (metadata::ATTACHMENT, (&[position], pairs)) => {
                    if !(least_position..self.scratch.starts.len() as u64).contains(&position) {
                        return Err(Error::damaged("an attachment is out of place"));
                    }
                    least_position = position + 1;
                    self.attach_to_instruction(position as usize, pairs);
                }
                _ => {}
            }
            Ok(())
        })
    }

    fn attach_to_function(&mut self, pairs: &[[u64; 2]]) {
        self.reader
            .attach_to_symbol(Site::Function(self.id, None), pairs);
        for &[kind, number] in pairs {
            if let Some((_, Kind::Debug)) = self.reader.graph.kinds.get(kind) {
                self.description = Some(number);
            }
        }
    }

    #[inline]
    fn attach_to_instruction(&mut self, position: usize, pairs: &[[u64; 2]]) {
        let Some(id) = self.scratch.last_for(position) else {
            return;
        };
        for &[kind, number] in pairs {
            let Some((_, kind)) = self.reader.graph.kinds.get(kind) else {
                continue;
            };
            let inst = &mut self.scratch.body[id];
            let is_branch = matches!(inst.op, Op::Branch | Op::BranchIf | Op::Switch);
            match (kind, &mut inst.op) {
                (Kind::Tbaa, Op::Load(access) | Op::Store(access)) => {
                    access.tag = self.reader.tbaa_tag(number)
                }
                (Kind::Nontemporal, Op::Load(_) | Op::Store(_)) => inst.flags |= Flags::NONTEMPORAL,
                (Kind::FpMath, _) => {
                    self.annotate(position, AnnotationKind::RelaxedAccuracy, number)
                }
                (Kind::AliasScope | Kind::NoAlias, Op::Load(_) | Op::Store(_)) => {
                    self.attach_alias_list(position, kind, number)
                }
                (Kind::CacheControls, _) => {
                    self.annotate(position, AnnotationKind::CacheControls, number)
                }
                (Kind::Loop, _) if is_branch => {
                    self.annotate(position, AnnotationKind::Loop, number)
                }
                (Kind::Decorations, _) => {
                    self.annotate(position, AnnotationKind::Decorations, number)
                }
                _ => {}
            }
        }
    }

    fn annotate(&mut self, position: usize, kind: AnnotationKind, number: u64) {
        self.scratch.body.annotations.push(Annotation {
            origin: Origin::at(position),
            kind,
            node: self.reader.tree(number),
        });
    }

    /// Hosts ask for the names of a kernel's parameters. Metadata states them, or else the IR's own names stand in.
    pub(super) fn name_parameters(&mut self) -> Result<()> {
        let first_number = self.reader.constants.module_level_len() as u64;
        let function = &mut self.reader.module.functions[self.id];
        if !function.is_kernel {
            return Ok(());
        }
        let stated = function.metadata.get("kernel_arg_name").unwrap_or_default();
        let stated = |index: usize| stated.get(index).and_then(Metadata::as_text);
        let parameters = &mut function.parameters;
        if let Some(names) = self.names
            && (0..parameters.len()).any(|index| stated(index).is_none())
        {
            names.for_each_record(&self.reader.outline.abbreviations, |code, fields| {
                if let (name::VALUE, [number, spelled @ ..]) = (code, fields)
                    && let Ok(index) = usize::try_from(number.wrapping_sub(first_number))
                    && let Some(parameter) = parameters.get_mut(index)
                {
                    parameter.name = text(spelled).into();
                }
                Ok(())
            })?;
        }
        for (index, parameter) in parameters.iter_mut().enumerate() {
            if let Some(name) = stated(index) {
                parameter.name = name.into();
            }
        }
        Ok(())
    }
}

impl Scratch {
    /// The instructions that the record at this position became.
    pub(super) fn built_for(&self, position: usize) -> &[InstId] {
        let end = self
            .starts
            .get(position + 1)
            .map_or(self.sequence.len(), |&end| end as usize);
        &self.sequence[self.starts[position] as usize..end]
    }

    fn last_for(&self, position: usize) -> Option<InstId> {
        self.built_for(position).last().copied()
    }
}
