//! Each test plants one fault in a sound module, and sees the verifier name it.

use super::Violation;
use crate::ir::{
    Access, BinaryOp, BlockId, Builder, CastOp, Flags, Function, IntPredicate, Member, Module, Op,
    Signature, Space, Stage, Struct, Type, TypeId, Value,
};
use crate::parallel::Threads;

/// A function of an `i32` and a global pointer, whose code `build` writes up to the return.
fn module(pointee: Option<TypeId>, build: impl FnOnce(&mut Builder, Value, Value)) -> Module {
    let mut module = Module::new(64);
    let pointer = module.types.intern(Type::Pointer {
        space: Space::Global,
        pointee,
    });
    let define = |builder: &mut Builder, parameters: &[Value]| {
        build(builder, parameters[0], parameters[1]);
        builder.finish(None)
    };
    module
        .define(
            b"f"[..].into(),
            TypeId::VOID,
            &[TypeId::I32, pointer],
            define,
        )
        .unwrap();
    module
}

fn verify(module: &Module, stage: Stage) -> Result<(), Violation> {
    super::verify(module, stage, Threads::Exactly(2))
}

#[track_caller]
fn assert_caught(module: &Module, stage: Stage, expected: &str) {
    let message = verify(module, stage).unwrap_err().to_string();
    assert!(message.contains(expected), "{message}");
}

/// Branches to a new block or round it. Returns the entry and that block, and leaves the builder where they join.
fn triangle(builder: &mut Builder, number: Value, fill: impl FnOnce(&mut Builder)) -> [BlockId; 2] {
    let (entry, side, join) = (
        builder.block,
        builder.body.add_block(),
        builder.body.add_block(),
    );
    let condition = builder.icmp_with(IntPredicate::Eq, number, 0);
    builder.push(
        Op::BranchIf,
        TypeId::VOID,
        &[condition, side.into(), join.into()],
    );
    builder.block = side;
    fill(builder);
    builder.push(Op::Branch, TypeId::VOID, &[join.into()]);
    builder.block = join;
    [entry, side]
}

#[test]
fn operands_of_different_types() {
    let module = module(None, |builder, number, pointer| {
        builder.binary(BinaryOp::Add, number, pointer);
    });
    assert_caught(
        &module,
        Stage::Read,
        "in @f, at `%2 = add i32, %0, ptr addrspace(1) %1`: the operands and the result",
    );
}

#[test]
fn use_that_is_not_dominated() {
    let module = module(None, |builder, number, pointer| {
        let mut sum = number;
        triangle(builder, number, |builder| {
            sum = builder.binary_with(BinaryOp::Add, number, 1)
        });
        builder.store(pointer, sum, 4, Flags::empty());
    });
    assert_caught(&module, Stage::Read, "a definition must dominate its uses");
}

#[test]
fn phi_that_lacks_a_predecessor() {
    let with_incoming = |count: usize| {
        module(None, |builder, number, _| {
            let [entry, side] = triangle(builder, number, |_| {});
            builder.push(
                Op::Phi,
                TypeId::I32,
                &[number, entry.into(), number, side.into()][..2 * count],
            );
        })
    };
    verify(&with_incoming(2), Stage::Normalize).unwrap();
    assert_caught(
        &with_incoming(1),
        Stage::Read,
        "one value for each predecessor",
    );
}

#[test]
fn terminator_in_the_middle() {
    let module = module(None, |builder, _, _| {
        builder.push(Op::Unreachable, TypeId::VOID, &[]);
    });
    assert_caught(&module, Stage::Read, "one terminator");
}

#[test]
fn intrinsic_with_another_signature() {
    let declared_with = |result: TypeId| {
        module(None, |builder, number, _| {
            let module = &mut *builder.module;
            let signature = module.types.function(Signature {
                result,
                parameters: vec![TypeId::I32],
                variadic: false,
            });
            let intrinsic = module.functions.push(Function::new(
                b"llvm.ctpop.i32"[..].into(),
                signature,
                &module.types,
            ));
            builder.call(intrinsic, &[number]);
        })
    };
    verify(&declared_with(TypeId::I32), Stage::Read).unwrap();
    assert_caught(
        &declared_with(TypeId::F32),
        Stage::Read,
        "the intrinsic @llvm.ctpop.i32 has the wrong type for its result",
    );
}

