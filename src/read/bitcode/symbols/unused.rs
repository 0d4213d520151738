//! Drops the declarations that nothing refers to, which shows only after the last body.

use super::{Role, Symbol, Table};
use crate::error::Error;
use crate::ir::{FunctionId, GlobalId, Id, IdVec, Site};
use crate::read::bitcode::Reader;

/// The new id of each symbol that stays.
type Renumbering<I> = IdVec<I, Option<I>>;

impl Table<'_> {
    pub fn needed(&self) -> impl Iterator<Item = usize> {
        (0..self.all.len()).filter(|&number| self.all[number].is_needed)
    }

    pub fn is_needed(&self, id: FunctionId) -> bool {
        self.all[self.functions[id]].is_needed
    }

    /// Other definitions then go the way of declarations: they stay if something refers to them.
    pub fn need_only(&mut self, is_chosen: impl Fn(&[u8]) -> bool) {
        for symbol in &mut self.all {
            symbol.is_needed = is_chosen(symbol.name);
        }
    }

    pub fn mark_needed(&mut self, numbers: &[usize]) {
        for &number in numbers {
            self.all[number].is_needed = true;
        }
    }

    /// The number of the symbol with each id: as the finished module has them, or as they are while it is read.
    pub fn numbers(&self, is_finished: bool) -> (IdVec<GlobalId, usize>, IdVec<FunctionId, usize>) {
        let (mut globals, mut functions) = (self.globals.clone(), self.functions.clone());
        if is_finished {
            keep_needed(&mut globals, &self.all);
            keep_needed(&mut functions, &self.all);
        }
        (globals, functions)
    }

    fn keep_needed(&mut self) -> (Renumbering<GlobalId>, Renumbering<FunctionId>) {
        (
            keep_needed(&mut self.globals, &self.all),
            keep_needed(&mut self.functions, &self.all),
        )
    }
}

fn keep_needed<I: Id>(numbers: &mut IdVec<I, usize>, all: &[Symbol]) -> Renumbering<I> {
    let listed = std::mem::take(numbers).into_iter();
    listed
        .map(|number| all[number].is_needed.then(|| numbers.push(number)))
        .collect()
}

impl Reader<'_> {
    pub(in crate::read::bitcode) fn drop_unused_declarations(&mut self) {
        let (globals, functions) = self.symbols.keep_needed();
        if globals.values().all(Option::is_some) && functions.values().all(Option::is_some) {
            return;
        }
        retain(&mut self.module.globals, &globals);
        retain(&mut self.module.functions, &functions);
        retain(&mut self.debug.info().functions, &functions);
        self.module.warnings.renumber(|site| match site {
            Site::Global(id) => globals[id].map(Site::Global),
            Site::Function(id, origin) => Some(Site::Function(functions[id]?, origin)),
        });
        const USED: &str = "a symbol whose address is a constant is needed";
        self.module.constants.renumber_symbols(
            |id| globals[id].expect(USED),
            |id| functions[id].expect(USED),
        );
        for symbol in &mut self.symbols.all {
            let role = match symbol.role {
                Role::Global(id) => globals[id].map(Role::Global),
                Role::Function(id, callee) => functions[id].map(|id| Role::Function(id, callee)),
                Role::Alias | Role::Absent(_) => continue,
            };
            symbol.role =
                role.unwrap_or_else(|| Role::Absent(Error::damaged("a symbol is unused")));
        }
    }
}

fn retain<I: Id, T>(table: &mut IdVec<I, T>, renumbering: &Renumbering<I>) {
    let entries = std::mem::take(table).into_iter().zip(renumbering.values());
    *table = entries
        .filter_map(|(entry, id)| id.and(Some(entry)))
        .collect();
}
