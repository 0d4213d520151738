//! Tells from a declaration's name and signature whether it is a builtin.

use super::demangle::{Base, SourceType, SourceTypes, demangle};
use super::families::target_intrinsics;
use super::friendly::{self, Friendly};
use super::overload::{self, Overload};
use super::unsupported;
use crate::ir::{Attributes, Function, FunctionId, Module, TypeId, intrinsics};

pub struct Builtin {
    pub meaning: Meaning,
    /// One for each parameter, as far as the name can be read.
    pub sources: SourceTypes,
}

impl Builtin {
    pub fn is_friendly(&self) -> bool {
        matches!(self.meaning, Meaning::Friendly(_))
    }

    pub fn is_specialization_constant(&self) -> bool {
        matches!(&self.meaning, Meaning::Friendly(friendly) if friendly.is_specialization_constant())
    }
}

pub enum Meaning {
    OpenCl(Box<Overload>),
    Friendly(Friendly),
    /// An image function in a form that no row has.
    UnknownImageFunction,
    /// An instruction of this extension, which we leave out.
    Unsupported(&'static str),
}

pub fn identify(module: &mut Module, function: FunctionId) -> Option<Builtin> {
    let function = &module.functions[function];
    if !function.is_declaration() {
        return None;
    }
    let demangled = demangle(&function.name);
    let is_mangled = demangled.is_some();
    let intrinsic = target_intrinsic(&function.name);
    let plain_name = intrinsic.unwrap_or(&function.name);
    let (name, mut sources) = demangled.unwrap_or((plain_name, SourceTypes::new()));
    // A pointee may be the module's only `bfloat`.
    module.has_bfloat |= sources
        .iter()
        .any(|source| source.base == Base::Float(TypeId::BF16));
    add_unspelled_result(&mut sources, function);
    let signature = &module.types[function.signature];
    if let Some(extension) = unsupported::owner(name, &module.types, signature) {
        let meaning = Meaning::Unsupported(extension);
        return Some(Builtin { meaning, sources });
    }
    if let Some(name) = name.strip_prefix(friendly::PREFIX) {
        let meaning = Meaning::Friendly(Friendly::named(name));
        return Some(Builtin { meaning, sources });
    }
    // Overloaded builtins are always mangled, so a plain `sin` is the user's own.
    if !is_mangled && intrinsic.is_none() && !name.starts_with(b"__") && name != b"printf" {
        return None;
    }
    let meaning = match overload::find(name, &mut module.types, function.signature, &sources) {
        Some(overload) => Meaning::OpenCl(Box::new(overload)),
        None if is_image_function(name, &function.name) => Meaning::UnknownImageFunction,
        None => return None,
    };
    Some(Builtin { meaning, sources })
}

/// A mangled name does not spell the parameter through which a struct is returned.
pub fn add_unspelled_result(sources: &mut SourceTypes, function: &Function) {
    if let Some(first) = function.parameters.first()
        && first.attributes.contains(Attributes::STRUCT_RETURN)
    {
        sources.insert(0, SourceType::OTHER);
    }
}

/// The name that the rows have for an intrinsic of LLVM's SPIR-V target.
fn target_intrinsic(symbol: &[u8]) -> Option<&[u8]> {
    if !symbol.starts_with(target_intrinsics::PREFIX.as_bytes()) {
        return None;
    }
    Some(intrinsics::stem(str::from_utf8(symbol).ok()?).as_bytes())
}

/// Whether the name is that of an image builtin, and a parameter an image.
fn is_image_function(name: &[u8], symbol: &[u8]) -> bool {
    const IMAGE_TYPE: &[u8] = b"ocl_image";
    let families: [&[u8]; 3] = [b"read_image", b"write_image", b"get_image_"];
    families.iter().any(|family| name.starts_with(family))
        && overload::has_name(name)
        && symbol
            .windows(IMAGE_TYPE.len())
            .any(|part| part == IMAGE_TYPE)
}
