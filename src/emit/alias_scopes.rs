//! Declares the domains, scopes and lists of SPV_INTEL_memory_access_aliasing.

use hashbrown::HashMap;
use rspirv::spirv::{Capability, Op, Word};

use super::Emitter;
use crate::error::Result;
use crate::ir::{AliasDomainId, AliasListId, AliasScopeId, AliasScopes, FunctionId};

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Part {
    Domain(AliasDomainId),
    Scope(AliasScopeId),
    List(AliasListId),
}

pub type Declared = HashMap<(FunctionId, Part), Word>;

impl Emitter<'_> {
    pub(super) fn alias_list(&mut self, function: FunctionId, list: AliasListId) -> Result<Word> {
        let requirements = &mut self.out.requirements;
        requirements.capability(Capability::MemoryAccessAliasingINTEL)?;
        let all = self.module.functions[function].body.alias_scopes.as_ref();
        let all = all.expect("an access of the function names the list");
        self.alias_part(function, all, Part::List(list))
    }

    fn alias_part(&mut self, function: FunctionId, all: &AliasScopes, part: Part) -> Result<Word> {
        if let Some(&known) = self.alias_scopes.get(&(function, part)) {
            return Ok(known);
        }
        let (op, inner) = match part {
            Part::Domain(_) => (Op::AliasDomainDeclINTEL, Vec::new()),
            Part::Scope(id) => (
                Op::AliasScopeDeclINTEL,
                vec![Part::Domain(all.scopes[id].domain)],
            ),
            Part::List(id) => {
                let scopes = all.lists[id].iter().copied().map(Part::Scope);
                (Op::AliasScopeListDeclINTEL, scopes.collect())
            }
        };
        let operands: Vec<Word> = inner
            .into_iter()
            .map(|inner| self.alias_part(function, all, inner))
            .collect::<Result<_>>()?;
        let id = self.out.fresh_id();
        let section = &mut self.out.sections.alias_scopes;
        section.push_list(op, &[id], &operands)?;
        self.alias_scopes.insert((function, part), id);
        Ok(id)
    }
}
