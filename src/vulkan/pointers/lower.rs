//! Rewrites the instructions of one instance that take or give a private, local or generic pointer.

use hashbrown::HashMap;
use smallvec::SmallVec;

use super::access::{Accessor, reinterpret};
use super::address::{Address, plus_constant, product};
use super::atomics::Atomic;
use super::blocks;
use super::erasure::is_logical;
use super::flow::{Flow, Source};
use super::instances::Instance;
use super::layout::{Access, Layout};
use super::regions::{Host, LOCAL_TAG, PRIVATE_TAG, REGION_SHIFT, Regions, TAG_SHIFT};
use super::survey::{self, Kind};
use super::values::Values;
use super::variables::VariableId;
use crate::error::{Error, Result};
use crate::ir::intrinsics::Sign;
use crate::ir::{
    BinaryOp, Body, Builder, CastOp, Constant, Displacement, InstId, IntPredicate, Module, Op,
    Rewrite, Space, TypeId, Value,
};

struct Lowerer<'a> {
    /// The body as its flow knows it. The ids of the new one are the same.
    old: &'a Body,
    flow: &'a Flow,
    instance: &'a Instance,
    regions: &'a Regions,
    /// For each region that is an alloca.
    allocas: HashMap<VariableId, Value>,
    phis: Vec<InstId>,
}

/// Every instance has its new signature already.
pub fn instance(
    module: &mut Module,
    values: &mut Values,
    flow: &Flow,
    instance: &Instance,
) -> Result<()> {
    let old = module.functions[instance.function].body.clone();
    values.retype_body(module, flow, instance);
    let mut lowerer = Lowerer {
        old: &old,
        flow,
        instance,
        regions: values.regions,
        allocas: HashMap::new(),
        phis: Vec::new(),
    };
    blocks::rewrite(module, instance.function, |builder, id| {
        lowerer.instruction(builder, id)
    })?;
    module.edit(instance.function, |builder| {
        lowerer.phis.iter().for_each(|&phi| fit_phi(builder, phi));
    });
    Ok(())
}

/// Gives an operand the type `ty`, where one of the two is an address as an integer and the other as a pointer.
fn fit(builder: &mut Builder, id: InstId, position: usize, ty: TypeId) {
    let operand = builder.body.operands(id)[position];
    builder.body.operands_mut(id)[position] = reinterpret(builder, operand, ty);
}

fn fit_phi(builder: &mut Builder, phi: InstId) {
    let ty = builder.body[phi].ty;
    builder.origin = builder.body[phi].origin;
    for position in (0..builder.body.operands(phi).len()).step_by(2) {
        if let Some(source) = builder.body.operands(phi)[position + 1].as_block() {
            builder.block = source;
            let terminator = builder.body.blocks[source].pop();
            fit(builder, phi, position, ty);
            builder.body.blocks[source].extend(terminator);
        }
    }
}

