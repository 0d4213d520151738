//! Random type graphs go through both readers, whole and damaged.

use std::fmt::Write as _;
use std::io::Write as _;
use std::process::{Command, Stdio};

use fastrand::Rng;
use hashbrown::HashMap;

use super::from_text;
use super::pointees::Pointees;
use crate::ir::{Module, Space, Subject, Type, TypeId, Types};
use crate::options::Options;
use crate::read::Source;
use crate::read::data_layout::DataLayout;
use crate::read::target::Target;
use crate::read::types::{Converter, NodeId, Nodes};

const HEADER: &str = "target datalayout = \"e-i64:64-v96:128\"\ntarget triple = \"spir64\"\n";

fn read(input: &[u8]) -> Module {
    Source::new(input, &Options::new())
        .unwrap()
        .read(&Default::default())
        .unwrap()
}

/// The types with pointees that the nodes stand for.
fn convert(
    types: &mut Types,
    nodes: &Nodes,
    wanted: impl Iterator<Item = NodeId>,
) -> Vec<Option<TypeId>> {
    let layout = DataLayout::parse(b"", &Target::parse(b"spir64").unwrap()).unwrap();
    let mut converter = Converter::new(nodes, &layout);
    let mut pointees = Pointees::new(types, &mut converter);
    wanted
        .map(|node| Some(pointees.convert(node)?.with_pointees))
        .collect()
}

fn assemble(text: &str) -> Vec<u8> {
    let mut child = Command::new("llvm-as-14")
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .spawn()
        .unwrap();
    child
        .stdin
        .take()
        .unwrap()
        .write_all(text.as_bytes())
        .unwrap();
    let output = child.wait_with_output().unwrap();
    assert!(output.status.success(), "llvm-as-14 refuses:\n{text}");
    output.stdout
}

fn wrap(bitcode: &[u8]) -> Vec<u8> {
    [
        [0x0B17_C0DE, 0, 20, bitcode.len() as u32, 0]
            .map(u32::to_le_bytes)
            .as_flattened(),
        bitcode,
    ]
    .concat()
}

fn struct_name(index: usize) -> String {
    if index.is_multiple_of(2) {
        format!("%\"struct.s{index}\"")
    } else {
        format!("%\"a *;{index}\"")
    }
}

/// Only the first `by_value` structs may be held by value, which rules out infinite ones.
fn random_type(rng: &mut Rng, structs: usize, by_value: usize, depth: u32) -> String {
    let part = |rng: &mut Rng| random_type(rng, structs, by_value, depth + 1);
    match rng.usize(..if depth < 4 { 9 } else { 2 }) {
        1 if by_value > 0 => struct_name(rng.usize(..by_value)),
        2 => format!("[{} x {}]", rng.u32(1..4), part(rng)),
        3 => format!("{{ {}, {} }}", part(rng), part(rng)),
        4 => format!("<{{ {}, {} }}>", part(rng), part(rng)),
        5.. => format!(
            "{} addrspace({})*",
            random_type(rng, structs, structs, depth + 1),
            rng.u32(..5)
        ),
        _ => rng
            .choice(["i8", "i32", "i64", "half", "double", "<3 x float>"])
            .unwrap()
            .into(),
    }
}

/// A module, and the type of each subject in it.
fn random_module(rng: &mut Rng) -> (String, HashMap<String, String>) {
    let structs = 30;
    let (mut definitions, mut text, mut expected) =
        (HEADER.to_owned(), String::new(), HashMap::new());
    for index in 0..structs {
        let name = struct_name(index);
        let [a, b, c] = [(); 3].map(|()| random_type(rng, structs, index, 1));
        let [global, result, first, second] =
            [(); 4].map(|()| random_type(rng, structs, structs, 0));
        let escaped_name = name.replace('*', "\\2A");
        writeln!(
            definitions,
            "{escaped_name} = type {{ {a}, ; not i8*, \"\r\n {b},{c} }}"
        )
        .unwrap();
        writeln!(
            text,
            "@g{index} = addrspace(1) global {global} zeroinitializer, section \"@x = global i8*\""
        )
        .unwrap();
        writeln!(text, "@keep{index} = global {name} undef").unwrap();
        writeln!(text, "define spir_func {result} @\"f {index}\"({first} %a, i8* byval(i8) align 1, {second}) {{")
            .unwrap();
        writeln!(text, "define:\r\n  ret {result} undef\r\n}}").unwrap();
        expected.extend(
            [a, b, c]
                .into_iter()
                .enumerate()
                .map(|(member, ty)| (format!("{name} {member}"), ty)),
        );
        let parameters = [first, "i8 addrspace(0)*".into(), second]
            .into_iter()
            .enumerate();
        expected.extend(parameters.map(|(parameter, ty)| (format!("f {index} {parameter}"), ty)));
        expected.extend([
            (format!("g{index}"), global),
            (format!("f {index}"), result),
        ]);
    }
    expected.retain(|_, ty| ty.contains(")*"));
    (definitions + &text, expected)
}

