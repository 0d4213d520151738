//! Finds the IR's struct for one of the source's.
//!
//! Each kind of evidence knows something else of a struct, and has a way to ask:
//!
//! | Evidence | Knows of `space::Box<int>` | Asks |
//! |---|---|---|
//! | A kernel signature, or TBAA for C | The name with its namespaces | [`StructIndex::with_tag`] |
//! | TBAA for C++, or for a struct without a tag | The offsets of the members | [`StructIndex::with_offsets`] |
//! | Debug info | `Box<int>`, and the size | [`StructIndex::pair_next`] |
//!
//! Several structs may answer, so the caller says which suit it.

use std::collections::VecDeque;
use std::hash::Hash;

use hashbrown::{HashMap, HashSet};

use crate::infer::terms::Terms;
use crate::ir::legality::{Legal, Legality};
use crate::ir::{Name, Struct, TypeId, Types};

/// How many structs with one key are compared, which keeps the search linear.
const MAX_CANDIDATES: usize = 32;

/// What clang calls a struct with neither a tag nor a typedef.
pub const ANONYMOUS: &[u8] = b"anon";

pub struct StructIndex {
    /// The legal named structs, in the order of preference.
    structs: Vec<TypeId>,
    by_tag: Table<Name>,
    by_offsets: Table<Vec<u64>>,
    by_bare_name_and_size: Table<(Name, u64)>,
    /// The structs that debug info has paired with one of the source's.
    paired: HashSet<TypeId>,
}

impl StructIndex {
    /// The structs that the module uses come first. The others may be all that is left of a
    /// `getelementptr`, or may be those that `normalize` has replaced by a namesake.
    pub fn new(types: &Types, terms: &Terms) -> Self {
        let mut structs = Vec::new();
        let mut unused = Vec::new();
        for (ty, _) in types.iter() {
            if ir_name(types, ty).is_none() {
                continue;
            }
            if terms.is_used(ty) {
                structs.push(ty);
            } else {
                unused.push(ty);
            }
        }
        let mut legality = Legality::default();
        for ty in unused {
            legality.update_types(types);
            if legality.of(ty) == Legal::Everywhere {
                structs.push(ty);
            }
        }
        Self {
            structs,
            by_tag: Table::default(),
            by_offsets: Table::default(),
            by_bare_name_and_size: Table::default(),
            paired: HashSet::new(),
        }
    }

    /// Adds a struct that debug info has described, so that other evidence finds it too.
    pub fn add(&mut self, ty: TypeId) {
        self.structs.push(ty);
        self.paired.insert(ty);
    }

    /// The first complete struct with this tag that `suits`.
    pub fn with_tag(
        &mut self,
        types: &Types,
        wanted: &[u8],
        suits: impl Fn(TypeId) -> bool,
    ) -> Option<TypeId> {
        self.by_tag.catch_up(&self.structs, |ty| {
            let name = complete(types, ty)?.name.as_deref()?;
            Some(tag(name).into())
        });
        let candidates = self.by_tag.lists.get(wanted)?;
        Some(candidates[first_suitable(candidates, suits)?])
    }

    /// The first complete struct with members at exactly these offsets that `suits`.
    pub fn with_offsets(
        &mut self,
        types: &Types,
        offsets: &[u64],
        suits: impl Fn(TypeId) -> bool,
    ) -> Option<TypeId> {
        self.by_offsets.catch_up(&self.structs, |ty| {
            let members = complete(types, ty)?.members.iter();
            Some(members.map(|member| member.offset).collect())
        });
        let candidates = self.by_offsets.lists.get(offsets)?;
        Some(candidates[first_suitable(candidates, suits)?])
    }

    /// Pairs the first struct of this name and size that `suits`, and that is not yet paired. So
    /// `Box<int *>` and `Box<float *>`, which look alike in the IR, get one each.
    pub fn pair_next(
        &mut self,
        types: &Types,
        name: &[u8],
        size: u64,
        suits: impl Fn(TypeId) -> bool,
    ) -> Option<TypeId> {
        let table = &mut self.by_bare_name_and_size;
        table.catch_up(&self.structs, |ty| {
            Some((bare_name(ir_name(types, ty)?).into(), types.size(ty)))
        });
        let key = (without_arguments(name).into(), size);
        let candidates = table.lists.get_mut(&key)?;
        let position = first_suitable(candidates, |ty| !self.paired.contains(&ty) && suits(ty))?;
        let found = candidates.remove(position)?;
        self.pair(found);
        Some(found)
    }

    /// Keeps [`Self::pair_next`] from giving a struct that is known to be another's.
    pub fn pair(&mut self, ty: TypeId) {
        self.paired.insert(ty);
    }
}

/// Structs by one kind of key. Most modules never ask, so it is filled on demand.
#[derive(Default)]
struct Table<K> {
    lists: HashMap<K, VecDeque<TypeId>>,
    /// How many of the index's structs it has been shown.
    seen: usize,
}

impl<K: Hash + Eq> Table<K> {
    fn catch_up(&mut self, structs: &[TypeId], key_of: impl Fn(TypeId) -> Option<K>) {
        for &ty in &structs[self.seen..] {
            if let Some(key) = key_of(ty) {
                self.lists.entry(key).or_default().push_back(ty);
            }
        }
        self.seen = structs.len();
    }
}

fn first_suitable(candidates: &VecDeque<TypeId>, suits: impl Fn(TypeId) -> bool) -> Option<usize> {
    let mut compared = candidates.iter().take(MAX_CANDIDATES);
    compared.position(|&ty| suits(ty))
}

fn complete(types: &Types, ty: TypeId) -> Option<&Struct> {
    types.as_struct(ty).filter(|found| !found.incomplete)
}

/// None for anything but a named struct.
fn ir_name(types: &Types, ty: TypeId) -> Option<&[u8]> {
    types.as_struct(ty)?.name.as_deref()
}

/// Whether the IR's struct may be the one that debug info calls `name`.
pub fn may_be_called(types: &Types, ty: TypeId, name: &[u8]) -> bool {
    let Some(found) = ir_name(types, ty).map(bare_name) else {
        return false;
    };
    let is_nameless = found.is_empty() || found == ANONYMOUS || name == ANONYMOUS;
    is_nameless || found == without_arguments(name)
}

/// The name for a struct that the IR lacks, as clang would give it.
pub fn new_name(tag: &[u8]) -> Name {
    let tag = if tag.is_empty() { ANONYMOUS } else { tag };
    [b"struct.", tag].concat().into()
}

/// `space::Box` for `class.space::Box.12`. LLVM adds a number to a name that is taken.
fn tag(ir_name: &[u8]) -> &[u8] {
    let keywords: [&[u8]; 3] = [b"struct.", b"union.", b"class."];
    let name = keywords
        .iter()
        .find_map(|keyword| ir_name.strip_prefix(*keyword))
        .unwrap_or(ir_name);
    before(name, b'.')
}

/// `Box` for `class.space::Box.12`.
fn bare_name(ir_name: &[u8]) -> &[u8] {
    let unqualified = match ir_name.iter().rposition(|&byte| byte == b':') {
        Some(colon) => before(&ir_name[colon + 1..], b'.'),
        None => tag(ir_name),
    };
    without_arguments(unqualified)
}

/// `Box` for `Box<int>`, since clang leaves a template's arguments out of the IR's name.
fn without_arguments(name: &[u8]) -> &[u8] {
    before(name, b'<')
}

fn before(text: &[u8], separator: u8) -> &[u8] {
    text.split(|&byte| byte == separator).next().unwrap_or(text)
}
