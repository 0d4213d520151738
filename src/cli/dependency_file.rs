//! clang's `-MD` and `-MMD`. It would name their file and its rule after its own output, which is a pipe to us.

use std::ffi::OsString;
use std::path::Path;

use super::streams::names_descriptor;

const REQUESTS: [&str; 4] = [
    "-MD",
    "-MMD",
    "--write-dependencies",
    "--write-user-dependencies",
];

/// What to add to the user's flags for one of the inputs of `output`.
pub fn flags(
    given: &[&OsString],
    inputs: &[&Path],
    position: usize,
    output: &Path,
) -> Vec<OsString> {
    let has = |start: &str| {
        let mut flags = given.iter().map(|flag| flag.as_encoded_bytes());
        flags.any(|flag| flag.starts_with(start.as_bytes()))
    };
    let mut flags = Vec::new();
    if !REQUESTS.into_iter().any(has) {
        return flags;
    }
    let name = Path::new(inputs[0].file_name().unwrap_or_default());
    let target = if names_descriptor(output) || output == Path::new("/dev/null") {
        name.with_extension("spv")
    } else {
        output.to_owned()
    };
    if !has("-MF") {
        // The sources of one output must not share a file.
        let file = match inputs {
            [_] => target.with_extension("d"),
            _ => target.with_extension(format!("{position}.d")),
        };
        flags.extend(["-MF".into(), file.into()]);
    }
    if !has("-MT") && !has("-MQ") {
        flags.extend(["-MQ".into(), target.into()]);
    }
    flags
}
