//! Finds the IR's struct for one of the source's, and lays out those that the IR lacks.

use hashbrown::{HashMap, HashSet};

use crate::ir::debug::{Composite, Keyword, Role};
use crate::ir::{Member, Name, Struct, TypeId, Types};
use crate::limits;

/// How many structs with one name and size are compared, which keeps the search linear.
const CANDIDATES: usize = 32;

/// The module's named structs, by the name that the source would give them and their size.
pub struct Namesakes {
    untaken: HashMap<(Name, u64), Vec<TypeId>>,
    taken: HashSet<TypeId>,
    /// By full name, for the units of a linked module, each of which describes a struct anew.
    settled: HashMap<(Name, u64), TypeId>,
}

impl Namesakes {
    pub fn new(types: &Types) -> Self {
        let mut untaken: HashMap<_, Vec<_>> = HashMap::new();
        for (id, _) in types.iter() {
            if let Some(Struct {
                name: Some(name),
                size,
                ..
            }) = types.as_struct(id)
            {
                untaken
                    .entry((source_name(name).into(), *size))
                    .or_default()
                    .push(id);
            }
        }
        untaken
            .values_mut()
            .for_each(|candidates| candidates.reverse());
        Self {
            untaken,
            taken: HashSet::new(),
            settled: HashMap::new(),
        }
    }

    /// A struct for the source's `name` that `suits`, if possible one that no other has taken.
    pub fn find(
        &mut self,
        name: &[u8],
        size: u64,
        suits: impl Fn(TypeId) -> bool,
    ) -> Option<TypeId> {
        let fresh = self
            .untaken
            .get_mut(&(without_arguments(name).into(), size))
            .and_then(|candidates| {
                let mut nearest = candidates.iter().rev().take(CANDIDATES);
                let back = nearest.position(|&id| !self.taken.contains(&id) && suits(id))?;
                Some(candidates.remove(candidates.len() - 1 - back))
            });
        fresh.or_else(|| {
            self.settled
                .get(&(name.into(), size))
                .copied()
                .filter(|&id| suits(id))
        })
    }

    pub fn take(&mut self, name: &[u8], size: u64, id: TypeId) {
        self.taken.insert(id);
        if name != ANONYMOUS {
            self.settled.entry((name.into(), size)).or_insert(id);
        }
    }
}

/// What clang calls a struct with neither a tag nor a typedef.
pub const ANONYMOUS: &[u8] = b"anon";

/// `Box` for `class.space::Box.12`.
fn source_name(name: &[u8]) -> &[u8] {
    let name = [&b"struct."[..], b"union.", b"class."]
        .iter()
        .find_map(|kind| name.strip_prefix(*kind))
        .unwrap_or(name);
    let unqualified = name.rsplit(|&byte| byte == b':').next().unwrap_or(name);
    without_arguments(
        unqualified
            .split(|&byte| byte == b'.')
            .next()
            .unwrap_or(unqualified),
    )
}

/// clang leaves a template's arguments out of the IR's name.
fn without_arguments(name: &[u8]) -> &[u8] {
    name.split(|&byte| byte == b'<').next().unwrap_or(name)
}

/// Whether the IR's struct may be the one that the source calls `name`.
pub fn has_name(types: &Types, id: TypeId, name: &[u8]) -> bool {
    let found = types
        .as_struct(id)
        .and_then(|found| found.name.as_deref())
        .map(source_name);
    found.is_some_and(|found| {
        matches!(found, [] | ANONYMOUS) || name == ANONYMOUS || found == without_arguments(name)
    })
}

/// Whether the IR's struct has the size of the source's, and a member for each of its members.
pub fn has_layout(types: &Types, id: TypeId, source: &Composite) -> bool {
    let Some(Struct {
        name: Some(_),
        incomplete: false,
        size,
        ..
    }) = types.as_struct(id)
    else {
        return false;
    };
    let is_present = |offset: u64, bits: u64| {
        let member = types.part_at(id, offset / 8);
        member.is_some_and(|(_, member)| {
            member.offset * 8 == offset && types.size(member.ty) * 8 == bits
        })
    };
    let mut members = source
        .fields
        .iter()
        .filter(|field| field.role == Role::Member && field.bits > 0);
    size * 8 == source.bits
        && (source.keyword == Keyword::Union
            || members.all(|field| is_present(field.offset, field.bits)))
}

/// Orders members and leaves one at each offset: the most aligned and then the largest, which is
/// the one that stands for a union. Each comes with the room that it has before the next.
pub fn arrange<T>(
    types: &Types,
    mut members: Vec<(Member, T)>,
    size: u64,
) -> Vec<(Member, T, u64)> {
    members.retain(|(member, _)| member.offset < size && types.size(member.ty) > 0);
    members.sort_by_key(|(member, _)| {
        (
            member.offset,
            !types.align(member.ty),
            !types.size(member.ty),
        )
    });
    members.dedup_by_key(|(member, _)| member.offset);
    let ends: Vec<u64> = members
        .iter()
        .skip(1)
        .map(|(member, _)| member.offset)
        .chain([size])
        .collect();
    members
        .into_iter()
        .zip(ends)
        .map(|((member, extra), end)| (member, extra, end - member.offset))
        .collect()
}

/// A new struct, padded to its size. The members are in order and do not overlap.
pub fn add(types: &mut Types, name: &[u8], members: Vec<Member>, size: u64) -> Option<TypeId> {
    let mut definition = Struct {
        name: Some(ir_name(name)),
        members,
        size,
        ..Struct::default()
    };
    types.pad(&mut definition);
    (size <= limits::TYPE_BYTES && definition.members.len() <= limits::STRUCT_MEMBERS)
        .then(|| types.add_struct(definition))
}

pub fn add_incomplete(types: &mut Types, name: &[u8]) -> TypeId {
    types.add_struct(Struct {
        name: Some(ir_name(name)),
        incomplete: true,
        ..Struct::default()
    })
}

fn ir_name(name: &[u8]) -> Name {
    [b"struct.", name].concat().into()
}
