//! Names the library, so that a program linked against a path to it finds it by name at run time.

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    println!("cargo::rustc-link-arg-cdylib=-Wl,-soname,libllvm2spv.so");
}
