//! OpenCL C's scopes, orders and fence flags, which SPIR-V numbers differently.
//!
//! Each may be known only at run time, as in a function that passes its parameter on.

use rspirv::spirv::{MemorySemantics, Scope};

use super::call::Call;
use crate::ir::{BinaryOp, Space, TypeId, Value};

pub const RELAXED: u32 = 0;
pub const ACQUIRE: u32 = MemorySemantics::ACQUIRE.bits();
pub const RELEASE: u32 = MemorySemantics::RELEASE.bits();
pub const ACQUIRE_RELEASE: u32 = MemorySemantics::ACQUIRE_RELEASE.bits();
pub const SEQUENTIAL: u32 = MemorySemantics::SEQUENTIALLY_CONSISTENT.bits();
const LOCAL: u32 = MemorySemantics::WORKGROUP_MEMORY.bits();
const GLOBAL: u32 = MemorySemantics::CROSS_WORKGROUP_MEMORY.bits();
const IMAGE: u32 = MemorySemantics::IMAGE_MEMORY.bits();

/// SPIR-V's order for each `memory_order`. C's `consume`, which is 1, counts as `acquire`.
pub type Orders = [u32; 6];
pub const READ_WRITE: Orders = [
    RELAXED,
    ACQUIRE,
    ACQUIRE,
    RELEASE,
    ACQUIRE_RELEASE,
    SEQUENTIAL,
];
/// SPIR-V forbids a read to release, and a write to acquire.
pub const READ: Orders = [RELAXED, ACQUIRE, ACQUIRE, RELAXED, ACQUIRE, SEQUENTIAL];
pub const WRITE: Orders = [RELAXED, RELAXED, RELAXED, RELEASE, RELEASE, SEQUENTIAL];

/// SPIR-V's scope for each `memory_scope`.
const SCOPES: [Scope; 5] = [
    Scope::Invocation,
    Scope::Workgroup,
    Scope::Device,
    Scope::CrossDevice,
    Scope::Subgroup,
];

impl Call<'_, '_> {
    /// The `memory_scope` at this position, if the call has one, in SPIR-V's numbers.
    pub fn scope(&mut self, position: usize, default: Scope) -> Value {
        self.look_up(position, &SCOPES.map(|scope| scope as u32), default as u32)
    }

    /// The `memory_order` at this position, if the call has one, as memory semantics.
    pub fn order(&mut self, position: usize, orders: &Orders) -> Value {
        self.look_up(position, orders, SEQUENTIAL)
    }

    /// The entry of `table` that the argument at this position selects, or `default` without one.
    fn look_up(&mut self, position: usize, table: &[u32], default: u32) -> Value {
        const FIELD_BITS: i64 = 5;
        let Some(&index) = self.arguments.get(position) else {
            return self.int(default);
        };
        if let Some(index) = self.constant(index) {
            return self.int(table.get(index as usize).copied().unwrap_or(default));
        }
        // The whole table fits in one word.
        let mut packed = 0;
        for entry in table.iter().rev() {
            packed = packed << FIELD_BITS | entry;
        }
        let packed = self.int(packed);
        let shift = self.builder.binary_with(BinaryOp::Mul, index, FIELD_BITS);
        let shifted = self.builder.binary(BinaryOp::LShr, packed, shift);
        self.builder
            .binary_with(BinaryOp::And, shifted, (1 << FIELD_BITS) - 1)
    }

    /// The semantics of a fence: an order, and the memory that `cl_mem_fence_flags` name.
    pub fn fence_semantics(&mut self, flags: Value, order: Value) -> Value {
        // Bits 0, 1 and 2 of the flags are for local, global and image memory. SPIR-V has the first two
        // side by side as well.
        let memory = if let Some(flags) = self.constant(flags) {
            let flags = flags as u32;
            self.int(((flags & 3) * LOCAL) | ((flags & 4) * (IMAGE / 4)))
        } else {
            let builder = &mut *self.builder;
            let buffers = builder.binary_with(BinaryOp::And, flags, 3);
            let images = builder.binary_with(BinaryOp::And, flags, 4);
            let buffers = builder.binary_with(BinaryOp::Mul, buffers, LOCAL.into());
            let images = builder.binary_with(BinaryOp::Mul, images, (IMAGE / 4).into());
            builder.binary(BinaryOp::Or, buffers, images)
        };
        self.union(memory, order)
    }

    /// The semantics of an atomic operation, which orders the memory that its first argument is in.
    pub fn atomic_semantics(&mut self, position: usize, orders: &Orders) -> Value {
        let order = self.order(position, orders);
        if self.constant(order) == Some(RELAXED.into()) {
            return order;
        }
        let memory = match self.builder.space_of(self.arguments[0]) {
            Some(Space::Global) => GLOBAL,
            Some(Space::Local) => LOCAL,
            _ => GLOBAL | LOCAL,
        };
        let memory = self.int(memory);
        self.union(memory, order)
    }

    fn union(&mut self, left: Value, right: Value) -> Value {
        match (self.constant(left), self.constant(right)) {
            (Some(left), Some(right)) => self.builder.number(TypeId::I32, (left | right) as i64),
            _ => self.builder.binary(BinaryOp::Or, left, right),
        }
    }
}
