//! Puts a struct around each array element that may be a forward pointer.
//!
//! Readers from Khronos 14 or older take a forward pointer only as a member of a struct:
//!
//! ```c
//! struct Fork { struct Fork *way[2]; };                  // crashes them
//! struct Fork { struct { struct Fork *p; } way[2]; };    // has the same layout, and does not
//! ```
//!
//! Such an array keeps its `TypeId`. So only what names its elements changes: a path into it gets
//! one more index, and each part that it is made of gets a wrapper.

use hashbrown::HashMap;
use smallvec::SmallVec;

use crate::ir::components::components;
use crate::ir::{
    Body, Constant, ConstantId, Constants, InstId, Module, Op, Operands, Struct, Type, TypeId,
    Types, Value,
};

const WRAPPER_NAME: &[u8] = b"element";

/// The new element of each array that has changed.
type Wrappers = HashMap<TypeId, TypeId>;

struct Rewriter<'m> {
    types: &'m Types,
    constants: &'m mut Constants,
    wrappers: Wrappers,
}

pub fn wrap_elements(module: &mut Module) {
    let wrappers = retype_arrays(&mut module.types);
    if wrappers.is_empty() {
        return;
    }
    let mut rewriter = Rewriter {
        types: &module.types,
        constants: &mut module.constants,
        wrappers,
    };
    for id in rewriter.constants.ids() {
        rewriter.constant(id);
    }
    for function in module.functions.values_mut() {
        super::expand(&mut function.body, |body, id, before| {
            rewriter.instruction(body, id, before)
        });
    }
}

/// The type map forwards only pointers to structs, and only those on a cycle.
fn retype_arrays(types: &mut Types) -> Wrappers {
    let components = components(types.len(), |ty| named_types(types, ty));
    let may_be_forwarded = |pointer: TypeId| {
        types.pointee(pointer).is_some_and(|pointee| {
            types.as_struct(pointee).is_some() && components[pointee] == components[pointer]
        })
    };
    let mut arrays = Vec::new();
    for (array, &ty) in types.iter() {
        if let Type::Array { element, .. } = ty
            && may_be_forwarded(element)
        {
            arrays.push((array, element));
        }
    }

    let mut wrapper_of_pointer = HashMap::new();
    let mut wrappers = Wrappers::new();
    for (array, pointer) in arrays {
        let wrapper = *wrapper_of_pointer
            .entry(pointer)
            .or_insert_with(|| add_wrapper(types, pointer));
        types.retype_element(array, wrapper);
        wrappers.insert(array, wrapper);
    }
    wrappers
}

fn named_types(types: &Types, ty: TypeId) -> SmallVec<[TypeId; 4]> {
    match types[ty] {
        Type::Pointer { pointee, .. } => pointee.into_iter().collect(),
        Type::Array { element, .. } => [element].into_iter().collect(),
        Type::Struct(id) => types[id].members.iter().map(|member| member.ty).collect(),
        Type::Function(id) => {
            let parameters = types[id].parameters.iter().copied();
            parameters.chain([types[id].result]).collect()
        }
        _ => SmallVec::new(),
    }
}

/// With a name it is a new type, so an array of it cannot exist already.
fn add_wrapper(types: &mut Types, pointer: TypeId) -> TypeId {
    let tuple = types.tuple(&[pointer]);
    let definition = types.as_struct(tuple).expect("a tuple is a struct").clone();
    types.add_struct(Struct {
        name: Some(WRAPPER_NAME.into()),
        ..definition
    })
}

impl Rewriter<'_> {
    fn constant(&mut self, id: ConstantId) {
        let wrapper = self.wrappers.get(&self.constants.type_of(id)).copied();
        let rewritten = match (&self.constants[id], wrapper) {
            (Constant::Composite(parts), Some(wrapper)) => {
                let mut parts = parts.clone();
                for part in &mut parts {
                    let member = Constant::Composite([*part].into());
                    *part = self.constants.intern(wrapper, member);
                }
                Constant::Composite(parts)
            }
            (Constant::Chain(operands), _) => {
                let operands = operands.clone();
                let base = operands[0].as_constant().expect("it is part of a constant");
                Constant::Chain(self.chain(self.constants.type_of(base), &operands)[..].into())
            }
            _ => return,
        };
        self.constants.redefine(id, rewritten);
    }

    /// `before` takes the new instructions that it needs.
    fn instruction(&mut self, body: &mut Body, id: InstId, before: &mut Vec<InstId>) {
        let (inst, operands) = (body[id], body.operands(id));
        let first_type = || body.type_of(self.constants, operands[0]);
        let first_member = Value::literal(0);
        let rewritten = match inst.op {
            Op::Chain => self.chain(first_type(), operands),
            Op::ExtractValue => self.path(first_type(), operands, 1, first_member),
            Op::InsertValue => self.path(first_type(), operands, 2, first_member),
            Op::Construct => {
                let Some(&wrapper) = self.wrappers.get(&inst.ty) else {
                    return;
                };
                let mut parts = Operands::from_slice(operands);
                for part in &mut parts {
                    let wrapped = body.add(Op::Construct, wrapper, &[*part], inst.origin);
                    before.push(wrapped);
                    *part = wrapped.into();
                }
                parts
            }
            _ => return,
        };
        if rewritten[..] != *body.operands(id) {
            body.set_operands(id, &rewritten);
        }
    }

    fn chain(&mut self, base: TypeId, operands: &[Value]) -> Operands {
        let pointee = self.types.pointee(base).expect("types are exact");
        let first_member = self.constants.zero(self.types, TypeId::I32);
        self.path(pointee, operands, 2, first_member)
    }

    /// `operands`, whose indices from `start` on lead into `whole`, with `first_member` after each that reaches a wrapper.
    fn path(
        &self,
        whole: TypeId,
        operands: &[Value],
        start: usize,
        first_member: Value,
    ) -> Operands {
        let part = |ty, position| self.types.part(ty, position).expect("it has the part").ty;
        let mut rewritten = Operands::from_slice(&operands[..start]);
        let mut ty = whole;
        for &index in &operands[start..] {
            rewritten.push(index);
            if let Some(&wrapper) = self.wrappers.get(&ty) {
                rewritten.push(first_member);
                ty = part(wrapper, 0);
            } else if self.types.as_struct(ty).is_some() {
                let literal = index.as_literal().map(u64::from);
                let member = literal.or(self.constants.bits(index));
                ty = part(ty, member.expect("a member's index is constant"));
            } else {
                ty = part(ty, 0);
            }
        }
        rewritten
    }
}
