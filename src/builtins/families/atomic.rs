//! The atomics of OpenCL C 1.x, and those of C11.

use super::prelude::*;
use crate::builtins::memory_model::{READ, READ_WRITE, RELAXED, WRITE};
use crate::ir::helpers::Purpose;
use crate::ir::{Builder, CastOp, Flags, IntPredicate, RmwOp, Space};
use crate::operations::atomics::llvm_atomic;

const WORDS: Class = Class::of(&[TypeId::I32, TypeId::I64]).scalars();
const COMPARED: Class = Class::of(&[TypeId::I32, TypeId::I64, TypeId::F32, TypeId::F64]).scalars();
const STORED: Class = Class::of(&[
    TypeId::I32,
    TypeId::I64,
    TypeId::F16,
    TypeId::F32,
    TypeId::F64,
])
.scalars();

const INTEGER_UPDATES: Choice = ByWord(&[
    ("add", Always(Core(Spv::AtomicIAdd))),
    ("sub", Always(Core(Spv::AtomicISub))),
    ("inc", Always(Core(Spv::AtomicIIncrement))),
    ("dec", Always(Core(Spv::AtomicIDecrement))),
    ("and", Always(Core(Spv::AtomicAnd))),
    ("or", Always(Core(Spv::AtomicOr))),
    ("xor", Always(Core(Spv::AtomicXor))),
    (
        "min",
        BySign {
            signed: Core(Spv::AtomicSMin),
            unsigned: Core(Spv::AtomicUMin),
        },
    ),
    (
        "max",
        BySign {
            signed: Core(Spv::AtomicSMax),
            unsigned: Core(Spv::AtomicUMax),
        },
    ),
]);

pub static ROWS: &[Row] = &[
    chosen(
        "atom{,ic}_{add,sub,inc,dec,min,max,and,or,xor}",
        INTEGER_UPDATES,
    )
    .over(WORDS)
    .adapted_by(relaxed),
    core("atom{,ic}_xchg", Spv::AtomicExchange)
        .over(COMPARED)
        .adapted_by(relaxed),
    core("atom{,ic}_cmpxchg", Spv::AtomicCompareExchange)
        .over(WORDS)
        .adapted_by(relaxed_compare_exchange),
    custom("atomic_init", &[Void, Pointer, T], initialize).over(STORED),
    c11(core("atomic_load{,_explicit}", Spv::AtomicLoad)).over(STORED),
    c11(core("atomic_store{,_explicit}", Spv::AtomicStore)).over(STORED),
    c11(core("atomic_exchange{,_explicit}", Spv::AtomicExchange)).over(STORED),
    c11(chosen(
        "atomic_fetch_{add,sub,min,max,and,or,xor}{,_explicit}",
        INTEGER_UPDATES,
    ))
    .over(WORDS),
    custom(
        "atomic_fetch_{add,sub,min,max}{,_explicit}",
        &[T, Pointer, T, INT, INT],
        fetch_float,
    )
    .over(FLOATS.scalars())
    .optional(2),
    custom(
        "atomic_compare_exchange_{strong,weak}{,_explicit}",
        &[Predicate, Pointer, Pointer, T, INT, INT, INT],
        compare_exchange,
    )
    .over(COMPARED)
    .optional(3),
    c11(core(
        "atomic_flag_test_and_set{,_explicit}",
        Spv::AtomicFlagTestAndSet,
    )),
    c11(core("atomic_flag_clear{,_explicit}", Spv::AtomicFlagClear)),
];

/// A C11 function may take an order, and after that a scope.
const fn c11(row: Row) -> Row {
    row.also_takes(&[INT, INT]).optional(2).adapted_by(ordered)
}

/// OpenCL C 1.x orders nothing, but is atomic across the device.
fn relaxed(call: &mut Call, op: Op) -> Result<Value> {
    let model = [call.int(Scope::Device as u32), call.int(RELAXED)];
    call.arguments.insert_from_slice(1, &model);
    call.write(op)
}

