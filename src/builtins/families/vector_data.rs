//! Loads, stores and shuffles of vectors.

use super::conversion::rounding_mode;
use super::prelude::*;

const HALVES: Slot = To(&Scalar(TypeId::F16));
const WIDER_THAN_HALF: Class = Class::of(&[TypeId::F32, TypeId::F64]);
const SHUFFLED: Class = NUMBERS.lanes(&[2, 4, 8, 16]);

pub static ROWS: &[Row] = &[
    row("vload{2,3,4,8,16}", &[T, Size, To(&Lane)], |c| {
        load_vector(c, Std::vloadn)
    })
    .over(NUMBERS.vectors()),
    row("vstore{2,3,4,8,16}", &[Void, T, Size, To(&Lane)], |c| {
        c.extended(Std::vstoren)
    })
    .over(NUMBERS.vectors()),
    row(
        "vload{,a}_half{,2,3,4,8,16}",
        &[T, Size, HALVES],
        load_halves,
    )
    .over(SINGLES),
    row(
        "vstore{,a}_half{,2,3,4,8,16}{,_rte,_rtz,_rtp,_rtn}",
        &[Void, T, Size, HALVES],
        store_halves,
    )
    .over(WIDER_THAN_HALF),
    row("shuffle", &[T, AnyLength, Mask], |c| {
        c.extended(Std::shuffle)
    })
    .over(SHUFFLED),
    row("shuffle2", &[T, AnyLength, AnyLength, Mask], shuffle_two).over(SHUFFLED),
];

fn load_vector(c: &mut Call, op: Std) -> Result<Value> {
    c.arguments
        .extend(c.b.module.types.lanes(c.result).map(Value::literal));
    c.extended(op)
}

fn load_halves(c: &mut Call) -> Result<Value> {
    match (c.b.module.types.lanes(c.result), c.choices[0]) {
        (None, _) => c.extended(Std::vload_half),
        (Some(_), "") => load_vector(c, Std::vload_halfn),
        (Some(_), _) => load_vector(c, Std::vloada_halfn),
    }
}

fn store_halves(c: &mut Call) -> Result<Value> {
    let (plain, rounded) = match (c.b.module.types.lanes(c.argument_type(0)), c.choices[0]) {
        (None, _) => (Std::vstore_half, Std::vstore_half_r),
        (Some(_), "") => (Std::vstore_halfn, Std::vstore_halfn_r),
        (Some(_), _) => (Std::vstorea_halfn, Std::vstorea_halfn_r),
    };
    let Some(mode) = rounding_mode(c.choices[2]) else {
        return c.extended(plain);
    };
    c.arguments.push(Value::literal(mode as u32));
    c.extended(rounded)
}

fn shuffle_two(c: &mut Call) -> Result<Value> {
    if c.argument_type(0) != c.argument_type(1) {
        return Err(c.misuse("takes two vectors of one type"));
    }
    c.extended(Std::shuffle2)
}
