//! Decorations by target, and the spelling out of decoration groups.

use rspirv::spirv::{Decoration, Op};

use super::{Code, Id, Inst, Module, MultiMap, Word, literal, used};
use crate::error::{Error, Result};
use crate::limits;

/// The decorations that each id and its members had when this was made.
pub struct Decorations(MultiMap<Inst>);

impl Decorations {
    pub fn of(module: &Module) -> Self {
        let code = &module.code;
        Self(MultiMap::new(
            code.bound(),
            module.annotations.iter().map(|&inst| (code[inst][1], inst)),
        ))
    }

    pub fn on(&self, id: Id) -> &[Inst] {
        self.0.get(id)
    }

    /// The operands of a decoration of `id` itself.
    pub fn find<'c>(&self, code: &'c Code, id: Id, decoration: Decoration) -> Option<&'c [u32]> {
        self.on(id)
            .iter()
            .find(|&&inst| code.decorates(inst, decoration))
            .map(|&inst| &code[inst][3..])
    }

    pub fn has(&self, code: &Code, id: Id, decoration: Decoration) -> bool {
        self.find(code, id, decoration).is_some()
    }
}

impl Code {
    pub fn decorates(&self, annotation: Inst, decoration: Decoration) -> bool {
        annotation.op == Op::Decorate && self[annotation][2] == decoration as u32
    }

    /// The member that a name or a decoration is about.
    pub fn member(&self, inst: Inst) -> Option<u32> {
        match inst.op {
            Op::MemberName
            | Op::MemberDecorate
            | Op::MemberDecorateString
            | Op::MemberDecorateIdEXT => Some(self[inst][2]),
            _ => None,
        }
    }
}

impl Module {
    /// Puts the decorations of each group on its targets, and removes the groups.
    pub(super) fn dissolve_groups(&mut self) -> Result<()> {
        let is_grouping = |inst: &Inst| {
            matches!(
                inst.op,
                Op::DecorationGroup | Op::GroupDecorate | Op::GroupMemberDecorate
            )
        };
        if !self.annotations.iter().any(is_grouping) {
            return Ok(());
        }
        let groupings: Vec<Inst> = self
            .annotations
            .extract_if(.., |inst| is_grouping(inst))
            .collect();
        let decorations = Decorations::of(self);
        let budget = self.code.word_count() + 4 * limits::ADDED_INSTRUCTIONS;
        for grouping in groupings {
            let words = self.code[grouping].to_vec();
            let words_per_target = match grouping.op {
                Op::GroupMemberDecorate => 2,
                _ => 1,
            };
            for target in words[2..].chunks(words_per_target) {
                for &decoration in decorations.on(words[1]) {
                    let applied = apply(&mut self.code, decoration, target)?;
                    self.annotations.push(applied);
                    if self.code.word_count() > budget {
                        return Err(Error::limit(
                            "the decoration groups apply too many decorations",
                        ));
                    }
                }
            }
        }
        let is_group = |id: Id| self.code.definition(id).op == Op::DecorationGroup;
        for section in [&mut self.names, &mut self.annotations] {
            section.retain(|&inst| !is_group(self.code[inst][1]));
        }
        Ok(())
    }
}

/// `target` is an id, or a struct and a member.
fn apply(code: &mut Code, decoration: Inst, target: &[u32]) -> Result<Inst> {
    let &[structure, member] = target else {
        return Ok(code.add_copy(decoration, target[0]));
    };
    let op = match decoration.op {
        Op::Decorate => Op::MemberDecorate,
        Op::DecorateString => Op::MemberDecorateString,
        Op::DecorateId => Op::MemberDecorateIdEXT,
        _ => {
            return Err(Error::invalid(
                "malformed SPIR-V: a decoration group has a decorated member",
            ));
        }
    };
    let rest: Vec<Word> = code.operands(decoration).skip(1).collect();
    Ok(code.add(
        op,
        [used(structure), literal(member)].into_iter().chain(rest),
    ))
}
