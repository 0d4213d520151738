//! Address spaces, and their numbers in SPIR.

/// An address space.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Space {
    Private,
    Global,
    Constant,
    Local,
    Generic,
    /// Built-in variables.
    Input,
    /// Functions.
    Code,
    /// Variables of the module, of which each work-item has its own. This and the next three are Vulkan's.
    Invocation,
    /// Images and samplers.
    Descriptor,
    PushConstant,
    Uniform,
}

impl Space {
    pub const COUNT: usize = Self::Uniform as usize + 1;

    /// Whether this is memory of the device, which the host can address too.
    pub fn is_physical(self) -> bool {
        matches!(self, Self::Global | Self::Constant)
    }

    /// Whether SPIR-V can cast a pointer from this space to `other`.
    pub fn casts_to(self, other: Self) -> bool {
        let is_in_generic = |space| matches!(space, Self::Private | Self::Global | Self::Local);
        (self == Self::Generic && is_in_generic(other))
            || (other == Self::Generic && is_in_generic(self))
    }

    /// The number of this space in SPIR. Those that it lacks go on from its last.
    pub fn number(self) -> u32 {
        match self {
            Self::Private => 0,
            Self::Global => 1,
            Self::Constant => 2,
            Self::Local => 3,
            Self::Generic => 4,
            Self::Input => 7,
            Self::Code => 9,
            Self::Invocation => 10,
            Self::PushConstant => 11,
            Self::Uniform => 12,
            Self::Descriptor => 13,
        }
    }

    /// The space with this number in SPIR. Device and host memory (5 and 6) are both global.
    pub fn from_number(number: u32) -> Option<Self> {
        Some(match number {
            0 => Self::Private,
            1 | 5 | 6 => Self::Global,
            2 => Self::Constant,
            3 => Self::Local,
            4 => Self::Generic,
            7 => Self::Input,
            9 => Self::Code,
            _ => return None,
        })
    }
}
