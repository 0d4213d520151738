//! Writing a result: to a stream as it is, and to a file all at once or not at all.

use std::fs::{self, File, Permissions};
use std::io::{self, ErrorKind, IsTerminal, Write};
use std::os::fd::{AsFd, AsRawFd};
use std::os::unix::fs::{OpenOptionsExt, PermissionsExt};
use std::path::{Path, PathBuf};

use clap::{Arg, ArgAction, ArgMatches, value_parser};

use super::failure::Failure;
use super::input::is_standard_stream;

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
            Format::Assembly => write(&self.path, llvm2spv::disassemble(words)?.as_bytes()),
            Format::Binary => write(&self.path, bytemuck::cast_slice(words)),
        }
    }
}

/// Writes to a file, a device or a pipe, or to standard output for `-`.
pub fn write(path: &Path, bytes: &[u8]) -> Result<(), Failure> {
    let (name, outcome) = if is_standard_output(path) {
        ("<stdout>".into(), write_stdout(bytes))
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

fn is_standard_output(path: &Path) -> bool {
    is_standard_stream(path) || path == Path::new("/dev/stdout")
}

/// Bypasses the line buffering of `Stdout`.
fn write_stdout(bytes: &[u8]) -> io::Result<()> {
    File::from(io::stdout().as_fd().try_clone_to_owned()?).write_all(bytes)
}

fn write_path(path: &Path, bytes: &[u8]) -> io::Result<()> {
    let target = follow_links(path);
    // Opening what is there proves that we may write to it, and changes nothing.
    let mut existing = match File::options().append(true).open(path) {
        Err(error) if error.kind() == ErrorKind::NotFound => return replace(&target, None, bytes),
        opened => opened?,
    };
    let metadata = existing.metadata()?;
    if metadata.is_file() && !names_descriptor(&target) {
        replace(&target, Some(metadata.permissions()), bytes)
    } else {
        existing.write_all(bytes)
    }
}

/// Whoever opened the descriptor would not see a file that was put in its place.
fn names_descriptor(path: &Path) -> bool {
    path.starts_with("/dev/fd") || path.starts_with("/proc")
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

/// How the names of the files that a process has not finished writing begin.
pub fn unfinished_prefix(process: u32) -> String {
    format!(".llvm2spv-{process}-")
}

/// There is no `fsync`: it would cost more than the translation, and a build product can be made again.
fn replace(path: &Path, permissions: Option<Permissions>, bytes: &[u8]) -> io::Result<()> {
    let folder = path.parent().unwrap_or(path);
    let mode = permissions.as_ref().map_or(0o666, Permissions::mode);
    // Unlike `tempfile_in`, this keeps the temporary name, which would only puzzle the user, out of errors.
    let create = |path: &Path| {
        File::options()
            .write(true)
            .create_new(true)
            .mode(mode)
            .open(path)
    };
    let mut unfinished = tempfile::Builder::new()
        .prefix(&unfinished_prefix(std::process::id()))
        .make_in(folder, create)?;
    if let Some(permissions) = permissions {
        unfinished.as_file().set_permissions(permissions)?;
        allocate(unfinished.as_file(), bytes.len());
    }
    unfinished.as_file_mut().write_all(bytes)?;
    unfinished.persist(path)?;
    Ok(())
}

/// When a file whose blocks are not allocated yet replaces another, ext4 first writes it out. That takes milliseconds.
fn allocate(file: &File, len: usize) {
    // SAFETY: the descriptor is open. If the call fails, writing allocates as usual.
    unsafe { libc::fallocate(file.as_raw_fd(), 0, 0, len as libc::off_t) };
}
