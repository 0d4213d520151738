//! Interned types and their layout.
//!
//! Arrays and structs carry the strides and offsets of the input's data layout. The size and
//! alignment of everything else are OpenCL's.

mod gaps;
mod kinds;
mod queries;
mod shader;
mod space;
mod structs;

use std::ops::Index;

use hashbrown::HashMap;

use super::layout::Layout;
use super::{Id, IdVec, Interner, define_id};
use crate::target::{self, Target};
use gaps::Gaps;
pub use kinds::{Encoding, Handle, Image, Matrix, Member, Signature, Struct, Type};
pub use space::Space;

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
    pub const BF16: Self = Self::at(9);

    /// IEEE 754's float of 16, 32 or 64 bits.
    pub fn float(bits: u32) -> Self {
        match bits {
            16 => Self::F16,
            32 => Self::F32,
            _ => Self::F64,
        }
    }
}

/// What is asked of a type too often to walk it each time.
#[derive(Clone, Copy, Debug)]
struct Summary {
    layout: Layout,
    holds_pointers: bool,
    gaps: Gaps,
    /// Its declaration has offsets or a stride.
    states_layout: bool,
}

#[derive(Clone, Debug)]
pub struct Types {
    pointer_bits: u32,
    target: &'static Target,
    signed_word: Option<TypeId>,
    types: Interner<TypeId, Type>,
    summaries: IdVec<TypeId, Summary>,
    /// The pointer to each type in each space, which is asked for at every access.
    pointers: IdVec<TypeId, [Option<TypeId>; Space::COUNT]>,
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

impl Types {
    pub fn new(pointer_bits: u32) -> Self {
        let mut types = Self {
            pointer_bits,
            target: &target::OPENCL,
            signed_word: None,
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
            .chain([Type::EncodedFloat(Encoding::BFloat16)])
        {
            types.intern(ty);
        }
        types
    }

    /// What decides which types are legal, and how they are spelled.
    pub fn target(&self) -> &'static Target {
        self.target
    }

    pub fn set_target(&mut self, target: &'static Target) {
        self.target = target;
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

    /// One of OpenCL's vectors as memory holds it: an array, if it is too long for the target.
    pub fn stored_vector(&mut self, element: TypeId, len: u32) -> TypeId {
        if self.target.has_vectors_of(len) {
            self.vector(element, len)
        } else {
            self.array(element, len.into())
        }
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

    /// Gives every element and member for which `replace` has another type of the same layout that type, unless it is
    /// newer than the aggregate. Sweeps over the table count on parts that come first.
    pub fn retype_parts(&mut self, replace: impl Fn(&Self, TypeId) -> Option<TypeId>) {
        for ty in (0..self.len()).map(TypeId::at) {
            let replace = |types: &Self, part| replace(types, part).filter(|&new| new < ty);
            match self[ty] {
                Type::Array { element, .. } => {
                    if let Some(new) = replace(self, element) {
                        self.retype_element(ty, new);
                    }
                }
                Type::Struct(id) => {
                    for index in 0..self[id].members.len() {
                        if let Some(new) = replace(self, self[id].members[index].ty) {
                            self.retype_member(id, index, new);
                        }
                    }
                }
                _ => {}
            }
        }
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
            Type::EncodedFloat(encoding) => primitive(encoding.bits().into()),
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
            gaps: self.find_gaps(ty),
            states_layout: false,
        }
    }
}
