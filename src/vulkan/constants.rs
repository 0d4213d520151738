//! Computes at the start of a function the pointers for which Vulkan has no constant.

use hashbrown::HashMap;

use crate::error::Result;
use crate::ir::legality::COMPOSITE_PARTS;
use crate::ir::{
    Builder, Constant, FunctionId, InstId, Module, Op, Operands, Site, Space, TypeId, Value,
};
use crate::limits;

/// Gives what stands for a constant pointer, or none if the constant may stay.
type Compute<'a> = &'a mut dyn FnMut(&mut Builder, Value) -> Result<Option<Value>>;

struct Replacer<'a> {
    compute: Compute<'a>,
    known: HashMap<Value, Value>,
}

/// Offers each constant pointer that a function uses to `compute`, once. An aggregate is built anew around what it gives.
pub fn replace_pointers(module: &mut Module, function: FunctionId, compute: Compute) -> Result<()> {
    let body = &module.functions[function].body;
    let uses: Vec<(InstId, usize)> = body
        .live()
        .flat_map(|id| positions_of_pointers(module, function, id).map(move |index| (id, index)))
        .collect();
    if uses.is_empty() {
        return Ok(());
    }
    let mut replacer = Replacer {
        compute,
        known: HashMap::new(),
    };
    module.edit(function, |builder| {
        let entry = builder.block;
        let is_variable = |&&id: &&InstId| matches!(builder.body[id].op, Op::Alloca { .. });
        let variables = builder.body.blocks[entry]
            .iter()
            .take_while(is_variable)
            .count();
        let rest = builder.body.blocks[entry].split_off(variables);
        let outcome = uses.into_iter().try_for_each(|(id, index)| {
            let old = builder.body.operands(id)[index];
            let new = match builder.body[id].op {
                Op::Debug(_) if builder.space_of(old) == Some(Space::Invocation) => Ok(old),
                // Debug info must not add code.
                Op::Debug(_) => Ok(builder
                    .module
                    .constants
                    .intern(TypeId::I32, Constant::Undef)),
                _ => replacer.value(builder, old),
            };
            builder.body.operands_mut(id)[index] =
                new.map_err(|error| error.at(Site::Function(function, builder.body[id].origin)))?;
            Ok(())
        });
        builder.body.blocks[entry].extend(rest);
        outcome
    })
}

/// Those operands that are constants and hold pointers, but for a callee.
fn positions_of_pointers(
    module: &Module,
    function: FunctionId,
    id: InstId,
) -> impl Iterator<Item = usize> {
    let body = &module.functions[function].body;
    let operands = body.operands(id);
    let first = usize::from(body[id].op == Op::Call);
    (first..operands.len()).filter(|&index| {
        let constant = operands[index].as_constant();
        constant.is_some_and(|id| module.types.holds_pointers(module.constants.type_of(id)))
    })
}

impl Replacer<'_> {
    fn value(&mut self, builder: &mut Builder, constant: Value) -> Result<Value> {
        let ty = builder.type_of(constant);
        let is_undefined = builder.module.constants.get(constant) == Some(&Constant::Undef);
        let types = &builder.module.types;
        if !types.holds_pointers(ty) || (is_undefined && types.is_aggregate(ty)) {
            return Ok(constant);
        }
        if let Some(&known) = self.known.get(&constant) {
            return Ok(known);
        }
        let new = if builder.module.types.is_aggregate(ty) {
            self.aggregate(builder, constant, ty)?
        } else {
            (self.compute)(builder, constant)?.unwrap_or(constant)
        };
        self.known.insert(constant, new);
        Ok(new)
    }

    fn aggregate(&mut self, builder: &mut Builder, constant: Value, ty: TypeId) -> Result<Value> {
        let count = builder.module.types.part_count(ty);
        limits::check(
            "a constant",
            count as usize,
            "parts",
            COMPOSITE_PARTS as usize,
        )?;
        let mut parts = Operands::new();
        let mut has_changed = false;
        for index in 0..count as u32 {
            let old = builder.extract(constant, index);
            let new = self.value(builder, old)?;
            has_changed |= new != old;
            parts.push(new);
        }
        Ok(if has_changed {
            builder.construct(ty, &parts)
        } else {
            constant
        })
    }
}
