//! The signatures of builtins, written over one generic type as OpenCL's specification does.
//!
//! A signature tells a builtin from a user's overload of the same name, and says how each argument
//! is prepared, so that lowerings need no checks of their own.

use super::call::Call;
use super::demangle::{Base, SourceType};
use crate::ir::{Handle, IntPredicate, Type, TypeId, Types, Value};

/// A set of scalar and vector types.
#[derive(Clone, Copy, Debug)]
pub struct Class {
    elements: &'static [TypeId],
    /// 1 stands for a scalar.
    lanes: &'static [u32],
}

pub const INTEGERS: Class = Class::of(&[TypeId::I8, TypeId::I16, TypeId::I32, TypeId::I64]);
pub const FLOATS: Class = Class::of(&[TypeId::F16, TypeId::F32, TypeId::F64]);
pub const NUMBERS: Class = Class::of(&[
    TypeId::I8,
    TypeId::I16,
    TypeId::I32,
    TypeId::I64,
    TypeId::F16,
    TypeId::F32,
    TypeId::F64,
]);
pub const INTS: Class = Class::of(&[TypeId::I32]);
pub const SINGLES: Class = Class::of(&[TypeId::F32]);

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

    pub fn contains(self, types: &Types, ty: TypeId) -> bool {
        let lanes = types.lanes(ty);
        lanes != Some(1)
            && self.lanes.contains(&lanes.unwrap_or(1))
            && self.elements.contains(&types.scalar(ty))
    }
}

/// The result or a parameter of a builtin.
#[derive(Clone, Copy, Debug)]
pub enum Slot {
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
    /// The result of a test of `T`: an `int` for a scalar, and a `Mask` for a vector. Lowerings give booleans.
    Truth,
    /// An integer that lowerings see as a boolean.
    Predicate,
    /// An integer that lowerings see as `size_t`.
    Size,
    Scalar(TypeId),
    /// Any type of a class, whatever `T` is.
    Any(Class),
    /// Any type of a class that has as many lanes as `T`.
    Alike(Class),
    /// A vector of 2, 4, 8 or 16 of the element of `T`.
    AnyLength,
    /// This, or its element, which is then put in every lane.
    OrLane(&'static Slot),
    /// A pointer that is viewed as pointing to this.
    To(&'static Slot),
    /// A pointer that is passed as it comes.
    Pointer,
    /// An image of any kind.
    Picture,
    Object(Handle),
    /// A handle of any kind, or a pointer that may stand for one.
    Opaque,
    /// The variable arguments.
    Rest,
}

pub const INT: Slot = Slot::Scalar(TypeId::I32);

impl Slot {
    /// The type that lowerings see, where the slot determines it.
    pub fn ty(self, types: &mut Types, generic: TypeId) -> Option<TypeId> {
        let lane_bits = types.bits(types.scalar(generic));
        let element = match self {
            Self::Void => return Some(TypeId::VOID),
            Self::T => return Some(generic),
            Self::Lane => return Some(types.scalar(generic)),
            Self::Predicate => return Some(TypeId::BOOL),
            Self::Size => return Some(types.size_type()),
            Self::Scalar(ty) => return Some(ty),
            Self::OrLane(slot) => return slot.ty(types, generic),
            Self::Object(handle) => return Some(types.intern(Type::Handle(handle))),
            Self::Any(_)
            | Self::Alike(_)
            | Self::AnyLength
            | Self::To(_)
            | Self::Pointer
            | Self::Picture
            | Self::Opaque
            | Self::Rest => return None,
            Self::Lanes(element) => element,
            Self::Mask => types.int(lane_bits),
            Self::Doubled => types.int(2 * lane_bits),
            Self::Truth => TypeId::BOOL,
        };
        Some(types.shaped_like(generic, element))
    }

    /// The generic type, if a declaration that has `ty` in this slot reveals it.
    pub fn generic(
        self,
        types: &mut Types,
        ty: TypeId,
        source: Option<SourceType>,
    ) -> Option<TypeId> {
        match self {
            Self::T => Some(ty),
            Self::To(Self::T) => source?.value_type(types),
            _ => None,
        }
    }

    /// Whether a declaration may have `ty` here. Results and plain names have no `source`.
    pub fn accepts(
        self,
        types: &mut Types,
        generic: TypeId,
        ty: TypeId,
        source: Option<SourceType>,
    ) -> bool {
        let is_pointer = types.space(ty).is_some();
        let spelled = source.map(|source| source.base);
        match self {
            Self::Truth if types.lanes(generic).is_some() => {
                Self::Mask.accepts(types, generic, ty, source)
            }
            Self::Truth => ty == TypeId::I32,
            Self::Predicate => ty == TypeId::BOOL || INTEGERS.scalars().contains(types, ty),
            Self::Size => ty == TypeId::I32 || ty == TypeId::I64,
            Self::Any(class) => class.contains(types, ty) && spelled != Some(Base::Other),
            Self::Alike(class) => {
                class.contains(types, ty) && types.lanes(ty) == types.lanes(generic)
            }
            Self::AnyLength => {
                types.scalar(ty) == types.scalar(generic)
                    && matches!(types.lanes(ty), Some(2 | 4 | 8 | 16))
            }
            Self::T => ty == generic && spelled != Some(Base::Other),
            Self::OrLane(slot) => slot
                .ty(types, generic)
                .is_some_and(|whole| ty == whole || ty == types.scalar(whole)),
            Self::To(slot) => {
                is_pointer
                    && source
                        .is_none_or(|source| source.value_type(types) == slot.ty(types, generic))
            }
            Self::Pointer => is_pointer,
            Self::Picture => {
                matches!(types[ty], Type::Handle(Handle::Image(_)))
                    || (is_pointer && matches!(spelled, Some(Base::Handle(Handle::Image(_)))))
            }
            Self::Object(handle) if is_pointer => {
                spelled.is_none_or(|base| base == Base::Handle(handle))
            }
            Self::Opaque => is_pointer || matches!(types[ty], Type::Handle(_)),
            Self::Rest => false,
            Self::Void
            | Self::Lane
            | Self::Lanes(_)
            | Self::Mask
            | Self::Doubled
            | Self::Scalar(_)
            | Self::Object(_) => self.ty(types, generic) == Some(ty),
        }
    }

    /// An argument as lowerings see it.
    pub fn prepare(self, call: &mut Call, generic: TypeId, index: usize) -> Value {
        let (b, argument) = (&mut *call.b, call.arguments[index]);
        match (self, call.sources.get(index).map(|source| source.base)) {
            (Self::Predicate, _) if b.type_of(argument) != TypeId::BOOL => {
                b.icmp_with(IntPredicate::Ne, argument, 0)
            }
            (Self::Size, _) => b.resize(argument, b.module.types.size_type(), false),
            (Self::OrLane(_), _) => b.splat(argument, generic),
            (Self::To(slot), _) => slot
                .ty(&mut b.module.types, generic)
                .map_or(argument, |ty| b.view(argument, ty)),
            (Self::Object(handle), _) | (Self::Picture, Some(Base::Handle(handle))) => {
                b.as_handle(argument, handle)
            }
            _ => argument,
        }
    }
}
