//! Copies what the source declares: units, functions, variables and types.
//!
//! An entity gets its id when it is first mentioned and is filled in later, so nothing recurses.

use hashbrown::HashMap;

use super::nodes::{Fields, Node, NodeKind, Operands};
use crate::ir::debug::{
    Composite, DebugInfo, Encoding, Entity, EntityId, Field, FileId, Keyword, Kind, Language,
    Qualifier, Role, Traits,
};
use crate::ir::{Name, Space};
use crate::read::llvm::Mod;

/// Where LLVM 22 keeps the operands of each kind of node.
pub mod operand {
    /// Of types, functions, blocks and namespaces.
    pub const FILE: usize = 0;
    pub const SCOPE: usize = 1;
    pub const NAME: usize = 2;

    pub const BASE_TYPE: usize = 5;
    pub const SIGNATURE_TYPES: usize = 5;
    pub const BIT_FIELD_UNIT: usize = 6;
    pub const ELEMENTS: usize = 6;
    pub const IDENTIFIER: usize = 9;
    pub const ENUMERATOR_NAME: usize = 0;

    pub const FUNCTION_LINKAGE_NAME: usize = 3;
    pub const FUNCTION_TYPE: usize = 4;
    pub const FUNCTION_UNIT: usize = 5;
    pub const FUNCTION_VARIABLES: usize = 7;

    pub const VARIABLE_SCOPE: usize = 0;
    pub const VARIABLE_NAME: usize = 1;
    pub const VARIABLE_FILE: usize = 2;
    pub const VARIABLE_TYPE: usize = 3;
    pub const VARIABLE_LINKAGE_NAME: usize = 5;

    /// Of the pair that a global variable has as its `!dbg`.
    pub const PAIR_VARIABLE: usize = 0;
    pub const PAIR_EXPRESSION: usize = 1;

    pub const UNIT_ENUMS: usize = 4;
    pub const UNIT_TYPES: usize = 5;
    pub const UNIT_GLOBALS: usize = 6;

    pub const FILE_NAME: usize = 0;
    pub const FILE_DIRECTORY: usize = 1;
}

const TRAITS: [(&str, Traits); 12] = [
    ("DIFlagProtected", Traits::PROTECTED),
    ("DIFlagPrivate", Traits::PRIVATE),
    ("DIFlagPublic", Traits::PUBLIC),
    ("DIFlagFwdDecl", Traits::DECLARATION),
    ("DIFlagArtificial", Traits::ARTIFICIAL),
    ("DIFlagExplicit", Traits::EXPLICIT),
    ("DIFlagPrototyped", Traits::PROTOTYPED),
    ("DIFlagObjectPointer", Traits::OBJECT_POINTER),
    ("DIFlagStaticMember", Traits::STATIC_MEMBER),
    ("DISPFlagLocalToUnit", Traits::LOCAL),
    ("DISPFlagDefinition", Traits::DEFINITION),
    ("DISPFlagOptimized", Traits::OPTIMIZED),
];

pub struct Entities<'m> {
    pub llvm: Mod<'m>,
    pub info: DebugInfo,
    ids: HashMap<Node<'m>, EntityId>,
    unfilled: Vec<(Node<'m>, EntityId)>,
    files: HashMap<Node<'m>, Option<FileId>>,
    paths: HashMap<Name, FileId>,
}

impl<'m> Entities<'m> {
    pub fn new(llvm: Mod<'m>) -> Self {
        Self {
            llvm,
            info: DebugInfo::default(),
            ids: HashMap::new(),
            unfilled: Vec::new(),
            files: HashMap::new(),
            paths: HashMap::new(),
        }
    }

    /// The entity for a node, complete with all that it refers to.
    pub fn copy(&mut self, node: Node<'m>) -> EntityId {
        let id = self.mention(node);
        while let Some((node, id)) = self.unfilled.pop() {
            self.info.entities[id] = self.entity(node, id);
        }
        id
    }

    fn mention(&mut self, node: Node<'m>) -> EntityId {
        *self.ids.entry(node).or_insert_with(|| {
            let id = self.info.entities.push(Entity::default());
            self.unfilled.push((node, id));
            id
        })
    }

