//! The module's memory model, and the scopes and semantics of barriers, fences and atomics in it.
//!
//! In the GLSL450 model local memory is coherent, and so are atomics, but a plain access through a
//! physical pointer cannot be made so. A module that orders global memory between work-items therefore
//! takes the Vulkan model: `emit` marks its global and local accesses as non-private, and each release
//! makes them available and each acquire visible. Other modules do without that device feature.
//!
//! What is known only at run time becomes the strongest. Vulkan has no sequential consistency, for which
//! acquire and release stand in.

use rspirv::spirv::{Capability, ImageOperands, MemorySemantics as Bits, Op as Spv, Scope};

use super::Group;
use crate::error::Result;
use crate::ir::{Body, Builder, Constants, InstId, Module, Op, Rewrite, Space, TypeId, Value};
use crate::operations::images::image_operands;
use crate::spirv::grammar;
use crate::spirv::requirements::Requirements;

const GLOBAL: Bits = Bits::UNIFORM_MEMORY;
const LOCAL: Bits = Bits::WORKGROUP_MEMORY;
const IMAGES: Bits = Bits::IMAGE_MEMORY;

/// Memory semantics, in parts that can be joined.
#[derive(Clone, Copy)]
struct Semantics {
    acquires: bool,
    releases: bool,
    /// In Vulkan's bits.
    memory: Bits,
}

impl Semantics {
    /// Reads OpenCL's bits or Vulkan's.
    fn of(constants: &Constants, value: Value) -> Self {
        let bits = match constants.bits(value) {
            Some(bits) => Bits::from_bits_retain(bits as u32),
            None => Bits::ACQUIRE_RELEASE | GLOBAL | LOCAL | IMAGES,
        };
        let both_ways = Bits::ACQUIRE_RELEASE | Bits::SEQUENTIALLY_CONSISTENT;
        let mut memory = bits & (GLOBAL | LOCAL | IMAGES);
        if bits.contains(Bits::CROSS_WORKGROUP_MEMORY) {
            memory |= GLOBAL;
        }
        Self {
            acquires: bits.intersects(Bits::ACQUIRE | both_ways),
            releases: bits.intersects(Bits::RELEASE | both_ways),
            memory,
        }
    }

    /// Those of an atomic instruction; of a comparison, those on success.
    fn of_atomic(module: &Module, body: &Body, id: InstId) -> Self {
        let operands = body.operands(id);
        let mut semantics = Self::of(&module.constants, operands[2]);
        match body[id].op {
            Op::Core(Spv::AtomicLoad) => semantics.releases = false,
            Op::Core(Spv::AtomicStore | Spv::AtomicFlagClear) => semantics.acquires = false,
            Op::Core(Spv::AtomicCompareExchange) => {
                let on_failure = Self::of(&module.constants, operands[3]);
                semantics.acquires |= on_failure.acquires;
                semantics.memory |= on_failure.memory;
            }
            _ => {}
        }
        // An atomic always orders the memory that it is in.
        let pointer = body.type_of(&module.constants, operands[0]);
        semantics.memory |= match module.types.space(pointer) {
            Some(Space::Global) => GLOBAL,
            Some(Space::Local) => LOCAL,
            _ => GLOBAL | LOCAL,
        };
        semantics
    }

    fn orders(self, memory: Bits) -> bool {
        (self.acquires || self.releases) && self.memory.intersects(memory)
    }
}

#[derive(Clone, Copy)]
pub struct MemoryModel {
    /// The Vulkan model, and not GLSL450.
    is_explicit: bool,
    /// An asynchronous copy writes global memory, so waiting for one must order that.
    pub copies_to_global: bool,
}

impl MemoryModel {
    pub fn choose(module: &mut Module, requirements: &mut Requirements) -> Result<Self> {
        let mut orders_global = false;
        let mut copies_to_global = false;
        for function in module.functions.values() {
            let body = &function.body;
            for id in body.live() {
                let Op::Core(opcode) = body[id].op else {
                    continue;
                };
                orders_global |= orders_global_memory(module, body, id, opcode);
                if opcode == Spv::GroupAsyncCopy {
                    let target = body.type_of(&module.constants, body.operands(id)[1]);
                    copies_to_global |= module.types.space(target) == Some(Space::Global);
                }
            }
        }
        let model = Self {
            is_explicit: orders_global || copies_to_global,
            copies_to_global,
        };
        if model.is_explicit {
            requirements.capability(Capability::VulkanMemoryModel)?;
            let scope = model.whole_device() as i64;
            module.coherence_scope =
                Some(module.constants.number(&module.types, TypeId::I32, scope));
        }
        Ok(model)
    }

    /// A kernel runs on one queue, and the device's scope would be a further feature of the Vulkan model.
    fn whole_device(self) -> Scope {
        if self.is_explicit {
            Scope::QueueFamily
        } else {
            Scope::Device
        }
    }

