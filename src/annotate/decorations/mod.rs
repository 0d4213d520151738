//! Decorations that the input states by number: in `!spirv.Decorations`, its relatives, and the text of annotations.
//!
//! One that cannot be written is dropped, with a warning unless it is only a hint.

mod instructions;
mod needs;
mod targets;

use rspirv::grammar::OperandKind;
use rspirv::spirv::Decoration as Kind;

use super::stated::{Operand, Stated};
use super::{Context, set};
use crate::error::{Error, Result};
use crate::ir::{Decoration, Function, FunctionId, Global, Metadata, Module, Site};
use crate::spirv::{grammar, host_access};
use crate::warning::Warning;
pub(super) use instructions::decorate as of_instructions;
use needs::is_hint;
pub use needs::require;
use targets::Target;

const ATTACHMENT: &str = "spirv.Decorations";
const OF_PARAMETERS: &str = "spirv.ParameterDecorations";

pub fn of_global(global: &mut Global, site: Site, context: &mut Context) -> Result<()> {
    let list = global.metadata.get(ATTACHMENT).unwrap_or_default();
    context.add_list(&mut global.decorations, list, Target::Global, site)
}

pub fn of_function(function: &mut Function, id: FunctionId, context: &mut Context) -> Result<()> {
    let (site, types) = (Site::Function(id, None), context.types);
    let signature = &types[function.signature];
    let list = function.metadata.get(ATTACHMENT).unwrap_or_default();
    let target = Target::Function(signature.result);
    context.add_list(&mut function.decorations, list, target, site)?;

    let lists = function.metadata.get(OF_PARAMETERS);
    let parameters = function.parameters.iter_mut().zip(&signature.parameters);
    for ((parameter, &ty), list) in parameters.zip(lists.unwrap_or_default()) {
        let target = Target::Parameter(ty);
        context.add_list(&mut parameter.decorations, list.operands(), target, site)?;
    }
    of_instructions(&mut function.body, id, context)
}

/// For a target that writes none of those of variables, functions and parameters.
pub fn warn_of_symbols(module: &mut Module) {
    let globals = module.globals.iter();
    let globals = globals.map(|(id, global)| (Site::Global(id), &global.metadata));
    let functions = module.functions.iter();
    let functions = functions.map(|(id, function)| (Site::Function(id, None), &function.metadata));
    for (site, metadata) in globals.chain(functions) {
        let own = metadata.get(ATTACHMENT).unwrap_or_default();
        let lists = metadata.get(OF_PARAMETERS).unwrap_or_default();
        for node in own.iter().chain(lists.iter().flat_map(Metadata::operands)) {
            let Some(mut stated) = Stated::of_node(node.operands(), &module.constants) else {
                continue;
            };
            let warning = match current_kind(&mut stated) {
                Some(Kind::LinkageAttributes | Kind::FuncParamAttr) => continue,
                Some(kind) => lacked_by_target(kind),
                None => Some(unknown(stated.number)),
            };
            module
                .warnings
                .extend(warning.map(|warning| warning.at(site)));
        }
    }
}

/// None for a hint.
pub fn lacked_by_target(kind: Kind) -> Option<Warning> {
    (!is_hint(kind)).then(|| dropped(kind, ": the target does not have it"))
}

impl Context<'_> {
    /// Each node of the list is a kind and its operands.
    fn add_list(
        &mut self,
        decorations: &mut Vec<Decoration>,
        list: &[Metadata],
        target: Target,
        site: Site,
    ) -> Result<()> {
        for node in list {
            let stated = Stated::of_node(node.operands(), self.constants);
            stated
                .ok_or_else(malformed)
                .and_then(|stated| self.add(decorations, stated, target, site))
                .map_err(|error| error.at(site))?;
        }
        Ok(())
    }

    fn add(
        &mut self,
        decorations: &mut Vec<Decoration>,
        mut stated: Stated,
        target: Target,
        site: Site,
    ) -> Result<()> {
        let Some(kind) = current_kind(&mut stated) else {
            self.warnings.add(unknown(stated.number).at(site));
            return Ok(());
        };
        // Linkage follows from the IR itself.
        if kind == Kind::LinkageAttributes || is_switched_off(kind, &mut stated) {
            return Ok(());
        }
        // Only a decoration that stays may take a capability.
        let mut requirements = self.requirements.clone();
        if let Err(refusal) = needs::require_kind(kind, &mut requirements) {
            if !is_hint(kind) {
                let help = refusal.help().unwrap_or(refusal.message());
                self.warnings
                    .add(dropped(kind, "").with_help(help).at(site));
            }
            return Ok(());
        }
        let Some(literals) = stated.literals(OperandKind::Decoration, kind as u32) else {
            if !needs::is_from_extension(kind) {
                return Err(malformed());
            }
            let warning = dropped(kind, ": its operands are malformed");
            self.warnings.add(warning.at(site));
            return Ok(());
        };
        let mut decoration = Decoration::new(kind, &literals);
        if !target.suits(&decoration, self.types) {
            if kind == Kind::FPRoundingMode && matches!(target, Target::Result(..)) {
                return Err(Error::unsupported(
                    "SPIR-V has a rounding mode only on a conversion to or from a float, between types that it has",
                ));
            }
            if !is_hint(kind) {
                let warning = dropped(kind, ": it does not suit its target");
                self.warnings.add(warning.at(site));
            }
        } else if needs::keep_available_operands(&mut decoration, &mut requirements)? {
            *self.requirements = requirements;
            set(decorations, decoration);
        }
        Ok(())
    }
}

fn dropped(kind: Kind, reason: &str) -> Warning {
    Warning::new(format!("the decoration {kind:?} is dropped{reason}"))
}

fn unknown(number: u32) -> Warning {
    Warning::new(format!("the unknown decoration {number} is dropped"))
        .with_help("it may be from a newer SPIR-V")
}

fn malformed() -> Error {
    Error::invalid(format!(
        "an entry of !{ATTACHMENT} is not a decoration and its operands"
    ))
}

/// Also takes the numbers of the draft that `host_access` describes.
fn current_kind(stated: &mut Stated) -> Option<Kind> {
    if stated.number == host_access::DRAFT_DECORATION {
        if let Some(first @ &mut Operand::Number(qualifier)) = stated.operands.first_mut() {
            let current = host_access::qualifier_from_draft(qualifier);
            *first = current.map_or(Operand::Other, Operand::Number);
        }
        return Some(Kind::HostAccessINTEL);
    }
    match stated.number {
        6148 => Some(Kind::InitModeALTERA),
        6149 => Some(Kind::ImplementInRegisterMapALTERA),
        // Here one that takes an id has a constant for it, so it can be its literal twin.
        number => Kind::from_u32(number).map(|kind| match kind {
            Kind::AlignmentId => Kind::Alignment,
            Kind::MaxByteOffsetId => Kind::MaxByteOffset,
            _ => kind,
        }),
    }
}

/// DPC++ gives a decoration that takes no operand one that says whether it holds. This takes that away.
fn is_switched_off(kind: Kind, stated: &mut Stated) -> bool {
    let takes_none = || {
        grammar::parameters(OperandKind::Decoration, kind as u32).is_some_and(|all| all.is_empty())
    };
    match stated.operands[..] {
        [Operand::Number(holds)] if takes_none() => {
            stated.operands.clear();
            holds == 0
        }
        _ => false,
    }
}
