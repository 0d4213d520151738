//! The structs that TBAA and kernel signatures name: the IR's own, or else rebuilt ones.
//!
//! A struct that the IR has lost starts as a draft, whose fields may be gaps:
//!
//! ```c
//! struct Tree { int depth; struct Tree *child[4]; float value; };
//! // TBAA says: an int at 0, something at 8, a float at 40
//! ```

use hashbrown::HashMap;

use super::gaps;
use super::struct_index::{self, StructIndex};
use crate::infer::solver::GapAccess;
use crate::infer::terms::Terms;
use crate::ir::{IdVec, Member, Name, Struct, TypeId, Types, define_id};
use crate::limits;

define_id!(DraftId);

/// A type that the source names.
#[derive(Clone, Copy, Debug)]
pub enum SourceType {
    Known(TypeId),
    Draft(DraftId),
}

#[derive(Clone, Copy)]
pub struct Field {
    pub offset: u64,
    /// None for a gap, which reaches to the next field.
    pub ty: Option<SourceType>,
}

struct Draft {
    name: Name,
    /// Sorted by offset, like the accesses.
    fields: Vec<Field>,
    /// Those that fall into its gaps.
    accesses: Vec<GapAccess>,
    /// The struct that it is, if that was built elsewhere.
    settled: Option<TypeId>,
}

/// The struct that each draft has become; none for one in which nothing was found.
#[derive(Default)]
pub struct Built(IdVec<DraftId, Option<TypeId>>);

impl Built {
    pub fn type_of(&self, source: SourceType) -> Option<TypeId> {
        match source {
            SourceType::Known(ty) => Some(ty),
            SourceType::Draft(draft) => self.0[draft],
        }
    }
}

pub struct Drafts<'a> {
    index: &'a mut StructIndex,
    /// A draft comes after those that it holds by value.
    drafts: IdVec<DraftId, Draft>,
    /// What each tag was first taken for.
    by_tag: HashMap<Name, SourceType>,
}

/// Finding structs.
impl<'a> Drafts<'a> {
    pub fn new(index: &'a mut StructIndex) -> Self {
        Self {
            index,
            drafts: IdVec::default(),
            by_tag: HashMap::new(),
        }
    }

    /// The IR's struct with these fields, or else a new draft.
    pub fn with_fields(&mut self, types: &Types, tag: &[u8], mut fields: Vec<Field>) -> SourceType {
        fields.retain(|field| field.offset < limits::TYPE_BYTES);
        fields.sort_by_key(|field| field.offset);
        let has_fields = |ty| fields.iter().all(|&field| has_field(types, ty, field));
        // TBAA has no tag for `typedef struct { ... } S`, and a mangled one for `space::S`.
        let known = if tag.is_empty() || tag.starts_with(b"_ZTS") {
            let offsets: Vec<u64> = fields.iter().map(|field| field.offset).collect();
            self.index.with_offsets(types, &offsets, has_fields)
        } else {
            self.index.with_tag(types, tag, has_fields)
        };
        let found = match known {
            Some(ty) => SourceType::Known(ty),
            None => self.add(tag, fields),
        };
        self.by_tag.entry_ref(tag).or_insert(found);
        found
    }

    /// A struct that TBAA has described, or else one of the IR's.
    pub fn with_tag(&mut self, types: &Types, tag: &[u8]) -> Option<SourceType> {
        if let Some(&described) = self.by_tag.get(tag) {
            return Some(described);
        }
        let known = self.index.with_tag(types, tag, |_| true)?;
        Some(SourceType::Known(known))
    }

    /// As [`Self::with_tag`], but a struct of which only the tag is known becomes one gap.
    pub fn with_tag_or_new(&mut self, types: &Types, tag: &[u8]) -> Option<SourceType> {
        if let Some(found) = self.with_tag(types, tag) {
            return Some(found);
        }
        let is_identifier = tag
            .iter()
            .all(|&byte| byte.is_ascii_alphanumeric() || byte == b'_');
        if !is_identifier {
            return None;
        }
        let gap = Field {
            offset: 0,
            ty: None,
        };
        let draft = self.add(tag, vec![gap]);
        self.by_tag.insert(tag.into(), draft);
        Some(draft)
    }

    fn add(&mut self, tag: &[u8], fields: Vec<Field>) -> SourceType {
        SourceType::Draft(self.drafts.push(Draft {
            name: struct_index::new_name(tag),
            fields,
            accesses: Vec::new(),
            settled: None,
        }))
    }

    pub fn name(&self, draft: DraftId) -> &Name {
        &self.drafts[draft].name
    }

    /// Whether nothing is known of its members.
    pub fn is_only_named(&self, draft: DraftId) -> bool {
        matches!(self.drafts[draft].fields[..], [Field { ty: None, .. }])
    }

    /// Takes a finished struct for a draft that was only named.
    pub fn settle(&mut self, draft: DraftId, ty: TypeId) {
        self.drafts[draft].fields.clear();
        self.drafts[draft].settled = Some(ty);
    }
}

