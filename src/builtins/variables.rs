//! SPIR-V's built-in variables.

use rspirv::spirv::{self, BuiltIn, Capability};

use super::call::Shared;
use crate::error::Result;
use crate::ir::{
    Attachments, Builder, Decoration, Flags, Global, IntPredicate, Linkage, Op, Space, TypeId,
    Types, Value,
};

/// The type of a variable, as the OpenCL environment fixes it.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Form {
    /// A `size_t` for each of three dimensions, and the value that OpenCL C gives for any other.
    PerDimension(i64),
    Size,
    Int,
    /// Four `uint`s with a bit for each work-item of a sub-group.
    Mask,
}

#[derive(Clone, Copy)]
pub struct Variable(pub BuiltIn, pub Form);

pub static VARIABLES: &[Variable] = &[
    Variable(BuiltIn::GlobalInvocationId, Form::PerDimension(0)),
    Variable(BuiltIn::LocalInvocationId, Form::PerDimension(0)),
    Variable(BuiltIn::WorkgroupId, Form::PerDimension(0)),
    Variable(BuiltIn::GlobalOffset, Form::PerDimension(0)),
    Variable(BuiltIn::GlobalSize, Form::PerDimension(1)),
    Variable(BuiltIn::WorkgroupSize, Form::PerDimension(1)),
    Variable(BuiltIn::EnqueuedWorkgroupSize, Form::PerDimension(1)),
    Variable(BuiltIn::NumWorkgroups, Form::PerDimension(1)),
    Variable(BuiltIn::GlobalLinearId, Form::Size),
    Variable(BuiltIn::LocalInvocationIndex, Form::Size),
    Variable(BuiltIn::WorkDim, Form::Int),
    Variable(BuiltIn::SubgroupSize, Form::Int),
    Variable(BuiltIn::SubgroupMaxSize, Form::Int),
    Variable(BuiltIn::NumSubgroups, Form::Int),
    Variable(BuiltIn::NumEnqueuedSubgroups, Form::Int),
    Variable(BuiltIn::SubgroupId, Form::Int),
    Variable(BuiltIn::SubgroupLocalInvocationId, Form::Int),
    Variable(BuiltIn::SubgroupEqMask, Form::Mask),
    Variable(BuiltIn::SubgroupGeMask, Form::Mask),
    Variable(BuiltIn::SubgroupGtMask, Form::Mask),
    Variable(BuiltIn::SubgroupLeMask, Form::Mask),
    Variable(BuiltIn::SubgroupLtMask, Form::Mask),
];

impl Variable {
    pub fn of(builtin: BuiltIn) -> Option<Self> {
        VARIABLES
            .iter()
            .copied()
            .find(|variable| variable.0 == builtin)
    }

    pub fn ty(self, types: &mut Types) -> TypeId {
        match self.1 {
            Form::PerDimension(_) => types.vector(types.size_type(), 3),
            Form::Size => types.size_type(),
            Form::Int => TypeId::I32,
            Form::Mask => types.vector(TypeId::I32, 4),
        }
    }

    /// Loads the whole variable, which the module gets on first use.
    pub fn load(self, b: &mut Builder, shared: &mut Shared) -> Result<Value> {
        let Self(builtin, form) = self;
        if form == Form::Mask {
            shared
                .requirements
                .capability(Capability::GroupNonUniformBallot)?;
        }
        let ty = self.ty(&mut b.module.types);
        let known = shared
            .variables
            .iter()
            .find(|(found, _)| *found == builtin)
            .map(|&(_, global)| global);
        let global = known.unwrap_or_else(|| {
            let global = b.module.globals.push(Global {
                name: format!("__spirv_BuiltIn{builtin:?}").into_bytes().into(),
                storage: ty,
                space: Space::Input,
                initializer: None,
                linkage: Linkage::Internal,
                read_only: true,
                align: 0,
                metadata: Attachments::default(),
                decorations: vec![Decoration::new(
                    spirv::Decoration::BuiltIn,
                    &[builtin as u32],
                )],
            });
            shared.variables.push((builtin, global));
            global
        });
        let address = b.module.address_of_global(global);
        Ok(b.load(ty, address, b.module.types.align(ty) as u32, Flags::empty()))
    }

    /// Loads one lane of a vector variable. The index may be out of range.
    pub fn load_lane(self, b: &mut Builder, shared: &mut Shared, index: Value) -> Result<Value> {
        let ty = self.ty(&mut b.module.types);
        let (element, lanes) = (b.module.types.scalar(ty), b.module.types.part_count(ty));
        let beyond = if let Form::PerDimension(beyond) = self.1 {
            beyond
        } else {
            0
        };
        let known = b.module.constants.bits(index);
        if known.is_some_and(|index| index >= lanes) {
            return Ok(b.number(element, beyond));
        }
        let whole = self.load(b, shared)?;
        if let Some(index) = known {
            return Ok(b.extract(whole, index as u32));
        }
        // Extracting a lane that does not exist is undefined behaviour, even if the result goes unused.
        let in_range = b.icmp_with(IntPredicate::Ult, index, lanes as i64);
        let first = b.zero(b.type_of(index));
        let index = b.select(in_range, index, first);
        let lane = b.push(Op::ExtractElement, element, &[whole, index]);
        let beyond = b.number(element, beyond);
        Ok(b.select(in_range, lane, beyond))
    }
}
