//! The signature and attributes of a function.

use super::{Role, field};
use crate::error::Result;
use crate::ir::{Attributes, Function, Parameter};
use crate::read::bitcode::Reader;
use crate::read::bitcode::attributes::{Group, Owner};
use crate::read::bitcode::intrinsics::{Callee, current_name};
use crate::read::types::NodeId;

const KERNEL_CONVENTION: u64 = 76;

impl Reader<'_> {
    pub(super) fn declare_function(&mut self, number: usize) -> Result<Role> {
        let symbol = &self.symbols.all[number];
        let [ty, convention, _, _, attributes, ..] = symbol.record.fields;
        self.module.has_landing_pads |= symbol.record.fields[field::PERSONALITY] != 0;
        let types = &mut self.module.types;
        let mut signature = self.converter.signature(types, NodeId::from_number(ty))?;
        self.allowance
            .spend::<Parameter>(signature.parameters.len())?;

        let (mut name, mut callee) = (symbol.name.into(), Callee::Plain);
        let mut groups = self.attributes.list(attributes);
        if !symbol.is_definition() {
            name = current_name(symbol.name);
            callee = Callee::of(&name, signature.parameters.len());
        }
        if let Some(position) = callee.dropped_parameter() {
            signature.parameters.remove(position);
            groups = &[];
        }

        let mut function = Function::new(name.into(), types.function(signature), types);
        function.linkage = symbol.linkage();
        function.is_kernel = convention == KERNEL_CONVENTION;
        self.allowance.spend::<Group>(groups.len())?;
        for group in groups {
            self.apply(group, &mut function)?;
        }
        Ok(Role::Function(self.module.functions.push(function), callee))
    }

    fn apply(&mut self, group: &Group, function: &mut Function) -> Result<()> {
        const OF_RESULT: Attributes = Attributes::ZERO_EXTEND.union(Attributes::SIGN_EXTEND);
        match group.owner {
            Owner::Function => function.attributes |= group.flags & Attributes::OF_FUNCTION,
            Owner::Result => function.attributes |= group.flags & OF_RESULT,
            Owner::Parameter(index) => {
                let Some(parameter) = function.parameters.get_mut(index) else {
                    return Ok(());
                };
                parameter.attributes = group.flags - Attributes::OF_FUNCTION;
                parameter.align = group.align;
                if let Some(node) = group.storage {
                    let (storage, _) = self.converter.with_stride(&mut self.module.types, node)?;
                    parameter.storage = Some(storage);
                }
            }
        }
        Ok(())
    }
}
