//! Rewrites instructions on illegal types into ones on the types that [`super::stand_ins`] gives.
//!
//! Each value stays one value, so phis, calls and returns only change their types. An operation
//! takes its operands apart and constructs its result; `dead_code` removes what cancels out.

mod bit_fields;
mod integers;
mod limbs;
mod memory;
mod vectors;
mod wide;

use rspirv::spirv::Decoration;
use smallvec::SmallVec;

use super::{Context, scan};
use crate::error::{Error, Result};
use crate::ir::intrinsics::Sign;
use crate::ir::legality::{COMPOSITE_PARTS, Legal, is_native_width};
use crate::ir::{
    Body, Builder, CastOp, Constant, Flags, FunctionId, InstId, Module, Op, Operands, Rewrite,
    Site, Type, TypeId, Value,
};

/// A lowered value, with the type that it had.
#[derive(Clone, Copy)]
struct Typed {
    value: Value,
    ty: TypeId,
}

type TypedOperands = SmallVec<[Typed; 4]>;

struct Lowering<'a, 'module, 'context> {
    builder: &'a mut Builder<'module>,
    context: &'a mut Context<'context>,
}

pub fn function(module: &mut Module, context: &mut Context, function: FunctionId) -> Result<()> {
    let old = module.functions[function].body.clone();
    map_parameters(module, context, function)
        .map_err(|error| error.at(Site::Function(function, None)))?;
    module.rewrite(function, |builder, id| {
        let legality = &context.stand_ins.legality;
        let is_illegal = |operand: &Value| {
            operand
                .as_inst()
                .is_some_and(|id| legality.of(old[id].ty) == Legal::Nowhere)
        };
        if !old.operands(id).iter().any(is_illegal)
            && !scan::has_illegal_types(builder.module, legality, &old, id)
        {
            return Ok(Rewrite::Keep);
        }
        Lowering { builder, context }.instruction(&old, id)
    })
}

fn map_parameters(module: &mut Module, context: &mut Context, function: FunctionId) -> Result<()> {
    let Module {
        types, functions, ..
    } = module;
    for id in (0..functions[function].parameters.len()).map(Body::parameter) {
        let parameter = &mut functions[function].body[id];
        parameter.ty = context.stand_ins.value(types, parameter.ty)?;
    }
    Ok(())
}

fn too_many_elements(what: &str) -> Error {
    Error::limit(format!(
        "{what} has too many elements: one SPIR-V instruction holds {COMPOSITE_PARTS}"
    ))
}

/// A stated `SaturatedConversion` goes to one native conversion, which knows neither an odd range nor the upper limbs.
fn check_saturation(module: &Module, body: &Body, conversion: InstId) -> Result<()> {
    let source = body.type_of(&module.constants, body.operands(conversion)[0]);
    let [from, to] = [source, body[conversion].ty].map(|ty| module.types.scalar(ty));
    let is_native = module.types.bits(from) <= 64 && is_native_width(module.types.bits(to));
    if is_native
        || !body.states(
            conversion,
            Decoration::SaturatedConversion,
            &module.constants,
        )
    {
        return Ok(());
    }
    Err(Error::unsupported(
        "SPIR-V saturates only from at most 64 bits, and to 8, 16, 32 or 64",
    ))
}

