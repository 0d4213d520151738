//! The builtins of OpenCL C, one file for each family.
//!
//! To add a builtin, add a row with its name and its operation. `docs/builtins.md` has the recipe.

pub mod address_space;
mod async_copy;
mod atomic;
mod bits;
pub mod conversion;
mod dot_product;
pub mod enqueue;
mod float8;
mod four_bits;
mod group;
mod image;
mod integer;
mod intel;
mod math;
mod pipe;
pub mod printf;
mod relational;
pub mod sampler;
mod sub_group;
mod synchronization;
pub mod target_intrinsics;
mod vector_data;
mod work_item;

use super::row::Row;

/// Each with its title in `docs/builtins.md`. The search goes in this order, so common ones come first.
pub static FAMILIES: &[(&str, &[Row])] = &[
    ("Work-items", work_item::ROWS),
    ("Math", math::MATH),
    ("Common and geometric", math::COMMON),
    ("Integer", integer::ROWS),
    ("Relational", relational::ROWS),
    ("Conversions", conversion::ROWS),
    ("Vector data", vector_data::ROWS),
    ("Barriers, fences and clocks", synchronization::ROWS),
    ("Images", image::ROWS),
    ("Atomics", atomic::ROWS),
    ("Printing", printf::ROWS),
    ("Asynchronous copies", async_copy::ROWS),
    ("Address spaces", address_space::ROWS),
    ("Bit operations", bits::ROWS),
    ("Integer dot products", dot_product::ROWS),
    ("Work-group and sub-group collectives", group::ROWS),
    ("Non-uniform sub-group functions", sub_group::ROWS),
    ("Pipes", pipe::ROWS),
    ("Device enqueue", enqueue::ROWS),
    ("Intel extensions", intel::ROWS),
    ("Floats of 8 bits", float8::ROWS),
    ("Numbers of 4 bits", four_bits::ROWS),
    (
        "Intrinsics of LLVM's SPIR-V target",
        target_intrinsics::ROWS,
    ),
];

/// What every family needs to write its table.
mod prelude {
    pub use rspirv::spirv::{Op as Spv, OpenclStd100Op as Std, Scope};

    pub use crate::builtins::call::Call;
    pub use crate::builtins::row::Choice::{self, *};
    pub use crate::builtins::row::{Row, by_sign, by_type, chosen, core, custom, opencl, variable};
    pub(crate) use crate::error::Result;
    pub use crate::ir::Op::{self, Core, OpenCl};
    pub use crate::ir::{TypeId, Value};
    pub use crate::operations::signature::OperandType::*;
    pub use crate::operations::signature::*;
}
