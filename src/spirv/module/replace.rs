//! Replacing definitions by others.

use hashbrown::HashSet;

use super::{Code, Id, Inst, Module};

/// For each id, the id that takes its place: itself, if it stays.
pub struct Replacements(Vec<Id>);

impl Replacements {
    /// What is defined inside a function that goes has nothing in its place.
    const GONE: Id = 0;

    pub fn none(code: &Code) -> Self {
        Self((0..code.bound() as Id).collect())
    }

    pub fn set(&mut self, old: Id, new: Id) {
        self.0[old as usize] = new;
    }

    pub fn get(&self, id: Id) -> Id {
        self.0[id as usize]
    }

    pub fn keeps(&self, id: Id) -> bool {
        self.get(id) == id
    }
}

impl Module {
    /// Removes what is replaced, with its decorations, and redirects its uses. Its names pass to its
    /// replacement, if that has none.
    pub fn replace(&mut self, mut replacements: Replacements) {
        self.remove_functions(&mut replacements);
        let code = &self.code;
        for section in [
            &mut self.instruction_sets,
            &mut self.sources,
            &mut self.globals,
        ] {
            section.retain(|&inst| code.result(inst).is_none_or(|id| replacements.keeps(id)));
        }
        self.annotations
            .retain(|&inst| replacements.keeps(code[inst][1]));
        self.pass_on_names(&replacements);
        for inst in self.all_instructions() {
            for id in self.code.uses_mut(inst) {
                *id = replacements.get(*id);
            }
        }
    }

    fn remove_functions(&mut self, replacements: &mut Replacements) {
        let removed: Vec<_> = self
            .functions
            .extract_if(.., |function| !replacements.keeps(function.id))
            .collect();
        for function in removed {
            for inst in function.insts {
                if let Some(id) = self.code.result(inst)
                    && id != function.id
                {
                    replacements.set(id, Replacements::GONE);
                }
            }
        }
    }

    fn pass_on_names(&mut self, replacements: &Replacements) {
        let code = &self.code;
        // The id that a name will be about, and the member.
        let subject = |name: Inst| (replacements.get(code[name][1]), code.member(name));
        let stays = |name: Inst| replacements.keeps(code[name][1]);
        let staying = self.names.iter().copied().filter(|&name| stays(name));
        let mut named: HashSet<_> = staying.map(subject).collect();
        self.names.retain(|&name| {
            if stays(name) {
                return true;
            }
            let (id, member) = subject(name);
            id != Replacements::GONE && named.insert((id, member))
        });
    }
}
