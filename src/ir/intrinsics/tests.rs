use super::*;
use crate::ir::{self, Space, TypeId, Types};

/// Types are spelled as in LLVM's names: `i32`, `v4f32`, `p0`. `i32+i1` is a struct, `void` also metadata.
fn parse_type(types: &mut Types, text: &str) -> TypeId {
    if text.contains('+') {
        let members: Vec<_> = text
            .split('+')
            .map(|member| parse_type(types, member))
            .collect();
        return types.tuple(&members);
    }
    let number = &text[1..];
    match text.as_bytes()[0] {
        _ if text == "void" => TypeId::VOID,
        b'i' => types.int(number.parse().unwrap()),
        b'f' => types.intern(ir::Type::Float(number.parse().unwrap())),
        b'p' => types.pointer(Space::from_number(number.parse().unwrap()).unwrap()),
        _ => {
            let (len, element) = number.split_at(number.find(char::is_alphabetic).unwrap());
            let element = parse_type(types, element);
            types.vector(element, len.parse().unwrap())
        }
    }
}

/// Declares `RESULT NAME PARAMETER... [...]`.
fn declare(text: &str) -> (Module, FunctionId) {
    let mut module = Module::new(64);
    let words: Vec<&str> = text.split(' ').filter(|&word| word != "...").collect();
    let signature = ir::Signature {
        result: parse_type(&mut module.types, words[0]),
        parameters: words[2..]
            .iter()
            .map(|word| parse_type(&mut module.types, word))
            .collect(),
        variadic: text.ends_with("..."),
    };
    let signature = module.types.function(signature);
    let function = Function::new(words[1].as_bytes().into(), signature, &module.types);
    let id = module.functions.push(function);
    (module, id)
}

fn check(text: &str) -> Result<(), String> {
    let (module, id) = declare(text);
    check_signature(&module, id)
}

fn named(name: &str) -> Option<Intrinsic> {
    let (module, id) = declare(&format!("void {name}"));
    Intrinsic::of(&module.functions[id])
}

#[test]
fn the_longest_name_before_the_types_counts() {
    let fixed_point = |overflow| {
        let operation = IntegerOp::FixedPoint(BinaryOp::Mul, Sign::Signed, overflow);
        Some(Intrinsic::Lanewise(Lanewise::Integer(operation)))
    };
    assert_eq!(named("llvm.smul.fix.i32"), fixed_point(Overflow::Wrap));
    assert_eq!(
        named("llvm.smul.fix.sat.v2i8"),
        fixed_point(Overflow::Saturate)
    );
    assert_eq!(named("llvm.trap"), Some(Intrinsic::Hint(HintOp::Trap)));
    assert_eq!(
        named("llvm.memcpy.element.unordered.atomic.p0.p0.i64"),
        None
    );
    assert_eq!(named("llvm.vp.load.ff.v4i32.p0"), None);
    assert_eq!(named("sqrt.f32"), None);
}

#[test]
fn other_functions_pass() {
    assert_eq!(check("i32 sqrt p0 ..."), Ok(()));
    assert_eq!(check("i32 llvm.vendor.thing p0 ..."), Ok(()));
}

