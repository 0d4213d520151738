//! Builds calls of inline assembly.

use rspirv::spirv;

use super::BodyReader;
use crate::error::Result;
use crate::ir::{Assembly, Constant, Flags, Inst, InstId, Op, TypeId, Value};
use crate::read::bitcode::attributes::Owner;
use crate::read::bitcode::instruction::Call;
use crate::read::types::NodeId;

impl BodyReader<'_, '_> {
    #[cold]
    pub(super) fn assembly_call(
        &mut self,
        assembly: Assembly,
        mut call: Call,
        parameters: &[NodeId],
        ty: TypeId,
    ) -> Result<InstId> {
        self.reader
            .allowance
            .spend::<u8>(assembly.text.len() + assembly.constraints.len())?;
        let constant = Constant::Assembly(Box::new(assembly));
        let assembly = self.reader.module.constants.intern(TypeId::VOID, constant);
        self.push_gathered(Op::Core(spirv::Op::AsmCallINTEL), ty, |body, operands| {
            operands.push(assembly);
            for &parameter in parameters {
                let ty = body.reader.ty(parameter)?;
                operands.push(body.value_of(call.arguments.untyped()?, ty)?);
            }
            body.view_memory_operands(call.attributes, &mut operands[1..])
        })
    }

    /// A driver takes the size of an operand in memory from its pointee, which `elementtype` states.
    fn view_memory_operands(&mut self, attributes: u64, arguments: &mut [Value]) -> Result<()> {
        let groups = self.reader.attributes.list(attributes);
        self.reader.allowance.spend::<Inst>(groups.len())?;
        for group in groups {
            if let (Owner::Parameter(index), Some(element)) = (group.owner, group.element)
                && let Some(argument) = arguments.get_mut(index)
            {
                let module = &mut self.reader.module;
                let (pointee, _) = self
                    .reader
                    .converter
                    .with_stride(&mut module.types, element)?;
                let ty = self.scratch.body.type_of(&module.constants, *argument);
                *argument = self
                    .push(Op::View { pointee }, ty, &[*argument], Flags::empty())
                    .into();
            }
        }
        Ok(())
    }
}
