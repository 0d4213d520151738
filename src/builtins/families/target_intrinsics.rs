//! The intrinsics of LLVM's SPIR-V target that clang's `__builtin_spirv_*` functions become.

use rspirv::spirv::{BuiltIn, MemorySemantics};

use super::address_space::narrow;
use super::prelude::*;
use super::sub_group::scoped;

pub const PREFIX: &str = "llvm.spv.";

/// The names are without the types of an overload.
pub static ROWS: &[Row] = &[
    variable("llvm.spv.thread.id", BuiltIn::GlobalInvocationId),
    variable("llvm.spv.thread.id.in.group", BuiltIn::LocalInvocationId),
    variable(
        "llvm.spv.flattened.thread.id.in.group",
        BuiltIn::LocalInvocationIndex,
    ),
    variable("llvm.spv.group.id", BuiltIn::WorkgroupId),
    variable("llvm.spv.global.offset", BuiltIn::GlobalOffset),
    variable("llvm.spv.global.size", BuiltIn::GlobalSize),
    variable("llvm.spv.workgroup.size", BuiltIn::WorkgroupSize),
    variable("llvm.spv.num.workgroups", BuiltIn::NumWorkgroups),
    variable("llvm.spv.subgroup.size", BuiltIn::SubgroupSize),
    variable("llvm.spv.subgroup.max.size", BuiltIn::SubgroupMaxSize),
    variable("llvm.spv.num.subgroups", BuiltIn::NumSubgroups),
    variable("llvm.spv.subgroup.id", BuiltIn::SubgroupId),
    variable(
        "llvm.spv.subgroup.local.invocation.id",
        BuiltIn::SubgroupLocalInvocationId,
    ),
    custom(
        "llvm.spv.{group,device,all}.memory.barrier{,.with.group.sync}",
        &[Void],
        barrier,
    ),
    custom(
        "llvm.spv.generic.cast.to.ptr.explicit",
        &[Pointer, Pointer],
        narrow,
    ),
    scoped(
        "llvm.spv.{wave,subgroup}.ballot",
        Spv::GroupNonUniformBallot,
    ),
    scoped("llvm.spv.wave.readlane", Spv::GroupNonUniformShuffle),
    opencl("llvm.spv.distance", Std::distance),
    opencl("llvm.spv.length", Std::length),
    opencl("llvm.spv.normalize", Std::normalize),
    opencl("llvm.spv.smoothstep", Std::smoothstep),
];

/// Clang has the first of these as its barrier for all purposes, so each orders global memory too.
fn barrier(call: &mut Call) -> Result<Value> {
    let semantics = MemorySemantics::SEQUENTIALLY_CONSISTENT
        | MemorySemantics::WORKGROUP_MEMORY
        | MemorySemantics::CROSS_WORKGROUP_MEMORY;
    let scope = match call.choices[0] {
        "group" => Scope::Workgroup,
        _ => Scope::Device,
    };
    call.arguments = [call.int(scope as u32), call.int(semantics.bits())][..].into();
    if call.choices[1].is_empty() {
        return call.write(Core(Spv::MemoryBarrier));
    }
    call.write_in_scope(Core(Spv::ControlBarrier), Scope::Workgroup)
}
