//! Random graphs of types, sent through the type map as typed-pointer IR.

use std::collections::{HashMap, HashSet};

use rspirv::dr::{Instruction, Operand};
use rspirv::spirv::{Op, StorageClass};

#[derive(Clone, Debug)]
enum Shape {
    Int(u32),
    Array(u32, Box<Shape>),
    Pointer(usize, Box<Shape>),
    Struct(usize),
}

const SPACES: [StorageClass; 5] = [
    StorageClass::Function,
    StorageClass::CrossWorkgroup,
    StorageClass::UniformConstant,
    StorageClass::Workgroup,
    StorageClass::Generic,
];

impl Shape {
    /// Only structs before `owner` occur other than directly behind a pointer, so SPIR-V can spell every cycle.
    fn random(rng: &mut fastrand::Rng, owner: usize, count: usize, depth: u32) -> Self {
        match rng.u32(0..if depth == 0 { 4 } else { 6 }) {
            0 => Self::Int(8 << rng.u32(0..4)),
            1 if owner > 0 => Self::Struct(rng.usize(..owner)),
            1..=3 => Self::Pointer(
                rng.usize(..SPACES.len()),
                Box::new(Self::Struct(rng.usize(..count))),
            ),
            4 => Self::Array(
                rng.u32(1..3),
                Box::new(Self::random(rng, owner, count, depth - 1)),
            ),
            _ => Self::Pointer(
                rng.usize(..SPACES.len()),
                Box::new(Self::random(rng, owner, count, depth - 1)),
            ),
        }
    }

    fn text(&self) -> String {
        match self {
            Self::Int(bits) => format!("i{bits}"),
            Self::Array(len, element) => format!("[{len} x {}]", element.text()),
            Self::Pointer(space, pointee) => format!("{} addrspace({space})*", pointee.text()),
            Self::Struct(index) => format!("%s{index}"),
        }
    }
}

fn list(shapes: &[Shape]) -> String {
    shapes
        .iter()
        .map(Shape::text)
        .collect::<Vec<_>>()
        .join(", ")
}

fn parts(instruction: &Instruction) -> Vec<u32> {
    instruction
        .operands
        .iter()
        .filter_map(Operand::id_ref_any)
        .collect()
}

struct Declarations<'a> {
    by_id: HashMap<u32, &'a Instruction>,
    structs: &'a [Vec<Shape>],
    struct_ids: HashMap<usize, u32>,
}

impl Declarations<'_> {
    fn assert_matches(&mut self, id: u32, shape: &Shape) {
        let declaration = self.by_id[&id];
        let (opcode, parts) = (declaration.class.opcode, parts(declaration));
        match shape {
            Shape::Int(bits) => {
                assert_eq!(
                    (opcode, &declaration.operands[0]),
                    (Op::TypeInt, &Operand::LiteralBit32(*bits))
                )
            }
            Shape::Array(len, element) => {
                assert_eq!(
                    (opcode, &self.by_id[&parts[1]].operands[0]),
                    (Op::TypeArray, &Operand::LiteralBit32(*len))
                );
                self.assert_matches(parts[0], element);
            }
            Shape::Pointer(space, pointee) => {
                assert_eq!(
                    (opcode, &declaration.operands[0]),
                    (Op::TypePointer, &Operand::StorageClass(SPACES[*space]))
                );
                self.assert_matches(parts[0], pointee);
            }
            Shape::Struct(index) => match self.struct_ids.insert(*index, id) {
                Some(earlier) => assert_eq!(earlier, id, "a struct is declared twice"),
                None => {
                    assert_eq!(
                        (opcode, parts.len()),
                        (Op::TypeStruct, self.structs[*index].len())
                    );
                    parts
                        .iter()
                        .zip(&self.structs[*index])
                        .for_each(|(&id, shape)| self.assert_matches(id, shape));
                }
            },
        }
    }

    fn is_on_cycle(&self, start: u32) -> bool {
        let (mut seen, mut pending) = (HashSet::new(), parts(self.by_id[&start]));
        while let Some(id) = pending.pop() {
            if seen.insert(id) {
                pending.extend(parts(self.by_id[&id]));
            }
        }
        seen.contains(&start)
    }
}

/// Returns how many pointers were forwarded.
fn check(seed: u64) -> usize {
    let mut rng = fastrand::Rng::with_seed(seed);
    let count = rng.usize(1..7);
    let mut shapes = |owner| {
        (0..rng.usize(1..5))
            .map(|_| Shape::random(&mut rng, owner, count, 3))
            .collect::<Vec<_>>()
    };
    let structs: Vec<Vec<Shape>> = (0..count).map(&mut shapes).collect();
    let parameters = shapes(count);
    let mut text = "target datalayout = \"e-i64:64\"\ntarget triple = \"spir64\"\n".to_owned();
    text.extend(
        structs
            .iter()
            .enumerate()
            .map(|(index, members)| format!("%s{index} = type {{ {} }}\n", list(members))),
    );
    text += &format!(
        "define spir_func void @f({}) {{\n  ret void\n}}\n",
        list(&parameters)
    );
    println!("seed {seed}:\n{text}");

    let words = llvm2spv::translate(text.as_bytes(), &llvm2spv::Options::new()).unwrap();
    let module = rspirv::dr::load_words(&words).unwrap();
    let by_id = module
        .types_global_values
        .iter()
        .filter_map(|each| Some((each.result_id?, each)))
        .collect();
    let mut declarations = Declarations {
        by_id,
        structs: &structs,
        struct_ids: HashMap::new(),
    };
    assert_eq!(module.functions[0].parameters.len(), parameters.len());
    for (parameter, shape) in module.functions[0].parameters.iter().zip(&parameters) {
        declarations.assert_matches(parameter.result_type.unwrap(), shape);
    }

    let (mut declared, mut forwarded, mut keys) = (HashSet::new(), HashSet::new(), HashSet::new());
    for instruction in &module.types_global_values {
        let (opcode, parts) = (instruction.class.opcode, parts(instruction));
        if opcode == Op::TypeForwardPointer {
            assert!(!declared.contains(&parts[0]) && forwarded.insert(parts[0]));
            assert!(declarations.is_on_cycle(parts[0]));
            let pointee = self::parts(declarations.by_id[&parts[0]])[0];
            assert_eq!(declarations.by_id[&pointee].class.opcode, Op::TypeStruct);
            continue;
        }
        assert!(
            parts
                .iter()
                .all(|id| declared.contains(id) || forwarded.contains(id)),
            "a part comes too late"
        );
        let key = format!(
            "{opcode:?} {:?} {:?}",
            instruction.result_type, instruction.operands
        );
        assert!(
            opcode == Op::TypeStruct || keys.insert(key),
            "a type is declared twice"
        );
        declared.insert(instruction.result_id.unwrap());
    }
    forwarded.len()
}

#[test]
fn every_graph_is_declared_exactly_once() {
    assert!((0..500).map(check).sum::<usize>() > 500);
}
