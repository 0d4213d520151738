//! Loads, stores and shuffles of vectors.

use super::conversion::rounding_mode;
use super::prelude::*;

pub static ROWS: &[Row] = &[
    opencl("vload{2,3,4,8,16}", Std::vloadn).adapted_by(with_lane_count),
    opencl("vstore{2,3,4,8,16}", Std::vstoren),
    custom(
        "vload{,a}_half{,2,3,4,8,16}",
        &[T, Size, HALVES],
        load_halves,
    )
    .over(SINGLES),
    custom(
        "vstore{,a}_half{,2,3,4,8,16}{,_rte,_rtz,_rtp,_rtn}",
        &[Void, T, Size, HALVES],
        store_halves,
    )
    .over(WIDER_THAN_HALF),
    opencl("shuffle", Std::shuffle),
    opencl("shuffle2", Std::shuffle2),
];

fn with_lane_count(call: &mut Call, op: Op) -> Result<Value> {
    let lanes = call.types().part_count(call.result) as u32;
    call.arguments.push(Value::literal(lanes));
    call.write(op)
}

fn load_halves(call: &mut Call) -> Result<Value> {
    match (call.types().lanes(call.result), call.choices[0]) {
        (None, _) => call.write(OpenCl(Std::vload_half)),
        (Some(_), "a") => with_lane_count(call, OpenCl(Std::vloada_halfn)),
        (Some(_), _) => with_lane_count(call, OpenCl(Std::vload_halfn)),
    }
}

fn store_halves(call: &mut Call) -> Result<Value> {
    let (plain, rounded) = match (call.types().lanes(call.argument_type(0)), call.choices[0]) {
        (None, _) => (Std::vstore_half, Std::vstore_half_r),
        (Some(_), "a") => (Std::vstorea_halfn, Std::vstorea_halfn_r),
        (Some(_), _) => (Std::vstore_halfn, Std::vstore_halfn_r),
    };
    let Some(mode) = rounding_mode(call.choices[2]) else {
        return call.write(OpenCl(plain));
    };
    call.arguments.push(Value::literal(mode as u32));
    call.write(OpenCl(rounded))
}
