//! Computes OpenCL's built-in variables from Vulkan's, and from what the host tells of the launch.

use rspirv::spirv::{BuiltIn, Capability, Decoration, GlslStd450Op};

use super::launch::{Fact, Launch};
use super::specialization::Specializations;
use crate::error::{Error, Result};
use crate::ir::intrinsics::Sign;
use crate::ir::{
    self, BinaryOp, Body, Builder, Constant, Flags, InstId, Module, Op, Rewrite, Space, TypeId,
    Value,
};
use crate::spirv::requirements::Requirements;
use crate::vulkan::variables;

struct WorkItems<'a> {
    launch: &'a mut Launch,
    specializations: &'a mut Specializations,
    requirements: &'a mut Requirements,
    /// Vulkan's variables so far.
    inputs: Vec<(BuiltIn, Value)>,
}

pub fn compute(
    module: &mut Module,
    launch: &mut Launch,
    specializations: &mut Specializations,
    requirements: &mut Requirements,
) -> Result<()> {
    let mut items = WorkItems {
        launch,
        specializations,
        requirements,
        inputs: Vec::new(),
    };
    for function in module.functions.ids() {
        let body = &module.functions[function].body;
        if body.live().all(|id| loaded(module, body, id).is_none()) {
            continue;
        }
        module.rewrite(function, |builder, id| {
            let Some(name) = loaded(builder.module, &builder.body, id) else {
                return Ok(Rewrite::Keep);
            };
            let (value, ty) = (items.value(builder, name)?, builder.body[id].ty);
            Ok(Rewrite::Replace(builder.resize_as(
                value,
                ty,
                Sign::Unsigned,
            )))
        })?;
    }
    Ok(())
}

/// The built-in variable that an instruction loads.
fn loaded(module: &Module, body: &Body, id: InstId) -> Option<BuiltIn> {
    let Op::Load(_) = body[id].op else {
        return None;
    };
    let &Constant::Global(global) = module.constants.get(body.operands(id)[0])? else {
        return None;
    };
    let mut decorations = module.globals[global].decorations.iter();
    let decoration = decorations.find(|each| each.kind == Decoration::BuiltIn)?;
    BuiltIn::from_u32(decoration.literals[0])
}

impl WorkItems<'_> {
    /// It may be narrower than OpenCL's variable.
    fn value(&mut self, builder: &mut Builder, name: BuiltIn) -> Result<Value> {
        use BuiltIn::*;
        Ok(match name {
            GlobalInvocationId => self.shifted(builder, name, Fact::RegionOffset),
            WorkgroupId => self.shifted(builder, name, Fact::RegionGroupOffset),
            LocalInvocationId => self.input(builder, name, 3),
            LocalInvocationIndex => self.input(builder, name, 1),
            GlobalOffset => self.launch.load(builder, Fact::GlobalOffset),
            GlobalSize => self.launch.load(builder, Fact::GlobalSize),
            EnqueuedWorkgroupSize => self.launch.load(builder, Fact::EnqueuedLocalSize),
            NumWorkgroups => self.launch.load(builder, Fact::NumWorkgroups),
            WorkgroupSize => self.specializations.workgroup_size,
            WorkDim => self.specializations.work_dim(builder.module),
            GlobalLinearId => self.linear_id(builder),
            _ => self.of_sub_group(builder, name)?,
        })
    }

    fn of_sub_group(&mut self, builder: &mut Builder, name: BuiltIn) -> Result<Value> {
        use BuiltIn::*;
        self.requirements.capability(Capability::GroupNonUniform)?;
        Ok(match name {
            SubgroupId | SubgroupLocalInvocationId => self.input(builder, name, 1),
            // Vulkan's size is that of a full sub-group.
            SubgroupMaxSize => self.input(builder, SubgroupSize, 1),
            NumEnqueuedSubgroups => {
                let size = self.launch.load(builder, Fact::EnqueuedLocalSize);
                self.fewest_sub_groups(builder, size)
            }
            // lavapipe 22 does not count a last sub-group that is not full.
            NumSubgroups => {
                let stated = self.input(builder, name, 1);
                let fewest = self.fewest_sub_groups(builder, self.specializations.workgroup_size);
                builder.push(Op::Glsl(GlslStd450Op::UMax), TypeId::I32, &[stated, fewest])
            }
            SubgroupSize => {
                self.requirements
                    .capability(Capability::GroupNonUniformBallot)?;
                self.launch.load(builder, Fact::SubgroupSize)
            }
            SubgroupEqMask | SubgroupGeMask | SubgroupGtMask | SubgroupLeMask | SubgroupLtMask => {
                self.requirements
                    .capability(Capability::GroupNonUniformBallot)?;
                self.input(builder, name, 4)
            }
            _ => {
                let cause = format!("Vulkan has no built-in variable {name:?}");
                return Err(Error::unsupported(cause));
            }
        })
    }

    fn input(&mut self, builder: &mut Builder, name: BuiltIn, lanes: u32) -> Value {
        let ty = match lanes {
            1 => TypeId::I32,
            _ => builder.module.types.vector(TypeId::I32, lanes),
        };
        let known = self.inputs.iter().find(|&&(known, _)| known == name);
        let variable = known.map(|&(_, variable)| variable).unwrap_or_else(|| {
            let decorations = vec![ir::Decoration::new(Decoration::BuiltIn, &[name as u32])];
            let text = format!("{name:?}");
            let variable = variables::add(
                builder.module,
                text.as_bytes(),
                Space::Input,
                ty,
                decorations,
            );
            self.inputs.push((name, variable));
            variable
        });
        builder.load(ty, variable, 4, Flags::empty())
    }

    /// Vulkan counts from the start of the region.
    fn shifted(&mut self, builder: &mut Builder, name: BuiltIn, start: Fact) -> Value {
        let (within, start) = (
            self.input(builder, name, 3),
            self.launch.load(builder, start),
        );
        builder.binary(BinaryOp::Add, within, start)
    }

    fn linear_id(&mut self, builder: &mut Builder) -> Value {
        let id = self.shifted(builder, BuiltIn::GlobalInvocationId, Fact::RegionOffset);
        let offset = self.launch.load(builder, Fact::GlobalOffset);
        let position = builder.binary(BinaryOp::Sub, id, offset);
        let size = self.launch.load(builder, Fact::GlobalSize);
        let [position, size] =
            [position, size].map(|each| builder.with_width(each, 64, Sign::Unsigned));
        let mut linear = builder.extract(position, 2);
        for dimension in [1, 0] {
            let [position, size] = [position, size].map(|each| builder.extract(each, dimension));
            let before = builder.binary(BinaryOp::Mul, linear, size);
            linear = builder.binary(BinaryOp::Add, before, position);
        }
        linear
    }

    /// How many sub-groups it takes to hold a work-group of this size.
    fn fewest_sub_groups(&mut self, builder: &mut Builder, size: Value) -> Value {
        let size = builder.lanes_of(size);
        let area = builder.binary(BinaryOp::Mul, size[0], size[1]);
        let items = builder.binary(BinaryOp::Mul, area, size[2]);
        let last_item = builder.binary_with(BinaryOp::Sub, items, 1);
        let width = self.input(builder, BuiltIn::SubgroupSize, 1);
        let last_group = builder.binary(BinaryOp::UDiv, last_item, width);
        builder.binary_with(BinaryOp::Add, last_group, 1)
    }
}
