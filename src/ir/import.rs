//! Brings types and code from one module's tables into another's.

use super::{
    Attachments, Body, Constant, ConstantId, Constants, Handle, Hints, IdVec, Image, Metadata,
    Module, Op, Signature, Struct, Tag, TagId, TbaaTypeId, Type, TypeId, Types, Value,
};

/// For each type of one table, the same type in another.
pub type TypeIds = IdVec<TypeId, TypeId>;

/// For each entry of one module's tables, the same in another's.
pub struct Ids {
    pub types: TypeIds,
    pub constants: IdVec<ConstantId, Value>,
    pub tags: IdVec<TagId, TagId>,
}

/// How many types and constants a module had when it was copied.
#[derive(Clone, Copy)]
pub struct TableSizes {
    types: usize,
    constants: usize,
}

impl TableSizes {
    /// Those of a module that is no copy.
    pub const NONE: Self = Self {
        types: 0,
        constants: 0,
    };
}

impl Module {
    pub fn table_sizes(&self) -> TableSizes {
        TableSizes {
            types: self.types.len(),
            constants: self.constants.len(),
        }
    }

    /// Takes in what a copy of this module has added to its tables, in the order in which it did. A named struct
    /// is known by nothing but its id, so `named_struct` must say which of ours each of the copy's new ones is.
    pub fn import_additions(
        &mut self,
        copy: &Module,
        shared: TableSizes,
        mut named_struct: impl FnMut(&mut Types, TypeId) -> Option<TypeId>,
    ) -> Ids {
        let shared_constants = copy.constants.ids().take(shared.constants);
        let mut ids = Ids {
            types: (0..shared.types).map(TypeId::at).collect(),
            constants: shared_constants.map(Value::from).collect(),
            tags: self.hints.import_tbaa(&copy.hints),
        };
        for (id, &ty) in copy.types.iter().skip(shared.types) {
            let known = named_struct(&mut self.types, id);
            let own = known.unwrap_or_else(|| self.types.import(&copy.types, ty, &ids.types));
            ids.types.push(own);
        }
        for id in copy.constants.ids().skip(shared.constants) {
            ids.add_constant(
                copy.constants[id].clone(),
                copy.constants.type_of(id),
                &mut self.constants,
            );
        }
        ids
    }
}

impl Hints {
    /// Gives our id for each of the source's tags. Equal nodes are one, as in LLVM.
    pub fn import_tbaa(&mut self, source: &Self) -> IdVec<TagId, TagId> {
        let mut type_ids = IdVec::<TbaaTypeId, TbaaTypeId>::default();
        for node in source.tbaa_types.values() {
            let mut node = node.clone();
            for (_, field) in &mut node.fields {
                *field = type_ids[*field];
            }
            type_ids.push(self.tbaa_types.intern(node));
        }
        let import = |tag: &Tag| {
            self.tags.intern(Tag {
                base: type_ids[tag.base],
                scalar: type_ids[tag.scalar],
                offset: tag.offset,
            })
        };
        source.tags.values().map(import).collect()
    }
}

impl Types {
    /// Adds a type of `source`, whose parts `ids` has. A named struct becomes a new one.
    pub fn import(&mut self, source: &Types, mut ty: Type, ids: &TypeIds) -> TypeId {
        let part = match &mut ty {
            Type::Struct(id) => return self.add_struct(source[*id].with_ids(ids)),
            Type::Function(id) => {
                *id = self.function(source[*id].with_ids(ids));
                None
            }
            Type::Pointer { pointee, .. } => pointee.as_mut(),
            Type::Vector { element, .. } | Type::Array { element, .. } => Some(element),
            Type::Handle(handle) | Type::HandleBody(handle) => match handle {
                Handle::Image(Image { sampled_type, .. })
                | Handle::SampledImage(Image { sampled_type, .. }) => Some(sampled_type),
                Handle::Matrix(matrix) => Some(&mut matrix.element),
                _ => None,
            },
            Type::Void | Type::Int(_) | Type::Float(_) | Type::EncodedFloat(_) => None,
        };
        if let Some(part) = part {
            *part = ids[*part];
        }
        self.intern(ty)
    }
}

impl Struct {
    pub fn with_ids(&self, ids: &TypeIds) -> Self {
        let mut definition = self.clone();
        for member in &mut definition.members {
            member.ty = ids[member.ty];
        }
        definition
    }
}

impl Signature {
    pub fn with_ids(&self, ids: &TypeIds) -> Self {
        Self {
            result: ids[self.result],
            parameters: self.parameters.iter().map(|&ty| ids[ty]).collect(),
            variadic: self.variadic,
        }
    }
}

impl Ids {
    /// Takes the source's next constant, with its type there, into `table`.
    pub fn add_constant(&mut self, mut constant: Constant, ty: TypeId, table: &mut Constants) {
        for operand in constant.operands_mut() {
            *operand = self.value(*operand);
        }
        self.constants.push(table.intern(self.types[ty], constant));
    }

    #[inline]
    pub fn value(&self, value: Value) -> Value {
        value.as_constant().map_or(value, |id| self.constants[id])
    }

    pub fn attachments(&self, attachments: &Attachments) -> Attachments {
        let named = attachments.0.iter();
        let renumbered = named.map(|(name, node)| (*name, self.metadata(node)));
        Attachments(renumbered.collect())
    }

    fn metadata(&self, metadata: &Metadata) -> Metadata {
        match metadata {
            Metadata::Absent | Metadata::Text(_) => metadata.clone(),
            Metadata::Constant(value) => Metadata::Constant(self.value(*value)),
            Metadata::Node(operands) => {
                Metadata::Node(operands.iter().map(|node| self.metadata(node)).collect())
            }
        }
    }

    /// Leaves the ids of debug info as they are.
    pub fn renumber(&self, body: &mut Body) {
        for operand in body.all_operands_mut() {
            *operand = self.value(*operand);
        }
        for inst in body.insts.values_mut() {
            inst.ty = self.types[inst.ty];
            match &mut inst.op {
                Op::Alloca { storage: ty, .. }
                | Op::View { pointee: ty }
                | Op::Element { pointee: ty }
                | Op::Offset {
                    source: Some(ty), ..
                } => *ty = self.types[*ty],
                Op::Load(access) | Op::Store(access) => {
                    access.tag = access.tag.and_then(|tag| self.tags.get(tag).copied());
                }
                _ => {}
            }
        }
        for annotation in &mut body.annotations {
            annotation.node = self.metadata(&annotation.node);
        }
    }
}
