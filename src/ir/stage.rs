//! The stages that leave a module behind.

/// In the order in which they run.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Stage {
    /// Bytes to `ir`.
    Read,
    /// Names to operations.
    Builtins,
    /// Rewrites what SPIR-V cannot say.
    Normalize,
    /// Attributes and metadata to decorations and modes.
    Annotate,
    /// Rewrites what Vulkan cannot say, in place of `Annotate`.
    Vulkan,
    /// Gives every pointer a pointee.
    Infer,
    /// Byte offsets to access chains and casts.
    Address,
}

impl Stage {
    /// Every stage, in order.
    pub const ALL: [Self; 7] = [
        Self::Read,
        Self::Builtins,
        Self::Normalize,
        Self::Annotate,
        Self::Vulkan,
        Self::Infer,
        Self::Address,
    ];

    /// That of its folder.
    pub fn name(self) -> &'static str {
        match self {
            Self::Read => "read",
            Self::Builtins => "builtins",
            Self::Normalize => "normalize",
            Self::Annotate => "annotate",
            Self::Vulkan => "vulkan",
            Self::Infer => "infer",
            Self::Address => "address",
        }
    }
}
