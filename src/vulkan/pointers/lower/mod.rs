//! Rewrites the instructions of one instance that take or give a private, local or generic pointer.

mod dispatch;

use hashbrown::HashMap;

use super::access::reinterpret;
use super::address::{Address, plus_constant, product};
use super::flow::{Flow, Source};
use super::instances::Instance;
use super::layout::Layout;
use super::regions::{Host, LOCAL_TAG, PRIVATE_TAG, Regions, TAG_SHIFT};
use super::values::Values;
use super::variables::VariableId;
use crate::error::Result;
use crate::ir::intrinsics::Sign;
use crate::ir::{
    BinaryOp, Body, Builder, CastOp, Constant, Displacement, InstId, IntPredicate, Module, Op,
    Rewrite, Space, TypeId, Value,
};
use crate::vulkan::blocks;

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
