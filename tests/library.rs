//! What the library promises to a program that embeds it.

use std::{fs, thread};

use llvm2spv::{Error, Options, translate};

fn fixtures() -> Vec<Vec<u8>> {
    let names = [
        "list.clang14.ll",
        "tree.clang22-g.bc",
        "blur.clang14-g.bc",
        "blur.clang22.bc",
    ];
    names
        .map(|name| fs::read(format!("llvm-fixtures/{name}")).unwrap())
        .into()
}

fn translate_all(inputs: &[Vec<u8>]) -> Vec<Vec<u32>> {
    inputs
        .iter()
        .map(|input| translate(input, &Options::new()).unwrap())
        .collect()
}

#[test]
fn threads_translate_at_once_and_agree() {
    let inputs = fixtures();
    let results = thread::scope(|scope| {
        [(); 8]
            .map(|()| scope.spawn(|| translate_all(&inputs)))
            .map(|thread| thread.join().unwrap())
    });
    let expected = translate_all(&inputs);
    assert!(results.iter().all(|result| *result == expected));
}

#[test]
fn errors_and_options_cross_threads() {
    let options = Options::new();
    let outcome = thread::scope(|scope| {
        scope
            .spawn(|| translate(b"nonsense", &options))
            .join()
            .unwrap()
    });
    let boxed: Box<dyn std::error::Error + Send + Sync> = outcome.unwrap_err().into();
    assert_eq!(
        boxed.downcast_ref::<Error>().unwrap().kind(),
        llvm2spv::ErrorKind::Invalid
    );
}

#[cfg(feature = "llvm22")]
#[test]
fn a_module_in_memory_translates_like_its_bitcode_and_stays_as_it_was() {
    use llvm2spv::llvm22::{Context, Module};

    let path = "llvm-fixtures/tree.clang22-g.bc";
    let context = Context::create();
    let module = Module::parse_bitcode_from_path(path, &context).unwrap();
    let before = module.to_string();
    let words = llvm2spv::llvm22::translate(&module, &Options::new()).unwrap();
    assert_eq!(
        words,
        translate(&fs::read(path).unwrap(), &Options::new()).unwrap()
    );
    assert_eq!(module.to_string(), before);
}