/// Whether the IR's struct agrees with what TBAA says of one field.
fn has_field(types: &Types, owner: TypeId, field: Field) -> bool {
    let Some((_, member)) = types.part_at(owner, field.offset) else {
        // A flexible array starts where its struct ends.
        return field.offset == types.size(owner);
    };
    let Some(SourceType::Known(ty)) = field.ty else {
        return true;
    };
    // TBAA does not tell a pointer's space.
    let are_pointers = types.space(member.ty).is_some() && types.space(ty).is_some();
    member.offset == field.offset && (member.ty == ty || are_pointers)
}

/// Building them.
impl Drafts<'_> {
    pub fn have_gaps(&self) -> bool {
        let mut fields = self.drafts.values().flat_map(|draft| &draft.fields);
        fields.any(|field| field.ty.is_none())
    }

    /// Makes each draft an open struct, which has only the members that are known.
    pub fn build_open(&self, types: &mut Types, terms: &mut Terms) -> Built {
        let mut built = Built::default();
        for draft in self.drafts.values() {
            if draft.settled.is_some() {
                built.0.push(draft.settled);
                continue;
            }
            let members = draft.members(types, &built, &[]);
            let ty = types.add_struct(draft.definition(types, members));
            terms.mark_open(ty);
            built.0.push(Some(ty));
        }
        built
    }

    /// Takes the accesses that a trial has found in the gaps of the `open` structs.
    pub fn note_accesses(&mut self, open: &Built, accesses: Vec<GapAccess>) {
        let mut draft_of = HashMap::new();
        for (draft, &ty) in open.0.iter() {
            if let Some(ty) = ty
                && self.drafts[draft].settled.is_none()
            {
                draft_of.insert(ty, draft);
            }
        }
        for mut access in accesses {
            // An open struct exists only for the trial, so it cannot become a member.
            if !draft_of.contains_key(&access.ty) {
                let owner = self.innermost(draft_of[&access.owner], &mut access.offset);
                self.drafts[owner].accesses.push(access);
            }
        }
        for draft in self.drafts.values_mut() {
            draft.accesses.sort_unstable_by_key(|access| {
                (access.offset, access.ty, access.is_ranged, access.reach)
            });
        }
    }

    /// The draft that an offset lies in, and the offset there. An open struct ends with its last
    /// known member, so the trial takes what lies behind that for a gap of the struct around it.
    fn innermost(&self, mut draft: DraftId, offset: &mut u64) -> DraftId {
        for _ in 0..limits::NESTING {
            let fields = &self.drafts[draft].fields;
            let before = &fields[..fields.partition_point(|field| field.offset <= *offset)];
            let Some(&Field {
                offset: start,
                ty: Some(SourceType::Draft(inner)),
            }) = before.last()
            else {
                break;
            };
            (draft, *offset) = (inner, *offset - start);
        }
        draft
    }

    /// Makes each draft a struct, with its gaps filled from the accesses and the rest as padding.
    pub fn build(&self, types: &mut Types) -> Built {
        let mut built = Built::default();
        let mut depths: HashMap<TypeId, u32> = HashMap::new();
        for draft in self.drafts.values() {
            if draft.settled.is_some() {
                built.0.push(draft.settled);
                continue;
            }
            let members = draft.members(types, &built, &draft.accesses);
            let member_depths = members.iter().filter_map(|member| depths.get(&member.ty));
            let depth = 1 + member_depths.max().unwrap_or(&0);
            let mut definition = draft.definition(types, members);
            types.pad(&mut definition);
            let member_count = definition.members.len();
            if member_count == 0
                || member_count > limits::STRUCT_MEMBERS
                || depth >= limits::NESTING
            {
                built.0.push(None);
                continue;
            }
            let ty = types.add_struct(definition);
            depths.insert(ty, depth);
            built.0.push(Some(ty));
        }
        built
    }
}

impl Draft {
    /// The known fields, and what `accesses` show in the gaps. A member that would overlap the next
    /// field is left out.
    fn members(&self, types: &mut Types, built: &Built, accesses: &[GapAccess]) -> Vec<Member> {
        let mut members = Vec::new();
        for (index, &Field { offset, ty }) in self.fields.iter().enumerate() {
            let end = self.fields.get(index + 1).map(|next| next.offset);
            let Some(source) = ty else {
                members.extend(gaps::fill(
                    types,
                    gaps::Gap { start: offset, end },
                    accesses,
                ));
                continue;
            };
            let Some(ty) = built.type_of(source) else {
                continue;
            };
            let size = types.size(ty);
            if size > 0 && offset + size <= end.unwrap_or(limits::TYPE_BYTES) {
                members.push(Member { ty, offset });
            }
        }
        members
    }

    /// The struct without its padding. The true size is unknown, so it ends with its last member.
    fn definition(&self, types: &Types, members: Vec<Member>) -> Struct {
        let extent = members
            .last()
            .map_or(0, |last| last.offset + types.size(last.ty));
        let is_aligned = |member: &Member| member.offset.is_multiple_of(types.align(member.ty));
        let align = if members.iter().all(is_aligned) {
            let aligns = members.iter().map(|member| types.align(member.ty));
            aligns.max().unwrap_or(1)
        } else {
            1
        };
        Struct {
            name: Some(self.name.clone()),
            members,
            size: extent.next_multiple_of(align),
            ..Struct::default()
        }
    }
}