    /// Mentions the nodes of the tuple at `index`.
    fn mention_all(&mut self, operands: &Operands<'m>, index: usize) {
        for node in operands.tuple(self.llvm, index).nodes() {
            self.mention(node);
        }
    }

    fn reference(&mut self, operands: &Operands<'m>, index: usize) -> Option<EntityId> {
        operands.node(index).map(|node| self.mention(node))
    }

    /// A file as a scope only says that the entity stands at the top level.
    fn parent(&mut self, operands: &Operands<'m>, index: usize) -> Option<EntityId> {
        let scope = operands
            .node(index)
            .filter(|scope| !matches!(scope.kind(), NodeKind::LLVMDIFileMetadataKind));
        scope.map(|scope| self.mention(scope))
    }

    fn file(&mut self, operands: &Operands<'m>, index: usize) -> Option<FileId> {
        let node = operands
            .node(index)
            .filter(|node| matches!(node.kind(), NodeKind::LLVMDIFileMetadataKind))?;
        *self.files.entry(node).or_insert_with(|| {
            let operands = node.operands(self.llvm);
            let path = path(
                operands.text(operand::FILE_DIRECTORY),
                operands.text(operand::FILE_NAME),
            )?;
            Some(
                *self
                    .paths
                    .entry(path)
                    .or_insert_with_key(|path| self.info.files.push(path.clone())),
            )
        })
    }

    fn entity(&mut self, node: Node<'m>, id: EntityId) -> Entity {
        use NodeKind::*;
        let operands = &node.operands(self.llvm);
        let printed = node.printed(self.llvm, operands);
        let fields = &printed.fields();
        let mut entity = Entity {
            line: fields.number("line"),
            traits: traits(fields),
            ..Entity::default()
        };
        let mut layout = [operand::NAME, operand::FILE, operand::SCOPE];
        entity.kind = match node.kind() {
            LLVMDICompileUnitMetadataKind => return self.unit(id, operands, fields),
            LLVMDINamespaceMetadataKind | LLVMDIModuleMetadataKind => Kind::Namespace,
            LLVMDISubprogramMetadataKind => self.function(operands, fields),
            LLVMDILexicalBlockMetadataKind | LLVMDILexicalBlockFileMetadataKind => Kind::Block {
                column: fields.number("column"),
            },
            LLVMDILocalVariableMetadataKind | LLVMDIGlobalVariableMetadataKind => {
                layout = [
                    operand::VARIABLE_NAME,
                    operand::VARIABLE_FILE,
                    operand::VARIABLE_SCOPE,
                ];
                self.variable(node, operands, fields)
            }
            LLVMDIBasicTypeMetadataKind => Kind::Basic {
                bits: fields.number("size"),
                encoding: encoding(fields),
            },
            LLVMDIDerivedTypeMetadataKind => self.derived_type(operands, fields),
            LLVMDICompositeTypeMetadataKind => self.composite_type(operands, fields),
            LLVMDISubroutineTypeMetadataKind => self.signature(operands),
            _ => return Entity::default(),
        };
        let [name, file, scope] = layout;
        entity.name = operands.text(name).into();
        entity.file = self.file(operands, file);
        entity.parent = self.parent(operands, scope);
        if let Kind::Function { .. } = entity.kind {
            entity.parent = entity
                .parent
                .or_else(|| self.reference(operands, operand::FUNCTION_UNIT));
        }
        entity
    }

    fn unit(&mut self, id: EntityId, operands: &Operands<'m>, fields: &Fields) -> Entity {
        // Compilers that only report remarks keep locations, and ask that they not be written.
        if fields.word("emissionKind") != "NoDebug" {
            self.info.main_unit.get_or_insert(id);
        }
        for list in [operand::UNIT_ENUMS, operand::UNIT_TYPES] {
            self.mention_all(operands, list);
        }
        for pair in operands.tuple(self.llvm, operand::UNIT_GLOBALS).nodes() {
            self.reference(&pair.operands(self.llvm), operand::PAIR_VARIABLE);
        }
        let is_cpp = ["language", "sourceLanguageName"].iter().any(|field| {
            ["plus_plus", "CPP", "SYCL"]
                .iter()
                .any(|name| fields.word(field).contains(name))
        });
        let kind = Kind::Unit {
            language: if is_cpp { Language::Cpp } else { Language::C },
        };
        Entity {
            file: self.file(operands, operand::FILE),
            kind,
            ..Entity::default()
        }
    }

