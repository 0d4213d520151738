//! OpenCL's operations in Vulkan's terms. Each is kept, rewritten, or refused by name.
//!
//! A rewrite may use any other operation, since what it makes is looked at again. Afterwards:
//!
//! - There is no `OpenCl` instruction, no `SRem` and no `FCmp` that is `Ord` or `Uno`.
//! - Each `Core` instruction is one that Vulkan has, with its capability required. Only atomics, which work on
//!   integers unless an extension is allowed, `CopyMemorySized` and the lifetime markers take pointers.
//! - Scopes and memory semantics are constants that Vulkan takes, and [`memory_model`] has been chosen.
//!
//! Vectors of over four lanes and events are no legal types of the target, so `normalize` has removed them.

mod async_copies;
mod atomics;
mod bits;
mod conversions;
mod integers;
mod kept;
mod memory;
mod memory_model;
mod relational;
mod sub_groups;
mod vector_data;
mod work_groups;

use rspirv::spirv::{BuiltIn, GlslStd450Op as Glsl, Op as Spv, OpenclStd100Op as Cl, Scope};

use crate::error::{Error, Result};
use crate::ir::{
    BinaryOp, Body, Builder, FloatPredicate, FunctionId, Id, IdVec, InstId, Module, Op, Rewrite,
    TypeId, Value,
};
use crate::operations::variables::Variable;
use crate::operations::{self, Request, shuffles};
use crate::spirv::grammar;
use crate::spirv::requirements::Requirements;
use memory_model::MemoryModel;

/// OpenCL's extensions that the earlier stages take to be there or not, whatever the options say. With
/// `true` its instructions are rewritten here, and with `false` they have taken their fallbacks.
pub const ASSUMED_EXTENSIONS: [(&str, bool); 7] = [
    ("SPV_INTEL_subgroups", true),
    ("SPV_INTEL_subgroup_buffer_prefetch", true),
    ("SPV_KHR_bit_instructions", true),
    ("SPV_KHR_uniform_group_instructions", true),
    ("SPV_INTEL_split_barrier", false),
    ("SPV_KHR_expect_assume", false),
    ("SPV_KHR_integer_dot_product", false),
];

/// What the rewrites share.
struct Context<'a> {
    requirements: &'a mut Requirements,
    model: MemoryModel,
    scratch: work_groups::Scratch,
}

pub fn module(module: &mut Module, requirements: &mut Requirements) -> Result<()> {
    let mut context = Context {
        model: MemoryModel::choose(module, requirements)?,
        requirements,
        scratch: work_groups::Scratch::default(),
    };
    // Helper functions join the end of the list as they are made.
    let mut index = 0;
    while index < module.functions.len() {
        function(module, &mut context, FunctionId::from_index(index))?;
        index += 1;
    }
    Ok(())
}

fn function(module: &mut Module, context: &mut Context, function: FunctionId) -> Result<()> {
    conversions::expand(module, context.requirements, function)?;
    let mut first_unseen = 0;
    loop {
        let insts = &module.functions[function].body.insts;
        let mut unseen = insts.values().skip(first_unseen);
        if !unseen.any(|inst| may_change(inst.op)) {
            break;
        }
        first_unseen = insts.len();
        module.rewrite(function, |builder, id| {
            if !may_change(builder.body[id].op) {
                return Ok(Rewrite::Keep);
            }
            let mark = builder.body.insts.len();
            let rewrite = instruction(builder, context, id)?;
            Ok(builder.in_place(id, mark, rewrite))
        })?;
    }
    remove_unused_views(&mut module.functions[function].body);
    Ok(())
}

fn may_change(op: Op) -> bool {
    matches!(
        op,
        Op::Core(_)
            | Op::OpenCl(_)
            | Op::Binary(BinaryOp::SRem)
            | Op::FCmp(FloatPredicate::Ord | FloatPredicate::Uno)
    )
}

