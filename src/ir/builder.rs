//! Making instructions: in place of old ones, or in a new function.

use smallvec::SmallVec;

use super::{
    Access, BinaryOp, BlockId, Body, CastOp, Constant, Flags, FloatPredicate, Function, FunctionId,
    Handle, IdVec, InstId, IntPredicate, Module, Name, Op, Origin, Signature, Site, Type, TypeId,
    Value,
};
use crate::error::{Error, Result};
use crate::limits;

pub type Operands = SmallVec<[Value; 8]>;

/// What becomes of an instruction. Whatever the builder made meanwhile goes in front of it.
#[derive(Clone, Copy, Debug)]
pub enum Rewrite {
    Keep,
    Replace(Value),
    Remove,
}

/// Appends instructions to a block. The body is out of the module while it is worked on.
pub struct Builder<'a> {
    pub module: &'a mut Module,
    pub body: Body,
    pub function: FunctionId,
    pub block: BlockId,
    pub origin: Option<Origin>,
}

impl Module {
    /// Offers each live instruction of a function to `visit`, in order, with its operands already
    /// replaced where their definitions came earlier. What `visit` makes is not offered again.
    /// An error gets the instruction's site.
    pub fn rewrite(
        &mut self,
        function: FunctionId,
        mut visit: impl FnMut(&mut Builder, InstId) -> Result<Rewrite>,
    ) -> Result<()> {
        let body = std::mem::take(&mut self.functions[function].body);
        let mut builder = Builder {
            module: self,
            body,
            function,
            block: BlockId::at(0),
            origin: None,
        };
        let mut replacements = IdVec::<InstId, Option<Value>>::default();
        let mut old = Vec::new();
        let outcome = (0..builder.body.order.len()).try_for_each(|position| {
            builder.block = builder.body.order[position];
            old.clear();
            old.append(&mut builder.body.blocks[builder.block]);
            old.iter().try_for_each(|&id| {
                builder.origin = builder.body[id].origin;
                if !replacements.is_empty() {
                    replace(builder.body.operands_mut(id), &replacements);
                }
                let rewrite = visit(&mut builder, id)
                    .and_then(|rewrite| builder.check_growth().map(|()| rewrite));
                match rewrite.map_err(|error| error.at(builder.site()))? {
                    Rewrite::Keep => builder.body.blocks[builder.block].push(id),
                    Rewrite::Replace(value) => *replacements.entry(id) = Some(value),
                    Rewrite::Remove => {}
                }
                Ok(())
            })
        });
        let mut body = builder.body;
        if !replacements.is_empty() {
            replace(body.all_operands_mut(), &replacements);
        }
        self.functions[function].body = body;
        outcome
    }

    /// Lends `work` a builder for a function's body, which starts at the end of the entry block.
    pub fn edit<T>(&mut self, function: FunctionId, work: impl FnOnce(&mut Builder) -> T) -> T {
        let body = std::mem::take(&mut self.functions[function].body);
        let mut builder = Builder {
            module: self,
            block: body.order[0],
            body,
            function,
            origin: None,
        };
        let outcome = work(&mut builder);
        self.functions[function].body = builder.body;
        outcome
    }

    /// Fails once rewrites have made too much.
    pub fn check_growth(&self) -> Result<()> {
        if self.added_instructions > limits::ADDED_INSTRUCTIONS {
            let limit = limits::ADDED_INSTRUCTIONS;
            return Err(Error::limit(format!(
                "the module expands by more than {limit} instructions"
            )));
        }
        Ok(())
    }

    /// Adds a copy of a definition, which is no kernel.
    pub fn copy_function(&mut self, original: FunctionId) -> FunctionId {
        let mut copy = self.functions[original].clone();
        copy.is_kernel = false;
        copy.execution_modes.clear();
        self.added_instructions += copy.body.insts.len();
        let id = self.functions.push(copy);
        self.debug
            .describe_copy(original, id, &mut self.functions[id].body);
        id
    }

    /// Adds an internal function that has the signature of `target`, and only calls it.
    pub fn define_forwarder(&mut self, name: Name, target: FunctionId) -> Result<FunctionId> {
        let Signature {
            result, parameters, ..
        } = self.types[self.functions[target].signature].clone();
        self.define(name, result, &parameters, |builder, parameters| {
            let call = builder.call(target, parameters);
            match result {
                TypeId::VOID => builder.finish(None),
                _ => builder.finish(Some(call)),
            }
        })
    }

