//! The `llvm2spv` command.

mod cli;

fn main() -> std::process::ExitCode {
    cli::main()
}
