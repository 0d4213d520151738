//! SPIR-V's built-in variables.

use rspirv::spirv::{BuiltIn, Capability};

use crate::error::Result;
use crate::ir::{Builder, Flags, IntPredicate, Op, TypeId, Types, Value};
use crate::spirv::requirements::Requirements;

/// The type of a variable, as the OpenCL environment fixes it.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum VariableType {
    /// A `size_t` for each of three dimensions. OpenCL C gives `beyond` for any other dimension.
    PerDimension {
        beyond: i64,
    },
    Size,
    Int,
    /// Four `uint`s with a bit for each work-item of a sub-group.
    Ballot,
}

#[derive(Clone, Copy)]
pub struct Variable {
    pub name: BuiltIn,
    pub kind: VariableType,
}

const POSITION: VariableType = VariableType::PerDimension { beyond: 0 };
const EXTENT: VariableType = VariableType::PerDimension { beyond: 1 };

pub static VARIABLES: &[(BuiltIn, VariableType)] = &[
    (BuiltIn::GlobalInvocationId, POSITION),
    (BuiltIn::LocalInvocationId, POSITION),
    (BuiltIn::WorkgroupId, POSITION),
    (BuiltIn::GlobalOffset, POSITION),
    (BuiltIn::GlobalSize, EXTENT),
    (BuiltIn::WorkgroupSize, EXTENT),
    (BuiltIn::EnqueuedWorkgroupSize, EXTENT),
    (BuiltIn::NumWorkgroups, EXTENT),
    (BuiltIn::GlobalLinearId, VariableType::Size),
    (BuiltIn::LocalInvocationIndex, VariableType::Size),
    (BuiltIn::WorkDim, VariableType::Int),
    (BuiltIn::SubgroupSize, VariableType::Int),
    (BuiltIn::SubgroupMaxSize, VariableType::Int),
    (BuiltIn::NumSubgroups, VariableType::Int),
    (BuiltIn::NumEnqueuedSubgroups, VariableType::Int),
    (BuiltIn::SubgroupId, VariableType::Int),
    (BuiltIn::SubgroupLocalInvocationId, VariableType::Int),
    (BuiltIn::SubgroupEqMask, VariableType::Ballot),
    (BuiltIn::SubgroupGeMask, VariableType::Ballot),
    (BuiltIn::SubgroupGtMask, VariableType::Ballot),
    (BuiltIn::SubgroupLeMask, VariableType::Ballot),
    (BuiltIn::SubgroupLtMask, VariableType::Ballot),
];

impl Variable {
    /// The variable, if OpenCL has it.
    pub fn find(name: BuiltIn) -> Option<Self> {
        let &(_, kind) = VARIABLES.iter().find(|(listed, _)| *listed == name)?;
        Some(Self { name, kind })
    }

    /// A variable that our own code names.
    pub fn known(name: BuiltIn) -> Self {
        Self::find(name).expect("OpenCL has this variable")
    }

    pub fn ty(self, types: &mut Types) -> TypeId {
        match self.kind {
            VariableType::PerDimension { .. } => types.vector(types.size_type(), 3),
            VariableType::Size => types.size_type(),
            VariableType::Int => TypeId::I32,
            VariableType::Ballot => types.vector(TypeId::I32, 4),
        }
    }

    pub fn capability(self) -> Option<Capability> {
        (self.kind == VariableType::Ballot).then_some(Capability::GroupNonUniformBallot)
    }

    /// Loads the whole variable.
    pub fn load(self, builder: &mut Builder, requirements: &mut Requirements) -> Result<Value> {
        if let Some(capability) = self.capability() {
            requirements.capability(capability)?;
        }
        let ty = self.ty(&mut builder.module.types);
        let address = builder.module.built_in_variable(self.name, ty);
        let align = builder.module.types.align(ty) as u32;
        Ok(builder.load(ty, address, align, Flags::empty()))
    }

    /// Loads one lane of a vector variable. The index may be out of range.
    pub fn load_lane(
        self,
        builder: &mut Builder,
        requirements: &mut Requirements,
        index: Value,
    ) -> Result<Value> {
        let ty = self.ty(&mut builder.module.types);
        let element = builder.module.types.scalar(ty);
        let lanes = builder.module.types.part_count(ty);
        let beyond = match self.kind {
            VariableType::PerDimension { beyond } => beyond,
            VariableType::Size | VariableType::Int | VariableType::Ballot => 0,
        };
        let known = builder.module.constants.bits(index);
        if known.is_some_and(|index| index >= lanes) {
            return Ok(builder.number(element, beyond));
        }
        let whole = self.load(builder, requirements)?;
        if let Some(index) = known {
            return Ok(builder.extract(whole, index as u32));
        }
        // Extracting a lane that does not exist is undefined behaviour, even if the result goes unused.
        let in_range = builder.icmp_with(IntPredicate::Ult, index, lanes as i64);
        let first = builder.zero(builder.type_of(index));
        let index = builder.select(in_range, index, first);
        let lane = builder.push(Op::ExtractElement, element, &[whole, index]);
        let beyond = builder.number(element, beyond);
        Ok(builder.select(in_range, lane, beyond))
    }
}