impl Lowerer<'_> {
    fn instruction(&mut self, builder: &mut Builder, id: InstId) -> Result<Rewrite> {
        let (op, ty) = (builder.body[id].op, builder.body[id].ty);
        match op {
            Op::Alloca { .. } => return Ok(self.alloca(builder, id)),
            Op::Offset { .. } | Op::View { .. } | Op::Cast(_) => return Ok(self.moved(builder, id)),
            Op::Load(_) | Op::Store(_) | Op::Core(_) => return self.access(builder, id),
            Op::Call => return Ok(call(builder, id)),
            Op::Debug(_) => self.record(builder, id),
            Op::Phi if self.is_traced(id) => self.phis.push(id),
            Op::Select => (1..3).for_each(|position| fit(builder, id, position, ty)),
            Op::Return if self.flow.result.is_some() => {
                let signature = builder.module.functions[builder.function].signature;
                fit(builder, id, 0, builder.module.types[signature].result);
            }
            Op::ExtractValue if self.is_traced(id) => return Ok(extract(builder, id)),
            Op::InsertValue => {
                let part = builder
                    .module
                    .types
                    .nested_part(ty, &builder.operands(id)[2..]);
                fit(builder, id, 1, part.expect("the aggregate has this part"));
            }
            Op::Construct if builder.module.types.holds_pointers(self.old[id].ty) => {
                for position in 0..self.old.operands(id).len() {
                    let part = builder.module.types.part(ty, position as u64);
                    fit(
                        builder,
                        id,
                        position,
                        part.expect("the aggregate has this part").ty,
                    );
                }
            }
            _ => {}
        }
        Ok(Rewrite::Keep)
    }

    fn is_traced(&self, id: InstId) -> bool {
        self.flow.pointer(id.into()).is_some()
    }

    fn alloca(&mut self, builder: &mut Builder, id: InstId) -> Rewrite {
        let variable = self.flow.variable(id.into());
        let variable = variable.expect("each alloca is a variable");
        let region = self.regions.of(variable);
        if region.host == Host::Alloca && self.regions.placement.first(variable) == variable {
            let op = Op::Alloca {
                storage: region.storage,
                align: builder.module.types.align(region.storage) as u32,
            };
            let private = builder.module.types.pointer(Space::Private);
            self.allocas
                .insert(variable, builder.push(op, private, &[]));
        }
        Rewrite::Replace(builder.number(TypeId::I64, self.regions.address_of(variable)))
    }

    /// The address of the variable that holds a region, if this function can name one.
    fn host(&self, variable: VariableId) -> Option<Value> {
        match self.regions.of(variable).host {
            Host::Global(address) => Some(address),
            Host::Alloca | Host::None => {
                let first = self.regions.placement.first(variable);
                self.allocas.get(&first).copied()
            }
        }
    }

    /// An offset, view or cast.
    fn moved(&self, builder: &mut Builder, id: InstId) -> Rewrite {
        let (op, ty) = (builder.body[id].op, builder.body[id].ty);
        let operand = builder.body.operands(id)[0];
        let pointer = self.flow.pointer(id.into());
        let is_integer = builder.space_of(id.into()).is_none();
        if let Some(pointer) = pointer.filter(|pointer| pointer.steps > 0 && is_integer) {
            return match self
                .address(builder, id.into())
                .filter(|_| pointer.is_value)
            {
                Some(address) => Rewrite::Replace(self.compute(builder, &address)),
                None => Rewrite::Remove,
            };
        }
        Rewrite::Replace(match op {
            Op::Cast(CastOp::CheckedSpace) => self.checked_cast(builder, id),
            Op::Cast(CastOp::Space) => reinterpret(builder, operand, ty),
            Op::Cast(CastOp::PtrToInt) if builder.space_of(operand).is_none() => {
                builder.resize_as(operand, ty, Sign::Unsigned)
            }
            Op::Cast(CastOp::IntToPtr) if is_integer => {
                builder.resize_as(operand, ty, Sign::Unsigned)
            }
            Op::View { .. } if is_integer => operand,
            Op::Offset { .. } if is_integer => {
                match builder.body.displacement(builder.module, id) {
                    Displacement::Bytes(bytes) => plus_constant(builder, operand, bytes),
                    Displacement::Indexed(index) => {
                        let bytes = product(builder, index.plain.index, index.plain.stride, ty);
                        builder.binary(BinaryOp::Add, operand, bytes)
                    }
                }
            }
            Op::Offset { .. } | Op::View { .. } => {
                fit(builder, id, 0, ty);
                return Rewrite::Keep;
            }
            _ => return Rewrite::Keep,
        })
    }

    fn checked_cast(&self, builder: &mut Builder, id: InstId) -> Value {
        let (ty, operand) = (builder.body[id].ty, builder.body.operands(id)[0]);
        let space = builder.module.types.space(self.old[id].ty);
        let (Some(space), Some(pointer)) = (space, self.flow.pointer(self.old.operands(id)[0]))
        else {
            return builder.zero(ty);
        };
        let memory = &self.instance.targets[pointer.node].memory;
        let inside = memory.within(space);
        if inside.is_empty() {
            return builder.zero(ty);
        }
        if inside == *memory {
            return reinterpret(builder, operand, ty);
        }
        let tag = builder.shift(BinaryOp::LShr, operand, TAG_SHIFT);
        let is_inside = match space {
            Space::Private => builder.icmp_with(IntPredicate::Eq, tag, PRIVATE_TAG),
            Space::Local => builder.icmp_with(IntPredicate::Eq, tag, LOCAL_TAG),
            _ => {
                let beyond = builder.binary_with(BinaryOp::Sub, tag, PRIVATE_TAG);
                builder.icmp_with(IntPredicate::Ugt, beyond, LOCAL_TAG - PRIVATE_TAG)
            }
        };
        let null = builder.zero(TypeId::I64);
        let address = builder.select(is_inside, operand, null);
        reinterpret(builder, address, ty)
    }

    fn address(&self, builder: &Builder, old_pointer: Value) -> Option<Address> {
        Address::of(builder.module, self.old, self.flow, old_pointer)
    }

    fn compute(&self, builder: &mut Builder, address: &Address) -> Value {
        let root = match self.flow.nodes[address.node].source {
            Source::Variable(id) => builder.number(TypeId::I64, self.regions.address_of(id)),
            _ => address.root,
        };
        address.compute(builder, root)
    }

    /// A debugger can be told only of a variable that is whole and has its own type.
    fn record(&self, builder: &mut Builder, id: InstId) {
        let old = self.old.operands(id)[0];
        let Some(pointer) = self.flow.pointer(old) else {
            return;
        };
        if old.as_inst().is_some() && builder.space_of(old).is_some() {
            return;
        }
        let is_whole = |&variable: &VariableId| {
            pointer.offset == Default::default()
                && matches!(self.regions.of(variable).layout, Layout::Declared(_))
        };
        let variable = self.flow.variable(old).filter(is_whole);
        let host = variable.and_then(|variable| self.host(variable));
        builder.body.operands_mut(id)[0] = match host {
            Some(host) => host,
            None => (builder.module.constants).intern(TypeId::I32, Constant::Undef),
        };
    }

    /// One that may reach several regions, or global memory too, first tests the address.
    fn access(&self, builder: &mut Builder, id: InstId) -> Result<Rewrite> {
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

fn extract(builder: &mut Builder, id: InstId) -> Rewrite {
    let operands = builder.operands(id);
    let whole = builder.type_of(operands[0]);
    let part = builder.module.types.nested_part(whole, &operands[1..]);
    let part = part.expect("the aggregate has this part");
    let address = builder.push(Op::ExtractValue, part, &operands);
    Rewrite::Replace(reinterpret(builder, address, builder.body[id].ty))
}

/// The callee may know less than the caller of where a pointer points, or more.
fn call(builder: &mut Builder, id: InstId) -> Rewrite {
    let Some(callee) = builder.body.callee(&builder.module.constants, id) else {
        return Rewrite::Keep;
    };
    let signature = builder.module.functions[callee].signature;
    for index in 0..builder.module.types[signature].parameters.len() {
        let ty = builder.module.types[signature].parameters[index];
        fit(builder, id, index + 1, ty);
    }
    let ty = builder.body[id].ty;
    if builder.module.types[signature].result == ty {
        return Rewrite::Keep;
    }
    let result = builder.call(callee, &builder.operands(id)[1..]);
    Rewrite::Replace(reinterpret(builder, result, ty))
}
