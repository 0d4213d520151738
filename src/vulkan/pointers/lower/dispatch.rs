//! Takes a load, store or atomic to each memory that its pointer may reach.

use smallvec::SmallVec;

use super::Lowerer;
use crate::error::{Error, Result};
use crate::ir::intrinsics::Sign;
use crate::ir::{BinaryOp, Builder, InstId, IntPredicate, Op, Rewrite, Space, TypeId, Value};
use crate::vulkan::blocks;
use crate::vulkan::pointers::access::Accessor;
use crate::vulkan::pointers::address::Address;
use crate::vulkan::pointers::atomics::Atomic;
use crate::vulkan::pointers::erasure::is_logical;
use crate::vulkan::pointers::layout::Access;
use crate::vulkan::pointers::regions::REGION_SHIFT;
use crate::vulkan::pointers::survey::{self, Kind};
use crate::vulkan::pointers::variables::VariableId;

impl Lowerer<'_> {
    /// One that may reach several regions, or global memory too, first tests the address.
    pub(super) fn access(&self, builder: &mut Builder, id: InstId) -> Result<Rewrite> {
        let Some(&pointer) = self.old.operands(id).first() else {
            return Ok(Rewrite::Keep);
        };
        let old_type = self.old.type_of(&builder.module.constants, pointer);
        let space = builder.module.types.space(old_type);
        let stays_pointer = pointer.as_inst().is_some() && builder.space_of(pointer).is_some();
        if stays_pointer || !space.is_some_and(is_logical) {
            // The end of a list has the type of its other links.
            if let &[_, value] = self.old.operands(id)
                && builder.module.is_generic_null(value)
            {
                let global = builder.module.types.pointer(Space::Global);
                builder.body.operands_mut(id)[1] = builder.zero(global);
            }
            return Ok(Rewrite::Keep);
        }
        let result = match self.address(builder, pointer) {
            Some(address) => self.dispatch(builder, id, &address)?,
            None => None,
        };
        Ok(match (builder.body[id].ty, result) {
            (TypeId::VOID, _) => Rewrite::Remove,
            (_, Some(value)) => Rewrite::Replace(value),
            // The pointer can only be null.
            (ty, None) => Rewrite::Replace(builder.zero(ty)),
        })
    }

    fn dispatch(
        &self,
        builder: &mut Builder,
        id: InstId,
        address: &Address,
    ) -> Result<Option<Value>> {
        let memory = &self.instance.targets[address.node].memory;
        let regions: SmallVec<[_; 2]> = self.regions.placement.regions_in(memory).collect();
        let has_result = builder.body[id].ty != TypeId::VOID;
        match (&regions[..], memory.global) {
            ([], _) => return Ok(None),
            (&[region], false) => return self.in_region(builder, id, address, region).map(Some),
            _ => {}
        }
        let bits = self.compute(builder, address);
        let high = builder.shift(BinaryOp::LShr, bits, REGION_SHIFT);
        let selector = builder.resize_as(high, TypeId::I32, Sign::Unsigned);
        let tested = &regions[..regions.len() - usize::from(!memory.global)];
        let number = |&id: &VariableId| builder.number(TypeId::I32, self.regions.of(id).number);
        let cases: Vec<Value> = tested.iter().map(number).collect();
        blocks::switch(builder, selector, &cases, |builder, arm| {
            let result = match regions.get(arm) {
                Some(&region) => self.in_region(builder, id, address, region)?,
                None => in_global_memory(builder, id, bits),
            };
            Ok(has_result.then_some(result))
        })
    }

    /// The result of a store means nothing.
    fn in_region(
        &self,
        builder: &mut Builder,
        id: InstId,
        address: &Address,
        first: VariableId,
    ) -> Result<Value> {
        let (region, target) = (self.regions.of(first), &self.instance.targets[address.node]);
        let root = (self.regions.placement).root(self.flow, address, target, first);
        let offset = address.offset(root);
        let (kind, ty, align) = survey::describe(builder.module, &builder.body, id);
        let access = Access {
            module: builder.module,
            body: self.old,
            offset: &offset,
            align,
        };
        let Some(pieces) = access.pieces(region.layout, ty) else {
            return Err(Error::limit("the access falls into too many pieces"));
        };
        let variable = self.host(first).expect("what is accessed has a variable");
        let mut accessor = Accessor::new(variable, region.is_local, &offset, self.old[id].flags);
        let operands = builder.operands(id);
        match (kind, self.old[id].op) {
            (Kind::Atomic, Op::Core(opcode)) => {
                let operands = &operands[1..];
                let atomic = Atomic {
                    opcode,
                    ty,
                    operands,
                };
                match region.is_local {
                    true => atomic.on_local(builder, &mut accessor, &pieces[0]),
                    false => atomic.on_private(builder, &mut accessor, &pieces),
                }
            }
            (Kind::Load, _) => accessor.load(builder, (ty, 0), &mut &pieces[..]),
            _ => {
                accessor.store(builder, (operands[1], 0), &mut &pieces[..])?;
                Ok(operands[1])
            }
        }
    }
}

fn in_global_memory(builder: &mut Builder, id: InstId, address: Value) -> Value {
    let (inst, mut operands) = (builder.body[id], builder.operands(id));
    let global = builder.module.types.pointer(Space::Global);
    operands[0] = builder.bits_as(address, global);
    if let Op::Core(_) = inst.op {
        let (_, ty, _) = survey::describe(builder.module, &builder.body, id);
        operands[0] = builder.view(operands[0], ty);
    }
    let access =
        |builder: &mut Builder| builder.push_flagged(inst.op, inst.ty, &operands, inst.flags);
    if !matches!(inst.op, Op::Load(_)) {
        return access(builder);
    }
    // lavapipe runs a short block even if no work-item takes it, and then loads through the tag. It skips an arm
    // that branches again, as this needless test for null does.
    let null = builder.zero(TypeId::I64);
    let is_set = builder.icmp(IntPredicate::Ne, address, null);
    let value = builder.when(is_set, |builder| Some(access(builder)));
    value.expect("a load has a result")
}
