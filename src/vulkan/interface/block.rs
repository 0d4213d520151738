//! A block of push constants or a uniform buffer. It holds only integers of 32 and 64 bits, since
//! smaller ones would each need a feature of the device.

use crate::ir::intrinsics::Sign;
use crate::ir::{
    BinaryOp, Builder, Decoration, Flags, Module, Operands, Packing, Space, TypeId, Value,
};
use crate::vulkan::variables;

const WORD_BYTES: u32 = 4;

/// The members of a block so far.
#[derive(Clone, Default)]
pub struct Block {
    members: Vec<TypeId>,
    size: u32,
}

/// Where a value lies in a block.
#[derive(Clone, Copy)]
pub struct Slot {
    pub offset: u32,
    pub size: u32,
    first_member: u32,
    member_bytes: u32,
}

/// A block that has been declared. An empty one has no variable.
pub struct Variable(Option<Value>);

impl Block {
    pub fn size(&self) -> u32 {
        self.size
    }

    pub fn member_count(&self) -> usize {
        self.members.len()
    }

    /// Makes room for `size` bytes, which are read as scalars of `scalar_bytes` each.
    pub fn add(&mut self, size: u32, scalar_bytes: u32) -> Slot {
        let member_bytes = scalar_bytes.max(WORD_BYTES);
        let slot = Slot {
            offset: self.size.next_multiple_of(member_bytes),
            size,
            first_member: self.members.len() as u32,
            member_bytes,
        };
        let count = size.div_ceil(member_bytes);
        self.members
            .extend(std::iter::repeat_n(slot.member(), count as usize));
        self.size = slot.offset + count * member_bytes;
        slot
    }

    pub fn declare_push_constants(&self, module: &mut Module) -> Variable {
        self.declare(module, b"push_constants", Space::PushConstant, Vec::new())
    }

    pub fn declare_uniform_buffer(
        &self,
        module: &mut Module,
        [set, binding]: [u32; 2],
    ) -> Variable {
        self.declare(
            module,
            b"arguments",
            Space::Uniform,
            variables::binding(set, binding),
        )
    }

    fn declare(
        &self,
        module: &mut Module,
        name: &[u8],
        space: Space,
        decorations: Vec<Decoration>,
    ) -> Variable {
        if self.members.is_empty() {
            return Variable(None);
        }
        let definition = module.types.lay_out(&self.members, Packing::Natural);
        let storage = module
            .types
            .add_laid_out_struct(definition.expect("the size has a limit"));
        Variable(Some(variables::add(
            module,
            name,
            space,
            storage,
            decorations,
        )))
    }
}

impl Slot {
    fn member(self) -> TypeId {
        match self.member_bytes {
            WORD_BYTES => TypeId::I32,
            _ => TypeId::I64,
        }
    }

    pub fn member_count(self) -> u32 {
        self.size.div_ceil(self.member_bytes)
    }
}

impl Variable {
    /// One of the integers that a slot consists of.
    pub fn member(&self, builder: &mut Builder, slot: Slot, index: u32) -> Value {
        let variable = self.0.expect("a block with a member has a variable");
        let index = builder.number(TypeId::I32, (slot.first_member + index).into());
        let address = builder.element(variable, &[index]);
        builder.load(slot.member(), address, slot.member_bytes, Flags::empty())
    }

    /// The scalar, vector or pointer that a slot holds.
    pub fn read(&self, builder: &mut Builder, slot: Slot, ty: TypeId) -> Value {
        let types = &builder.module.types;
        let (scalar, count) = (types.scalar(ty), types.lanes(ty).unwrap_or(1));
        let scalar_bytes = types.size(scalar) as u32;
        let mut lanes = Operands::new();
        for lane in 0..count {
            let offset = lane * scalar_bytes;
            let member = self.member(builder, slot, offset / slot.member_bytes);
            let lowest = builder.shift(BinaryOp::LShr, member, 8 * (offset % slot.member_bytes));
            let bits = builder.with_width(lowest, 8 * scalar_bytes, Sign::Unsigned);
            lanes.push(builder.bits_as(bits, scalar));
        }
        builder.of_lanes(ty, &lanes)
    }
}
