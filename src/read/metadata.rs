//! Copies metadata other than debug info: kernel attributes, loop hints and TBAA.

use std::ffi::CStr;

use hashbrown::HashMap;

use super::Reader;
use super::constants::small_integer;
use super::llvm::{Kind, Mod, Val};
use crate::ir::{
    AnnotationKind, Attachments, Metadata, SyncScope, Tag, TagId, TbaaType, TbaaTypeId,
};
use crate::limits;

const ATTACHMENTS: [&str; 12] = [
    "kernel_arg_addr_space",
    "kernel_arg_access_qual",
    "kernel_arg_type",
    "kernel_arg_base_type",
    "kernel_arg_type_qual",
    "kernel_arg_name",
    "reqd_work_group_size",
    "work_group_size_hint",
    "vec_type_hint",
    "intel_reqd_sub_group_size",
    "spirv.Decorations",
    "spirv.ParameterDecorations",
];

const NAMED: [&CStr; 7] = [
    c"opencl.ocl.version",
    c"opencl.cxx.version",
    c"opencl.spir.version",
    c"opencl.kernels",
    c"opencl.enable.FP_CONTRACT",
    c"spirv.ExecutionMode",
    c"spirv.Source",
];

/// Any other scope is taken for the widest.
const SYNC_SCOPES: [(&str, SyncScope); 8] = [
    ("singlethread", SyncScope::WorkItem),
    ("work_item", SyncScope::WorkItem),
    ("subgroup", SyncScope::SubGroup),
    ("sub_group", SyncScope::SubGroup),
    ("workgroup", SyncScope::WorkGroup),
    ("work_group", SyncScope::WorkGroup),
    ("device", SyncScope::Device),
    ("agent", SyncScope::Device),
];

/// What we read of a node is at most this deep, and this many operands in all. Nodes form a
/// graph, which a copy as a tree could not otherwise bound.
const MAX_NODE_DEPTH: u32 = 4;
const MAX_NODE_OPERANDS: usize = 4096;

/// The numbers that this context gives to names, and the TBAA nodes copied so far.
pub struct State<'m> {
    attachments: [u32; ATTACHMENTS.len()],
    sync_scopes: [u32; SYNC_SCOPES.len()],
    tbaa: u32,
    nontemporal: u32,
    loop_hints: u32,
    decorations: u32,
    tags: HashMap<Val<'m>, Option<TagId>>,
    tbaa_types: HashMap<Val<'m>, Option<TbaaTypeId>>,
}

impl State<'_> {
    pub fn new(llvm: Mod) -> Self {
        Self {
            attachments: ATTACHMENTS.map(|name| llvm.metadata_kind(name)),
            sync_scopes: SYNC_SCOPES.map(|(name, _)| llvm.sync_scope(name)),
            tbaa: llvm.metadata_kind("tbaa"),
            nontemporal: llvm.metadata_kind("nontemporal"),
            loop_hints: llvm.metadata_kind("llvm.loop"),
            decorations: llvm.metadata_kind("spirv.Decorations"),
            tags: HashMap::new(),
            tbaa_types: HashMap::new(),
        }
    }

    pub fn sync_scope(&self, atomic: Val) -> SyncScope {
        let position = self
            .sync_scopes
            .iter()
            .position(|&number| number == atomic.sync_scope());
        position.map_or(SyncScope::System, |position| SYNC_SCOPES[position].1)
    }

    pub fn is_nontemporal(&self, access: Val) -> bool {
        access.instruction_metadata(self.nontemporal).is_some()
    }
}

impl<'m> Reader<'m> {
    pub(super) fn module_metadata(&mut self) {
        for name in NAMED {
            if let (Some(nodes), Ok(name)) = (self.llvm.named_metadata(name), name.to_str()) {
                let nodes = nodes.into_iter().map(|node| self.node(node)).collect();
                self.module.metadata.0.push((name, Metadata::Node(nodes)));
            }
        }
    }