#[test]
fn what_normalize_should_have_rewritten() {
    type Plant = fn(&mut Builder, Value, Value);
    let plants: [(Plant, &str); 7] = [
        (
            |builder, _, _| {
                let one = builder.power_of_two(TypeId::F32, 0);
                builder.binary(BinaryOp::FRem, one, one);
            },
            "must be `fmod`",
        ),
        (
            |builder, _, pointer| {
                let generic = builder.module.types.pointer(Space::Generic);
                let null = builder.zero(generic);
                builder.cast(CastOp::Space, null, builder.type_of(pointer));
            },
            "the generic null may not be cast",
        ),
        (
            |builder, number, _| {
                let [_, side] = triangle(builder, number, |_| {});
                let exit = builder.body.add_block();
                let again = builder.icmp_with(IntPredicate::Eq, number, 1);
                builder.push(
                    Op::BranchIf,
                    TypeId::VOID,
                    &[again, side.into(), exit.into()],
                );
                builder.block = exit;
            },
            "a loop must have one entry",
        ),
        (
            |builder, number, _| _ = builder.push(Op::Freeze, TypeId::I32, &[number]),
            "should have removed",
        ),
        (
            |builder, _, pointer| _ = builder.icmp(IntPredicate::Eq, pointer, pointer),
            "pointers may not be compared",
        ),
        (
            |builder, _, pointer| _ = builder.load(TypeId::BOOL, pointer, 1, Flags::empty()),
            "hold no boolean",
        ),
        (
            |builder, _, pointer| {
                let odd = builder.module.types.int(24);
                builder.load(odd, pointer, 1, Flags::empty());
            },
            "types must be legal",
        ),
    ];
    for (plant, rule) in plants {
        let module = module(None, plant);
        verify(&module, Stage::Builtins).unwrap();
        assert_caught(&module, Stage::Normalize, rule);
    }
}

#[test]
fn parameter_that_infer_left_without_a_pointee() {
    let module = module(None, |_, _, _| {});
    verify(&module, Stage::Annotate).unwrap();
    assert_caught(&module, Stage::Infer, "a pointer must have a pointee");
}

#[test]
fn cycle_through_a_pointer_to_an_array() {
    let mut module = module(Some(TypeId::I32), |_, _, _| {});
    let types = &mut module.types;
    let members = vec![Member {
        ty: types.pointer(Space::Global),
        offset: 0,
    }];
    let node = types.add_struct(Struct {
        name: Some(b"Node"[..].into()),
        members,
        size: 8,
        ..Struct::default()
    });
    let Type::Struct(id) = types[node] else {
        unreachable!()
    };
    let pair = types.array(node, 2);
    let [to_node, to_pair] = [node, pair].map(|pointee| types.pointer_to(Space::Global, pointee));
    module.types.retype_member(id, 0, to_node);
    verify(&module, Stage::Infer).unwrap();
    module.types.retype_member(id, 0, to_pair);
    assert_caught(&module, Stage::Infer, "a pointer directly to a struct");
}

#[test]
fn access_that_address_left_without_its_cast() {
    let module = module(Some(TypeId::F32), |builder, number, pointer| {
        builder.push(
            Op::Store(Access {
                align: 4,
                tag: None,
            }),
            TypeId::VOID,
            &[pointer, number],
        );
    });
    verify(&module, Stage::Infer).unwrap();
    assert_caught(
        &module,
        Stage::Address,
        "store float addrspace(1)* %1, i32 %0",
    );
}

#[test]
fn chain_into_a_scalar() {
    let with_indices = |count: usize| {
        module(Some(TypeId::F32), |builder, number, pointer| {
            builder.push(
                Op::Chain,
                builder.type_of(pointer),
                &[pointer, number, number][..=count],
            );
        })
    };
    verify(&with_indices(1), Stage::Address).unwrap();
    assert_caught(
        &with_indices(2),
        Stage::Address,
        "the types that the operation takes",
    );
}

#[test]
fn index_that_may_leave_its_array() {
    let indexed = |mask: i64, moves: bool| {
        let mut module = Module::new(64);
        let row = module.types.array(TypeId::I32, 4);
        let [rows, element] =
            [row, TypeId::I32].map(|ty| module.types.pointer_to(Space::Global, ty));
        let define = |builder: &mut Builder, parameters: &[Value]| {
            let index = builder.binary_with(BinaryOp::And, parameters[0], mask);
            let mut pointer =
                builder.push(Op::Chain, element, &[parameters[1], parameters[0], index]);
            if moves {
                pointer = builder.push(Op::Chain, element, &[pointer, index]);
            }
            builder.store(pointer, index, 4, Flags::empty());
            builder.finish(None)
        };
        module
            .define(b"f"[..].into(), TypeId::VOID, &[TypeId::I32, rows], define)
            .unwrap();
        module
    };
    verify(&indexed(3, false), Stage::Address).unwrap();
    assert_caught(
        &indexed(7, false),
        Stage::Address,
        "proven to stay inside its array",
    );
    assert_caught(&indexed(3, true), Stage::Address, "may not be moved");
}
