//! What a type can be.

use super::{SignatureId, Space, StructId, TypeId};
use crate::ir::Name;
use crate::ir::layout::Packing;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Type {
    /// Also the type of tokens, metadata, blocks and literals.
    Void,
    Int(u32),
    /// 16, 32 or 64 bits.
    Float(u32),
    /// After `normalize` it is only moved and converted, and only where its extension is allowed.
    EncodedFloat(Encoding),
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

impl Type {
    pub fn is_float(self) -> bool {
        matches!(self, Self::Float(_) | Self::EncodedFloat(_))
    }

    /// An integer or a float.
    pub fn is_number(self) -> bool {
        self.is_float() || matches!(self, Self::Int(_))
    }
}

/// A format of floats that IEEE 754 lacks.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Encoding {
    /// The upper half of a `float`.
    BFloat16,
    /// LLVM has no type for these two, so they occur only inside conversions.
    Float8E4M3,
    Float8E5M2,
}

impl Encoding {
    pub fn bits(self) -> u32 {
        match self {
            Self::BFloat16 => 16,
            Self::Float8E4M3 | Self::Float8E5M2 => 8,
        }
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
    Matrix(Matrix),
}

/// A cooperative matrix, whose elements are spread over the work-items of a scope.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Matrix {
    pub element: TypeId,
    /// 2 for a work-group, 3 for a sub-group.
    pub scope: u8,
    pub rows: u16,
    pub columns: u16,
    /// 0 for the left factor of a product, 1 for the right one, 2 for the sum.
    pub role: u8,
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
