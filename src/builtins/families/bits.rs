//! `cl_khr_extended_bit_ops`. Without `SPV_KHR_bit_instructions` they become shifts and masks.

use super::prelude::*;
use crate::ir::{BinaryOp, Function, IntPredicate, Linkage, Signature};

pub static ROWS: &[Row] = &[
    row("bitfield_insert", &[T, T, T, INT, INT], insert).over(INTEGERS),
    row("bitfield_extract_signed", &[T, T, INT, INT], |c| {
        extract(c, true)
    })
    .over(INTEGERS),
    row("bitfield_extract_unsigned", &[T, T, INT, INT], |c| {
        extract(c, false)
    })
    .over(INTEGERS),
    row("bit_reverse", &[T, T], reverse).over(INTEGERS),
];

/// Where a field lies, in the result's type.
struct Field {
    offset: Value,
    /// The bits of the type that the field does not cover.
    spare: Value,
    /// An empty field may make the shifts as wide as the type, which leaves their results undefined.
    is_empty: Value,
}

/// The field that the last two arguments describe.
fn field(c: &mut Call) -> Field {
    let lane = c.b.module.types.scalar(c.result);
    let (offset, count) = (
        c.arguments[c.arguments.len() - 2],
        c.arguments[c.arguments.len() - 1],
    );
    let width = c.int(c.b.module.types.bits(lane));
    let spare = c.b.binary(BinaryOp::Sub, width, count);
    let [offset, spare] = [offset, spare].map(|amount| {
        let amount = c.b.resize(amount, lane, false);
        c.b.splat(amount, c.result)
    });
    let is_empty =
        c.b.icmp_with(IntPredicate::Eq, spare, c.b.module.types.bits(lane).into());
    Field {
        offset,
        spare,
        is_empty,
    }
}

fn insert(c: &mut Call) -> Result<Value> {
    if c.can_use(Capability::BitInstructions) {
        return c.core(Spv::BitFieldInsert);
    }
    let (
        base,
        Field {
            offset,
            spare,
            is_empty,
        },
    ) = (c.arguments[0], field(c));
    let ones = c.b.number(c.result, -1);
    let mask = c.b.binary(BinaryOp::LShr, ones, spare);
    let mask = c.b.binary(BinaryOp::Shl, mask, offset);
    let inserted = c.b.binary(BinaryOp::Shl, c.arguments[1], offset);
    let merged = c.b.push(
        Op::OpenCl(Std::bitselect),
        c.result,
        &[base, inserted, mask],
    );
    Ok(c.b.select(is_empty, base, merged))
}

fn extract(c: &mut Call, signed: bool) -> Result<Value> {
    if c.can_use(Capability::BitInstructions) {
        return c.core(if signed {
            Spv::BitFieldSExtract
        } else {
            Spv::BitFieldUExtract
        });
    }
    let Field {
        offset,
        spare,
        is_empty,
    } = field(c);
    let above = c.b.binary(BinaryOp::Sub, spare, offset);
    let at_top = c.b.binary(BinaryOp::Shl, c.arguments[0], above);
    let extracted = c.b.binary(
        if signed {
            BinaryOp::AShr
        } else {
            BinaryOp::LShr
        },
        at_top,
        spare,
    );
    let zero = c.b.zero(c.result);
    Ok(c.b.select(is_empty, zero, extracted))
}

/// `normalize` picks between the instruction and its expansion.
fn reverse(c: &mut Call) -> Result<Value> {
    let ty = c.result;
    let intrinsic = c.helper("bitreverse", [ty, ty], |module| {
        let lanes = module
            .types
            .lanes(ty)
            .map(|lanes| format!("v{lanes}"))
            .unwrap_or_default();
        let name = format!(
            "llvm.bitreverse.{lanes}i{}",
            module.types.bits(module.types.scalar(ty))
        );
        let signature = module.types.function(Signature {
            result: ty,
            parameters: vec![ty],
            variadic: false,
        });
        let function = Function::new(name.into_bytes().into(), signature, &module.types);
        Ok(module.functions.push(Function {
            linkage: Linkage::External,
            ..function
        }))
    })?;
    Ok(c.b.call(intrinsic, &c.arguments))
}