    pub(super) fn attachments(&mut self, owner: Val<'m>) -> Attachments {
        let mut copied = Attachments::default();
        for (kind, node) in self.llvm.attachments(owner) {
            if let Some(position) = self
                .metadata
                .attachments
                .iter()
                .position(|&known| known == kind)
            {
                copied.0.push((ATTACHMENTS[position], self.node(node)));
            }
        }
        copied
    }

    pub(super) fn annotation(
        &mut self,
        instruction: Val<'m>,
        kind: AnnotationKind,
    ) -> Option<Metadata> {
        let number = match kind {
            AnnotationKind::Loop => self.metadata.loop_hints,
            AnnotationKind::Decorations => self.metadata.decorations,
        };
        Some(self.node(instruction.instruction_metadata(number)?))
    }

    fn node(&mut self, node: Val<'m>) -> Metadata {
        let mut budget = MAX_NODE_OPERANDS;
        self.nested_node(node, MAX_NODE_DEPTH, &mut budget)
    }

    fn nested_node(&mut self, node: Val<'m>, depth: u32, budget: &mut usize) -> Metadata {
        if node.kind() != Kind::LLVMMetadataAsValueValueKind {
            return self.constant(node).map_or(Metadata::Absent, |constant| {
                Metadata::Constant(constant.value)
            });
        }
        if let Some(text) = node.metadata_text() {
            return Metadata::Text(text.into());
        }
        let Some(operands) = node.metadata_operands() else {
            return Metadata::Absent;
        };
        if depth == 0 || operands.len() > *budget {
            return Metadata::Absent;
        }
        *budget -= operands.len();
        let others = operands
            .into_iter()
            .filter(|&operand| operand != Some(node));
        Metadata::Node(
            others
                .map(|operand| {
                    operand.map_or(Metadata::Absent, |operand| {
                        self.nested_node(operand, depth - 1, budget)
                    })
                })
                .collect(),
        )
    }

    pub(super) fn tbaa_tag(&mut self, access: Val<'m>) -> Option<TagId> {
        let node = access.instruction_metadata(self.metadata.tbaa)?;
        if let Some(&known) = self.metadata.tags.get(&node) {
            return known;
        }
        let tag = self
            .copy_tag(node)
            .map(|tag| self.module.hints.tags.push(tag));
        self.metadata.tags.insert(node, tag);
        tag
    }

    fn copy_tag(&mut self, node: Val<'m>) -> Option<Tag> {
        let [Some(base), Some(scalar), Some(offset), ..] = node.metadata_operands()?[..] else {
            return None;
        };
        let offset = small_integer(offset)?.try_into().ok()?;
        Some(Tag {
            base: self.tbaa_type(base, 0)?,
            scalar: self.tbaa_type(scalar, 0)?,
            offset,
        })
    }

    /// A type node is `!{name, (type, offset)...}`. The newer form, which clang does not use by default, is left out.
    fn tbaa_type(&mut self, node: Val<'m>, depth: u32) -> Option<TbaaTypeId> {
        if let Some(&known) = self.metadata.tbaa_types.get(&node) {
            return known;
        }
        // A node on a cycle meets this entry.
        self.metadata.tbaa_types.insert(node, None);
        if depth >= limits::NESTING {
            return None;
        }
        let operands = node.metadata_operands()?;
        let name = (*operands.first()?)?.metadata_text()?.into();
        let field = |pair: &[Option<Val<'m>>]| {
            let offset = pair
                .get(1)
                .map_or(Some(0), |&offset| small_integer(offset?))?;
            Some((
                offset.try_into().ok()?,
                self.tbaa_type(pair[0]?, depth + 1)?,
            ))
        };
        let fields = operands[1..].chunks(2).map(field).collect::<Option<_>>()?;
        let id = self.module.hints.tbaa_types.push(TbaaType { name, fields });
        self.metadata.tbaa_types.insert(node, Some(id));
        Some(id)
    }
}
