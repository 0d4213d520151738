//! Link settings that keep start-up short: no C++ runtime to load and no relocations to apply.

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    if std::env::var("CARGO_CFG_TARGET_OS").as_deref() == Ok("linux") {
        println!("cargo::rustc-link-lib=static:-bundle=stdc++");
        println!("cargo::rustc-link-lib=static:-bundle=gcc_eh");
        println!("cargo::rustc-link-arg-bins=-no-pie");
        // Shared libraries that are named but not needed would otherwise keep a megabyte of C++ runtime exported.
        println!("cargo::rustc-link-arg-bins=-Wl,--exclude-libs,ALL");
    }
}
