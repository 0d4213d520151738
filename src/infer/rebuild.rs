//! Finds the structs that TBAA and kernel signatures name, and rebuilds those that the IR has lost.

use hashbrown::HashMap;

use super::gaps;
use super::rules::Findings;
use super::solver::{GapAccess, Solver};
use super::terms::Var;
use crate::ir::{
    Function, IdVec, Member, Module, Name, Space, Struct, TbaaType, TbaaTypeId, Type, TypeId,
    Types, define_id,
};
use crate::limits;

define_id!(DraftId);

/// A type that the source names.
#[derive(Clone, Copy, Debug)]
pub enum SourceType {
    Known(TypeId),
    Rebuilt(DraftId),
}

/// The type of each draft in which anything was found.
pub type Structs = IdVec<DraftId, Option<TypeId>>;

impl SourceType {
    pub fn resolve(self, structs: &Structs) -> Option<TypeId> {
        match self {
            Self::Known(ty) => Some(ty),
            Self::Rebuilt(draft) => structs[draft],
        }
    }
}

/// What a TBAA type node stands for.
#[derive(Clone, Copy, Default)]
pub struct Node {
    pub structure: Option<SourceType>,
    /// For a pointer tag such as `p1 _ZTS4Node`.
    pub pointee: Option<SourceType>,
}

/// A struct that is being rebuilt.
struct Draft {
    name: Name,
    /// By offset. TBAA calls arrays, vectors and unions `char`; those have no type here.
    fields: Vec<(u64, Option<SourceType>)>,
    /// Sorted by offset.
    accesses: Vec<GapAccess>,
}

#[derive(Default)]
pub struct Drafts {
    /// A draft comes after those that it holds by value.
    drafts: IdVec<DraftId, Draft>,
    by_name: HashMap<Name, SourceType>,
    pub nodes: IdVec<TbaaTypeId, Node>,
    pub kernel_pointees: Vec<(Var, SourceType)>,
}

/// The named structs that the module uses.
#[derive(Default)]
struct Existing {
    by_name: HashMap<Name, Vec<TypeId>>,
    by_offsets: HashMap<Vec<u64>, Vec<TypeId>>,
}

/// How many structs of one name or layout are compared with a TBAA node.
const MOST_CANDIDATES: usize = 16;

impl Drafts {
    pub fn new(module: &mut Module, found: &Findings, solver: &Solver) -> Self {
        let mut drafts = Self::default();
        let has_signature =
            |function: &Function| function.metadata.get("kernel_arg_base_type").is_some();
        if module.hints.tbaa_types.is_empty() && !module.functions.values().any(has_signature) {
            return drafts;
        }
        let existing = Existing::new(&module.types, solver);
        let accessed = accessed_fields(module, found);
        let Module {
            types,
            hints,
            functions,
            ..
        } = module;
        for (id, node) in hints.tbaa_types.iter() {
            let structure = is_struct(&hints.tbaa_types, node).then(|| {
                let field = |&(offset, field): &(u64, TbaaTypeId)| {
                    let name = &hints.tbaa_types[field].name;
                    let scalar = scalar_named(name)
                        .filter(|&ty| ty != TypeId::I8)
                        .or(accessed.get(&(id, offset)).copied());
                    // Only an access tells a pointer's address space.
                    let scalar =
                        scalar.or_else(|| is_pointer(name).then(|| types.pointer(Space::Global)));
                    (
                        offset,
                        drafts.nodes[field]
                            .structure
                            .or(scalar.map(SourceType::Known)),
                    )
                };
                let fields = node.fields.iter().map(field).collect();
                drafts.structure(types, &existing, source_name(&node.name), fields)
            });
            drafts.nodes.push(Node {
                structure,
                pointee: None,
            });
        }
        for (id, node) in hints.tbaa_types.iter() {
            let Some(name) = node.name.strip_prefix(b"p1 ") else {
                continue;
            };
            let scalar = scalar_named(name)
                .filter(|&ty| ty != TypeId::I8)
                .map(SourceType::Known);
            let tag = Some(source_name(name)).filter(|_| name.starts_with(b"_ZTS"));
            drafts.nodes[id].pointee = scalar.or_else(|| drafts.named_or_new(&existing, tag?));
        }
        // clang gives the callable copy of a kernel the same metadata.
        for (id, function) in functions.iter() {
            let names = function
                .metadata
                .get("kernel_arg_base_type")
                .unwrap_or_default();
            for (name, term) in names.iter().zip(&found.functions[id].parameters) {
                let name = name
                    .as_text()
                    .and_then(|name| name.strip_suffix(b"*"))
                    .filter(|_| types.space(term.ty).is_some());
                let pointee = name
                    .and_then(|name| drafts.kernel_pointee(types, &existing, name.trim_ascii()));
                drafts
                    .kernel_pointees
                    .extend(pointee.map(|pointee| (term.slots, pointee)));
            }
        }
        drafts
    }

