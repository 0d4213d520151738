//! The language that `OpSource` names.

use rspirv::spirv::SourceLanguage;

use super::number;
use crate::ir::{Body, Module, Op, Space, Type};
use crate::spirv::grammar;

/// Intel's CPU runtime maps instructions to the builtins of OpenCL C 1.2, which has no atomics on generic
/// pointers, unless it gets a build option or this language. To OpenCL the language is only information.
const WITH_GENERIC_ATOMICS: (SourceLanguage, u32) = (SourceLanguage::OpenCL_CPP, 100_000);

pub fn language(module: &Module) -> Option<(SourceLanguage, u32)> {
    let stated = stated_language(module);
    let is_enough = stated.is_some_and(|(language, _)| language == WITH_GENERIC_ATOMICS.0);
    if !is_enough && has_generic_atomics(module) {
        return Some(WITH_GENERIC_ATOMICS);
    }
    stated
}

fn has_generic_atomics(module: &Module) -> bool {
    let generic = module.types.find(Type::Pointer {
        space: Space::Generic,
        pointee: None,
    });
    let Some(generic) = generic else {
        return false;
    };
    let has_one = |body: &Body| {
        body.live().any(|id| {
            matches!(body[id].op, Op::Core(opcode) if grammar::is_atomic(opcode))
                && body.type_of(&module.constants, body.operands(id)[0]) == generic
        })
    };
    module
        .functions
        .values()
        .any(|function| has_one(&function.body))
}

fn stated_language(module: &Module) -> Option<(SourceLanguage, u32)> {
    let pair = |name| match module.metadata.get(name)?.first()?.operands() {
        [first, second, ..] => Some((
            number(&module.constants, first)?,
            number(&module.constants, second)?,
        )),
        _ => None,
    };
    let version = |name| {
        let (major, minor) = pair(name)?;
        major
            .checked_mul(100)?
            .checked_add(minor)?
            .checked_mul(1000)
    };
    if let Some((language, version)) = pair("spirv.Source")
        && let Some(language) = SourceLanguage::from_u32(language)
    {
        return Some((language, version));
    }
    if let Some(version) = version("opencl.cxx.version") {
        return Some((SourceLanguage::CPP_for_OpenCL, version));
    }
    Some((SourceLanguage::OpenCL_C, version("opencl.ocl.version")?))
}