/// SPIR-V takes a second order, and the new value before the one to compare with.
fn relaxed_compare_exchange(call: &mut Call, op: Op) -> Result<Value> {
    let order = call.int(RELAXED);
    call.arguments.swap(1, 2);
    call.arguments.insert(1, order);
    relaxed(call, op)
}

fn initialize(call: &mut Call) -> Result<Value> {
    call.store(call.arguments[0], call.arguments[1]);
    Ok(call.arguments[1])
}

/// C11 has the order and the scope last, and SPIR-V right after the pointer.
fn ordered(call: &mut Call, op: Op) -> Result<Value> {
    let (order_position, orders) = match op {
        Core(Spv::AtomicLoad) => (1, &READ),
        Core(Spv::AtomicFlagTestAndSet) => (1, &READ_WRITE),
        Core(Spv::AtomicFlagClear) => (1, &WRITE),
        Core(Spv::AtomicStore) => (2, &WRITE),
        _ => (2, &READ_WRITE),
    };
    let scope = call.scope(order_position + 1, Scope::Device);
    let semantics = call.atomic_semantics(order_position, orders);
    call.arguments.truncate(order_position);
    call.arguments.insert_from_slice(1, &[scope, semantics]);
    call.write(op)
}

/// Becomes LLVM's `atomicrmw`, which unlike SPIR-V has a subtraction of floats.
fn fetch_float(call: &mut Call) -> Result<Value> {
    let update = match call.choices[0] {
        "add" => RmwOp::FAdd,
        "sub" => RmwOp::FSub,
        "min" => RmwOp::FMin,
        _ => RmwOp::FMax,
    };
    let scope = call.scope(3, Scope::Device);
    let order = call.order(2, &READ_WRITE);
    let op = Op::AtomicRmw(update, llvm_atomic(call.builder, scope, order));
    Ok(call.builder.push(op, call.result, &call.arguments[..2]))
}

/// C11 takes the expected value by address, and writes what it found there. Floats are compared by
/// their bits. The weak form may fail for no reason, but need not.
fn compare_exchange(call: &mut Call) -> Result<Value> {
    let (object, expected_at) = (call.arguments[0], call.arguments[1]);
    let ty = call.argument_type(2);
    let bits = call.types().bits(ty);
    let word = call.types_mut().int(bits);
    let object = if word == ty {
        call.builder.view(object, word)
    } else {
        call.reinterpret(object, word)
    };
    let expected = call.builder.load(ty, expected_at, bits / 8, Flags::empty());
    let desired = call.builder.bits_of(call.arguments[2]);
    let expected = call.builder.bits_of(expected);
    let on_success = call.atomic_semantics(3, &READ_WRITE);
    let on_failure = call.atomic_semantics(4, &READ);
    let scope = call.scope(5, Scope::Device);
    let operands = [object, scope, on_success, on_failure, desired, expected];
    let found = call.write_step(Spv::AtomicCompareExchange, word, &operands)?;
    let succeeded = call.builder.icmp(IntPredicate::Eq, found, expected);
    let found = call.builder.cast(CastOp::Bitcast, found, ty);

    if call.builder.space_of(call.uncast(expected_at)) == Some(Space::Private) {
        call.store(expected_at, found);
    } else {
        // After a success, shared memory at `expected_at` may already belong to another work-item.
        let arguments = [succeeded, expected_at, found];
        call.builder
            .call_helper(Purpose::StoreUnless, TypeId::VOID, &arguments, store_unless)?;
    }
    Ok(succeeded)
}

fn store_unless(builder: &mut Builder, parameters: &[Value]) -> Result<()> {
    let (condition, pointer, value) = (parameters[0], parameters[1], parameters[2]);
    builder.return_if(condition, |_| None);
    let align = builder.module.types.align(builder.type_of(value)) as u32;
    builder.store(pointer, value, align, Flags::empty());
    builder.finish(None)
}