    /// The struct that the module has for a TBAA node, or else a new draft.
    fn structure(
        &mut self,
        types: &Types,
        existing: &Existing,
        name: &[u8],
        mut fields: Vec<(u64, Option<SourceType>)>,
    ) -> SourceType {
        fields.retain(|&(offset, _)| offset < limits::TYPE_BYTES);
        fields.sort_by_key(|&(offset, _)| offset);
        let has_fields = |&&ty: &&TypeId| {
            fields.iter().all(
                |&(offset, field)| match (types.part_at(ty, offset), field) {
                    (Some((_, member)), Some(SourceType::Known(field))) => {
                        member.offset == offset
                            && (member.ty == field
                                || types.space(member.ty).and(types.space(field)).is_some())
                    }
                    (member, _) => member.is_some() || offset == types.size(ty),
                },
            )
        };
        // A struct that only a typedef names has no name in TBAA, and a C++ one has it mangled.
        let offsets: Vec<u64> = fields.iter().map(|&(offset, _)| offset).collect();
        let is_nameless = name.is_empty() || name.starts_with(b"_ZTS");
        let candidates = if is_nameless {
            existing.by_offsets.get(&offsets)
        } else {
            existing.by_name.get(name)
        };
        let known = candidates
            .into_iter()
            .flatten()
            .take(MOST_CANDIDATES)
            .find(has_fields);
        let structure = known.map_or_else(|| self.draft(name, fields), |&ty| SourceType::Known(ty));
        self.by_name.entry(name.into()).or_insert(structure);
        structure
    }

    fn draft(&mut self, name: &[u8], fields: Vec<(u64, Option<SourceType>)>) -> SourceType {
        let name = [
            &b"struct."[..],
            if name.is_empty() { b"anon" } else { name },
        ]
        .concat()
        .into();
        SourceType::Rebuilt(self.drafts.push(Draft {
            name,
            fields,
            accesses: Vec::new(),
        }))
    }

    fn named(&self, existing: &Existing, name: &[u8]) -> Option<SourceType> {
        let in_module = || Some(SourceType::Known(existing.by_name.get(name)?[0]));
        self.by_name.get(name).copied().or_else(in_module)
    }

    /// The type that clang prints as `name`.
    fn kernel_pointee(
        &mut self,
        types: &mut Types,
        existing: &Existing,
        name: &[u8],
    ) -> Option<SourceType> {
        if let Some(ty) = scalar_named(name).or_else(|| vector_named(types, name)) {
            return Some(SourceType::Known(ty));
        }
        let Some(tag) = name.strip_prefix(b"struct ") else {
            return self
                .named(existing, name.strip_prefix(b"union ").unwrap_or(name))
                .filter(|_| !name.is_empty());
        };
        self.named_or_new(existing, tag)
    }

    /// A struct of which only the name is known is one gap.
    fn named_or_new(&mut self, existing: &Existing, tag: &[u8]) -> Option<SourceType> {
        let is_identifier = tag
            .iter()
            .all(|&byte| byte.is_ascii_alphanumeric() || byte == b'_');
        self.named(existing, tag).or_else(|| {
            let draft = is_identifier.then(|| self.draft(tag, vec![(0, None)]))?;
            self.by_name.insert(tag.into(), draft);
            Some(draft)
        })
    }

    pub fn have_gaps(&self) -> bool {
        self.drafts
            .values()
            .flat_map(|draft| &draft.fields)
            .any(|(_, ty)| ty.is_none())
    }

