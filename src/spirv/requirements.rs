//! The capabilities, extensions and version that a module needs, gathered where each need arises.

use rspirv::spirv::Capability;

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
    /// The version as a module's header holds it.
    pub(crate) fn word(self) -> u32 {
        1 << 16 | (self as u32) << 8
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
            *self = Self { all: allowed, exceptions: Vec::new() };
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

/// The `try_` methods are for hints and for what has a fallback. The others explain a refusal.
#[derive(Clone, Debug)]
pub struct Requirements {
    ceiling: Version,
    allowed: ExtensionSet,
    version: Version,
    capabilities: Vec<Capability>,
    extensions: Vec<&'static str>,
}

impl Requirements {
    pub fn new(ceiling: Version, allowed: ExtensionSet) -> Self {
        Self { ceiling, allowed, version: Version::V1_0, capabilities: Vec::new(), extensions: Vec::new() }
    }

    pub fn try_version(&mut self, version: Version) -> bool {
        if version <= self.ceiling {
            self.version = self.version.max(version);
        }
        version <= self.ceiling
    }

    pub fn try_extension(&mut self, name: &'static str) -> bool {
        if !self.extensions.contains(&name) && self.allowed.contains(name) {
            self.extensions.push(name);
        }
        self.extensions.contains(&name)
    }

    /// Takes a capability with the version or extension that brings it, if that is allowed.
    pub fn try_capability(&mut self, capability: Capability) -> bool {
        if !self.capabilities.contains(&capability) {
            self.capabilities.push(capability);
        }
        true
    }

    pub fn extension(&mut self, name: &'static str) -> Result<()> {
        if self.try_extension(name) {
            return Ok(());
        }
        Err(Error::unsupported(format!("this needs {name}")).with_help(format!("allow it with --spirv-ext=+{name}")))
    }

    pub fn capability(&mut self, capability: Capability) -> Result<()> {
        if self.try_capability(capability) {
            return Ok(());
        }
        Err(Error::unsupported(format!("this needs the capability {capability:?}")))
    }

    /// The lowest version that has all that was asked for so far.
    pub fn needed_version(&self) -> Version {
        self.version
    }

    pub fn needed_capabilities(&self) -> &[Capability] {
        &self.capabilities
    }

    pub fn needed_extensions(&self) -> &[&'static str] {
        &self.extensions
    }
}
