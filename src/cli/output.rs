//! Writing a result: to a stream as it is, and to a file all at once or not at all.

use std::fs::{self, File, Permissions};
use std::io::{self, ErrorKind, IsTerminal, Write};
use std::path::{Path, PathBuf};

use clap::{Arg, ArgAction, ArgMatches, value_parser};

use super::failure::Failure;
use super::streams::{self, is_standard_output, names_descriptor};
use super::system;

/// `-o` and `-S`.
pub fn arguments() -> [Arg; 2] {
    [
        path_argument(),
        Arg::new("assembly")
            .short('S')
            .long("spirv-tools-dis")
            .alias("spirv-text")
            .action(ArgAction::SetTrue)
            .help("Write assembly, to standard output unless -o is given"),
    ]
}

pub fn path_argument() -> Arg {
    Arg::new("output")
        .short('o')
        .long("output")
        .value_name("FILE")
        .value_parser(value_parser!(PathBuf))
        .help("Write to FILE, or to standard output for -")
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Format {
    Binary,
    Assembly,
}

impl Format {
    pub fn of(matches: &ArgMatches) -> Self {
        if matches.get_flag("assembly") {
            Self::Assembly
        } else {
            Self::Binary
        }
    }

    pub fn extension(self) -> &'static str {
        match self {
            Self::Binary => "spv",
            Self::Assembly => "spvasm",
        }
    }
}

/// Where a module goes, and in which form.
pub struct Output {
    pub path: PathBuf,
    pub format: Format,
}

impl Output {
    /// `default` is where binary output goes without `-o`.
    pub fn new(matches: &ArgMatches, default: &Path) -> Result<Self, Failure> {
        let format = Format::of(matches);
        let path = match (matches.get_one::<PathBuf>("output"), format) {
            (Some(path), _) => path.clone(),
            (None, Format::Assembly) => PathBuf::from("-"),
            (None, Format::Binary) => default.to_owned(),
        };
        if format == Format::Binary && is_standard_output(&path) && io::stdout().is_terminal() {
            return Err(Failure::usage(
                "will not write binary SPIR-V to a terminal; use -o FILE, or -S for assembly",
            ));
        }
        Ok(Self { path, format })
    }

    pub fn write(&self, words: &[u32]) -> Result<(), Failure> {
        match self.format {
            Format::Assembly => write(&self.path, crate::disassemble(words)?.as_bytes()),
            Format::Binary => write(&self.path, bytemuck::cast_slice(words)),
        }
    }
}

/// Writes to a file, a device or a pipe, or to standard output for `-`.
pub fn write(path: &Path, bytes: &[u8]) -> Result<(), Failure> {
    let (name, outcome) = if is_standard_output(path) {
        ("<stdout>".into(), streams::write_all(io::stdout(), bytes))
    } else {
        (path.to_string_lossy(), write_path(path, bytes))
    };
    match outcome {
        Ok(()) => Ok(()),
        // A reader that stops early, such as `head`, has what it wanted.
        Err(error) if error.kind() == ErrorKind::BrokenPipe => Ok(()),
        Err(error) => Err(Failure::in_file(
            &name,
            format_args!("cannot write: {error}"),
        )),
    }
}

fn write_path(path: &Path, bytes: &[u8]) -> io::Result<()> {
    let target = follow_links(path);
    // Whoever opened the descriptor would not see a file that was put in its place.
    if names_descriptor(&target) {
        return streams::write_all(File::create(path)?, bytes);
    }
    // Opening what is there proves that we may write to it, and changes nothing.
    let mut existing = match File::options().append(true).open(path) {
        Err(error) if error.kind() == ErrorKind::NotFound => return replace(&target, None, bytes),
        opened => opened?,
    };
    let metadata = existing.metadata()?;
    if !metadata.is_file() {
        return existing.write_all(bytes);
    }
    // Windows does not replace a file that is open.
    drop(existing);
    replace(&target, Some(metadata.permissions()), bytes)
}

/// Unlike `fs::canonicalize`, this follows a link to a file that does not exist yet.
fn follow_links(path: &Path) -> PathBuf {
    const MAX_LINKS: usize = 40;
    let mut path = path.to_owned();
    for _ in 0..MAX_LINKS {
        match fs::read_link(&path) {
            Ok(target) if !names_descriptor(&path) => path.set_file_name(target),
            _ => break,
        }
    }
    path
}

/// There is no `fsync`: it would cost more than the translation, and a build product can be made again.
fn replace(path: &Path, permissions: Option<Permissions>, bytes: &[u8]) -> io::Result<()> {
    let folder = path.parent().unwrap_or(path);
    // Unlike `tempfile_in`, this keeps the temporary name, which would only puzzle the user, out of errors.
    let create = |path: &Path| system::create_new(path, permissions.as_ref());
    system::uninterrupted(|| {
        let mut unfinished = tempfile::Builder::new()
            .prefix(".llvm2spv-")
            .make_in(folder, create)?;
        if let Some(permissions) = &permissions {
            unfinished.as_file().set_permissions(permissions.clone())?;
            #[cfg(target_os = "linux")]
            system::allocate(unfinished.as_file(), bytes.len());
        }
        unfinished.as_file_mut().write_all(bytes)?;
        unfinished.persist(path)?;
        Ok(())
    })
}
