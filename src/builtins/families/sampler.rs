//! Samplers that a program makes from an integer, as in `sampler_t s = CLK_FILTER_LINEAR`.

use rspirv::spirv::SamplerAddressingMode;

use super::prelude::*;
use crate::error::Error;
use crate::ir::{Builder, Constant, Name, Operands};
use crate::operations::possible_numbers;

/// SPIR-V makes samplers only from constants, so a choice among several becomes a function with a switch.
pub fn from_initializer(call: &mut Call) -> Result<Value> {
    let Some(initializers) = possible_numbers(call.builder, call.arguments[0]) else {
        return Err(Error::unsupported(
            "a sampler's initializer must be a constant",
        ));
    };
    let mut cases = Vec::new();
    for bits in initializers {
        let sampler = constant_sampler(bits as u32)
            .ok_or_else(|| call.misuse("got an addressing mode that does not exist"))?;
        cases.push((
            bits,
            call.builder.module.constants.intern(call.result, sampler),
        ));
    }
    if let [(_, only)] = cases[..] {
        return Ok(only);
    }
    let build = |builder: &mut Builder, parameters: &[Value]| {
        switch(builder, parameters[0], &cases);
        Ok(())
    };
    let module = &mut *call.builder.module;
    let function = module.define(Name::default(), call.result, &[TypeId::I32], build)?;
    Ok(call.builder.call(function, &call.arguments))
}

/// Returns the sampler whose initializer is `selector`. The first case is the default.
fn switch(builder: &mut Builder, selector: Value, cases: &[(u64, Value)]) {
    let entry = builder.block;
    let mut operands = Operands::from_slice(&[selector]);
    for (index, &(bits, sampler)) in cases.iter().enumerate() {
        builder.block = builder.body.add_block();
        builder.push(Op::Return, TypeId::VOID, &[sampler]);
        if index > 0 {
            operands.push(builder.number(TypeId::I32, bits as i64));
        }
        operands.push(builder.block.into());
    }
    builder.block = entry;
    builder.push(Op::Switch, TypeId::VOID, &operands);
}

/// Bit 0 is `CLK_NORMALIZED_COORDS_TRUE`, bits 1 to 3 the addressing mode, and bit 5 `CLK_FILTER_LINEAR`.
pub fn constant_sampler(bits: u32) -> Option<Constant> {
    let addressing = SamplerAddressingMode::from_u32(bits >> 1 & 7)?;
    Some(Constant::Sampler {
        addressing: addressing as u32,
        normalized: bits & 1,
        filter: bits >> 5 & 1,
    })
}
