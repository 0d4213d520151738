//! The capabilities, extensions and version that a module needs, gathered where each need arises.

use std::fmt;

use rspirv::dr::Operand;
use rspirv::spirv::Capability;

use super::unlisted;
use crate::error::{Error, Result};

/// A version of SPIR-V.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
#[allow(missing_docs)]
pub enum Version {
    V1_0,
    V1_1,
    V1_2,
    V1_3,
    #[default]
    V1_4,
    V1_5,
    V1_6,
}

impl Version {
    const ALL: [Self; 7] = [
        Self::V1_0,
        Self::V1_1,
        Self::V1_2,
        Self::V1_3,
        Self::V1_4,
        Self::V1_5,
        Self::V1_6,
    ];

    /// The version as a module's header holds it.
    pub(crate) fn word(self) -> u32 {
        1 << 16 | (self as u32) << 8
    }
}

impl fmt::Display for Version {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "1.{}", *self as u32)
    }
}

/// The extensions that a translation may use.
#[derive(Clone, Debug, Default)]
pub struct ExtensionSet {
    all: bool,
    /// Allowed if `all` is off, and forbidden if it is on.
    exceptions: Vec<String>,
}

impl ExtensionSet {
    /// Allows or forbids one extension, or with the name `all`, every one.
    pub fn set(&mut self, name: &str, allowed: bool) {
        if name == "all" {
            *self = Self {
                all: allowed,
                exceptions: Vec::new(),
            };
            return;
        }
        self.exceptions.retain(|exception| exception != name);
        if allowed != self.all {
            self.exceptions.push(name.to_owned());
        }
    }

    pub fn contains(&self, name: &str) -> bool {
        self.all != self.exceptions.iter().any(|exception| exception == name)
    }
}

/// What brings a capability: a version, or else an extension.
#[derive(Clone, Copy, Debug)]
pub struct Provider {
    pub version: Option<Version>,
    pub extension: Option<&'static str>,
}

impl Provider {
    /// Some extensions have a second name, such as `SPV_INTEL_optnone` for `SPV_EXT_optnone`. Takes one that is allowed.
    fn among(capability: Capability, allowed: &ExtensionSet) -> Self {
        let mut provider = Self::of(capability);
        if provider
            .extension
            .is_some_and(|name| !allowed.contains(name))
        {
            let mut names = Operand::Capability(capability)
                .required_extensions()
                .into_iter();
            provider.extension = names
                .find(|name| allowed.contains(name))
                .or(provider.extension);
        }
        provider
    }

    /// The grammar names the extensions, but not the versions that took them in.
    pub fn of(capability: Capability) -> Self {
        use Capability::*;
        let extension = Operand::Capability(capability)
            .required_extensions()
            .first()
            .copied();
        let version = match capability {
            SubgroupDispatch | NamedBarrier | PipeStorage => Some(Version::V1_1),
            GroupNonUniform
            | GroupNonUniformVote
            | GroupNonUniformArithmetic
            | GroupNonUniformBallot
            | GroupNonUniformShuffle
            | GroupNonUniformShuffleRelative
            | GroupNonUniformClustered
            | GroupNonUniformQuad => Some(Version::V1_3),
            DenormPreserve
            | DenormFlushToZero
            | SignedZeroInfNanPreserve
            | RoundingModeRTE
            | RoundingModeRTZ => Some(Version::V1_4),
            PhysicalStorageBufferAddresses | VulkanMemoryModel | VulkanMemoryModelDeviceScope => {
                Some(Version::V1_5)
            }
            DotProduct
            | DotProductInputAll
            | DotProductInput4x8Bit
            | DotProductInput4x8BitPacked
            | UniformDecoration => Some(Version::V1_6),
            // The grammar lists an AMD extension that also enables this one.
            Groups => {
                return Self {
                    version: Some(Version::V1_0),
                    extension: None,
                };
            }
            _ if extension.is_some() => None,
            _ => Some(Version::V1_0),
        };
        Self { version, extension }
    }

    /// The flags that allow the capability, such as `--spirv-max-version=1.3`.
    pub fn flags(self) -> String {
        let version = self
            .version
            .map(|version| format!("--spirv-max-version={version}"));
        let extension = self.extension.map(|name| format!("--spirv-ext=+{name}"));
        version
            .into_iter()
            .chain(extension)
            .collect::<Vec<_>>()
            .join(" or ")
    }
}

/// The providers of a capability, and of the one that it builds on.
fn providers(
    capability: Capability,
    allowed: &ExtensionSet,
) -> impl Iterator<Item = Provider> + use<> {
    let prerequisite = match capability {
        Capability::GroupNonUniformRotateKHR => Some(Capability::GroupNonUniform),
        Capability::AtomicFloat16AddEXT => Some(Capability::AtomicFloat32AddEXT),
        _ => None,
    };
    let among = |capability| Provider::among(capability, allowed);
    std::iter::once(among(capability)).chain(prerequisite.map(among))
}

