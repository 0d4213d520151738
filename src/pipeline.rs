//! The stages of a translation, in order.

use crate::error::{Error, Result};
use crate::options::Options;

/// Told the name of each stage as it ends.
pub type Observer<'a> = &'a mut dyn FnMut(&'static str);

/// Translates one module of bitcode or text.
pub fn translate(_input: &[u8], _options: &Options, _observer: Observer) -> Result<Vec<u32>> {
    Err(Error::unsupported("translation is not implemented yet"))
}
