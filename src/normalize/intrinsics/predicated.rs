//! `llvm.vp.*`: operations with a mask and a count of lanes. The lanes that those switch off are
//! poison, so most of them simply compute every lane.

use super::{Call, Context, Expansion, constrained, masked, table, vector};
use crate::error::{Error, Result};
use crate::ir::{BinaryOp, Builder, CastOp, IntPredicate, Op, Operands, Value};

#[derive(Clone, Copy)]
pub(super) enum Form {
    Lanewise(Expansion),
    /// With the operation that joins two scalars.
    Reduction(Expansion),
    Select,
    Load,
    Store,
}

pub(super) fn lookup(name: &str) -> Option<Form> {
    let name = name.strip_prefix("vp.")?;
    Some(match name {
        "select" | "merge" => Form::Select,
        "load" | "gather" => Form::Load,
        "store" | "scatter" => Form::Store,
        "reduce.fmax" => Form::Reduction(lanewise("maxnum")?),
        "reduce.fmin" => Form::Reduction(lanewise("minnum")?),
        "reduce.fmaximum" => Form::Reduction(lanewise("maximum")?),
        "reduce.fminimum" => Form::Reduction(lanewise("minimum")?),
        _ => match name.strip_prefix("reduce.") {
            Some(operation) => Form::Reduction(lanewise(operation)?),
            None => Form::Lanewise(lanewise(name)?),
        },
    })
}

fn lanewise(name: &str) -> Option<Expansion> {
    Some(Expansion::Plain(match name {
        "add" => Op::Binary(BinaryOp::Add),
        "sub" => Op::Binary(BinaryOp::Sub),
        "mul" => Op::Binary(BinaryOp::Mul),
        "sdiv" => Op::Binary(BinaryOp::SDiv),
        "udiv" => Op::Binary(BinaryOp::UDiv),
        "srem" => Op::Binary(BinaryOp::SRem),
        "urem" => Op::Binary(BinaryOp::URem),
        "shl" => Op::Binary(BinaryOp::Shl),
        "lshr" => Op::Binary(BinaryOp::LShr),
        "ashr" => Op::Binary(BinaryOp::AShr),
        "and" => Op::Binary(BinaryOp::And),
        "or" => Op::Binary(BinaryOp::Or),
        "xor" => Op::Binary(BinaryOp::Xor),
        "trunc" => Op::Cast(CastOp::Trunc),
        "zext" => Op::Cast(CastOp::ZExt),
        "sext" => Op::Cast(CastOp::SExt),
        "ptrtoint" => Op::Cast(CastOp::PtrToInt),
        "inttoptr" => Op::Cast(CastOp::IntToPtr),
        "icmp" => return Some(Expansion::Checked(compare)),
        "fcmp" => return Some(Expansion::Checked(constrained::compare)),
        "roundtozero" => return table::lookup("trunc"),
        _ => {
            return constrained::instruction(name)
                .map(Expansion::Plain)
                .or_else(|| table::lookup(name));
        }
    }))
}

pub(super) fn expand(
    b: &mut Builder,
    context: &mut Context,
    form: Form,
    mut call: Call,
) -> Result<Option<Value>> {
    let Some(count) = call.arguments.pop().filter(|_| call.arguments.len() > 1) else {
        return Err(Error::invalid(
            "the intrinsic lacks its mask or its count of lanes",
        ));
    };
    let mask = call.arguments.remove(if matches!(form, Form::Select) {
        0
    } else {
        call.arguments.len() - 1
    });
    let (counts, numbers) = (b.splat(count, b.type_of(mask)), b.integers_like(mask, 32));
    let steps = vector::steps(b, numbers);
    let is_counted = b.icmp(IntPredicate::Ult, steps, counts);
    let is_on = b.binary(BinaryOp::And, mask, is_counted);
    match form {
        Form::Lanewise(inner) => {
            use BinaryOp::{SDiv, SRem, UDiv, URem};
            if let Expansion::Plain(Op::Binary(SDiv | UDiv | SRem | URem)) = inner {
                let one = b.number(call.ty, 1);
                call.arguments[1] = b.select(is_on, call[1], one);
            }
            inner.apply(b, context, &call)
        }
        Form::Reduction(join) => {
            let mut total = call[0];
            for (lane, is_on) in b.lanes_of(call[1]).into_iter().zip(b.lanes_of(is_on)) {
                let step = Call {
                    arguments: Operands::from_slice(&[total, lane]),
                    ..call.clone()
                };
                total = join
                    .apply(b, context, &step)?
                    .map_or(total, |joined| b.select(is_on, joined, total));
            }
            Ok(Some(total))
        }
        Form::Select => Ok(Some(b.select(is_on, call[0], call[1]))),
        Form::Load => {
            call.arguments.extend([is_on, b.zero(call.ty)]);
            masked::load(b, context, false, &call)
        }
        Form::Store => {
            call.arguments.push(is_on);
            masked::store(b, context, false, &call)
        }
    }
}

fn compare(b: &mut Builder, call: &Call) -> Result<Value> {
    let predicate = match call.text(b, 2).unwrap_or_default() {
        b"eq" => IntPredicate::Eq,
        b"ne" => IntPredicate::Ne,
        b"ugt" => IntPredicate::Ugt,
        b"uge" => IntPredicate::Uge,
        b"ult" => IntPredicate::Ult,
        b"ule" => IntPredicate::Ule,
        b"sgt" => IntPredicate::Sgt,
        b"sge" => IntPredicate::Sge,
        b"slt" => IntPredicate::Slt,
        b"sle" => IntPredicate::Sle,
        _ => return Err(Error::invalid("the comparison has no known predicate")),
    };
    Ok(b.icmp(predicate, call[0], call[1]))
}
