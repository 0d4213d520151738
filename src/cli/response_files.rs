//! `@FILE`, which stands for the words in that file, as it does for LLVM's tools.

use std::ffi::OsString;
use std::path::PathBuf;

use super::failure::Failure;
use super::input::Input;
use super::system;

/// Files may name each other, even in a ring.
const MAX_FILES: usize = 1000;

/// A word stays as it is if it names no file, or is for clang.
pub fn expand(mut words: Vec<OsString>) -> Result<Vec<OsString>, Failure> {
    let (mut position, mut files) = (1, 0);
    while let Some(word) = words.get(position).filter(|word| *word != "--") {
        let path = word.as_encoded_bytes().strip_prefix(b"@");
        let path = path.map(|name| PathBuf::from(system::os_string(name)));
        let Some(path) = path.filter(|path| path.exists()) else {
            position += 1;
            continue;
        };
        let file = Input::read(&path)?;
        files += 1;
        if files > MAX_FILES {
            return Err(Failure::usage(format_args!(
                "{}: more than {MAX_FILES} response files; does one name itself?",
                file.name
            )));
        }
        words.splice(position..=position, words_in(&file)?);
    }
    Ok(words)
}

fn words_in(file: &Input) -> Result<impl Iterator<Item = OsString> + use<>, Failure> {
    let text = file.bytes.strip_prefix(b"\xEF\xBB\xBF");
    let mut text = text.unwrap_or(&file.bytes).to_vec();
    text.retain(|&byte| byte != b'\r');
    match shlex::bytes::split(&text) {
        Some(words) => Ok(words.into_iter().map(|word| system::os_string(&word))),
        None => Err(Failure::usage(format_args!(
            "{}: the file ends inside quotes, or in a backslash",
            file.name
        ))),
    }
}