/// Each is also broken in every place: a result or an argument of a foreign type, one argument more
/// or fewer, and a variadic end.
#[test]
fn right_declarations_pass_and_their_mutants_fail() {
    for text in [
        "f32 llvm.sqrt.f32 f32",
        "v3f16 llvm.fma.v3f16 v3f16 v3f16 v3f16",
        "v2f64 llvm.powi.v2f64.i16 v2f64 i16",
        "v2f64 llvm.ldexp.v2f64.v2i32 v2f64 v2i32",
        "v2f32+v2i16 llvm.frexp.v2f32.v2i16 v2f32",
        "v4i1 llvm.is.fpclass.v4f32 v4f32 i32",
        "f16 llvm.fptrunc.round.f16.f32 f32 void",
        "i129 llvm.abs.i129 i129 i1",
        "i2 llvm.scmp.i2.i64 i64 i64",
        "v2i8+v2i1 llvm.umul.with.overflow.v2i8 v2i8 v2i8",
        "i48 llvm.bswap.i48 i48",
        "void llvm.memcpy.p1.p0.i32 p1 p0 i32 i1",
        "v2p1 llvm.ptrmask.v2p1.v2i64 v2p1 v2i64",
        "i64 llvm.objectsize.i64.p0 p0 i1 i1 i1",
        "f32 llvm.vector.reduce.fadd.v4f32 f32 v4f32",
        "f32 llvm.vector.reduce.fmax.v4f32 v4f32",
        "v2i32 llvm.vector.partial.reduce.add.v2i32.v8i32 v2i32 v8i32",
        "v6i8 llvm.vector.interleave3.v6i8 v2i8 v2i8 v2i8",
        "v3i8+v3i8 llvm.vector.deinterleave2.v6i8 v6i8",
        "v8f32 llvm.vector.insert.v8f32.v2f32 v8f32 v2f32 i64",
        "v8i1 llvm.get.active.lane.mask.v8i1.i64 i64 i64",
        "v4i32 llvm.masked.gather.v4i32.v4p1 v4p1 v4i1 v4i32",
        "void llvm.experimental.vector.histogram.umax.v4p0.i32 v4p0 i32 v4i1",
        "v4f32 llvm.matrix.multiply.v4f32.v6f32.v6f32 v6f32 v6f32 i32 i32 i32",
        "v4i8 llvm.vp.trunc.v4i8.v4i32 v4i32 v4i1 i32",
        "v4i1 llvm.vp.icmp.v4p0 v4p0 v4p0 void v4i1 i32",
        "i32 llvm.vp.reduce.smax.v4i32 i32 v4i32 v4i1 i32",
        "v4p0 llvm.vp.select.v4p0 v4i1 v4p0 v4p0 i32",
        "v4i32 llvm.vp.load.v4i32.p1 p1 v4i1 i32",
        "f64 llvm.experimental.constrained.fpext.f64.f32 f32 void",
    ] {
        assert_eq!(check(text), Ok(()));
        let words: Vec<&str> = text.split(' ').collect();
        let mut mutants = vec![
            format!("{text} i32"),
            format!("{text} ..."),
            words[..words.len() - 1].join(" "),
        ];
        for index in (0..words.len()).filter(|&index| index != 1) {
            let mut mutant = words.clone();
            mutant[index] = "f64+p3+f64";
            mutants.push(mutant.join(" "));
        }
        for mutant in mutants {
            assert!(check(&mutant).is_err(), "{mutant}");
        }
    }
}

#[test]
fn optional_and_unused_arguments_pass() {
    for text in [
        "f32 llvm.experimental.constrained.fadd.f32 f32 f32 void void",
        "f32 llvm.experimental.constrained.maxnum.f32 f32 f32 void",
        "f32 llvm.experimental.constrained.sitofp.f32.i8 i8 void void",
        "p1 llvm.ptr.annotation.p1.p0 p1 p0 p0 i32 p0",
        "void llvm.fake.use ...",
    ] {
        assert_eq!(check(text), Ok(()));
    }
}

#[test]
fn errors_name_what_is_wrong() {
    for (text, error) in [
        ("f32 llvm.pow f32", "needs 2 arguments, and has 1"),
        ("f32 llvm.pow f32 f64", "argument 2"),
        ("i32 llvm.sqrt i32", "argument 1"),
        ("i24 llvm.bswap i24", "argument 1"),
        ("i32 llvm.lround v2f32", "its result"),
        ("v2f32 llvm.ldexp v2f32 v3i32", "argument 2"),
        ("i32+i8 llvm.sadd.with.overflow i32 i32", "its result"),
        ("p1 llvm.ssa.copy p0", "its result"),
        ("i32 llvm.vector.reduce.add i32", "argument 1"),
        ("v4i8 llvm.vector.interleave3 v2i8 v2i8 v2i8", "its result"),
        ("v2i8+v2i8 llvm.vector.deinterleave2 v6i8", "its result"),
        (
            "v2i8 llvm.vector.partial.reduce.add v2i8 v3i8",
            "argument 2",
        ),
        ("v2i8 llvm.vector.extract v4i16 i64", "its result"),
        ("v4i8 llvm.masked.load p0 v2i1 v4i8", "argument 2"),
        ("v2i8 llvm.vp.zext v2i16 v2i1 i32", "its result"),
        ("i8 llvm.vp.add i8 i8 i1 i32", "argument 3"),
    ] {
        let message = check(text).unwrap_err();
        assert!(message.starts_with("the intrinsic @llvm."), "{message}");
        assert!(message.ends_with(error), "{text}: {message}");
    }
}
