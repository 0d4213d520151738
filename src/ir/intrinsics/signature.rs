//! The signatures of intrinsics, as patterns over one overloaded type, `T`.
//!
//! `llvm.ldexp` is `lanewise(Float, T, &[T, ScalarOrLike(Int)])`: `T` is a float or a vector of floats,
//! and the exponent is one integer, or one for each lane.

use crate::ir::{self, Type, TypeId, Types};

/// What a scalar, or each lane of a vector, may be.
#[derive(Clone, Copy)]
pub enum Kind {
    Int,
    /// An integer of an even number of bytes.
    BytePairs,
    Float,
    Pointer,
    IntOrFloat,
    IntOrPointer,
    /// Anything but void and metadata.
    Any,
}

#[derive(Clone, Copy)]
pub enum Pattern {
    T,
    /// The element of `T`.
    Lane,
    /// A boolean for each lane of `T`.
    Mask,
    /// The same, and `T` must be a vector.
    VectorMask,
    /// As many lanes as `T` has, or a scalar if `T` is one.
    Like(Kind),
    /// Like `T`, with narrower lanes of its kind.
    Narrower,
    /// Like `T`, with wider lanes of its kind.
    Wider,
    ScalarOrLike(Kind),
    /// A vector of `T`'s elements, of any length.
    AnyLength,
    /// A vector of `T`'s elements, whose length is a multiple of `T`'s.
    AnyMultiple,
    /// This many vectors of type `T`, joined into one.
    Joined(u32),
    /// `T` cut into this many equal vectors, as a struct.
    Cut(u32),
    Pair(&'static Pattern, &'static Pattern),
    Scalar(Kind),
    ScalarOrVector(Kind),
    /// A vector of booleans, of any length.
    AnyMask,
    Exactly(TypeId),
    Anything,
}

/// What follows the listed parameters.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Tail {
    None,
    /// The behaviour on exceptions, which a rounding mode may precede.
    Constraints,
    /// A mask, and a count of lanes.
    MaskAndCount,
    /// Arguments that no expansion looks at.
    Unused,
}

#[derive(Clone, Copy)]
enum Shape {
    Scalar,
    Vector,
    Either,
}

#[derive(Clone, Copy)]
pub struct Signature {
    /// Of `T`, like `shape`.
    kind: Kind,
    shape: Shape,
    result: Pattern,
    parameters: &'static [Pattern],
    tail: Tail,
}

/// `T` is a scalar or a vector of this kind.
pub const fn lanewise(kind: Kind, result: Pattern, parameters: &'static [Pattern]) -> Signature {
    Signature {
        kind,
        shape: Shape::Either,
        result,
        parameters,
        tail: Tail::None,
    }
}

/// `T` is a vector of this kind.
pub const fn on_vectors(kind: Kind, result: Pattern, parameters: &'static [Pattern]) -> Signature {
    Signature {
        shape: Shape::Vector,
        ..lanewise(kind, result, parameters)
    }
}

/// `T` is a scalar of this kind.
pub const fn on_scalars(kind: Kind, result: Pattern, parameters: &'static [Pattern]) -> Signature {
    Signature {
        shape: Shape::Scalar,
        ..lanewise(kind, result, parameters)
    }
}

/// No pattern depends on `T`.
pub const fn fixed(result: Pattern, parameters: &'static [Pattern]) -> Signature {
    lanewise(Kind::Any, result, parameters)
}

impl Signature {
    pub const fn with_tail(self, tail: Tail) -> Self {
        Self { tail, ..self }
    }

    /// The error completes a sentence that starts with the intrinsic's name.
    pub fn check(&self, types: &Types, declared: &ir::Signature) -> Result<(), String> {
        if declared.variadic && self.tail != Tail::Unused {
            return Err("cannot be variadic".into());
        }
        let tail = self.tail_patterns(declared.parameters.len());
        let (expected, given) = (
            self.parameters.len() + tail.len(),
            declared.parameters.len(),
        );
        if given < expected || (given > expected && self.tail != Tail::Unused) {
            return Err(format!("needs {expected} arguments, and has {given}"));
        }

        let position = self
            .parameters
            .iter()
            .position(|pattern| matches!(pattern, Pattern::T));
        let matcher = Matcher {
            types,
            signature: self,
            overloaded: position.map_or(declared.result, |index| declared.parameters[index]),
        };
        let patterns = self.parameters.iter().chain(tail);
        for (index, (&pattern, &ty)) in patterns.zip(&declared.parameters).enumerate() {
            if !matcher.matches(pattern, ty) {
                return Err(format!("has the wrong type for argument {}", index + 1));
            }
        }
        if !matcher.matches(self.result, declared.result) {
            return Err("has the wrong type for its result".into());
        }
        Ok(())
    }

