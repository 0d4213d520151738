//! Link settings that keep start-up short: no C++ runtime to load, no relocations to apply and no constructors to run.

use std::env;

const SCRIPT: &str = "src/constructors.ld";

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    println!("cargo::rerun-if-changed={SCRIPT}");
    // Cargo.toml leaves inkwell out for the same targets.
    if setting("CARGO_CFG_TARGET_FAMILY").contains("wasm") {
        println!("cargo::rustc-cfg=llvm2spv_no_llvm");
    }
    if setting("CARGO_CFG_TARGET_OS") != "linux" {
        return;
    }
    println!("cargo::rustc-link-arg-bins=-no-pie");
    if env::var_os("CARGO_CFG_LLVM2SPV_NO_LLVM").is_some() {
        return;
    }
    println!("cargo::rustc-link-lib=static:-bundle=stdc++");
    println!("cargo::rustc-link-lib=static:-bundle=gcc_eh");
    // Shared libraries that are named but not needed would otherwise keep a megabyte of C++ runtime exported.
    println!("cargo::rustc-link-arg-bins=-Wl,--exclude-libs,ALL");
    if linker_takes_scripts() {
        let root = setting("CARGO_MANIFEST_DIR");
        println!("cargo::rustc-link-arg-bins=-T{root}/{SCRIPT}");
        println!("cargo::rustc-cfg=defers_constructors");
    }
}

/// GNU ld and lld can add to their built-in script. gold, mold and wild cannot.
fn linker_takes_scripts() -> bool {
    let choices = ["CARGO_ENCODED_RUSTFLAGS", "RUSTC_LINKER", "MOLD_PATH"]
        .map(setting)
        .concat();
    !["gold", "mold", "wild"]
        .iter()
        .any(|name| choices.contains(name))
}

fn setting(name: &str) -> String {
    env::var(name).unwrap_or_default()
}
