//! Interned types and their layout.
//!
//! Arrays and structs carry the strides and offsets of the input's data layout. The size and
//! alignment of everything else are OpenCL's.

use std::ops::Index;

use hashbrown::HashMap;

use super::layout::{Layout, Packing, StructLayout};
use super::{Id, IdVec, Interner, Name, Value, define_id};

define_id!(
    /// Equal ids mean equal types.
    TypeId
);
define_id!(StructId);
define_id!(SignatureId);

impl TypeId {
    pub const VOID: Self = Self::at(0);
    pub const BOOL: Self = Self::at(1);
    pub const I8: Self = Self::at(2);
    pub const I16: Self = Self::at(3);
    pub const I32: Self = Self::at(4);
    pub const I64: Self = Self::at(5);
    pub const F16: Self = Self::at(6);
    pub const F32: Self = Self::at(7);
    pub const F64: Self = Self::at(8);
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Type {
    /// Also the type of tokens, metadata, blocks and literals.
    Void,
    Int(u32),
    /// 16, 32 or 64 bits.
    Float(u32),
    /// Values and struct members have no pointee. Hints and the results of inference do.
    Pointer {
        space: Space,
        pointee: Option<TypeId>,
    },
    Vector {
        element: TypeId,
        len: u32,
    },
    Array {
        element: TypeId,
        len: u64,
        stride: u64,
    },
    Struct(StructId),
    Function(SignatureId),
    Handle(Handle),
    /// What a handle points to where the input spells it as a pointer, like `%opencl.sampler_t`.
    HandleBody(Handle),
}

/// An address space.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Space {
    Private,
    Global,
    Constant,
    Local,
    Generic,
    /// Built-in variables.
    Input,
    /// Functions.
    Code,
}

impl Space {
    /// Whether SPIR-V can cast a pointer from this space to `other`.
    pub fn casts_to(self, other: Self) -> bool {
        let is_in_generic = |space| matches!(space, Self::Private | Self::Global | Self::Local);
        (self == Self::Generic && is_in_generic(other))
            || (other == Self::Generic && is_in_generic(self))
    }

    /// The number of this space in SPIR.
    pub fn number(self) -> u32 {
        match self {
            Self::Private => 0,
            Self::Global => 1,
            Self::Constant => 2,
            Self::Local => 3,
            Self::Generic => 4,
            Self::Input => 7,
            Self::Code => 9,
        }
    }
    /// The space with this number in SPIR. Device and host memory (5 and 6) are both global.
    pub fn from_number(number: u32) -> Option<Self> {
        Some(match number {
            0 => Self::Private,
            1 | 5 | 6 => Self::Global,
            2 => Self::Constant,
            3 => Self::Local,
            4 => Self::Generic,
            7 => Self::Input,
            9 => Self::Code,
            _ => return None,
        })
    }
}

/// One of OpenCL's opaque objects.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Handle {
    Image(Image),
    SampledImage(Image),
    Sampler,
    Event,
    DeviceEvent,
    ReserveId,
    Queue,
    /// With its access qualifier, numbered as in [`Image::access`].
    Pipe(u8),
    PipeStorage,
}