    /// Makes each draft a struct of only the members that are known, for the solver's first round.
    pub fn build_open(&self, types: &mut Types, solver: &mut Solver) -> Structs {
        let mut structs = Structs::default();
        for draft in self.drafts.values() {
            let ty = types.add_struct(draft.definition(types, &structs, |_| Vec::new()));
            solver.terms.open_structs.insert(ty);
            structs.push(Some(ty));
        }
        structs
    }

    pub fn note_accesses(&mut self, open: &Structs, mut accesses: Vec<GapAccess>) {
        let drafts: HashMap<TypeId, DraftId> = open
            .iter()
            .filter_map(|(draft, &ty)| Some((ty?, draft)))
            .collect();
        accesses.sort_unstable();
        for access in accesses
            .into_iter()
            .filter(|access| !drafts.contains_key(&access.ty))
        {
            self.drafts[drafts[&access.owner]].accesses.push(access);
        }
    }

    /// Makes each draft a struct, with its gaps filled from the accesses and the rest as padding.
    pub fn build(&self, types: &mut Types) -> Structs {
        let mut structs = Structs::default();
        let mut depths: HashMap<TypeId, u32> = HashMap::new();
        for draft in self.drafts.values() {
            let mut filled: HashMap<u64, Vec<Member>> = HashMap::new();
            for (index, &(start, _)) in draft
                .fields
                .iter()
                .enumerate()
                .filter(|(_, (_, ty))| ty.is_none())
            {
                let end = draft.fields.get(index + 1).map(|&(offset, _)| offset);
                filled.insert(start, gaps::fill(types, start, end, &draft.accesses));
            }
            let mut definition = draft.definition(types, &structs, |start| {
                filled.remove(&start).unwrap_or_default()
            });
            let depth = 1 + definition
                .members
                .iter()
                .filter_map(|member| depths.get(&member.ty))
                .max()
                .unwrap_or(&0);
            types.pad(&mut definition);
            let is_usable = (1..=limits::STRUCT_MEMBERS).contains(&definition.members.len())
                && depth < limits::NESTING;
            let ty = is_usable.then(|| types.add_struct(definition));
            depths.extend(ty.map(|ty| (ty, depth)));
            structs.push(ty);
        }
        structs
    }
}

impl Draft {
    /// The struct without its padding. A member that would overlap the next field is left out.
    fn definition(
        &self,
        types: &Types,
        structs: &Structs,
        mut fill: impl FnMut(u64) -> Vec<Member>,
    ) -> Struct {
        let mut members = Vec::new();
        for (index, &(offset, field)) in self.fields.iter().enumerate() {
            let end = self
                .fields
                .get(index + 1)
                .map_or(limits::TYPE_BYTES, |&(offset, _)| offset);
            let found = match field {
                Some(field) => {
                    Vec::from_iter(field.resolve(structs).map(|ty| Member { ty, offset }))
                }
                None => fill(offset),
            };
            let fits = |member: &Member| {
                types.size(member.ty) > 0 && member.offset + types.size(member.ty) <= end
            };
            members.extend(found.into_iter().filter(fits));
        }
        let is_aligned = members
            .iter()
            .all(|member| member.offset.is_multiple_of(types.align(member.ty)));
        let align = members
            .iter()
            .map(|member| types.align(member.ty))
            .max()
            .filter(|_| is_aligned);
        let extent = members
            .last()
            .map_or(0, |member| member.offset + types.size(member.ty));
        let size = extent.next_multiple_of(align.unwrap_or(1));
        Struct {
            name: Some(self.name.clone()),
            members,
            size,
            ..Struct::default()
        }
    }
}

impl Existing {
    fn new(types: &Types, solver: &Solver) -> Self {
        let mut existing = Self::default();
        for ty in solver.terms.known_types() {
            let Some(Struct {
                name: Some(name),
                members,
                incomplete: false,
                ..
            }) = types.as_struct(ty)
            else {
                continue;
            };
            // LLVM writes `struct.NAME`, and `struct.NAME.1` for a second of that name.
            let tag = name.split(|&byte| byte == b'.').nth(1).unwrap_or(name);
            existing.by_name.entry(tag.into()).or_default().push(ty);
            existing
                .by_offsets
                .entry(members.iter().map(|member| member.offset).collect())
                .or_default()
                .push(ty);
        }
        existing
    }
}

