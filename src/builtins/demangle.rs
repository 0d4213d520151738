//! Reads what LLVM's types leave out of a builtin's Itanium name: signs, pointees and handles.

use smallvec::SmallVec;

use crate::ir::handles;
use crate::ir::{Handle, Type, TypeId, Types};
use crate::limits;

/// The type of a parameter in the source, without its qualifiers.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct SourceType {
    pub base: Base,
    pub lanes: Option<u32>,
    pub is_pointer: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Base {
    Signed(TypeId),
    Unsigned(TypeId),
    Float(TypeId),
    Handle(Handle),
    /// `void`, `bool`, a struct, an enumeration or a pointer.
    Other,
}

pub type SourceTypes = SmallVec<[SourceType; 4]>;

impl SourceType {
    pub const OTHER: Self = Self::of(Base::Other);

    const fn of(base: Base) -> Self {
        Self {
            base,
            lanes: None,
            is_pointer: false,
        }
    }

    pub fn is_signed(&self) -> bool {
        matches!(self.base, Base::Signed(_))
    }

    /// The type itself, or for a pointer its pointee.
    pub fn value_type(self, types: &mut Types) -> Option<TypeId> {
        match self.base {
            Base::Signed(ty) | Base::Unsigned(ty) | Base::Float(ty) => {
                Some(self.lanes.map_or(ty, |lanes| types.vector(ty, lanes)))
            }
            Base::Handle(handle) => Some(types.intern(Type::Handle(handle))),
            Base::Other => None,
        }
    }
}

/// The name of a function at global scope, and as many of its parameters as can be read.
pub fn demangle(symbol: &[u8]) -> Option<(&[u8], SourceTypes)> {
    let mut parser = Parser {
        rest: symbol.strip_prefix(b"_Z")?,
        seen: SmallVec::new(),
        arguments: SourceTypes::new(),
    };
    let name = parser.identifier()?;
    Some((name, parser.parameters().unwrap_or_default()))
}

struct Parser<'a> {
    rest: &'a [u8],
    /// What `S_`, `S0_` and so on stand for.
    seen: SmallVec<[SourceType; 8]>,
    /// The function's template arguments, which `T_`, `T0_` and so on stand for.
    arguments: SourceTypes,
}

impl<'a> Parser<'a> {
    fn parameters(&mut self) -> Option<SourceTypes> {
        if self.eat(b"I") {
            self.seen.push(SourceType::OTHER);
            self.arguments = self.template_arguments(0)?;
            // A template's name includes its result.
            self.ty(0)?;
        }
        Some(if self.rest == b"v" {
            SourceTypes::new()
        } else {
            std::iter::from_fn(|| self.ty(0)).collect()
        })
    }

    fn eat(&mut self, prefix: &[u8]) -> bool {
        let Some(rest) = self.rest.strip_prefix(prefix) else {
            return false;
        };
        self.rest = rest;
        true
    }

    fn number(&mut self, radix: u32) -> Option<usize> {
        let digits = self
            .rest
            .iter()
            .take_while(|&&byte| char::from(byte).is_digit(radix))
            .count();
        let text = str::from_utf8(self.rest.split_off(..digits)?).ok()?;
        usize::from_str_radix(text, radix).ok()
    }

