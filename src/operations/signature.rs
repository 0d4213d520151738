//! The types of results and operands, written over one generic type as OpenCL's specification does.
//!
//! `gentype frexp(gentype x, intn *exp)` is `[T, T, To(&Lanes(I32))]` over [`FLOATS`].

use crate::ir::{Handle, Type, TypeId, Types};

/// A set of scalar and vector types.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Class {
    elements: &'static [TypeId],
    /// 1 stands for a scalar.
    lanes: &'static [u32],
}

pub const BOOLEANS: Class = Class::of(&[TypeId::BOOL]);
pub const INTEGERS: Class = Class::of(&[TypeId::I8, TypeId::I16, TypeId::I32, TypeId::I64]);
pub const FLOATS: Class = Class::of(&[TypeId::BF16, TypeId::F16, TypeId::F32, TypeId::F64]);
pub const NUMBERS: Class = Class::of(&[
    TypeId::I8,
    TypeId::I16,
    TypeId::I32,
    TypeId::I64,
    TypeId::BF16,
    TypeId::F16,
    TypeId::F32,
    TypeId::F64,
]);
pub const NUMBERS_AND_BOOLEANS: Class = Class::of(&[
    TypeId::BOOL,
    TypeId::I8,
    TypeId::I16,
    TypeId::I32,
    TypeId::I64,
    TypeId::BF16,
    TypeId::F16,
    TypeId::F32,
    TypeId::F64,
]);
pub const INTS: Class = Class::of(&[TypeId::I32]);
pub const SINGLES: Class = Class::of(&[TypeId::F32]);
pub const WIDER_THAN_HALF: Class = Class::of(&[TypeId::F32, TypeId::F64]);
/// The scalars and vectors of geometric functions.
pub const POINTS: Class = FLOATS.lanes(&[1, 2, 3, 4]);

impl Class {
    pub const fn of(elements: &'static [TypeId]) -> Self {
        Self {
            elements,
            lanes: &[1, 2, 3, 4, 8, 16],
        }
    }

    pub const fn lanes(self, lanes: &'static [u32]) -> Self {
        Self { lanes, ..self }
    }

    pub const fn scalars(self) -> Self {
        self.lanes(&[1])
    }

    pub const fn vectors(self) -> Self {
        self.lanes(&[2, 3, 4, 8, 16])
    }

    pub fn is_boolean(self) -> bool {
        self.elements == BOOLEANS.elements
    }

    pub fn contains(self, types: &Types, ty: TypeId) -> bool {
        let lanes = types.lanes(ty);
        lanes != Some(1)
            && self.lanes.contains(&lanes.unwrap_or(1))
            && self.elements.contains(&types.scalar(ty))
    }
}

/// What the result or an operand must be.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum OperandType {
    Void,
    /// The generic type.
    T,
    /// The element of `T`.
    Lane,
    /// This element in as many lanes as `T` has.
    Lanes(TypeId),
    /// Integers of the shape and width of `T`.
    Mask,
    /// Integers of the shape of `T` and twice its width.
    Doubled,
    /// A boolean for each lane of `T`.
    Truth,
    /// One boolean.
    Predicate,
    /// `size_t`.
    Size,
    /// A scalar integer of any width.
    Index,
    Scalar(TypeId),
    /// Any type of a class, whatever `T` is.
    AnyOf(Class),
    /// Any type of a class that has as many lanes as `T`.
    Alike(Class),
    /// A vector of 2, 4, 8 or 16 of the element of `T`.
    AnyLength,

    /// A pointer to this.
    To(&'static OperandType),
    /// A pointer to bytes, whatever is stored there.
    Bytes,
    /// The same in the generic address space.
    GenericBytes,
    /// A pointer to anything.
    Pointer,
    Object(Handle),
    /// An image of any kind, or a pointer that stands for one.
    AnyImage,
    /// A cooperative matrix of any kind.
    AnyMatrix,
    /// A handle of any kind, or a pointer that stands for one.
    Opaque,

    /// An `i32` that names an execution or memory scope.
    ScopeId,
    /// An `i32` that holds memory semantics.
    Semantics,
    /// An integer constant that is a power of two.
    ClusterSize,
    /// A number that is written into the instruction.
    Literal,
    Unchecked,
    /// Any number of further operands.
    Rest,
}