/// The parameters of `target("spirv.Image", ...)`, which are those of `OpTypeImage`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Image {
    pub sampled_type: TypeId,
    /// 0 for 1D, 1 for 2D, 2 for 3D, 5 for a buffer.
    pub dim: u8,
    pub depth: u8,
    pub arrayed: u8,
    pub multisampled: u8,
    pub sampled: u8,
    pub format: u8,
    /// 0 for read-only, 1 for write-only, 2 for read-write.
    pub access: u8,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Member {
    pub ty: TypeId,
    pub offset: u64,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Struct {
    /// A named struct is distinct from every other; literal ones are equal when their parts are.
    pub name: Option<Name>,
    /// In order of offset.
    pub members: Vec<Member>,
    pub size: u64,
    pub packing: Packing,
    /// Declared without a body.
    pub incomplete: bool,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Signature {
    pub result: TypeId,
    pub parameters: Vec<TypeId>,
    pub variadic: bool,
}

/// What is asked of a type too often to walk it each time.
#[derive(Clone, Copy, Debug)]
struct Summary {
    layout: Layout,
    holds_pointers: bool,
}

#[derive(Clone, Debug)]
pub struct Types {
    pointer_bits: u32,
    types: Interner<TypeId, Type>,
    summaries: IdVec<TypeId, Summary>,
    /// The pointer to each type in each space, which is asked for at every access.
    pointers: IdVec<TypeId, [Option<TypeId>; Space::Code as usize + 1]>,
    structs: IdVec<StructId, Struct>,
    literal_structs: HashMap<Struct, TypeId>,
    signatures: Interner<SignatureId, Signature>,
}

impl Index<TypeId> for Types {
    type Output = Type;

    fn index(&self, id: TypeId) -> &Type {
        &self.types[id]
    }
}

impl Index<StructId> for Types {
    type Output = Struct;

    fn index(&self, id: StructId) -> &Struct {
        &self.structs[id]
    }
}

impl Index<SignatureId> for Types {
    type Output = Signature;

    fn index(&self, id: SignatureId) -> &Signature {
        &self.signatures[id]
    }
}

/// Making types.
impl Types {
    pub fn new(pointer_bits: u32) -> Self {
        let mut types = Self {
            pointer_bits,
            types: Interner::default(),
            summaries: IdVec::default(),
            pointers: IdVec::default(),
            structs: IdVec::default(),
            literal_structs: HashMap::new(),
            signatures: Interner::default(),
        };
        // In the order of the constants of `TypeId`.
        types.intern(Type::Void);
        for ty in [1, 8, 16, 32, 64]
            .map(Type::Int)
            .into_iter()
            .chain([16, 32, 64].map(Type::Float))
        {
            types.intern(ty);
        }
        types
    }

    /// Structs come from [`Self::add_struct`] alone.
    pub fn intern(&mut self, ty: Type) -> TypeId {
        if let Type::Pointer {
            space,
            pointee: Some(pointee),
        } = ty
        {
            return self.pointer_to(space, pointee);
        }
        let id = self.types.intern(ty);
        if id.index() == self.summaries.len() {
            self.summaries.push(self.summarize(ty));
            // Inference may need a handle's body while it only reads the table.
            if let Type::Handle(handle) = ty {
                self.intern(Type::HandleBody(handle));
            }
            // The declaration of a sampled image names its image.
            if let Type::Handle(Handle::SampledImage(image)) = ty {
                self.intern(Type::Handle(Handle::Image(image)));
            }
        }
        id
    }

    /// Structs and pointers to them can be most of a module's types, and need no place in the hash table.
    fn add_unlisted(&mut self, ty: Type) -> TypeId {
        self.summaries.push(self.summarize(ty));
        self.types.add_unlisted(ty)
    }

    pub fn int(&mut self, bits: u32) -> TypeId {
        self.intern(Type::Int(bits))
    }

    /// A pointer with no pointee, as values have.
    pub fn pointer(&mut self, space: Space) -> TypeId {
        self.intern(Type::Pointer {
            space,
            pointee: None,
        })
    }

    pub fn pointer_to(&mut self, space: Space, pointee: TypeId) -> TypeId {
        if let Some(known) = self.pointers.entry(pointee)[space as usize] {
            return known;
        }
        let pointer = self.add_unlisted(Type::Pointer {
            space,
            pointee: Some(pointee),
        });
        *self.pointers[pointee][space as usize].insert(pointer)
    }

    pub fn vector(&mut self, element: TypeId, len: u32) -> TypeId {
        self.intern(Type::Vector { element, len })
    }

    /// `element`, in as many lanes as `shape` has; `element` itself if `shape` is no vector.
    pub fn shaped_like(&mut self, shape: TypeId, element: TypeId) -> TypeId {
        match self[shape] {
            Type::Vector { len, .. } => self.vector(element, len),
            _ => element,
        }
    }

    /// An array with no gaps between its elements.
    pub fn array(&mut self, element: TypeId, len: u64) -> TypeId {
        self.intern(Type::Array {
            element,
            len,
            stride: self.size(element),
        })
    }

    pub fn function(&mut self, signature: Signature) -> SignatureId {
        self.signatures.intern(signature)
    }

    /// Adds a struct as given. A named one is always a new type.
    pub fn add_struct(&mut self, definition: Struct) -> TypeId {
        if definition.name.is_none()
            && let Some(&id) = self.literal_structs.get(&definition)
        {
            return id;
        }
        let key = definition.name.is_none().then(|| definition.clone());
        let id = self.structs.push(definition);
        let id = self.add_unlisted(Type::Struct(id));
        self.literal_structs.extend(key.map(|key| (key, id)));
        id
    }

    /// `ty` with `map` applied to the pointee of each pointer that it holds outside named structs. `known` has the results so far.
    pub fn map_pointees(
        &mut self,
        ty: TypeId,
        known: &mut HashMap<TypeId, TypeId>,
        map: fn(Option<TypeId>) -> Option<TypeId>,
    ) -> TypeId {
        if !self.holds_pointers(ty) {
            return ty;
        }
        if let Some(&mapped) = known.get(&ty) {
            return mapped;
        }
        let mapped = match self[ty] {
            Type::Pointer { space, pointee } => self.intern(Type::Pointer {
                space,
                pointee: map(pointee),
            }),
            Type::Array {
                element,
                len,
                stride,
            } => {
                let element = self.map_pointees(element, known, map);
                self.intern(Type::Array {
                    element,
                    len,
                    stride,
                })
            }
            Type::Struct(id) if self[id].name.is_none() => {
                let mut definition = self[id].clone();
                definition
                    .members
                    .iter_mut()
                    .for_each(|member| member.ty = self.map_pointees(member.ty, known, map));
                if definition == self[id] {
                    ty
                } else {
                    self.add_struct(definition)
                }
            }
            _ => ty,
        };
        known.insert(ty, mapped);
        mapped
    }

    /// Gives a member of a struct another type of the same layout.
    pub fn retype_member(&mut self, id: StructId, index: usize, ty: TypeId) {
        self.structs[id].members[index].ty = ty;
    }

    /// Gives an array another element of the same layout.
    pub fn retype_element(&mut self, array: TypeId, ty: TypeId) {
        let mut retyped = self[array];
        if let Type::Array { element, .. } = &mut retyped {
            *element = ty;
        }
        self.types.redefine(array, retyped);
    }

    /// A literal struct of these members, laid out by OpenCL's rules.
    pub fn tuple(&mut self, parts: &[TypeId]) -> TypeId {
        let definition = self
            .lay_out(parts, Packing::Natural)
            .expect("the limit on a type's size leaves room");
        self.add_struct(definition)
    }

    /// The literal struct that OpenCL's rules make of these members; none if its size overflows.
    pub fn lay_out(&self, parts: &[TypeId], packing: Packing) -> Option<Struct> {
        let mut layout = StructLayout::new(packing);
        let mut members = Vec::with_capacity(parts.len());
        for &ty in parts {
            let offset = layout.place(self.layout(ty))?;
            members.push(Member { ty, offset });
        }
        let size = layout.finish()?.size;
        Some(Struct {
            members,
            size,
            packing,
            ..Struct::default()
        })
    }

    /// Whether OpenCL's rules give a struct the offsets and size that it states.
    pub fn has_opencl_layout(&self, definition: &Struct) -> bool {
        let mut layout = StructLayout::new(definition.packing);
        let is_in_place =
            |member: &Member| layout.place(self.layout(member.ty)) == Some(member.offset);
        definition.members.iter().all(is_in_place)
            && layout
                .finish()
                .is_some_and(|whole| whole.size == definition.size)
    }

    /// Makes OpenCL's rules give `definition` its stated offsets and size, by adding byte arrays
    /// as padding and, if that is not enough, by packing it. Members must not overlap.
    pub fn pad(&mut self, definition: &mut Struct) {
        let is_misaligned = |member: &Member| {
            let align = self.align(member.ty);
            !member.offset.is_multiple_of(align) || !definition.size.is_multiple_of(align)
        };
        if definition.members.iter().any(is_misaligned) {
            definition.packing = Packing::Packed;
        }
        let mut layout = StructLayout::new(definition.packing);
        let mut members = Vec::with_capacity(definition.members.len());
        for &member in &definition.members {
            if layout
                .next_offset(self.layout(member.ty))
                .is_some_and(|natural| natural < member.offset)
            {
                members.push(self.padding(&mut layout, member.offset));
            }
            layout.place(self.layout(member.ty));
            members.push(member);
        }
        if layout
            .finish()
            .is_some_and(|natural| natural.size < definition.size)
        {
            members.push(self.padding(&mut layout, definition.size));
        }
        definition.members = members;
    }

    /// Places the bytes from the last member up to `end`.
    fn padding(&mut self, layout: &mut StructLayout, end: u64) -> Member {
        let offset = layout.end();
        let ty = self.array(TypeId::I8, end - offset);
        layout.place(self.layout(ty));
        Member { ty, offset }
    }

    fn summarize(&self, ty: Type) -> Summary {
        let primitive =
            |bits: u64| Layout::of_primitive(bits.div_ceil(8)).expect("widths have a limit");
        let layout = match ty {
            Type::Void | Type::Function(_) | Type::HandleBody(_) => Layout { size: 0, align: 1 },
            Type::Int(bits) if bits > 64 => Layout {
                size: u64::from(bits.div_ceil(64)) * 8,
                align: 8,
            },
            Type::Int(bits) | Type::Float(bits) => primitive(bits.into()),
            Type::Pointer { .. } | Type::Handle(_) => primitive(self.pointer_bits.into()),
            // LLVM packs lanes bit against bit.
            Type::Vector { element, len } => {
                primitive(u64::from(self.bits(element)) * u64::from(len))
            }
            Type::Array {
                element,
                len,
                stride,
            } => Layout {
                size: len.saturating_mul(stride),
                align: self.align(element),
            },
            Type::Struct(id) => {
                let Struct {
                    members,
                    size,
                    packing,
                    ..
                } = &self.structs[id];
                let aligns = members
                    .iter()
                    .map(|member| packing.align_of(self.layout(member.ty)));
                Layout {
                    size: *size,
                    align: aligns.max().unwrap_or(1),
                }
            }
        };
        let holds_pointers = match ty {
            Type::Pointer { .. } => true,
            Type::Vector { element, .. } | Type::Array { element, .. } => {
                self.holds_pointers(element)
            }
            Type::Struct(id) => self.structs[id]
                .members
                .iter()
                .any(|member| self.holds_pointers(member.ty)),
            _ => false,
        };
        Summary {
            layout,
            holds_pointers,
        }
    }
}

/// Asking about types.
impl Types {
    pub fn len(&self) -> usize {
        self.types.len()
    }

    pub fn iter(&self) -> impl Iterator<Item = (TypeId, &Type)> {
        self.types.iter()
    }

    /// The id of a type other than a struct, if it has been made.
    pub fn find(&self, ty: Type) -> Option<TypeId> {
        match ty {
            Type::Pointer {
                space,
                pointee: Some(pointee),
            } => self.pointers.get(pointee)?[space as usize],
            _ => self.types.find(&ty),
        }
    }

    /// The part of `whole` that the literal indices of an `ExtractValue` or `InsertValue` name.
    pub fn nested_part(&self, whole: TypeId, indices: &[Value]) -> Option<TypeId> {
        indices.iter().try_fold(whole, |ty, index| {
            Some(self.part(ty, index.as_literal()?.into())?.ty)
        })
    }

    /// What `handle` points to where the input spells it as a pointer.
    pub fn handle_body(&self, handle: TypeId) -> Option<TypeId> {
        if let Type::Handle(handle) = self[handle] {
            self.types.find(&Type::HandleBody(handle))
        } else {
            None
        }
    }

    pub fn pointer_bits(&self) -> u32 {
        self.pointer_bits
    }

    /// The integer as wide as a pointer.
    pub fn size_type(&self) -> TypeId {
        if self.pointer_bits == 32 {
            TypeId::I32
        } else {
            TypeId::I64
        }
    }

    /// Bytes that a value takes in memory, padding included.
    pub fn size(&self, ty: TypeId) -> u64 {
        self.layout(ty).size
    }

    pub fn layout(&self, ty: TypeId) -> Layout {
        self.summaries[ty].layout
    }

    pub fn align(&self, ty: TypeId) -> u64 {
        self.layout(ty).align
    }

    /// Whether `ty` is a pointer or has one among its parts.
    pub fn holds_pointers(&self, ty: TypeId) -> bool {
        self.summaries[ty].holds_pointers
    }

    /// The exact width of a scalar, pointer or vector; 0 for other types.
    pub fn bits(&self, ty: TypeId) -> u32 {
        match self[ty] {
            Type::Int(bits) | Type::Float(bits) => bits,
            Type::Pointer { .. } | Type::Handle(_) => self.pointer_bits,
            Type::Vector { element, len } => self.bits(element) * len,
            _ => 0,
        }
    }

    /// The element of a vector; any other type itself.
    pub fn scalar(&self, ty: TypeId) -> TypeId {
        match self[ty] {
            Type::Vector { element, .. } => element,
            _ => ty,
        }
    }

    /// The length of a vector.
    pub fn lanes(&self, ty: TypeId) -> Option<u32> {
        match self[ty] {
            Type::Vector { len, .. } => Some(len),
            _ => None,
        }
    }

    /// The address space of a pointer.
    pub fn space(&self, ty: TypeId) -> Option<Space> {
        match self[ty] {
            Type::Pointer { space, .. } => Some(space),
            _ => None,
        }
    }

    pub fn pointee(&self, ty: TypeId) -> Option<TypeId> {
        match self[ty] {
            Type::Pointer { pointee, .. } => pointee,
            _ => None,
        }
    }

    pub fn as_struct(&self, ty: TypeId) -> Option<&Struct> {
        match self[ty] {
            Type::Struct(id) => Some(&self.structs[id]),
            _ => None,
        }
    }

    pub fn is_aggregate(&self, ty: TypeId) -> bool {
        matches!(self[ty], Type::Array { .. } | Type::Struct(_))
    }

    /// How many members, elements or lanes `ty` has.
    pub fn part_count(&self, ty: TypeId) -> u64 {
        match self[ty] {
            Type::Vector { len, .. } => len.into(),
            Type::Array { len, .. } => len,
            Type::Struct(id) => self.structs[id].members.len() as u64,
            _ => 0,
        }
    }

    /// A member, element or lane of `ty`, with its byte offset.
    pub fn part(&self, ty: TypeId, index: u64) -> Option<Member> {
        match self[ty] {
            Type::Vector { element, .. } => Some(Member {
                ty: element,
                offset: index * self.size(element),
            }),
            Type::Array {
                element, stride, ..
            } => Some(Member {
                ty: element,
                offset: index.wrapping_mul(stride),
            }),
            Type::Struct(id) => self.structs[id].members.get(index as usize).copied(),
            _ => None,
        }
    }

    /// The member, element or lane of `ty` that covers the byte at `offset`, with its index.
    pub fn part_at(&self, ty: TypeId, offset: u64) -> Option<(u64, Member)> {
        let index = match self[ty] {
            Type::Vector { element, .. } => offset / self.size(element),
            Type::Array { stride, .. } => offset.checked_div(stride)?,
            Type::Struct(id) => self.structs[id]
                .members
                .partition_point(|member| member.offset <= offset)
                .checked_sub(1)? as u64,
            _ => return None,
        };
        let part = self
            .part(ty, index)
            .filter(|_| index < self.part_count(ty))?;
        (offset - part.offset < self.size(part.ty)).then_some((index, part))
    }
}
