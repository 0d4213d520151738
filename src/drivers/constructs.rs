//! Builds vectors and aggregates by inserting one part at a time.
//!
//! Readers from Khronos 14 or older take the parts of an `OpCompositeConstruct` for constants, and
//! crash on any other.

use crate::ir::{Body, Constant, Constants, InstId, Op, Operands, Value};

pub fn insert_parts(body: &mut Body, constants: &mut Constants) {
    super::expand(body, |body, id, before| {
        if body[id].op == Op::Construct {
            construct(body, constants, id, before);
        }
    });
}

/// The instruction itself becomes the last insertion.
fn construct(body: &mut Body, constants: &mut Constants, id: InstId, before: &mut Vec<InstId>) {
    let (inst, parts) = (body[id], Operands::from_slice(body.operands(id)));
    let mut whole = constants.intern(inst.ty, Constant::Undef);
    for (index, &part) in parts.iter().enumerate() {
        let operands = [whole, part, Value::literal(index as u32)];
        if index + 1 == parts.len() {
            body[id].op = Op::InsertValue;
            body.set_operands(id, &operands);
        } else {
            let partial = body.add(Op::InsertValue, inst.ty, &operands, inst.origin);
            before.push(partial);
            whole = partial.into();
        }
    }
}
