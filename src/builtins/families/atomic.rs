//! The atomics of OpenCL C 1.x, and those of C11.

use super::prelude::*;
use crate::builtins::memory_model::{Orders, READ, READ_WRITE, RELAXED, WRITE};
use crate::ir::{Builder, CastOp, Flags, IntPredicate, Name, Operands, RmwOp, Space};

const WORDS: Class = Class::of(&[TypeId::I32, TypeId::I64]).scalars();
const VALUES: Class = Class::of(&[
    TypeId::I32,
    TypeId::I64,
    TypeId::F16,
    TypeId::F32,
    TypeId::F64,
])
.scalars();
const COMPARED: Class = Class::of(&[TypeId::I32, TypeId::I64, TypeId::F32, TypeId::F64]).scalars();
const UPDATE: &[Slot] = &[T, To(&T), T, INT, INT];

pub static ROWS: &[Row] = &[
    row(
        "atom{,ic}_{add,sub,min,max,and,or,xor}",
        &[T, To(&T), T],
        |c| relaxed(c, integer_op(c, 1)),
    )
    .over(WORDS),
    row("atom{,ic}_xchg", &[T, To(&T), T], |c| {
        relaxed(c, Spv::AtomicExchange)
    })
    .over(COMPARED),
    row("atom{,ic}_inc", &[T, To(&T)], |c| {
        relaxed(c, Spv::AtomicIIncrement)
    })
    .over(WORDS),
    row("atom{,ic}_dec", &[T, To(&T)], |c| {
        relaxed(c, Spv::AtomicIDecrement)
    })
    .over(WORDS),
    row(
        "atom{,ic}_cmpxchg",
        &[T, To(&T), T, T],
        relaxed_compare_exchange,
    )
    .over(WORDS),
    row("atomic_init", &[Void, Pointer, T], initialize).over(VALUES),
    row("atomic_load{,_explicit}", &[T, To(&T), INT, INT], |c| {
        ordered(c, Spv::AtomicLoad, 1, &READ)
    })
    .over(VALUES)
    .optional(2),
    row(
        "atomic_store{,_explicit}",
        &[Void, To(&T), T, INT, INT],
        |c| ordered(c, Spv::AtomicStore, 2, &WRITE),
    )
    .over(VALUES)
    .optional(2),
    row("atomic_exchange{,_explicit}", UPDATE, |c| {
        ordered(c, Spv::AtomicExchange, 2, &READ_WRITE)
    })
    .over(VALUES)
    .optional(2),
    row(
        "atomic_fetch_{add,sub,min,max,and,or,xor}{,_explicit}",
        UPDATE,
        fetch_integer,
    )
    .over(WORDS)
    .optional(2),
    row(
        "atomic_fetch_{add,sub,min,max}{,_explicit}",
        &[T, Pointer, T, INT, INT],
        fetch_float,
    )
    .over(FLOATS.scalars())
    .optional(2),
    row(
        "atomic_compare_exchange_{strong,weak}{,_explicit}",
        &[Predicate, Pointer, Pointer, T, INT, INT, INT],
        compare_exchange,
    )
    .over(COMPARED)
    .optional(3),
    row(
        "atomic_flag_test_and_set{,_explicit}",
        &[Predicate, To(&INT), INT, INT],
        test_and_set,
    )
    .optional(2),
    row(
        "atomic_flag_clear{,_explicit}",
        &[Void, To(&INT), INT, INT],
        |c| ordered(c, Spv::AtomicFlagClear, 1, &WRITE),
    )
    .optional(2),
];

/// The instruction for the operation that the name has at this choice.
fn integer_op(c: &Call, choice: usize) -> Spv {
    match (c.choices[choice], c.is_signed(0)) {
        ("add", _) => Spv::AtomicIAdd,
        ("sub", _) => Spv::AtomicISub,
        ("min", true) => Spv::AtomicSMin,
        ("min", false) => Spv::AtomicUMin,
        ("max", true) => Spv::AtomicSMax,
        ("max", false) => Spv::AtomicUMax,
        ("and", _) => Spv::AtomicAnd,
        ("or", _) => Spv::AtomicOr,
        _ => Spv::AtomicXor,
    }
}

/// An atomic instruction, with the capability that its width needs.
pub fn atomic(c: &mut Call, op: Spv, ty: TypeId, operands: &[Value]) -> Result<Value> {
    let accessed = if op == Spv::AtomicStore {
        operands.last().map_or(ty, |&value| c.b.type_of(value))
    } else {
        ty
    };
    if accessed == TypeId::I64 {
        c.require(Capability::Int64Atomics)?;
    }
    Ok(c.b.push(Op::Core(op), ty, operands))
}

