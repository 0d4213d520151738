//! Passes on the flags of instructions and functions, as far as the options allow. All but volatility are hints.

use rspirv::spirv::{
    Capability, Decoration, FPFastMathMode, FunctionControl, MemoryAccess, Op, Word,
};

use super::Emitter;
use crate::ir::{self, Attributes, BinaryOp, Flags, Inst, Type};
use crate::spirv::requirements::Version;

const WRAPS: [(Flags, Decoration); 2] = [
    (Flags::NO_SIGNED_WRAP, Decoration::NoSignedWrap),
    (Flags::NO_UNSIGNED_WRAP, Decoration::NoUnsignedWrap),
];

const FAST_MATH: [(Flags, FPFastMathMode); 4] = [
    (Flags::NO_NANS, FPFastMathMode::NOT_NAN),
    (Flags::NO_INFINITIES, FPFastMathMode::NOT_INF),
    (Flags::NO_SIGNED_ZEROS, FPFastMathMode::NSZ),
    (Flags::RECIPROCAL, FPFastMathMode::ALLOW_RECIP),
];

/// Those that `SPV_INTEL_fp_fast_math_mode` adds.
const REGROUPING: [(Flags, FPFastMathMode); 2] = [
    (Flags::CONTRACT, FPFastMathMode::ALLOW_CONTRACT),
    (Flags::REASSOCIATE, FPFastMathMode::ALLOW_REASSOC),
];

/// The flags that may become decorations.
pub const ARITHMETIC: Flags = Flags::NO_SIGNED_WRAP
    .union(Flags::NO_UNSIGNED_WRAP)
    .union(Flags::NO_NANS)
    .union(Flags::NO_INFINITIES)
    .union(Flags::NO_SIGNED_ZEROS)
    .union(Flags::RECIPROCAL)
    .union(Flags::CONTRACT)
    .union(Flags::REASSOCIATE);

impl Emitter<'_> {
    pub(super) fn function_control(&mut self, attributes: Attributes) -> Word {
        let mut control = FunctionControl::NONE;
        if attributes.contains(Attributes::ALWAYS_INLINE) {
            control |= FunctionControl::INLINE;
        }
        if attributes.contains(Attributes::NO_INLINE) {
            control |= FunctionControl::DONT_INLINE;
        }
        if attributes.contains(Attributes::NO_INLINE | Attributes::NO_OPTIMIZE)
            && self.out.requirements.try_capability(Capability::OptNoneEXT)
        {
            control |= FunctionControl::OPT_NONE_EXT;
        }
        control.bits()
    }

    /// Decorates `id`, which is the result of `inst`.
    pub(super) fn arithmetic_flags(&mut self, id: Word, inst: &Inst) {
        use BinaryOp::*;
        let types = &self.module.types;
        let gives_floats = matches!(types[types.scalar(inst.ty)], Type::Float(_));
        match inst.op {
            ir::Op::Binary(Add | Sub | Mul | Shl) => self.wrap_flags(id, inst.flags),
            ir::Op::Binary(FAdd | FSub | FMul | FDiv | FRem) => {
                self.fast_math_flags(id, inst.flags, Version::V1_0)
            }
            ir::Op::FNeg | ir::Op::FCmp(_) => self.fast_math_flags(id, inst.flags, Version::V1_6),
            ir::Op::OpenCl(_) if gives_floats => {
                self.fast_math_flags(id, inst.flags, Version::V1_6)
            }
            _ => {}
        }
    }

    fn wrap_flags(&mut self, id: Word, flags: Flags) {
        let requirements = &mut self.out.requirements;
        for (_, decoration) in WRAPS.into_iter().filter(|&(flag, _)| flags.contains(flag)) {
            if requirements.try_version(Version::V1_4)
                || requirements.try_extension("SPV_KHR_no_integer_wrap_decoration")
            {
                self.out
                    .sections
                    .annotations
                    .push(Op::Decorate, &[id, decoration as u32]);
            }
        }
    }

    fn fast_math_flags(&mut self, id: Word, flags: Flags, since: Version) {
        let requirements = &mut self.out.requirements;
        let mut mode = fast_math_mode(&FAST_MATH, flags);
        let mut regrouping = fast_math_mode(&REGROUPING, flags);
        if mode.iter().count() == FAST_MATH.len()
            && flags.contains(Flags::CONTRACT | Flags::APPROXIMATE | Flags::REASSOCIATE)
        {
            (mode, regrouping) = (FPFastMathMode::FAST, FPFastMathMode::NONE);
        }
        let regroups =
            !regrouping.is_empty() && requirements.allows(Capability::FPFastMathModeINTEL);
        if (mode.is_empty() && !regroups) || !requirements.try_version(since) {
            return;
        }
        if regroups && requirements.try_capability(Capability::FPFastMathModeINTEL) {
            mode |= regrouping;
        }
        let operands = [id, Decoration::FPFastMathMode as u32, mode.bits()];
        self.out.sections.annotations.push(Op::Decorate, &operands);
    }
}

fn fast_math_mode(table: &[(Flags, FPFastMathMode)], flags: Flags) -> FPFastMathMode {
    let present = table.iter().filter(|&&(flag, _)| flags.contains(flag));
    present.map(|&(_, mode)| mode).collect()
}

pub fn memory_access(flags: Flags) -> MemoryAccess {
    let mut access = MemoryAccess::ALIGNED;
    access.set(MemoryAccess::VOLATILE, flags.contains(Flags::VOLATILE));
    access.set(
        MemoryAccess::NONTEMPORAL,
        flags.contains(Flags::NONTEMPORAL),
    );
    access
}