    /// Vulkan cannot order memory for one work-item alone, and has nothing beyond the device.
    fn scope(self, builder: &mut Builder, scope: Value) -> Value {
        let number = builder.module.constants.bits(scope);
        let scope = match number.and_then(|number| Scope::from_u32(number as u32)) {
            Some(Scope::Subgroup) => Scope::Subgroup,
            Some(Scope::Workgroup | Scope::Invocation) => Scope::Workgroup,
            _ => self.whole_device(),
        };
        builder.number(TypeId::I32, scope as i64)
    }

    /// Vulkan takes an order only with memory, and memory only with an order.
    fn semantics(self, builder: &mut Builder, semantics: Semantics) -> Value {
        if !semantics.orders(Bits::all()) {
            return builder.zero(TypeId::I32);
        }
        let mut bits = semantics.memory;
        bits |= match (semantics.acquires, semantics.releases) {
            (true, true) => Bits::ACQUIRE_RELEASE,
            (true, false) => Bits::ACQUIRE,
            (false, _) => Bits::RELEASE,
        };
        bits.set(Bits::MAKE_VISIBLE, self.is_explicit && semantics.acquires);
        bits.set(Bits::MAKE_AVAILABLE, self.is_explicit && semantics.releases);
        builder.number(TypeId::I32, bits.bits().into())
    }

    /// Replaces the scope at `position` and the semantics after it.
    fn fit(self, builder: &mut Builder, id: InstId, position: usize, semantics: Semantics) {
        let scope = builder.body.operands(id)[position];
        let fitted = [
            self.scope(builder, scope),
            self.semantics(builder, semantics),
        ];
        builder.body.operands_mut(id)[position..position + 2].copy_from_slice(&fitted);
    }

    pub fn fit_barrier(self, builder: &mut Builder, id: InstId) -> Result<Rewrite> {
        let operands = builder.body.operands(id);
        Group::named_by(builder, operands[0])?;
        let semantics = Semantics::of(&builder.module.constants, operands[2]);
        self.fit(builder, id, 1, semantics);
        Ok(Rewrite::Keep)
    }

    pub fn fit_fence(self, builder: &mut Builder, id: InstId) -> Rewrite {
        let semantics = Semantics::of(&builder.module.constants, builder.body.operands(id)[1]);
        if !semantics.orders(Bits::all()) {
            return Rewrite::Remove;
        }
        self.fit(builder, id, 0, semantics);
        Rewrite::Keep
    }

    /// Marks a read or write of a storage image as `emit` marks loads and stores.
    pub fn fit_texels(self, builder: &mut Builder, id: InstId) -> Rewrite {
        if self.is_explicit {
            let mut operands = builder.operands(id);
            let (position, mask) = image_operands(builder.body[id].op, &operands);
            let marked = Value::literal((mask | ImageOperands::NON_PRIVATE_TEXEL).bits());
            match operands.get_mut(position) {
                Some(given) => *given = marked,
                None => operands.push(marked),
            }
            builder.body.set_operands(id, &operands);
        }
        Rewrite::Keep
    }

    pub fn fit_atomic(self, builder: &mut Builder, id: InstId) {
        let semantics = Semantics::of_atomic(builder.module, &builder.body, id);
        self.fit(builder, id, 1, semantics);
        if builder.body[id].op == Op::Core(Spv::AtomicCompareExchange) {
            let given = Semantics::of(&builder.module.constants, builder.body.operands(id)[3]);
            let on_failure = Semantics {
                acquires: given.acquires,
                releases: false,
                memory: semantics.memory,
            };
            builder.body.operands_mut(id)[3] = self.semantics(builder, on_failure);
        }
    }
}

/// Images are in global memory too.
fn orders_global_memory(module: &Module, body: &Body, id: InstId, opcode: Spv) -> bool {
    let semantics = match opcode {
        Spv::ControlBarrier => Semantics::of(&module.constants, body.operands(id)[2]),
        Spv::MemoryBarrier => Semantics::of(&module.constants, body.operands(id)[1]),
        _ if grammar::is_atomic(opcode) => Semantics::of_atomic(module, body, id),
        _ => return false,
    };
    semantics.orders(GLOBAL | IMAGES)
}

/// A barrier after which the group sees what its work-items wrote to local memory, and to `more`.
pub fn barrier(builder: &mut Builder, group: Group, more: Bits) -> Value {
    let scope = group.scope(builder);
    let bits = Bits::ACQUIRE_RELEASE | LOCAL | more;
    let semantics = builder.number(TypeId::I32, bits.bits().into());
    let operands = [scope, scope, semantics];
    builder.push(Op::Core(Spv::ControlBarrier), TypeId::VOID, &operands)
}
