//! Names the library, so that a program linked against a path to it finds it by name at run time.

use std::env;

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    // cargo-c gives it a name with a version.
    let is_installed = env::var_os("CARGO_FEATURE_CAPI").is_some();
    if env::var("CARGO_CFG_TARGET_OS").as_deref() == Ok("linux") && !is_installed {
        println!("cargo::rustc-link-arg-cdylib=-Wl,-soname,libllvm2spv.so");
    }
}
