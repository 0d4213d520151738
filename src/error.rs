//! The one error type of the library.

use std::fmt;

use crate::ir::Site;

pub(crate) type Result<T, E = Error> = std::result::Result<T, E>;

/// Why an input was turned down.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ErrorKind {
    /// The input is damaged, or breaks the rules of its own format.
    Invalid,
    /// The input is sound, but SPIR-V cannot express it under the given options.
    Unsupported,
    /// The input passes one of the documented limits.
    Limit,
}

/// A refusal, with its cause and as much of its place as is known.
#[derive(Clone, Debug, thiserror::Error)]
#[error("{0}")]
pub struct Error(Box<Details>);

#[derive(Clone, Debug)]
struct Details {
    kind: ErrorKind,
    message: String,
    help: Option<String>,
    site: Option<Site>,
    place: Place,
    inputs: Vec<usize>,
    /// It tells of damaged bitcode, and does not say where yet.
    lacks_offset: bool,
}

/// A site in words. Stages record only the cheap [`Site`]; the pipeline spells it out on failure.
#[derive(Clone, Debug, Default)]
pub(crate) struct Place {
    pub symbol: Option<String>,
    pub instruction: Option<String>,
    pub source: Option<String>,
}

impl Error {
    fn new(kind: ErrorKind, message: String) -> Self {
        let place = Place::default();
        Self(Box::new(Details {
            kind,
            message,
            help: None,
            site: None,
            place,
            inputs: Vec::new(),
            lacks_offset: false,
        }))
    }

    pub(crate) fn invalid(message: impl Into<String>) -> Self {
        Self::new(ErrorKind::Invalid, message.into())
    }

    /// IR that breaks one of LLVM's own rules.
    #[cold]
    pub(crate) fn broken_rule(rule: &str) -> Self {
        Self::invalid(format!("invalid LLVM IR: {rule}"))
    }

    /// Bitcode that no writer makes. Whoever walks its block adds the place, with [`Self::at_bit`].
    #[cold]
    pub(crate) fn damaged(cause: impl Into<String>) -> Self {
        let mut error = Self::invalid(cause);
        error.0.lacks_offset = true;
        error
    }

    /// Records where in the bitcode damage was found. Any other error stays as it is.
    #[cold]
    pub(crate) fn at_bit(mut self, position: usize, block: &str) -> Self {
        if self.0.lacks_offset {
            let (byte, cause) = (position / 8, &self.0.message);
            self.0.message = format!("damaged bitcode at byte {byte}, in {block}: {cause}");
            self.0.lacks_offset = false;
        }
        self
    }

    pub(crate) fn unsupported(message: impl Into<String>) -> Self {
        Self::new(ErrorKind::Unsupported, message.into())
    }

    pub(crate) fn limit(message: impl Into<String>) -> Self {
        Self::new(ErrorKind::Limit, message.into())
    }

    pub(crate) fn with_help(mut self, help: impl Into<String>) -> Self {
        self.0.help = Some(help.into());
        self
    }

    /// Records where the error arose. The first site recorded, the innermost, stays.
    pub(crate) fn at(mut self, site: Site) -> Self {
        self.0.site.get_or_insert(site);
        self
    }

    /// Gives the error another site, as for another numbering of the module.
    pub(crate) fn moved_to(mut self, site: Site) -> Self {
        self.0.site = Some(site);
        self
    }

    pub(crate) fn site(&self) -> Option<Site> {
        self.0.site
    }

    pub(crate) fn with_place(mut self, place: Place) -> Self {
        self.0.place = place;
        self
    }

    pub(crate) fn in_input(mut self, index: usize) -> Self {
        self.0.inputs.push(index);
        self
    }

    /// Which of the modules given to `link` or `translate_several` are at fault, by position: one, or the two that disagree.
    pub fn inputs(&self) -> &[usize] {
        &self.0.inputs
    }

    /// The class of the error.
    pub fn kind(&self) -> ErrorKind {
        self.0.kind
    }

    /// The cause, on one line and without the place.
    pub fn message(&self) -> &str {
        &self.0.message
    }

    /// What the user can do about it.
    pub fn help(&self) -> Option<&str> {
        self.0.help.as_deref()
    }

    /// The name of the function or global variable at fault.
    pub fn symbol(&self) -> Option<&str> {
        self.0.place.symbol.as_deref()
    }

    /// The instruction at fault, in LLVM's syntax, without attributes and metadata.
    pub fn instruction(&self) -> Option<&str> {
        self.0.place.instruction.as_deref()
    }

    /// `FILE:LINE:COLUMN` in the source, when the input has debug info.
    pub fn source_location(&self) -> Option<&str> {
        self.0.place.source.as_deref()
    }
}

/// Ends in a colon and a space, unless nothing is known.
impl fmt::Display for Place {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Some(symbol) = &self.symbol else {
            return Ok(());
        };
        write!(f, "in @{symbol}")?;
        if let Some(instruction) = &self.instruction {
            write!(f, ", at `{instruction}`")?;
        }
        if let Some(source) = &self.source {
            write!(f, " ({source})")?;
        }
        f.write_str(": ")
    }
}

impl fmt::Display for Details {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}{}", self.place, self.message)?;
        match &self.help {
            Some(help) => write!(f, "; {help}"),
            None => Ok(()),
        }
    }
}