    fn tail_patterns(&self, given: usize) -> &'static [Pattern] {
        const METADATA: Pattern = Pattern::Exactly(TypeId::VOID);
        match self.tail {
            Tail::None | Tail::Unused => &[],
            Tail::Constraints if given > self.parameters.len() + 1 => &[METADATA, METADATA],
            Tail::Constraints => &[METADATA],
            Tail::MaskAndCount => &[Pattern::VectorMask, Pattern::Exactly(TypeId::I32)],
        }
    }
}

struct Matcher<'a> {
    types: &'a Types,
    signature: &'a Signature,
    /// `T`: the type of the first parameter with that pattern, or else of the result.
    overloaded: TypeId,
}

impl Matcher<'_> {
    fn matches(&self, pattern: Pattern, ty: TypeId) -> bool {
        let types = self.types;
        let (element, lanes) = (types.scalar(ty), types.lanes(ty));
        let own_element = types.scalar(self.overloaded);
        let own_lanes = types.lanes(self.overloaded);
        let is_like = |kind| lanes == own_lanes && self.is_of_kind(element, kind);
        match pattern {
            Pattern::T => {
                let has_shape = match self.signature.shape {
                    Shape::Scalar => lanes.is_none(),
                    Shape::Vector => lanes.is_some(),
                    Shape::Either => true,
                };
                ty == self.overloaded && has_shape && is_like(self.signature.kind)
            }
            Pattern::Lane => ty == own_element,
            Pattern::Mask => lanes == own_lanes && element == TypeId::BOOL,
            Pattern::VectorMask => lanes.is_some() && self.matches(Pattern::Mask, ty),
            Pattern::Like(kind) => is_like(kind),
            Pattern::Narrower => {
                is_like(self.signature.kind) && types.bits(element) < types.bits(own_element)
            }
            Pattern::Wider => {
                is_like(self.signature.kind) && types.bits(element) > types.bits(own_element)
            }
            Pattern::ScalarOrLike(kind) => self.is_of_kind(ty, kind) || is_like(kind),
            Pattern::AnyLength => lanes.is_some() && element == own_element,
            Pattern::AnyMultiple => self.copies_in(ty, self.overloaded).is_some(),
            Pattern::Joined(count) => self.copies_in(ty, self.overloaded) == Some(count),
            Pattern::Cut(count) => types.as_struct(ty).is_some_and(|parts| {
                let is_part =
                    |part: &ir::Member| self.copies_in(self.overloaded, part.ty) == Some(count);
                parts.members.len() == count as usize && parts.members.iter().all(is_part)
            }),
            Pattern::Pair(first, second) => match types.as_struct(ty).map(|pair| &pair.members[..])
            {
                Some([left, right]) => {
                    self.matches(*first, left.ty) && self.matches(*second, right.ty)
                }
                _ => false,
            },
            Pattern::Scalar(kind) => self.is_of_kind(ty, kind),
            Pattern::ScalarOrVector(kind) => self.is_of_kind(element, kind),
            Pattern::AnyMask => lanes.is_some() && element == TypeId::BOOL,
            Pattern::Exactly(expected) => ty == expected,
            Pattern::Anything => true,
        }
    }

    fn is_of_kind(&self, ty: TypeId, kind: Kind) -> bool {
        let ty = self.types[ty];
        match kind {
            Kind::Int => matches!(ty, Type::Int(_)),
            Kind::BytePairs => matches!(ty, Type::Int(bits) if bits.is_multiple_of(16)),
            Kind::Float => ty.is_float(),
            Kind::Pointer => matches!(ty, Type::Pointer { .. }),
            Kind::IntOrFloat => ty.is_number(),
            Kind::IntOrPointer => matches!(ty, Type::Int(_) | Type::Pointer { .. }),
            Kind::Any => ty != Type::Void,
        }
    }

    /// How many vectors of type `part` make up the vector `whole`.
    fn copies_in(&self, whole: TypeId, part: TypeId) -> Option<u32> {
        let whole_lanes = self.types.lanes(whole)?;
        let part_lanes = self.types.lanes(part)?;
        if self.types.scalar(whole) != self.types.scalar(part)
            || !whole_lanes.is_multiple_of(part_lanes)
        {
            return None;
        }
        whole_lanes.checked_div(part_lanes)
    }
}
