//! The structs and pointees that TBAA names.
//!
//! ```c
//! struct Node { int value; struct Node *next; };
//! p->next    // is tagged (Node, `p1 _ZTS4Node`, 8)
//! ```
//!
//! So a `Node` starts 8 bytes before the access, and the pointer that is loaded points to another.

use hashbrown::HashMap;

use super::drafts::{Built, Drafts, Field, SourceType};
use super::{Evidence, c_names};
use crate::infer::findings::{Findings, TaggedAccess};
use crate::infer::places::Place;
use crate::infer::solver::{Choice, Solver};
use crate::ir::{Hints, IdVec, Module, Space, Subject, Tag, TbaaType, TbaaTypeId, TypeId, Types};

/// The type of arrays, vectors and unions too.
const CHAR: &[u8] = b"omnipotent char";

/// What the type nodes stand for.
pub struct Tbaa {
    /// For the node of a struct.
    structs: IdVec<TbaaTypeId, Option<SourceType>>,
    /// For the node of a pointer, such as `p1 _ZTS4Node`.
    pointees: IdVec<TbaaTypeId, Option<SourceType>>,
}

impl Tbaa {
    pub fn new(module: &mut Module, findings: &Findings, drafts: &mut Drafts) -> Self {
        let accessed = accessed_fields(module, findings);
        let types = &mut module.types;
        let nodes = &module.hints.tbaa_types;
        let mut structs: IdVec<TbaaTypeId, Option<SourceType>> = IdVec::default();
        for (id, node) in nodes.iter() {
            if !is_struct(&module.hints, node) {
                structs.push(None);
                continue;
            }
            let mut fields = Vec::with_capacity(node.fields.len());
            for &(offset, field) in &node.fields {
                let accessed_as = accessed.get(&(id, offset)).copied();
                let scalar = scalar_field(types, &nodes[field].name, accessed_as);
                let ty = structs[field].or(scalar.map(SourceType::Known));
                fields.push(Field { offset, ty });
            }
            structs.push(Some(drafts.with_fields(types, tag(&node.name), fields)));
        }
        // Pointers come second, since one may precede the node of the struct that it names.
        let pointees = nodes
            .values()
            .map(|node| pointee(types, drafts, &node.name))
            .collect();
        Self { structs, pointees }
    }

    pub fn offer(&self, module: &Module, findings: &Findings, built: &Built, solver: &mut Solver) {
        let types = &module.types;
        let suggest = |solver: &mut Solver, place: Place, source: Option<SourceType>| {
            if solver.choice(place.root).is_none()
                && let Some(source) = source
                && let Some(ty) = built.type_of(source)
            {
                let choice = Choice::new(solver.terms.fresh(types, ty), Evidence::Tbaa);
                solver.suggest(types, place, choice);
            }
        };
        for &TaggedAccess { tag, place, value } in &findings.tagged {
            let tag = module.hints.tags[tag];
            let struct_start = place.plus_bytes((tag.offset as i64).wrapping_neg());
            suggest(solver, struct_start, self.structs[tag.base]);
            if types.space(value.ty).is_some() {
                suggest(
                    solver,
                    Place::at(value.first_var),
                    self.pointees[tag.scalar],
                );
            }
        }
        // Members that no code touches are known from their owner's node alone.
        for (id, node) in module.hints.tbaa_types.iter() {
            let Some(owner) = self.structs[id].and_then(|owner| built.type_of(owner)) else {
                continue;
            };
            for &(offset, field) in &node.fields {
                let subject = Subject::Member(owner, offset);
                if let Some(member) = findings.term_of(types, &mut solver.terms, subject)
                    && types.space(member.ty).is_some()
                {
                    suggest(solver, Place::at(member.first_var), self.pointees[field]);
                }
            }
        }
    }
}

/// The type of a field whose node has this name; none for a gap.
fn scalar_field(types: &mut Types, name: &[u8], accessed_as: Option<TypeId>) -> Option<TypeId> {
    if let Some(ty) = wide_scalar(name).or(accessed_as) {
        return Some(ty);
    }
    // Only an access tells a pointer's space, so this is a guess.
    if is_pointer(name) {
        return Some(types.pointer(Space::Global));
    }
    None
}

/// What a node such as `p1 int` or `p1 _ZTS4Node` says that its pointers point to.
fn pointee(types: &Types, drafts: &mut Drafts, name: &[u8]) -> Option<SourceType> {
    let name = name.strip_prefix(b"p1 ")?;
    if name.starts_with(b"_ZTS") {
        return drafts.with_tag_or_new(types, tag(name));
    }
    wide_scalar(name).map(SourceType::Known)
}

/// A scalar of more than one byte. Those of one are no evidence, since a `char` may be anything.
fn wide_scalar(name: &[u8]) -> Option<TypeId> {
    c_names::scalar(name).filter(|&ty| ty != TypeId::I8)
}

/// The type at which each field is first accessed, by its struct and offset. That tells the space
/// of a pointer and the width of an enum.
fn accessed_fields(module: &Module, findings: &Findings) -> HashMap<(TbaaTypeId, u64), TypeId> {
    let hints = &module.hints;
    let mut accessed = HashMap::new();
    let mut is_seen = IdVec::filled(hints.tags.len(), false);
    for access in &findings.tagged {
        if is_seen[access.tag] {
            continue;
        }
        is_seen[access.tag] = true;
        let Some((owner, offset, field)) = innermost_field(hints, hints.tags[access.tag]) else {
            continue;
        };
        let is_pointer_access = module.types.space(access.value.ty).is_some();
        if *field.name != *CHAR && is_pointer(&field.name) == is_pointer_access {
            accessed.entry((owner, offset)).or_insert(access.value.ty);
        }
    }
    accessed
}

/// The scalar field that a tag leads to through nested structs, after its owner and its offset there.
fn innermost_field(hints: &Hints, tag: Tag) -> Option<(TbaaTypeId, u64, &TbaaType)> {
    let mut owner = tag.base;
    let mut offset = tag.offset;
    loop {
        let fields = &hints.tbaa_types[owner].fields;
        let &(start, field) = fields.iter().rfind(|&&(start, _)| start <= offset)?;
        if !is_struct(hints, &hints.tbaa_types[field]) {
            return Some((owner, start, &hints.tbaa_types[field]));
        }
        owner = field;
        offset -= start;
    }
}

/// A scalar's node looks like a struct with one field, its parent, which is mostly `char`. So does
/// `struct { int a[4]; }`. No tag names that as its base, so it can be taken for a scalar.
fn is_struct(hints: &Hints, node: &TbaaType) -> bool {
    match node.fields[..] {
        [] => false,
        [(0, only)] => {
            !is_pointer(&node.name) && *node.name != *CHAR && *hints.tbaa_types[only].name != *CHAR
        }
        _ => true,
    }
}

/// `any pointer`, `any p2 pointer`, `p1 int` and the like.
fn is_pointer(name: &[u8]) -> bool {
    matches!(name, [b'p', b'0'..=b'9', b' ', ..])
        || (name.starts_with(b"any ") && name.ends_with(b" pointer"))
}

/// `Node` for `_ZTS4Node`. Other names stay as they are.
fn tag(name: &[u8]) -> &[u8] {
    let Some(mangled) = name.strip_prefix(b"_ZTS") else {
        return name;
    };
    let digits = mangled
        .iter()
        .take_while(|byte| byte.is_ascii_digit())
        .count();
    if digits > 0 { &mangled[digits..] } else { name }
}
