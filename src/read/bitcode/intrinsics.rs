//! The intrinsics whose calls need more than copying, and the forms that older versions of LLVM gave them.

use std::borrow::Cow;

use super::debug::RecordKind;

/// Old and new beginnings of names, after `llvm.`.
const RENAMED: [(&str, &str); 4] = [
    ("experimental.stepvector", "stepvector"),
    (
        "experimental.vector.partial.reduce.",
        "vector.partial.reduce.",
    ),
    ("experimental.vector.reduce.", "vector.reduce."),
    ("flt.rounds", "get.rounding"),
];

/// What left `experimental.vector.` for `vector.`.
const SETTLED: [&str; 6] = [
    "deinterleave2.",
    "extract.v",
    "insert.",
    "interleave2.",
    "reverse.",
    "splice.",
];

/// How the calls of a function are read.
#[derive(Clone, Copy, PartialEq)]
pub enum Callee {
    Plain,
    /// The alignment of each pointer argument follows the arguments.
    Access,
    /// A masked access from before LLVM 22, whose argument at this position is the alignment.
    AccessWithAlignment(usize),
    Lifetime,
    /// From before LLVM 22: a size comes first.
    LifetimeWithSize,
    /// From before LLVM 22: the sign of the last argument gives the direction.
    SignedSplice,
    /// Its argument is a list of one alias scope.
    ScopeDeclaration,
    /// Its second argument is the address of a text.
    Annotation,
    /// From before LLVM 19: the call stands for a debug record.
    Debug(RecordKind),
}

impl Callee {
    /// `name` is today's.
    pub fn of(name: &[u8], parameter_count: usize) -> Self {
        let Some(name) = name.strip_prefix(b"llvm.") else {
            return Self::Plain;
        };
        let is = |stems: &[&str]| stems.iter().any(|stem| name.starts_with(stem.as_bytes()));
        match (name, parameter_count) {
            (b"dbg.declare", _) => Self::Debug(RecordKind::Declaration),
            (b"dbg.value" | b"dbg.assign", _) => Self::Debug(RecordKind::Value),
            (b"dbg.addr", _) => Self::Debug(RecordKind::Address),
            (b"dbg.label", _) => Self::Debug(RecordKind::Label),
            (b"experimental.noalias.scope.decl", 1) => Self::ScopeDeclaration,
            (_, 2..) if is(&["ptr.annotation", "var.annotation"]) => Self::Annotation,
            (_, 1) if is(&["lifetime.start", "lifetime.end"]) => Self::Lifetime,
            (_, 2) if is(&["lifetime.start", "lifetime.end"]) => Self::LifetimeWithSize,
            (_, 4) if is(&["masked.load.", "masked.gather."]) => Self::AccessWithAlignment(1),
            (_, 4) if is(&["masked.store.", "masked.scatter."]) => Self::AccessWithAlignment(2),
            (_, 3) if is(&["vector.splice.v"]) => Self::SignedSplice,
            _ if is(&["mem", "masked.", "vp."]) => Self::Access,
            _ => Self::Plain,
        }
    }

    /// The position of a parameter that the intrinsic has lost since.
    pub fn dropped_parameter(self) -> Option<usize> {
        match self {
            Self::AccessWithAlignment(position) => Some(position),
            Self::LifetimeWithSize => Some(0),
            _ => None,
        }
    }
}

/// The name that LLVM 22 has for a function.
pub fn current_name(name: &[u8]) -> Cow<'_, [u8]> {
    let Some(stem) = name.strip_prefix(b"llvm.") else {
        return name.into();
    };
    for (old, new) in RENAMED {
        if let Some(rest) = stem.strip_prefix(old.as_bytes()) {
            return [b"llvm.", new.as_bytes(), rest].concat().into();
        }
    }
    match stem.strip_prefix(b"experimental.vector.") {
        Some(rest) if SETTLED.iter().any(|word| rest.starts_with(word.as_bytes())) => {
            [b"llvm.vector.", rest].concat().into()
        }
        _ => name.into(),
    }
}