pub const INT: OperandType = OperandType::Scalar(TypeId::I32);
/// A bit for each work-item of a sub-group.
pub const BALLOT: OperandType = OperandType::AnyOf(INTS.lanes(&[4]));
pub const HALVES: OperandType = OperandType::To(&OperandType::Scalar(TypeId::F16));
pub const EVENT: OperandType = OperandType::Object(Handle::Event);
pub const QUEUE: OperandType = OperandType::Object(Handle::Queue);
pub const DEVICE_EVENTS: OperandType = OperandType::To(&OperandType::Object(Handle::DeviceEvent));
pub const READ_PIPE: OperandType = OperandType::Object(Handle::Pipe(0));
pub const WRITE_PIPE: OperandType = OperandType::Object(Handle::Pipe(1));

impl OperandType {
    /// The one type that fits, if there is only one.
    pub fn exact(self, types: &mut Types, generic: TypeId) -> Option<TypeId> {
        let lane_bits = types.bits(types.scalar(generic));
        let element = match self {
            Self::Void => return Some(TypeId::VOID),
            Self::T => return Some(generic),
            Self::Lane => return Some(types.scalar(generic)),
            Self::Predicate => return Some(TypeId::BOOL),
            Self::Size => return Some(types.size_type()),
            Self::Scalar(ty) => return Some(ty),
            Self::ScopeId | Self::Semantics => return Some(TypeId::I32),
            Self::Object(handle) => return Some(types.intern(Type::Handle(handle))),
            Self::Lanes(element) => element,
            Self::Mask => types.int(lane_bits),
            Self::Doubled => types.int(2 * lane_bits),
            Self::Truth => TypeId::BOOL,
            Self::Index
            | Self::AnyOf(_)
            | Self::Alike(_)
            | Self::AnyLength
            | Self::To(_)
            | Self::Bytes
            | Self::GenericBytes
            | Self::Pointer
            | Self::AnyImage
            | Self::AnyMatrix
            | Self::Opaque
            | Self::ClusterSize
            | Self::Literal
            | Self::Unchecked
            | Self::Rest => return None,
        };
        Some(types.shaped_like(generic, element))
    }

    /// Whether a value of type `ty` may stand here. A pointer's type has no pointee to compare.
    pub fn fits(self, types: &mut Types, generic: TypeId, ty: TypeId) -> bool {
        let is_pointer = types.space(ty).is_some();
        match self {
            Self::Index | Self::ClusterSize => INTEGERS.scalars().contains(types, ty),
            Self::AnyOf(class) => class.contains(types, ty),
            Self::Alike(class) => {
                class.contains(types, ty) && types.lanes(ty) == types.lanes(generic)
            }
            Self::AnyLength => {
                types.scalar(ty) == types.scalar(generic)
                    && matches!(types.lanes(ty), Some(2 | 4 | 8 | 16))
            }
            Self::To(_) | Self::Bytes | Self::GenericBytes | Self::Pointer => is_pointer,
            Self::AnyImage => is_pointer || matches!(types[ty], Type::Handle(Handle::Image(_))),
            Self::AnyMatrix => types.as_matrix(ty).is_some(),
            Self::Opaque => is_pointer || matches!(types[ty], Type::Handle(_)),
            Self::Literal | Self::Unchecked | Self::Rest => true,
            Self::Void
            | Self::T
            | Self::Lane
            | Self::Lanes(_)
            | Self::Mask
            | Self::Doubled
            | Self::Truth
            | Self::Predicate
            | Self::Size
            | Self::Scalar(_)
            | Self::Object(_)
            | Self::ScopeId
            | Self::Semantics => self.exact(types, generic) == Some(ty),
        }
    }
}