/// An instruction that is in Vulkan's form already stays as it is.
fn instruction(builder: &mut Builder, context: &mut Context, id: InstId) -> Result<Rewrite> {
    let inst = builder.body[id];
    let request = Request {
        op: inst.op,
        result: inst.ty,
        operands: builder.operands(id),
        flags: inst.flags,
    };
    let operands = &request.operands;
    let spaces = operands.iter().filter_map(|&each| builder.space_of(each));
    operations::check_spaces(inst.op, spaces)?;
    Ok(Rewrite::Replace(match inst.op {
        Op::Core(opcode) => return core(builder, context, id, opcode, request),
        Op::OpenCl(Cl::prefetch) => return Ok(Rewrite::Remove),
        Op::OpenCl(opcode) if (Cl::vloadn..=Cl::vstorea_halfn_r).contains(&opcode) => {
            return Ok(vector_data::expand(builder, opcode, &request));
        }
        Op::OpenCl(opcode) => opencl(builder, opcode, &request)?,
        Op::Binary(_) => integers::signed_remainder(builder, operands[0], operands[1]),
        Op::FCmp(FloatPredicate::Ord) => relational::are_ordered(builder, operands),
        _ => relational::are_unordered(builder, operands),
    }))
}

fn opencl(builder: &mut Builder, opcode: Cl, request: &Request) -> Result<Value> {
    let operands = &request.operands;
    Ok(match opcode {
        Cl::popcount => bits::count_ones(builder, operands[0], request.result),
        Cl::clz => bits::leading_zeros(builder, operands[0]),
        Cl::ctz => bits::trailing_zeros(builder, operands[0]),
        Cl::rotate => bits::rotate(builder, operands[0], operands[1]),
        Cl::bitselect => relational::select_bits(builder, operands),
        Cl::select => relational::select(builder, operands),
        Cl::shuffle | Cl::shuffle2 => shuffles::by_lanes(builder, request),
        _ => integers::expand(builder, opcode, operands).ok_or_else(|| {
            Error::unsupported(format!("the builtin {opcode:?} is not available on Vulkan"))
        })?,
    })
}

fn core(
    builder: &mut Builder,
    context: &mut Context,
    id: InstId,
    opcode: Spv,
    request: Request,
) -> Result<Rewrite> {
    let operands = &request.operands;
    let is_word = builder.module.types.scalar(request.result) == TypeId::I32;
    let value = match opcode {
        Spv::CopyMemorySized | Spv::LifetimeStart | Spv::LifetimeStop => return Ok(Rewrite::Keep),
        Spv::ImageRead | Spv::ImageWrite => return Ok(context.model.fit_texels(builder, id)),
        // `images` has written these.
        _ if (Spv::SampledImage..=Spv::ImageQuerySamples).contains(&opcode) => {
            return Ok(Rewrite::Keep);
        }
        Spv::SubgroupBlockPrefetchINTEL => return Ok(Rewrite::Remove),
        Spv::ControlBarrier => return context.model.fit_barrier(builder, id),
        Spv::MemoryBarrier => return Ok(context.model.fit_fence(builder, id)),
        _ if grammar::is_atomic(opcode) => return atomics::fit(builder, context, id, opcode),

        Spv::SRem => integers::signed_remainder(builder, operands[0], operands[1]),
        Spv::SMod => integers::signed_modulus(builder, operands[0], operands[1]),
        // Vulkan has these for 32 bits only.
        Spv::BitCount if !is_word || builder.width(operands[0]) != 32 => {
            bits::count_ones(builder, operands[0], request.result)
        }
        Spv::BitReverse | Spv::BitFieldInsert | Spv::BitFieldSExtract | Spv::BitFieldUExtract
            if !is_word =>
        {
            let fallback = operations::find(request.op).and_then(|row| row.fallback);
            fallback.expect("the row has a fallback")(builder, context.requirements, request)?
        }

        Spv::IsFinite => relational::is_finite(builder, operands[0]),
        Spv::IsNormal => relational::is_normal(builder, operands[0]),
        Spv::SignBitSet => relational::has_sign(builder, operands[0]),
        Spv::Ordered => relational::are_ordered(builder, operands),
        Spv::Unordered => relational::are_unordered(builder, operands),

        Spv::Load => memory::load(builder, &request),
        Spv::Store => memory::store(builder, &request),
        Spv::PtrEqual | Spv::PtrNotEqual => memory::compare(builder, &request),
        Spv::GenericPtrMemSemantics => memory::semantics_of(builder, operands[0]),

        Spv::GroupAsyncCopy => async_copies::copy(builder, context, &request)?,
        Spv::GroupWaitEvents => async_copies::wait(builder, context, operands[0])?,
        Spv::SubgroupShuffleINTEL
        | Spv::SubgroupShuffleXorINTEL
        | Spv::SubgroupShuffleDownINTEL
        | Spv::SubgroupShuffleUpINTEL => sub_groups::shuffle(builder, context, &request)?,
        Spv::SubgroupBlockReadINTEL => sub_groups::read_block(builder, context, &request)?,
        Spv::SubgroupBlockWriteINTEL => sub_groups::write_block(builder, context, &request)?,
        _ => match sub_groups::non_uniform(opcode) {
            Some(twin) if Group::named_by(builder, operands[0])? == Group::Sub => {
                builder.push(Op::Core(twin), request.result, operands)
            }
            Some(twin) => work_groups::expand(builder, context, twin, &request)?,
            None => return kept::admit(builder, context.requirements, id, opcode),
        },
    };
    Ok(match builder.body[id].ty {
        TypeId::VOID => Rewrite::Remove,
        _ => Rewrite::Replace(value),
    })
}