    /// Adds an internal function. `build` starts in its entry block, and gets its parameters.
    pub fn define(
        &mut self,
        name: Name,
        result: TypeId,
        parameters: &[TypeId],
        build: impl FnOnce(&mut Builder, &[Value]) -> Result<()>,
    ) -> Result<FunctionId> {
        let signature = self.types.function(Signature {
            result,
            parameters: parameters.to_vec(),
            variadic: false,
        });
        let function = self
            .functions
            .push(Function::new(name, signature, &self.types));
        let mut body = Body::default();
        let values: Operands = parameters
            .iter()
            .map(|&ty| body.add(Op::Parameter, ty, &[], None).into())
            .collect();
        let block = body.add_block();
        let mut builder = Builder {
            module: self,
            body,
            function,
            block,
            origin: None,
        };
        build(&mut builder, &values)?;
        self.functions[function].body = builder.body;
        Ok(function)
    }
}

fn replace(operands: &mut [Value], replacements: &IdVec<InstId, Option<Value>>) {
    for operand in operands {
        while let Some(&Some(value)) = operand.as_inst().and_then(|id| replacements.get(id)) {
            *operand = value;
        }
    }
}

impl Builder<'_> {
    pub fn site(&self) -> Site {
        Site::Function(self.function, self.origin)
    }

    /// Expansions that can be huge call it as they go.
    pub fn check_growth(&self) -> Result<()> {
        self.module.check_growth()
    }

    pub fn type_of(&self, value: Value) -> TypeId {
        self.body.type_of(&self.module.constants, value)
    }

    /// A copy of an instruction's operands, which leaves the builder free.
    pub fn operands(&self, id: InstId) -> Operands {
        self.body.operands(id).into()
    }

    pub fn push(&mut self, op: Op, ty: TypeId, operands: &[Value]) -> Value {
        self.push_flagged(op, ty, operands, Flags::empty())
    }

    pub fn push_flagged(&mut self, op: Op, ty: TypeId, operands: &[Value], flags: Flags) -> Value {
        let id = self.body.add(op, ty, operands, self.origin);
        self.body[id].flags = flags;
        self.body.blocks[self.block].push(id);
        self.module.added_instructions += 1;
        id.into()
    }

    /// See [`Constants::number`](super::Constants::number).
    pub fn number(&mut self, ty: TypeId, number: i64) -> Value {
        self.module.constants.number(&self.module.types, ty, number)
    }

    pub fn zero(&mut self, ty: TypeId) -> Value {
        self.module.constants.zero(&self.module.types, ty)
    }

    pub fn binary(&mut self, op: BinaryOp, left: Value, right: Value) -> Value {
        self.push(Op::Binary(op), self.type_of(left), &[left, right])
    }

    /// A binary operation whose right operand is a constant.
    pub fn binary_with(&mut self, op: BinaryOp, left: Value, right: i64) -> Value {
        let right = self.number(self.type_of(left), right);
        self.binary(op, left, right)
    }

    pub fn icmp(&mut self, predicate: IntPredicate, left: Value, right: Value) -> Value {
        let ty = self
            .module
            .types
            .shaped_like(self.type_of(left), TypeId::BOOL);
        self.push(Op::ICmp(predicate), ty, &[left, right])
    }

    /// A comparison whose right operand is a constant.
    pub fn icmp_with(&mut self, predicate: IntPredicate, left: Value, right: i64) -> Value {
        let right = self.number(self.type_of(left), right);
        self.icmp(predicate, left, right)
    }

    pub fn fcmp(&mut self, predicate: FloatPredicate, left: Value, right: Value) -> Value {
        let ty = self
            .module
            .types
            .shaped_like(self.type_of(left), TypeId::BOOL);
        self.push(Op::FCmp(predicate), ty, &[left, right])
    }

    pub fn select(&mut self, condition: Value, if_true: Value, if_false: Value) -> Value {
        self.push(
            Op::Select,
            self.type_of(if_true),
            &[condition, if_true, if_false],
        )
    }

    /// A cast, unless the value has the type already.
    pub fn cast(&mut self, op: CastOp, value: Value, ty: TypeId) -> Value {
        if self.type_of(value) == ty {
            value
        } else {
            self.push(Op::Cast(op), ty, &[value])
        }
    }

    /// A lane, element or member of a vector or aggregate.
    pub fn extract(&mut self, whole: Value, index: u32) -> Value {
        if let Some(part) = self
            .module
            .constants
            .part(&self.module.types, whole, index.into())
        {
            return part;
        }
        if let Some(id) = whole
            .as_inst()
            .filter(|&id| self.body[id].op == Op::Construct)
        {
            return self.body.operands(id)[index as usize];
        }
        let whole_type = self.type_of(whole);
        let ty = self
            .module
            .types
            .part(whole_type, index.into())
            .expect("the value has this part")
            .ty;
        if self.module.types.is_aggregate(whole_type) {
            self.push(Op::ExtractValue, ty, &[whole, Value::literal(index)])
        } else {
            let index = self.number(TypeId::I32, index.into());
            self.push(Op::ExtractElement, ty, &[whole, index])
        }
    }

    /// A vector or aggregate of these parts.
    pub fn construct(&mut self, ty: TypeId, parts: &[Value]) -> Value {
        let is_plain =
            |&part: &Value| matches!(self.module.constants.get(part), Some(Constant::Bits(_)));
        if parts.iter().all(is_plain) {
            return self
                .module
                .constants
                .intern(ty, Constant::Composite(parts.into()));
        }
        self.push(Op::Construct, ty, parts)
    }

    /// A scalar in as many lanes as `shape` has. A value that is a vector already stays.
    pub fn splat(&mut self, value: Value, shape: TypeId) -> Value {
        let element = self.type_of(value);
        match (
            self.module.types.lanes(shape),
            self.module.types.lanes(element),
        ) {
            (Some(len), None) => {
                let ty = self.module.types.vector(element, len);
                self.construct(ty, &Operands::from_elem(value, len as usize))
            }
            _ => value,
        }
    }

    /// A pointer plus a number of bytes that stays within its object.
    pub fn offset(&mut self, pointer: Value, bytes: u64) -> Value {
        if bytes == 0 {
            return pointer;
        }
        let bytes = self.number(self.module.types.size_type(), bytes as i64);
        self.push(Op::offset(1), self.type_of(pointer), &[pointer, bytes])
    }

    /// The address of a part of a variable: see [`Op::Element`]. A struct's index is a constant `i32`.
    pub fn element(&mut self, variable: Value, indices: &[Value]) -> Value {
        if indices.is_empty() {
            return variable;
        }
        let storage = self.storage_of(variable);
        let Module {
            types, constants, ..
        } = &*self.module;
        let mut pointee = storage.expect("only a variable has elements");
        for &index in indices {
            let position = types.as_struct(pointee).and(constants.bits(index));
            let part = types.part(pointee, position.unwrap_or(0));
            pointee = part.expect("the variable has this part").ty;
        }
        let mut operands = Operands::from_slice(&[variable]);
        operands.extend_from_slice(indices);
        self.push(Op::Element { pointee }, self.type_of(variable), &operands)
    }

    /// What an alloca or a global variable holds, if `address` is that of one.
    pub fn storage_of(&self, address: Value) -> Option<TypeId> {
        if let Some(&Constant::Global(global)) = self.module.constants.get(address) {
            return Some(self.module.globals[global].storage);
        }
        match self.body[address.as_inst()?].op {
            Op::Alloca { storage, .. } => Some(storage),
            _ => None,
        }
    }

    pub fn load(&mut self, ty: TypeId, pointer: Value, align: u32, flags: Flags) -> Value {
        self.push_flagged(Op::Load(Access { align, tag: None }), ty, &[pointer], flags)
    }

    pub fn store(&mut self, pointer: Value, value: Value, align: u32, flags: Flags) {
        self.push_flagged(
            Op::Store(Access { align, tag: None }),
            TypeId::VOID,
            &[pointer, value],
            flags,
        );
    }

    /// See [`Op::View`].
    pub fn view(&mut self, pointer: Value, pointee: TypeId) -> Value {
        self.push(Op::View { pointee }, self.type_of(pointer), &[pointer])
    }

    /// The handle that `value` is, or that it spells as a pointer.
    pub fn as_handle(&mut self, value: Value, handle: Handle) -> Value {
        if matches!(self.module.types[self.type_of(value)], Type::Handle(_)) {
            return value;
        }
        let ty = self.module.types.intern(Type::Handle(handle));
        self.push(Op::ToHandle, ty, &[value])
    }

    /// A handle as the input's type for it, `ty`, which may be a pointer.
    pub fn handle_as(&mut self, value: Value, ty: TypeId) -> Value {
        match self.module.types[self.type_of(value)] {
            Type::Handle(_) if self.type_of(value) != ty => self.push(Op::FromHandle, ty, &[value]),
            _ => value,
        }
    }

    pub fn call(&mut self, callee: FunctionId, arguments: &[Value]) -> Value {
        let result = self.module.types[self.module.functions[callee].signature].result;
        let mut operands = Operands::from_slice(&[self.module.address_of_function(callee)]);
        operands.extend_from_slice(arguments);
        self.push(Op::Call, result, &operands)
    }
}