    fn function(&mut self, operands: &Operands<'m>, fields: &Fields) -> Kind {
        // These include the variables that were optimized away.
        self.mention_all(operands, operand::FUNCTION_VARIABLES);
        self.reference(operands, operand::FUNCTION_UNIT);
        Kind::Function {
            signature: self.reference(operands, operand::FUNCTION_TYPE),
            linkage_name: operands.text(operand::FUNCTION_LINKAGE_NAME).into(),
            body_line: fields.number("scopeLine"),
        }
    }

    fn variable(&mut self, node: Node<'m>, operands: &Operands<'m>, fields: &Fields) -> Kind {
        let ty = self.reference(operands, operand::VARIABLE_TYPE);
        match node.kind() {
            NodeKind::LLVMDILocalVariableMetadataKind => Kind::Local {
                ty,
                argument: fields.stated("arg"),
            },
            _ => Kind::Global {
                ty,
                linkage_name: operands.text(operand::VARIABLE_LINKAGE_NAME).into(),
                storage: None,
            },
        }
    }

    fn derived_type(&mut self, operands: &Operands<'m>, fields: &Fields) -> Kind {
        let base = self.reference(operands, operand::BASE_TYPE);
        match fields.word("tag") {
            "DW_TAG_pointer_type" | "DW_TAG_reference_type" | "DW_TAG_rvalue_reference_type" => {
                Kind::Pointer {
                    pointee: base,
                    space: fields
                        .stated("dwarfAddressSpace")
                        .and_then(Space::from_number),
                }
            }
            "DW_TAG_typedef" | "DW_TAG_template_alias" => Kind::Typedef { base },
            "DW_TAG_const_type" | "DW_TAG_immutable_type" => Kind::Qualified {
                base,
                qualifier: Qualifier::Const,
            },
            "DW_TAG_volatile_type" => Kind::Qualified {
                base,
                qualifier: Qualifier::Volatile,
            },
            "DW_TAG_restrict_type" => Kind::Qualified {
                base,
                qualifier: Qualifier::Restrict,
            },
            "DW_TAG_atomic_type" => Kind::Qualified {
                base,
                qualifier: Qualifier::Atomic,
            },
            _ => Kind::Unknown,
        }
    }

    fn composite_type(&mut self, operands: &Operands<'m>, fields: &Fields) -> Kind {
        let (llvm, bits) = (self.llvm, fields.number("size"));
        let base = self.reference(operands, operand::BASE_TYPE);
        let elements = operands.tuple(llvm, operand::ELEMENTS);
        let keyword = match fields.word("tag") {
            "DW_TAG_class_type" => Keyword::Class,
            "DW_TAG_structure_type" => Keyword::Struct,
            "DW_TAG_union_type" => Keyword::Union,
            "DW_TAG_enumeration_type" => {
                let enumerators = elements
                    .nodes()
                    .filter_map(|node| enumerator(llvm, node))
                    .collect();
                return Kind::Enum {
                    base,
                    bits,
                    enumerators,
                };
            }
            "DW_TAG_array_type" => {
                let lengths: Vec<u64> = elements.nodes().map(|node| length(llvm, node)).collect();
                return match lengths[..] {
                    [] => Kind::Array {
                        element: base,
                        lengths: vec![0],
                    },
                    [len] if fields.has_flag("DIFlagVector") => Kind::Vector { element: base, len },
                    _ => Kind::Array {
                        element: base,
                        lengths,
                    },
                };
            }
            _ => return Kind::Unknown,
        };
        let fields = elements
            .nodes()
            .filter_map(|node| self.field(node))
            .collect();
        Kind::Composite(Composite {
            keyword,
            bits,
            linkage_name: operands.text(operand::IDENTIFIER).into(),
            fields,
        })
    }

