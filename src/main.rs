//! The `llvm2spv` command.

mod cli;

fn main() {
    cli::main()
}