/// OpenCL C 1.x orders nothing, but is atomic across the device.
fn relaxed(c: &mut Call, op: Spv) -> Result<Value> {
    let mut operands = c.arguments.clone();
    operands.insert_from_slice(1, &[c.int(Scope::Device as u32), c.int(RELAXED)]);
    atomic(c, op, c.result, &operands)
}

/// SPIR-V takes a second order, and the new value before the one to compare with.
fn relaxed_compare_exchange(c: &mut Call) -> Result<Value> {
    let order = c.int(RELAXED);
    c.arguments.swap(1, 2);
    c.arguments.insert(1, order);
    relaxed(c, Spv::AtomicCompareExchange)
}

fn initialize(c: &mut Call) -> Result<Value> {
    let align = c.b.module.types.align(c.argument_type(1)) as u32;
    c.b.store(c.arguments[0], c.arguments[1], align, Flags::empty());
    Ok(c.arguments[1])
}

/// A C11 operation whose order, if given, is the argument at `order`, with the scope after it.
fn ordered(c: &mut Call, op: Spv, order: usize, orders: &Orders) -> Result<Value> {
    let mut operands = Operands::from_slice(&c.arguments[..order]);
    operands.insert_from_slice(
        1,
        &[
            c.scope(order + 1, Scope::Device),
            c.atomic_semantics(order, orders),
        ],
    );
    atomic(c, op, c.result, &operands)
}

fn test_and_set(c: &mut Call) -> Result<Value> {
    ordered(c, Spv::AtomicFlagTestAndSet, 1, &READ_WRITE)
}

fn fetch_integer(c: &mut Call) -> Result<Value> {
    ordered(c, integer_op(c, 0), 2, &READ_WRITE)
}

/// `normalize` picks between an extension's instruction and a loop.
fn fetch_float(c: &mut Call) -> Result<Value> {
    let op = match c.choices[0] {
        "add" => RmwOp::FAdd,
        "sub" => RmwOp::FSub,
        "min" => RmwOp::FMin,
        _ => RmwOp::FMax,
    };
    let (scope, order) = (c.scope(3, Scope::Device), c.order(2, &READ_WRITE));
    let op = Op::AtomicRmw(op, c.as_llvm_atomic(scope, order));
    Ok(c.b.push(op, c.result, &c.arguments[..2]))
}

/// Floats are compared by their bits. The weak form may fail for no reason, but need not.
fn compare_exchange(c: &mut Call) -> Result<Value> {
    let (object, expected_at, ty) = (c.arguments[0], c.arguments[1], c.argument_type(2));
    let bits = c.b.module.types.bits(ty);
    let word = c.types().int(bits);
    let object = if word == ty {
        c.b.view(object, word)
    } else {
        c.reinterpret(object, word)
    };
    let expected = c.b.load(ty, expected_at, bits / 8, Flags::empty());
    let [desired, expected] =
        [c.arguments[2], expected].map(|value| c.b.cast(CastOp::Bitcast, value, word));
    let (success, failure) = (
        c.atomic_semantics(3, &READ_WRITE),
        c.atomic_semantics(4, &READ),
    );
    let operands = [
        object,
        c.scope(5, Scope::Device),
        success,
        failure,
        desired,
        expected,
    ];
    let found = atomic(c, Spv::AtomicCompareExchange, word, &operands)?;
    let succeeded = c.b.icmp(IntPredicate::Eq, found, expected);
    let found = c.b.cast(CastOp::Bitcast, found, ty);
    // After a success, shared memory at `expected_at` may already belong to another work-item.
    if c.b.module.types.space(c.b.type_of(c.uncast(expected_at))) == Some(Space::Private) {
        c.b.store(expected_at, found, bits / 8, Flags::empty());
    } else {
        let pointer = c.argument_type(1);
        let helper = c.helper("store_unless", [pointer, ty], |module| {
            module.define(
                Name::default(),
                TypeId::VOID,
                &[TypeId::BOOL, pointer, ty],
                store_unless,
            )
        })?;
        c.b.call(helper, &[succeeded, expected_at, found]);
    }
    Ok(succeeded)
}

fn store_unless(b: &mut Builder, parameters: &[Value]) -> Result<()> {
    let (condition, pointer, value) = (parameters[0], parameters[1], parameters[2]);
    let (store, done) = (b.body.add_block(), b.body.add_block());
    b.push(
        Op::BranchIf,
        TypeId::VOID,
        &[condition, done.into(), store.into()],
    );
    b.block = store;
    b.store(
        pointer,
        value,
        b.module.types.align(b.type_of(value)) as u32,
        Flags::empty(),
    );
    b.push(Op::Branch, TypeId::VOID, &[done.into()]);
    b.block = done;
    b.push(Op::Return, TypeId::VOID, &[]);
    Ok(())
}