    fn identifier(&mut self) -> Option<&'a [u8]> {
        let len = self.number(10)?;
        self.rest.split_off(..len)
    }

    /// The number of a back reference: `_` is 0, and `0_` is 1.
    fn reference(&mut self, radix: u32) -> Option<usize> {
        let index = if self.rest.starts_with(b"_") {
            0
        } else {
            self.number(radix)?.checked_add(1)?
        };
        self.eat(b"_").then_some(index)
    }

    fn ty(&mut self, depth: u32) -> Option<SourceType> {
        if depth > limits::NESTING {
            return None;
        }
        if let Some(base) = self.fundamental() {
            return Some(SourceType::of(base));
        }
        let ty = if self.eat(b"S") {
            let index = self.reference(36)?;
            return self.seen.get(index).copied();
        } else if self.eat(b"T") {
            let index = self.reference(10)?;
            *self.arguments.get(index)?
        } else if self.eat(b"P") || self.eat(b"R") {
            pointer_to(self.ty(depth + 1)?)
        } else if self.eat(b"Dv") {
            let lanes = self.number(10)?;
            if !(1..=16).contains(&lanes) || !self.eat(b"_") {
                return None;
            }
            SourceType {
                lanes: Some(lanes as u32),
                ..self.ty(depth + 1)?
            }
        } else if self.eat(b"U7_Atomic") || self.qualifiers() {
            self.ty(depth + 1)?
        } else if self.eat(b"N") {
            return self.nested_name(depth);
        } else {
            let handle = handles::from_mangled(self.identifier()?);
            SourceType::of(handle.map_or(Base::Other, Base::Handle))
        };
        self.seen.push(ty);
        Some(ty)
    }

    fn fundamental(&mut self) -> Option<Base> {
        if self.eat(b"Dh") || self.eat(b"DF16_") {
            return Some(Base::Float(TypeId::F16));
        }
        if self.eat(b"DF16b") {
            return Some(Base::Float(TypeId::BF16));
        }
        let base = match self.rest.first()? {
            b'a' | b'c' => Base::Signed(TypeId::I8),
            b'h' => Base::Unsigned(TypeId::I8),
            b's' => Base::Signed(TypeId::I16),
            b't' => Base::Unsigned(TypeId::I16),
            b'i' => Base::Signed(TypeId::I32),
            b'j' => Base::Unsigned(TypeId::I32),
            b'l' | b'x' => Base::Signed(TypeId::I64),
            b'm' | b'y' => Base::Unsigned(TypeId::I64),
            b'f' => Base::Float(TypeId::F32),
            b'd' => Base::Float(TypeId::F64),
            b'v' | b'b' => Base::Other,
            _ => return None,
        };
        self.rest = &self.rest[1..];
        Some(base)
    }

    /// Skips an address space, `restrict`, `volatile` and `const`, which make one substitution together.
    fn qualifiers(&mut self) -> bool {
        let before = self.rest.len();
        while !self.rest.starts_with(b"U7_Atomic") {
            let skipped_one = if self.eat(b"U") {
                self.identifier().is_some()
            } else {
                self.eat(b"r") || self.eat(b"V") || self.eat(b"K")
            };
            if !skipped_one {
                break;
            }
        }
        self.rest.len() < before
    }

    /// A name such as `__spv::Scope::Flag`. Each of its prefixes is a substitution.
    fn nested_name(&mut self, depth: u32) -> Option<SourceType> {
        while !self.eat(b"E") {
            if self.eat(b"I") {
                self.template_arguments(depth + 1)?;
                self.seen.push(SourceType::OTHER);
            } else {
                self.ty(depth + 1)?;
            }
        }
        Some(SourceType::OTHER)
    }

    fn template_arguments(&mut self, depth: u32) -> Option<SourceTypes> {
        let mut arguments = SourceTypes::new();
        while !self.eat(b"E") {
            let is_literal = self.eat(b"L");
            arguments.push(self.ty(depth + 1)?);
            if is_literal {
                let end = self.rest.iter().position(|&byte| byte == b'E')?;
                self.rest = &self.rest[end + 1..];
            }
        }
        Some(arguments)
    }
}

fn pointer_to(mut pointee: SourceType) -> SourceType {
    if pointee.is_pointer {
        pointee = SourceType::OTHER;
    }
    SourceType {
        is_pointer: true,
        ..pointee
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn parameters(symbol: &str) -> Vec<(Base, Option<u32>, bool)> {
        demangle(symbol.as_bytes())
            .unwrap()
            .1
            .iter()
            .map(|ty| (ty.base, ty.lanes, ty.is_pointer))
            .collect()
    }

    #[test]
    fn follows_substitutions() {
        let float4 = |is_pointer| (Base::Float(TypeId::F32), Some(4), is_pointer);
        assert_eq!(
            parameters("_Z5fractDv4_fPU3AS1S_"),
            [float4(false), float4(true)]
        );
        let events = (Base::Handle(Handle::DeviceEvent), None, true);
        assert_eq!(
            parameters("_Z14enqueue_marker9ocl_queuejPU3AS4K12ocl_clkeventPU3AS4S0_")[2..],
            [events, events]
        );
    }

    #[test]
    fn sees_through_atomics_and_templates() {
        let uint = |is_pointer| (Base::Unsigned(TypeId::I32), None, is_pointer);
        assert_eq!(
            parameters("_Z16atomic_fetch_minPU3AS4VU7_Atomicjj"),
            [uint(true), uint(false)]
        );
        let scope = (Base::Other, None, false);
        assert_eq!(
            parameters("_Z1fIjET_N5__spv5Scope4FlagEPS0_S0_"),
            [scope, uint(true), uint(false)]
        );
    }

    #[test]
    fn survives_damaged_names() {
        assert!(demangle(b"_Z99999999999999999999999x").is_none());
        assert!(demangle(b"_Z9short").is_none());
        assert_eq!(parameters(&format!("_Z1f{}i", "P".repeat(100_000))), []);
        assert_eq!(parameters("_Z1fS5_"), []);
    }
}
