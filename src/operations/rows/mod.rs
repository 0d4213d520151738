//! The table, with a file for each subject. Fallbacks and quirks stand below the rows that name them.

mod arithmetic;
pub mod atomics;
pub mod bfloat;
pub mod bits;
mod dot_products;
mod enqueue;
mod groups;
mod hints;
mod image_rules;
pub mod images;
mod intel;
mod matrices;
mod memory;
mod opencl_std;
mod pipes;
mod sub_groups;

use super::Operation;
use crate::ir::Op;

/// The row of a `Core` or `OpenCl` operation.
pub fn find(op: Op) -> Option<Operation> {
    let subjects = [
        memory::row,
        images::row,
        atomics::row,
        arithmetic::row,
        groups::row,
        sub_groups::row,
        bits::row,
        dot_products::row,
        hints::row,
        pipes::row,
        enqueue::row,
        intel::row,
        bfloat::row,
        matrices::row,
    ];
    match op {
        Op::Core(opcode) => subjects.iter().find_map(|row| row(opcode)),
        Op::OpenCl(opcode) => Some(opencl_std::row(opcode)),
        _ => None,
    }
}

/// What every subject needs to write its rows.
mod prelude {
    pub use rspirv::spirv::{Capability, Op as Spv, OpenclStd100Op as Std};

    pub(crate) use crate::error::Result;
    pub use crate::ir::{Builder, Op, TypeId, Value};
    pub(in crate::operations) use crate::operations::operation::takes;
    pub(in crate::operations) use crate::operations::rules::{Instance, Verdict, demand};
    pub use crate::operations::signature::OperandType::*;
    pub use crate::operations::signature::*;
    pub(in crate::operations) use crate::operations::spaces::Spaces;
    pub use crate::operations::{Operation, Request};
    pub use crate::spirv::requirements::{Requirements, Version};
}