/// The `try_` methods are for hints and for what has a fallback. The others explain a refusal.
#[derive(Clone, Debug)]
pub struct Requirements {
    ceiling: Version,
    /// The ceiling that the input sets, which no option lifts.
    triple_ceiling: Option<Version>,
    allowed: ExtensionSet,
    version: Version,
    capabilities: Vec<Capability>,
    unlisted_capabilities: Vec<u32>,
    extensions: Vec<&'static str>,
}

impl Requirements {
    pub fn new(ceiling: Version, allowed: ExtensionSet) -> Self {
        Self {
            ceiling,
            triple_ceiling: None,
            allowed,
            version: Version::V1_0,
            capabilities: Vec::new(),
            unlisted_capabilities: Vec::new(),
            extensions: Vec::new(),
        }
    }

    /// Lowers the ceiling to the minor version that the input's triple names, if it names one.
    pub fn within_triple(mut self, minor: Option<u8>) -> Self {
        if let Some(&version) = minor.and_then(|minor| Version::ALL.get(usize::from(minor))) {
            self.ceiling = self.ceiling.min(version);
            self.triple_ceiling = Some(version);
        }
        self
    }

    pub fn try_version(&mut self, version: Version) -> bool {
        if version > self.ceiling {
            return false;
        }
        self.version = self.version.max(version);
        true
    }

    pub fn try_extension(&mut self, name: &'static str) -> bool {
        if !self.extensions.contains(&name) && self.allowed.contains(name) {
            self.extensions.push(name);
        }
        self.extensions.contains(&name)
    }

    /// Whether the options allow a capability. Asking does not take it.
    pub fn allows(&self, capability: Capability) -> bool {
        self.capabilities.contains(&capability) || self.obstacle(capability).is_none()
    }

    /// The provider that the options rule out, if there is one.
    fn obstacle(&self, capability: Capability) -> Option<Provider> {
        providers(capability, &self.allowed).find(|provider| {
            let by_version = provider
                .version
                .is_some_and(|version| version <= self.ceiling);
            let by_extension = provider
                .extension
                .is_some_and(|name| self.allowed.contains(name));
            !by_version && !by_extension
        })
    }

    /// Takes a capability with the version or extension that brings it, if that is allowed. The
    /// version comes first, since drivers refuse an extension that they do not know.
    pub fn try_capability(&mut self, capability: Capability) -> bool {
        if self.capabilities.contains(&capability) {
            return true;
        }
        if self.obstacle(capability).is_some() {
            return false;
        }
        for provider in providers(capability, &self.allowed) {
            if let Some(version) = provider.version
                && self.try_version(version)
            {
                continue;
            }
            if let Some(name) = provider.extension {
                self.try_extension(name);
            }
        }
        self.capabilities.push(capability);
        true
    }

    pub fn version(&mut self, version: Version) -> Result<()> {
        if self.try_version(version) {
            return Ok(());
        }
        let help = self.help(Provider {
            version: Some(version),
            extension: None,
        });
        Err(Error::unsupported(format!("this needs SPIR-V {version}")).with_help(help))
    }

    /// For something that `removed_in` and later versions no longer have.
    pub fn stay_below(&mut self, removed_in: Version, what: &str) -> Result<()> {
        let last = Version::ALL[removed_in as usize - 1];
        self.ceiling = self.ceiling.min(last);
        if self.version <= last {
            return Ok(());
        }
        let error = Error::unsupported(format!("SPIR-V {} does not have {what}", self.version));
        Err(error.with_help(format!("use --spirv-max-version={last}")))
    }

    pub fn extension(&mut self, name: &'static str) -> Result<()> {
        if self.try_extension(name) {
            return Ok(());
        }
        Err(Error::unsupported(format!("this needs {name}"))
            .with_help(format!("allow it with --spirv-ext=+{name}")))
    }

    pub fn capability(&mut self, capability: Capability) -> Result<()> {
        if self.try_capability(capability) {
            return Ok(());
        }
        let obstacle = self.obstacle(capability).expect("it was turned down");
        let error = Error::unsupported(format!("this needs the capability {capability:?}"));
        Err(error.with_help(self.help(obstacle)))
    }

    pub fn unlisted_capability(&mut self, capability: unlisted::Capability) -> Result<()> {
        self.extension(capability.extension)?;
        if !self.unlisted_capabilities.contains(&capability.number) {
            self.unlisted_capabilities.push(capability.number);
        }
        Ok(())
    }

    /// How to allow what a provider brings.
    fn help(&self, provider: Provider) -> String {
        match (provider.version, self.triple_ceiling, provider.extension) {
            (Some(needed), Some(ceiling), None) if needed > ceiling => {
                format!("the target triple allows only SPIR-V {ceiling}, so compile for {needed}")
            }
            (Some(needed), Some(ceiling), Some(name)) if needed > ceiling => {
                format!("allow it with --spirv-ext=+{name}")
            }
            _ => format!("allow it with {}", provider.flags()),
        }
    }

    /// The lowest version that has all that was asked for so far.
    pub fn needed_version(&self) -> Version {
        self.version
    }

    pub fn needed_capabilities(&self) -> &[Capability] {
        &self.capabilities
    }

    pub fn needed_unlisted_capabilities(&self) -> &[u32] {
        &self.unlisted_capabilities
    }

    pub fn needed_extensions(&self) -> &[&'static str] {
        &self.extensions
    }
}
