//! What stands for the pointers of one instance: an `i64`, or a global pointer where a generic one can only be that.

use hashbrown::HashMap;

use super::erasure::Erasure;
use super::flow::{Flow, NodeId};
use super::instances::Instance;
use super::regions::Regions;
use super::variables::VariableId;
use crate::ir::{
    Attributes, Body, Constant, GlobalId, IdVec, Member, Module, Space, TypeId, Value,
};

pub struct Values<'a> {
    pub erasure: Erasure,
    pub regions: &'a Regions,
    locals: &'a IdVec<GlobalId, Option<VariableId>>,
    constants: HashMap<Value, Value>,
}

impl<'a> Values<'a> {
    pub fn new(
        erasure: Erasure,
        regions: &'a Regions,
        locals: &'a IdVec<GlobalId, Option<VariableId>>,
    ) -> Self {
        Self {
            erasure,
            regions,
            locals,
            constants: HashMap::new(),
        }
    }

    /// The new type of a value. `node` is that of its root, if it is a pointer.
    fn new_type(
        &mut self,
        module: &mut Module,
        instance: &Instance,
        ty: TypeId,
        node: Option<NodeId>,
    ) -> TypeId {
        match node.map(|node| &instance.targets[node].memory) {
            Some(memory) if memory.global && !memory.has_variables() => {
                module.types.pointer(Space::Global)
            }
            Some(_) => TypeId::I64,
            None => self.erasure.of_value(&mut module.types, ty),
        }
    }

    pub fn retype_signature(&mut self, module: &mut Module, flow: &Flow, instance: &Instance) {
        let mut signature = module.types[module.functions[instance.function].signature].clone();
        for (index, ty) in signature.parameters.iter_mut().enumerate() {
            let node = flow.pointer(Body::parameter(index).into());
            *ty = self.new_type(module, instance, *ty, node.map(|pointer| pointer.node));
            if *ty == TypeId::I64 && node.is_some() {
                let parameter = &mut module.functions[instance.function].parameters[index];
                parameter.attributes = Attributes::empty();
                (parameter.storage, parameter.align) = (None, 0);
            }
        }
        signature.result = self.new_type(module, instance, signature.result, flow.result);
        module.functions[instance.function].signature = module.types.function(signature);
    }

    /// Gives instructions their new types, and replaces constants. They no longer fit each other then.
    pub fn retype_body(&mut self, module: &mut Module, flow: &Flow, instance: &Instance) {
        let mut body = std::mem::take(&mut module.functions[instance.function].body);
        for id in body.insts.ids() {
            if self.erasure.affects(body[id].ty) {
                let node = flow.pointer(id.into()).map(|pointer| pointer.node);
                body[id].ty = self.new_type(module, instance, body[id].ty, node);
            }
        }
        for operand in body.all_operands_mut() {
            *operand = self.constant(module, *operand);
        }
        module.functions[instance.function].body = body;
    }

    #[inline]
    fn constant(&mut self, module: &mut Module, value: Value) -> Value {
        match value.as_constant() {
            Some(id) if self.erasure.affects(module.constants.type_of(id)) => {
                let ty = module.constants.type_of(id);
                self.erased_constant(module, value, module.constants[id].clone(), ty)
            }
            _ => value,
        }
    }

    fn erased_constant(
        &mut self,
        module: &mut Module,
        value: Value,
        mut constant: Constant,
        ty: TypeId,
    ) -> Value {
        if let Some(&known) = self.constants.get(&value) {
            return known;
        }
        let ty = self.erasure.of_value(&mut module.types, ty);
        let new = match constant {
            Constant::Function(_) => value,
            Constant::Global(global) => {
                let address = self.locals[global].map_or(0, |id| self.regions.address_of(id));
                module.constants.number(&module.types, ty, address)
            }
            Constant::Composite(_) => {
                for (part, index) in constant.operands_mut().zip(0..) {
                    let space = |member: Member| module.types.space(member.ty);
                    *part = match module
                        .types
                        .part(ty, index)
                        .filter(|&part| space(part).is_some())
                    {
                        // No global variable is left, so it is null or undefined.
                        Some(member) => module.constants.zero(&module.types, member.ty),
                        None => self.constant(module, *part),
                    };
                }
                module.constants.intern(ty, constant)
            }
            Constant::Undef => module.constants.intern(ty, constant),
            _ => module.constants.zero(&module.types, ty),
        };
        self.constants.insert(value, new);
        new
    }
}