fn spell(types: &Types, ty: TypeId) -> String {
    match types[ty] {
        Type::Int(bits) => format!("i{bits}"),
        Type::Float(bits) => ["half", "float", "double"][bits as usize / 32].into(),
        Type::Pointer { space, pointee } => {
            let number = (0..)
                .find(|&number| Space::from_number(number) == Some(space))
                .unwrap();
            format!(
                "{} addrspace({number})*",
                pointee.map_or("?".into(), |pointee| spell(types, pointee))
            )
        }
        Type::Vector { element, len } => format!("<{len} x {}>", spell(types, element)),
        Type::Array { element, len, .. } => format!("[{len} x {}]", spell(types, element)),
        Type::Struct(id) => match &types[id].name {
            Some(name) => format!("%\"{}\"", str::from_utf8(name).unwrap()),
            None => {
                let parts: Vec<_> = types[id]
                    .members
                    .iter()
                    .map(|member| spell(types, member.ty))
                    .collect();
                let (open, close) = if types[id].packing == crate::ir::Packing::Packed {
                    ("<{", "}>")
                } else {
                    ("{", "}")
                };
                format!("{open} {} {close}", parts.join(", "))
            }
        },
        other => format!("{other:?}"),
    }
}

fn claims(module: &Module) -> HashMap<String, String> {
    let text = |name: &[u8]| String::from_utf8_lossy(name).into_owned();
    let subject = |subject| match subject {
        Subject::Parameter(id, index) => format!("{} {index}", text(&module.functions[id].name)),
        Subject::Result(id) => text(&module.functions[id].name),
        Subject::Global(id) => text(&module.globals[id].name),
        Subject::Member(owner, offset) => {
            format!(
                "{} {}",
                spell(&module.types, owner),
                module.types.part_at(owner, offset).unwrap().0
            )
        }
    };
    module
        .hints
        .claims
        .iter()
        .map(|claim| (subject(claim.subject), spell(&module.types, claim.ty)))
        .collect()
}

#[test]
fn claims_are_the_declared_types() {
    for seed in 0..8 {
        let (text, expected) = random_module(&mut Rng::with_seed(seed));
        let bitcode = assemble(&text);
        for input in [text.as_bytes(), &bitcode, &wrap(&bitcode)] {
            assert_eq!(claims(&read(input)), expected, "seed {seed}");
        }
    }
}

#[test]
fn damage_only_loses_hints() {
    let mut rng = Rng::with_seed(0);
    let original = random_module(&mut rng).0.into_bytes();
    let mut converted = 0;
    for _ in 0..150 {
        let mut input = original.clone();
        for _ in 0..rng.usize(1..8) {
            input[rng.usize(..original.len())] = original[rng.usize(..original.len())];
        }
        let nodes = from_text(&input).unwrap().nodes;
        converted += convert(&mut Types::new(64), &nodes, nodes.ids())
            .iter()
            .flatten()
            .count();
    }
    assert!(converted > 1000);
}

#[test]
fn opaque_pointers_declare_nothing() {
    assert!(from_text(b"; i8*\n/* i8* */ @x = global ptr null\n!0 = !{!\"float*\"}").is_none());
    let bitcode = std::fs::read("llvm-fixtures/tree.clang22.bc").unwrap();
    assert!(read(&bitcode).hints.claims.is_empty());
}

#[test]
fn a_long_chain_of_structs_takes_no_stack() {
    let length = 100_000;
    let mut text = format!("{HEADER}@first = global %s0* null\n%s{length} = type opaque\n");
    (0..length)
        .for_each(|index| writeln!(text, "%s{index} = type {{ %s{}* }}", index + 1).unwrap());
    assert_eq!(read(text.as_bytes()).hints.claims.len(), length + 1);
}

#[test]
fn deep_types_are_cut_short() {
    let deep = 100_000;
    let text = format!(
        "@a = global {}i8*\n@b = global i8{}",
        "[1 x ".repeat(deep),
        "*".repeat(deep)
    );
    let declarations = from_text(text.as_bytes()).unwrap();
    let mut types = Types::new(64);
    let variables = declarations.variables.iter().map(|variable| variable.ty);
    let [None, Some(stars)] = convert(&mut types, &declarations.nodes, variables)[..] else {
        panic!("only the pointer has a counterpart");
    };
    assert!(
        std::iter::successors(Some(stars), |&ty| types.pointee(ty)).count()
            <= crate::limits::NESTING as usize + 1
    );
}
