//! What a translation leaves out or changes, where that may matter to the user.
//!
//! A stage adds to `Module::warnings`, and records only a [`Site`], as it does for an error.

use std::fmt;

use crate::error::Error;
use crate::ir::Site;
use crate::limits;

/// Something in the input that the module does not carry, and that may have mattered.
///
/// It is reported once for each kind, with the first place where it was found.
#[derive(Clone, Debug)]
pub struct Warning(pub(crate) Error);

impl Warning {
    /// The message is the kind: it says what is lost, and leaves out where.
    #[cold]
    pub(crate) fn new(message: impl Into<String>) -> Self {
        Self(Error::unsupported(message))
    }

    pub(crate) fn with_help(self, help: impl Into<String>) -> Self {
        Self(self.0.with_help(help))
    }

    pub(crate) fn at(self, site: Site) -> Self {
        Self(self.0.at(site))
    }

    /// Which of the modules given to `translate_several` it is about, by position.
    pub fn inputs(&self) -> &[usize] {
        self.0.inputs()
    }

    /// What is lost, on one line and without the place.
    pub fn message(&self) -> &str {
        self.0.message()
    }

    /// What the user can do about it.
    pub fn help(&self) -> Option<&str> {
        self.0.help()
    }

    /// The name of the function or global variable that it is about.
    pub fn symbol(&self) -> Option<&str> {
        self.0.symbol()
    }

    /// The instruction that it is about, in LLVM's syntax, without attributes and metadata.
    pub fn instruction(&self) -> Option<&str> {
        self.0.instruction()
    }

    /// `FILE:LINE:COLUMN` in the source, when the input has debug info.
    pub fn source_location(&self) -> Option<&str> {
        self.0.source_location()
    }
}

impl fmt::Display for Warning {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

/// The first warning of each kind, in the order in which they arose.
#[derive(Clone, Debug, Default)]
pub struct Warnings(Vec<Warning>);

impl Warnings {
    #[cold]
    pub fn add(&mut self, warning: Warning) {
        let is_known = self.0.iter().any(|old| old.message() == warning.message());
        if !is_known && self.0.len() < limits::WARNINGS {
            self.0.push(warning);
        }
    }

    /// Follows a new numbering of the module. A warning about a symbol that is gone goes with it.
    pub fn renumber(&mut self, new_site: impl Fn(Site) -> Option<Site>) {
        let moved = |warning: Warning| match warning.0.site() {
            Some(site) => Some(Warning(warning.0.moved_to(new_site(site)?))),
            None => Some(warning),
        };
        self.0 = self.0.drain(..).filter_map(moved).collect();
    }
}

/// Threads and inputs add theirs in order, so that the same place is the first each time.
impl Extend<Warning> for Warnings {
    fn extend<I: IntoIterator<Item = Warning>>(&mut self, later: I) {
        later.into_iter().for_each(|warning| self.add(warning));
    }
}

impl IntoIterator for Warnings {
    type Item = Warning;
    type IntoIter = std::vec::IntoIter<Warning>;

    fn into_iter(self) -> Self::IntoIter {
        self.0.into_iter()
    }
}
