//! Checks that a module is well formed, and that the stages so far have kept their promises.
//!
//! On a module that has just been read this is the gate, in every build: the stages count on all that it checks.
//! The time is linear in the module, but for the logarithm that dominators take.

mod chains;
mod constants;
mod control_flow;
mod input;
mod instructions;
mod promises;
#[cfg(test)]
mod tests;
mod types;

use super::extents::Extents;
use super::legality::Legality;
use super::{
    Body, ConstantId, Function, FunctionId, GlobalId, IdVec, InstId, Module, Op, Printer, Site,
    Stage, TypeId, Value, intrinsics,
};
use crate::error::Error;
use crate::parallel::{self, Threads};

/// The rule that is broken, and where.
#[derive(Debug, thiserror::Error)]
#[error("in {place}: {rule}")]
pub struct Violation {
    place: String,
    site: Option<Site>,
    rule: String,
}

/// In a module that has just been read, a violation is the input's fault.
impl From<Violation> for Error {
    fn from(violation: Violation) -> Self {
        let error = Self::broken_rule(&violation.rule);
        match violation.site {
            Some(site) => error.at(site),
            None => error,
        }
    }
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

pub fn verify(module: &Module, stage: Stage, threads: Threads) -> Result<(), Violation> {
    let sizes = module.functions.values();
    let shares = threads.shares(sizes.map(|function| function.body.insts.len()));
    let outcomes = parallel::map(shares, |functions| {
        let mut verifier = Verifier::new(module, stage);
        if functions.start == 0 {
            verifier.all_but_functions()?;
        }
        functions
            .map(FunctionId::at)
            .try_for_each(|id| verifier.located_function(id))
    });
    outcomes.into_iter().collect()
}

impl<'m> Verifier<'m> {
    fn new(module: &'m Module, stage: Stage) -> Self {
        let mut legality = None;
        if (Stage::Normalize..Stage::Infer).contains(&stage) {
            legality
                .insert(Legality::default())
                .update_types(&module.types);
        }
        Self {
            module,
            stage,
            legality,
            agreement: types::Agreement::default(),
            extents: if stage == Stage::Address {
                Extents::of(module)
            } else {
                Extents::default()
            },
            checked_constants: IdVec::filled(module.constants.len(), false),
        }
    }

    fn all_but_functions(&mut self) -> Result<(), Violation> {
        let printer = Printer::new(self.module);
        // Only inference ties types into cycles.
        if self.stage > Stage::Read
            && let Some(ty) = self.unforwardable_cycle()
        {
            return Err(Violation {
                place: printer.ty(ty),
                site: None,
                rule: "a cycle of types must have a pointer directly to a struct".into(),
            });
        }
        for id in self.module.globals.ids() {
            self.global(id).map_err(|rule| Violation {
                place: printer.global_name(id),
                site: Some(Site::Global(id)),
                rule: rule.into(),
            })?;
        }
        for alias in &self.module.aliases {
            self.alias(alias.target).map_err(|rule| Violation {
                place: "an alias".into(),
                site: None,
                rule: rule.into(),
            })?;
        }
        Ok(())
    }

    fn located_function(&mut self, id: FunctionId) -> Result<(), Violation> {
        let module = self.module;
        let violation = |inst: Option<InstId>, rule: String| {
            let (printer, body) = (Printer::new(module), &module.functions[id].body);
            let mut place = printer.function_name(id);
            if let Some(inst) = inst {
                place += &format!(", at `{}`", printer.instruction(body, inst));
            }
            let origin = inst.and_then(|inst| body[inst].origin);
            Violation {
                place,
                site: Some(Site::Function(id, origin)),
                rule,
            }
        };
        if self.stage < Stage::Normalize {
            intrinsics::check_signature(module, id).map_err(|rule| violation(None, rule))?;
        }
        self.function(id)
            .map_err(|(inst, rule)| violation(inst, rule.into()))
    }
}

/// A rule that a function breaks, with the instruction if one is at fault.
type Fault = (Option<InstId>, &'static str);

impl Verifier<'_> {
    fn global(&mut self, id: GlobalId) -> Check {
        let global = &self.module.globals[id];
        self.global_promises(global)?;
        if self.stage == Stage::Read {
            self.input_global(global)?;
        }
        let Some(initializer) = global.initializer else {
            return Ok(());
        };
        let ty = self.constant(initializer)?;
        require(
            self.agree(ty, global.storage),
            "an initializer must have its variable's type",
        )
    }

    fn alias(&mut self, target: Value) -> Check {
        if self.stage > Stage::Read {
            return Ok(());
        }
        let ty = self.constant(target)?;
        require(
            self.module.types.space(ty).is_some(),
            "an alias must stand for an address",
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
            // The reader has no way to break a promise.
            let outcome = match self.stage {
                Stage::Read => self.input_instruction(&function.body, inst),
                _ => self.instruction_promises(&function.body, inst),
            };
            outcome.map_err(|rule| (Some(inst), rule))?;
        }
        Ok(())
    }

    fn header(&self, function: &Function) -> Check {
        let types = &self.module.types[function.signature].parameters;
        require(
            types.len() == function.parameters.len(),
            "each parameter must have its attributes",
        )?;
        if self.stage == Stage::Read {
            self.input_header(function)?;
        }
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