    /// None for methods, friends, and virtual bases, which have no fixed offset.
    fn field(&mut self, node: Node<'m>) -> Option<Field> {
        if !matches!(node.kind(), NodeKind::LLVMDIDerivedTypeMetadataKind) {
            return None;
        }
        let operands = &node.operands(self.llvm);
        let printed = node.printed(self.llvm, operands);
        let fields = &printed.fields();
        let offset = fields.number("offset");
        let role = match fields.word("tag") {
            "DW_TAG_member" | "DW_TAG_variable" if fields.has_flag("DIFlagStaticMember") => {
                Role::Static
            }
            "DW_TAG_member" if fields.has_flag("DIFlagBitField") => Role::BitField {
                unit: operands.number(operand::BIT_FIELD_UNIT).unwrap_or(offset),
            },
            "DW_TAG_member" => Role::Member,
            "DW_TAG_inheritance" if !fields.has_flag("DIFlagVirtual") => Role::Base,
            _ => return None,
        };
        Some(Field {
            name: operands.text(operand::NAME).into(),
            file: self.file(operands, operand::FILE),
            line: fields.number("line"),
            traits: traits(fields),
            ty: self.reference(operands, operand::BASE_TYPE),
            offset,
            bits: fields.number("size"),
            role,
        })
    }

    /// A null after the parameters stands for `...`.
    fn signature(&mut self, operands: &Operands<'m>) -> Kind {
        let types = operands.tuple(self.llvm, operand::SIGNATURE_TYPES);
        let result = self.reference(&types, 0);
        Kind::Signature {
            result,
            parameters: types.nodes_from(1).map(|node| self.mention(node)).collect(),
        }
    }
}

fn path(directory: &[u8], name: &[u8]) -> Option<Name> {
    let separator: &[u8] = match (directory, name) {
        (_, []) => return None,
        ([], _) | (_, [b'/' | b'\\', ..] | [_, b':', b'/' | b'\\', ..]) => {
            return Some(name.into());
        }
        ([.., b'/' | b'\\'], _) => b"",
        _ => b"/",
    };
    Some([directory, separator, name].concat().into())
}

fn traits(fields: &Fields) -> Traits {
    let named = fields
        .flags()
        .filter_map(|flag| TRAITS.iter().find(|(name, _)| *name == flag));
    let mut traits: Traits = named.map(|&(_, traits)| traits).collect();
    for (field, value, implied) in [
        ("isLocal", "true", Traits::LOCAL),
        ("isDefinition", "true", Traits::DEFINITION),
        ("tag", "DW_TAG_reference_type", Traits::LVALUE_REFERENCE),
        (
            "tag",
            "DW_TAG_rvalue_reference_type",
            Traits::RVALUE_REFERENCE,
        ),
    ] {
        if fields.word(field) == value {
            traits |= implied;
        }
    }
    traits
}

fn encoding(fields: &Fields) -> Encoding {
    match fields.word("encoding") {
        "DW_ATE_address" => Encoding::Address,
        "DW_ATE_boolean" => Encoding::Boolean,
        "DW_ATE_float" => Encoding::Float,
        "DW_ATE_signed" => Encoding::Signed,
        "DW_ATE_signed_char" => Encoding::SignedChar,
        "DW_ATE_unsigned" | "DW_ATE_UTF" => Encoding::Unsigned,
        "DW_ATE_unsigned_char" => Encoding::UnsignedChar,
        _ => Encoding::Unspecified,
    }
}

/// The name, and the low 64 bits of the value.
fn enumerator<'m>(llvm: Mod<'m>, node: Node<'m>) -> Option<(Name, u64)> {
    let operands = node.operands(llvm);
    let value: i128 = node.printed(llvm, &operands).fields().stated("value")?;
    Some((operands.text(operand::ENUMERATOR_NAME).into(), value as u64))
}

fn length<'m>(llvm: Mod<'m>, subrange: Node<'m>) -> u64 {
    subrange
        .printed(llvm, &subrange.operands(llvm))
        .fields()
        .number("count")
}
