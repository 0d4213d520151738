//! `llvm2spv._native`. The package around it, in `python/llvm2spv`, is the API.

use std::ffi::OsString;

use llvm2spv::{Error, ErrorKind, LegalizeOptions, LinkOptions, Options, Warning};
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use pyo3::types::{PyBytes, PyDict};

#[global_allocator]
static ALLOCATOR: llvm2spv::internal::Allocator = llvm2spv::internal::Allocator;

/// An instance of a class of `llvm2spv.errors`. An error and a warning have the same parts, and no common trait.
macro_rules! instance {
    ($python:expr, $class:expr, $report:expr) => {{
        let parts = PyDict::new($python);
        parts.set_item("message", $report.message())?;
        parts.set_item("help", $report.help())?;
        parts.set_item("symbol", $report.symbol())?;
        parts.set_item("instruction", $report.instruction())?;
        parts.set_item("source_location", $report.source_location())?;
        parts.set_item("inputs", $report.inputs())?;
        let class = $python.import("llvm2spv.errors")?.getattr($class)?;
        class.call(($report.to_string(),), Some(&parts))
    }};
}

fn exception<'py>(python: Python<'py>, error: &Error) -> PyResult<Bound<'py, PyAny>> {
    let class = match error.kind() {
        ErrorKind::Invalid => "InvalidError",
        ErrorKind::Unsupported => "UnsupportedError",
        ErrorKind::Limit => "LimitError",
        _ => "Error",
    };
    instance!(python, class, error)
}

fn warning<'py>(python: Python<'py>, warning: &Warning) -> PyResult<Bound<'py, PyAny>> {
    instance!(python, "TranslationWarning", warning)
}

/// Does `work` while other Python threads run.
fn detached<T: Send>(
    python: Python,
    work: impl FnOnce() -> Result<T, Error> + Send,
) -> PyResult<T> {
    python
        .detach(work)
        .or_else(|error| Err(PyErr::from_value(exception(python, &error)?)))
}

fn bytes_of(words: &[u32]) -> Vec<u8> {
    words.iter().flat_map(|word| word.to_ne_bytes()).collect()
}

fn contents<'a>(inputs: &'a [Bound<PyBytes>]) -> Vec<&'a [u8]> {
    inputs.iter().map(PyBytesMethods::as_bytes).collect()
}

#[pyfunction]
fn translate<'py>(
    python: Python<'py>,
    inputs: Vec<Bound<'py, PyBytes>>,
    settings: Vec<(String, String)>,
) -> PyResult<(Vec<u8>, Vec<Bound<'py, PyAny>>)> {
    let mut options = Options::new();
    for (name, value) in settings {
        options = options
            .set(&name.replace('_', "-"), &value)
            .map_err(|error| PyValueError::new_err(format!("{name}={value}: {error}")))?;
    }
    let inputs = contents(&inputs);
    let translated = detached(python, || llvm2spv::translate_several(&inputs, &options))?;
    let warnings = translated.warnings.iter().map(|each| warning(python, each));
    Ok((
        bytes_of(&translated.words),
        warnings.collect::<PyResult<_>>()?,
    ))
}

#[pyfunction]
fn link(
    python: Python,
    modules: Vec<Bound<PyBytes>>,
    create_library: bool,
    allow_partial_linkage: bool,
) -> PyResult<Vec<u8>> {
    let mut options = LinkOptions::default();
    options.create_library = create_library;
    options.allow_partial_linkage = allow_partial_linkage;
    let modules = contents(&modules);
    detached(python, || {
        Ok(bytes_of(&llvm2spv::link(&modules, &options)?))
    })
}

#[pyfunction]
fn legalize(python: Python, module: &[u8], keep_builtin_blocks: bool) -> PyResult<Vec<u8>> {
    let mut options = LegalizeOptions::default();
    options.keep_builtin_blocks = keep_builtin_blocks;
    detached(python, || {
        Ok(bytes_of(&llvm2spv::legalize(module, &options)?.words))
    })
}

#[pyfunction]
fn disassemble(python: Python, module: &[u8]) -> PyResult<String> {
    detached(python, || {
        llvm2spv::disassemble(&llvm2spv::words_from_bytes(module)?)
    })
}

#[pyfunction]
fn reflect(python: Python, module: &[u8]) -> PyResult<String> {
    detached(python, || {
        Ok(llvm2spv::reflect(&llvm2spv::words_from_bytes(module)?)?.to_json())
    })
}

#[pyfunction]
fn run_command(words: Vec<OsString>) {
    llvm2spv::internal::run_command(words)
}

#[pymodule]
mod _native {
    #[pymodule_export]
    use super::{disassemble, legalize, link, reflect, run_command, translate};

    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");
}
