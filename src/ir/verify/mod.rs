//! Checks that a module is well formed, and that the stages so far have kept their promises.
//!
//! The time is linear in the module, but for the logarithm that dominators take.

mod chains;
mod constants;
mod control_flow;
mod instructions;
mod promises;
#[cfg(test)]
mod tests;
mod types;

use super::extents::Extents;
use super::legality::Legality;
use super::{
    Body, ConstantId, Function, FunctionId, GlobalId, IdVec, InstId, Module, Op, Printer, Stage,
    TypeId, Value,
};

/// The rule that is broken, and where.
#[derive(Debug, thiserror::Error)]
#[error("in {place}: {rule}")]
pub struct Violation {
    place: String,
    rule: &'static str,
}

/// Fails with the rule that is broken.
type Check<T = ()> = Result<T, &'static str>;

fn require(condition: bool, rule: &'static str) -> Check {
    if condition { Ok(()) } else { Err(rule) }
}

struct Verifier<'m> {
    module: &'m Module,
    /// The last stage that has run.
    stage: Stage,
    /// Kept up to inference, which ties structs into cycles that it cannot judge.
    legality: Option<Legality>,
    agreement: types::Agreement,
    extents: Extents,
    checked_constants: IdVec<ConstantId, bool>,
}

pub fn verify(module: &Module, stage: Stage) -> Result<(), Violation> {
    let mut legality = None;
    if (Stage::Normalize..Stage::Infer).contains(&stage) {
        legality
            .insert(Legality::default())
            .update_types(&module.types);
    }
    let mut verifier = Verifier {
        module,
        stage,
        legality,
        agreement: types::Agreement::default(),
        extents: Extents::default(),
        checked_constants: IdVec::filled(module.constants.len(), false),
    };
    let printer = Printer::new(module);

    if let Some(ty) = verifier.unforwardable_cycle() {
        return Err(Violation {
            place: printer.ty(ty),
            rule: "a cycle of types must have a pointer directly to a struct",
        });
    }
    for id in module.globals.ids() {
        verifier.global(id).map_err(|rule| Violation {
            place: printer.global_name(id),
            rule,
        })?;
    }
    for (id, function) in module.functions.iter() {
        verifier.function(id).map_err(|(inst, rule)| {
            let mut place = printer.function_name(id);
            if let Some(inst) = inst {
                place += &format!(", at `{}`", printer.instruction(&function.body, inst));
            }
            Violation { place, rule }
        })?;
    }
    Ok(())
}

/// A rule that a function breaks, with the instruction if one is at fault.
type Fault = (Option<InstId>, &'static str);

impl Verifier<'_> {
    fn global(&mut self, id: GlobalId) -> Check {
        let global = &self.module.globals[id];
        self.global_promises(global)?;
        let Some(initializer) = global.initializer else {
            return Ok(());
        };
        let ty = self.constant(initializer)?;
        require(
            self.agree(ty, global.storage),
            "an initializer must have its variable's type",
        )
    }

    fn function(&mut self, id: FunctionId) -> Result<(), Fault> {
        let function = &self.module.functions[id];
        self.header(function).map_err(|rule| (None, rule))?;
        if function.is_declaration() {
            return Ok(());
        }
        control_flow::check(&function.body, self.stage)?;
        for inst in function.body.live() {
            self.instruction(function, inst)
                .map_err(|rule| (Some(inst), rule))?;
            self.instruction_promises(&function.body, inst)
                .map_err(|rule| (Some(inst), rule))?;
        }
        Ok(())
    }

    fn header(&self, function: &Function) -> Check {
        let types = &self.module.types[function.signature].parameters;
        require(
            types.len() == function.parameters.len(),
            "each parameter must have its attributes",
        )?;
        if function.is_declaration() {
            return Ok(());
        }
        for (index, &ty) in types.iter().enumerate() {
            let inst = function.body.insts.get(Body::parameter(index));
            require(
                inst.is_some_and(|inst| inst.op == Op::Parameter && inst.ty == ty),
                "a body must start with the parameters of its signature",
            )?;
        }
        self.signature_promises(function)
    }

    fn type_of(&self, body: &Body, value: Value) -> TypeId {
        body.type_of(&self.module.constants, value)
    }
}