/// The type at which each pointer or enumeration field of a TBAA struct is accessed.
fn accessed_fields(module: &Module, found: &Findings) -> HashMap<(TbaaTypeId, u64), TypeId> {
    let nodes = &module.hints.tbaa_types;
    let mut accessed = HashMap::new();
    let mut is_seen = IdVec::<_, bool>::default();
    for access in found
        .tagged
        .iter()
        .filter(|access| !std::mem::replace(is_seen.entry(access.tag), true))
    {
        let tag = module.hints.tags[access.tag];
        let (mut owner, mut offset) = (tag.base, tag.offset);
        while let Some(&(start, field)) = nodes[owner]
            .fields
            .iter()
            .rfind(|&&(start, _)| start <= offset)
        {
            if !is_struct(nodes, &nodes[field]) {
                let is_pointer_access =
                    matches!(module.types[access.value.ty], Type::Pointer { .. });
                if *nodes[field].name != *CHAR
                    && is_pointer(&nodes[field].name) == is_pointer_access
                {
                    accessed.entry((owner, start)).or_insert(access.value.ty);
                }
                break;
            }
            (owner, offset) = (field, offset - start);
        }
    }
    accessed
}

const CHAR: &[u8] = b"omnipotent char";

/// A scalar's node looks like a struct with one field, its parent. So does a struct that holds
/// only an array; its tags never name it, which is why it can be taken for a scalar here.
fn is_struct(nodes: &IdVec<TbaaTypeId, TbaaType>, node: &TbaaType) -> bool {
    match node.fields[..] {
        [] => false,
        [(0, only)] => !is_pointer(&node.name) && *node.name != *CHAR && *nodes[only].name != *CHAR,
        _ => true,
    }
}

/// `any pointer`, `any p2 pointer`, `p1 int` and the like.
fn is_pointer(name: &[u8]) -> bool {
    matches!(name, [b'p', b'0'..=b'9', b' ', ..])
        || (name.starts_with(b"any ") && name.ends_with(b" pointer"))
}

/// `Node` for `_ZTS4Node`. Other names stay as they are.
fn source_name(name: &[u8]) -> &[u8] {
    let Some(mangled) = name.strip_prefix(b"_ZTS") else {
        return name;
    };
    let digits = mangled
        .iter()
        .take_while(|byte| byte.is_ascii_digit())
        .count();
    if digits > 0 { &mangled[digits..] } else { name }
}

fn scalar_named(name: &[u8]) -> Option<TypeId> {
    let name = name
        .strip_prefix(b"_Atomic(")
        .and_then(|name| name.strip_suffix(b")"))
        .unwrap_or(name);
    Some(
        match name
            .strip_prefix(b"unsigned ")
            .or(name.strip_prefix(b"signed "))
            .unwrap_or(name)
        {
            b"char" | b"uchar" | b"bool" | b"_Bool" => TypeId::I8,
            b"short" | b"ushort" => TypeId::I16,
            b"int" | b"uint" => TypeId::I32,
            b"long" | b"ulong" => TypeId::I64,
            b"half" => TypeId::F16,
            b"float" => TypeId::F32,
            b"double" => TypeId::F64,
            _ => return None,
        },
    )
}

/// `float4`, or `float __attribute__((ext_vector_type(4)))`.
fn vector_named(types: &mut Types, name: &[u8]) -> Option<TypeId> {
    let name = str::from_utf8(name).ok()?;
    let (element, lanes) = match name.split_once(" __attribute__((ext_vector_type(") {
        Some((element, rest)) => (element, rest.strip_suffix(")))")?),
        None => name.split_at(name.find(|character: char| character.is_ascii_digit())?),
    };
    let lanes = lanes
        .parse()
        .ok()
        .filter(|lanes| matches!(lanes, 2 | 3 | 4 | 8 | 16))?;
    Some(types.vector(scalar_named(element.as_bytes())?, lanes))
}