impl Lowering<'_, '_, '_> {
    fn instruction(&mut self, old: &Body, id: InstId) -> Result<Rewrite> {
        let (op, ty, flags) = (old[id].op, old[id].ty, old[id].flags);
        match op {
            Op::Debug(_) => return Ok(Rewrite::Remove),
            Op::Store(_) if self.is_too_long(old.operands(id)[1]) => {
                return self.store_long_constant(id);
            }
            Op::Cast(CastOp::Trunc | CastOp::FpToSi | CastOp::FpToUi) => {
                check_saturation(self.builder.module, old, id)?;
            }
            _ => {}
        }
        let operands = self.operands(old, id)?;
        let is_lanewise = matches!(op, Op::OpenCl(_))
            && self.builder.module.types.lanes(ty).is_some()
            && !self.is_legal(ty);
        Ok(Rewrite::Replace(match op {
            Op::Load(access) if !self.is_loaded_whole(ty) => {
                self.load(ty, operands[0].value, access.align, flags)?
            }
            Op::Store(access) if !self.is_loaded_whole(operands[1].ty) => {
                self.store(operands[0].value, operands[1], access.align, flags)?;
                return Ok(Rewrite::Remove);
            }
            Op::Switch if self.builder.module.types.bits(operands[0].ty) > 64 => {
                return self.wide_switch(id, &operands);
            }
            Op::ToHandle | Op::FromHandle if self.lacks_handle(ty, operands[0].ty) => {
                let ty = self.value_type(ty)?;
                self.builder.zero(ty)
            }
            Op::ExtractElement => self.extract_lane(operands[0], operands[1], ty)?,
            Op::InsertElement => self.insert_lane(operands[0], operands[1].value, operands[2])?,
            Op::Shuffle => self.shuffle(&operands, ty)?,
            Op::Cast(CastOp::Bitcast) => self.bitcast(operands[0], ty)?,
            Op::Select if operands[0].ty != TypeId::BOOL => {
                self.operation(op, ty, &operands, flags)?
            }
            Op::Binary(_)
            | Op::FNeg
            | Op::ICmp(_)
            | Op::FCmp(_)
            | Op::Cast(_)
            | Op::Offset { .. } => self.operation(op, ty, &operands, flags)?,
            _ if is_lanewise => self.operation(op, ty, &operands, flags)?,
            _ => return self.retype(id, &operands),
        }))
    }

    fn operands(&mut self, old: &Body, id: InstId) -> Result<TypedOperands> {
        let mut operands = TypedOperands::new();
        for (mut value, &before) in self.builder.operands(id).into_iter().zip(old.operands(id)) {
            if before.as_constant().is_some() {
                value = self.constant(before)?;
            }
            let ty = old.type_of(&self.builder.module.constants, before);
            operands.push(Typed { value, ty });
        }
        Ok(operands)
    }

    /// Changes an instruction that only moves its values about.
    fn retype(&mut self, id: InstId, operands: &[Typed]) -> Result<Rewrite> {
        self.builder.body[id].ty = self.value_type(self.builder.body[id].ty)?;
        if let Op::Alloca { storage: ty, .. } | Op::View { pointee: ty } =
            &mut self.builder.body[id].op
        {
            *ty = self
                .context
                .stand_ins
                .variable(&mut self.builder.module.types, *ty);
        }
        if self
            .builder
            .module
            .types
            .is_aggregate(self.builder.body[id].ty)
        {
            self.builder.body[id].flags = Flags::empty();
        }
        for (operand, lowered) in self.builder.body.operands_mut(id).iter_mut().zip(operands) {
            *operand = lowered.value;
        }
        Ok(Rewrite::Keep)
    }

    /// An operation that treats each lane alike.
    fn operation(
        &mut self,
        mut op: Op,
        ty: TypeId,
        operands: &[Typed],
        flags: Flags,
    ) -> Result<Value> {
        if self.builder.module.types.lanes(ty).is_some() {
            return self.lanewise(op, ty, operands, flags);
        }
        let mut values: Operands = operands.iter().map(|operand| operand.value).collect();
        match &mut op {
            Op::Offset { source, .. } => {
                if let Some(source) = source {
                    let types = &mut self.builder.module.types;
                    *source = self.context.stand_ins.memory(types, *source);
                }
                values[1] = self.limbs(operands[1], Sign::Signed)[0];
            }
            Op::Select => {}
            _ if self.is_odd_integer(ty) || self.is_odd_integer(operands[0].ty) => {
                return self.integer_operation(op, ty, operands);
            }
            _ => {}
        }
        let ty = self.value_type(ty)?;
        Ok(self.builder.push_flagged(op, ty, &values, flags))
    }

    fn constant(&mut self, value: Value) -> Result<Value> {
        if self.is_too_long(value) {
            return Err(too_many_elements("a constant operand"));
        }
        let old = self.builder.type_of(value);
        let ty = self.value_type(old)?;
        let constant = match self.builder.module.constants.get(value) {
            _ if ty == old => return Ok(value),
            None => return Ok(value),
            // Not undef, since the unused bits of an integer have to be zero.
            Some(Constant::Undef | Constant::Null) => return Ok(self.builder.zero(ty)),
            _ if self.builder.module.types.is_aggregate(ty)
                && self.builder.module.types.part_count(ty) == 0 =>
            {
                Constant::Null
            }
            Some(Constant::Wide(limbs)) => {
                Constant::Data(limbs.iter().flat_map(|limb| limb.to_le_bytes()).collect())
            }
            Some(Constant::Composite(parts)) => Constant::Composite(
                parts
                    .clone()
                    .iter()
                    .map(|&part| self.constant(part))
                    .collect::<Result<_>>()?,
            ),
            Some(other) => other.clone(),
        };
        Ok(self.builder.module.constants.intern(ty, constant))
    }

    fn is_too_long(&mut self, value: Value) -> bool {
        self.context.stand_ins.legality.update(self.builder.module);
        value
            .as_constant()
            .is_some_and(|constant| self.context.stand_ins.legality.is_too_long(constant))
    }

    fn value_type(&mut self, ty: TypeId) -> Result<TypeId> {
        self.context
            .stand_ins
            .value(&mut self.builder.module.types, ty)
    }

    fn is_legal(&mut self, ty: TypeId) -> bool {
        self.context.stand_ins.legal(&self.builder.module.types, ty) != Legal::Nowhere
    }

    /// Whether the target lacks the handle that is one of these two types.
    fn lacks_handle(&mut self, to: TypeId, from: TypeId) -> bool {
        [to, from].into_iter().any(|ty| {
            matches!(self.builder.module.types[ty], Type::Handle(_)) && !self.is_legal(ty)
        })
    }

    fn is_odd_integer(&mut self, ty: TypeId) -> bool {
        matches!(self.builder.module.types[ty], Type::Int(_)) && !self.is_legal(ty)
    }

    /// A lane, element or member.
    fn part(&mut self, whole: Typed, index: u32) -> Typed {
        let part = self
            .builder
            .module
            .types
            .part(whole.ty, index.into())
            .expect("the value has this part");
        Typed {
            value: self.builder.extract(whole.value, index),
            ty: part.ty,
        }
    }

    /// A vector or aggregate that had the type `ty`, of the parts that `make` gives.
    fn build(
        &mut self,
        ty: TypeId,
        mut make: impl FnMut(&mut Self, u32) -> Result<Value>,
    ) -> Result<Value> {
        let count = self.builder.module.types.part_count(ty);
        let ty = self.value_type(ty)?;
        if count > COMPOSITE_PARTS {
            return Err(too_many_elements("an array value"));
        }
        let mut parts = Operands::new();
        for index in 0..count as u32 {
            self.builder.check_growth()?;
            parts.push(make(self, index)?);
        }
        Ok(if parts.is_empty() {
            self.builder.zero(ty)
        } else {
            self.builder.construct(ty, &parts)
        })
    }
}