/// The work-items that take part in an operation.
#[derive(Clone, Copy, PartialEq)]
enum Group {
    Work,
    Sub,
}

impl Group {
    fn named_by(builder: &Builder, scope: Value) -> Result<Self> {
        let number = builder.module.constants.bits(scope);
        match number.and_then(|number| Scope::from_u32(number as u32)) {
            Some(Scope::Workgroup) => Ok(Self::Work),
            Some(Scope::Subgroup) => Ok(Self::Sub),
            Some(_) => Err(Error::unsupported(
                "Vulkan has no barrier across work-groups",
            )),
            None => Err(Error::unsupported(
                "Vulkan needs a constant for the scope of a barrier or a group function",
            )),
        }
    }

    fn scope(self, builder: &mut Builder) -> Value {
        let scope = match self {
            Self::Work => Scope::Workgroup,
            Self::Sub => Scope::Subgroup,
        };
        builder.number(TypeId::I32, scope as i64)
    }

    /// The number of this work-item in its group, as an `i32`.
    fn own_index(self, builder: &mut Builder, context: &mut Context) -> Result<Value> {
        match self {
            Self::Work => context.read(builder, BuiltIn::LocalInvocationIndex),
            Self::Sub => context.read(builder, BuiltIn::SubgroupLocalInvocationId),
        }
    }

    /// How many work-items the group has, as an `i32`.
    fn size(self, builder: &mut Builder, context: &mut Context) -> Result<Value> {
        if self == Self::Sub {
            return context.read(builder, BuiltIn::SubgroupSize);
        }
        let sizes = context.read(builder, BuiltIn::WorkgroupSize)?;
        let sizes = builder.lanes_of(sizes);
        let area = builder.binary(BinaryOp::Mul, sizes[0], sizes[1]);
        Ok(builder.binary(BinaryOp::Mul, area, sizes[2]))
    }
}

impl Context<'_> {
    /// One of OpenCL's built-in variables whose numbers fit in 32 bits, in that width.
    fn read(&mut self, builder: &mut Builder, name: BuiltIn) -> Result<Value> {
        let value = Variable::known(name).load(builder, self.requirements)?;
        Ok(bits::low_word(builder, value))
    }
}

/// A GLSL.std.450 instruction whose result has the type of its first operand.
fn glsl(builder: &mut Builder, op: Glsl, operands: &[Value]) -> Value {
    builder.push(Op::Glsl(op), builder.type_of(operands[0]), operands)
}

/// Inference would take the view that a rewritten instruction left behind as evidence of a type.
fn remove_unused_views(body: &mut Body) {
    let is_view = |op| matches!(op, Op::View { .. });
    if !body.insts.values().any(|inst| is_view(inst.op)) {
        return;
    }
    let mut stays: IdVec<InstId, bool> =
        body.insts.values().map(|inst| !is_view(inst.op)).collect();
    for id in body.live() {
        for operand in body.operands(id).iter().filter_map(|value| value.as_inst()) {
            stays[operand] = true;
        }
    }
    for insts in body.blocks.values_mut() {
        insts.retain(|&id| stays[id]);
    }
}
