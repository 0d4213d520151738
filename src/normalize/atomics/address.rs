//! What the way in which an address is computed tells about it.

use crate::ir::{Builder, CastOp, Constant, Displacement, GlobalId, Id, InstId, Op, Space, Value};
use crate::limits;

/// A pointer as a root, plus constant bytes, plus multiples of strides.
pub struct Address {
    root: Value,
    /// The constant part, which wraps.
    pub bytes: u64,
    /// The bitwise or of the strides, whose lowest bit divides them all. 0 without a variable index.
    strides: u64,
}

impl Address {
    pub fn of(builder: &Builder, pointer: Value) -> Self {
        let mut address = Self {
            root: pointer,
            bytes: 0,
            strides: 0,
        };
        for (step, base) in steps(builder, pointer) {
            address.root = base;
            if !matches!(builder.body[step].op, Op::Offset { .. }) {
                continue;
            }
            match builder.body.displacement(builder.module, step) {
                Displacement::Bytes(bytes) => {
                    address.bytes = address.bytes.wrapping_add(bytes as u64)
                }
                Displacement::Indexed(index) => {
                    address.strides |= index.factored.unwrap_or(index.plain).stride
                }
            }
        }
        address
    }

    /// The global variable that the address is in, if that is known.
    pub fn variable(&self, builder: &Builder) -> Option<GlobalId> {
        match builder.module.constants.get(self.root) {
            Some(&Constant::Global(global)) => Some(global),
            _ => None,
        }
    }

    pub fn is_constant(&self) -> bool {
        self.strides == 0
    }

    /// The alignment that the input states for the root.
    pub fn root_align(&self, builder: &Builder) -> u64 {
        let stated = match (self.variable(builder), self.root.as_inst()) {
            (Some(global), _) => builder.module.globals[global].align,
            (_, Some(id)) if builder.body[id].op == Op::Parameter => {
                builder.module.functions[builder.function].parameters[id.index()].align
            }
            _ => 1,
        };
        stated.max(1).into()
    }

    /// Whether `size` bytes here never cross a multiple of `word`, given the root's alignment.
    pub fn stays_in_word(&self, root_align: u64, size: u64, word: u64) -> bool {
        let known_modulus = 1 << (root_align | self.strides | word).trailing_zeros();
        self.bytes % known_modulus + size <= known_modulus
    }
}

/// Each instruction that moves or casts a pointer on its way here, the last first, with the pointer that it takes.
fn steps(builder: &Builder, pointer: Value) -> impl Iterator<Item = (InstId, Value)> {
    let step_to = |pointer: Value| {
        let id = pointer.as_inst()?;
        let (Op::Offset { .. } | Op::Cast(CastOp::Space | CastOp::Bitcast) | Op::View { .. }) =
            builder.body[id].op
        else {
            return None;
        };
        let base = builder.body.operands(id)[0];
        builder.space_of(base)?;
        Some((id, base))
    };
    std::iter::successors(step_to(pointer), move |&(_, base)| step_to(base))
        .take(limits::NESTING as usize)
}

/// Where the memory behind a pointer is. That is the generic space only if the function does not show a better answer.
pub fn real_space(builder: &Builder, pointer: Value, private_is_generic: bool) -> Space {
    let bases = steps(builder, pointer).map(|(_, base)| base);
    for pointer in std::iter::once(pointer).chain(bases) {
        let is_alloca = |id: InstId| matches!(builder.body[id].op, Op::Alloca { .. });
        match builder.space_of(pointer) {
            _ if pointer.as_inst().is_some_and(is_alloca) => return Space::Private,
            Some(Space::Private) if private_is_generic => {}
            Some(Space::Generic) | None => {}
            Some(space) => return space,
        }
    }
    Space::Generic
}

/// The same address in `space`, by undoing a cast if the pointer comes straight from one.
pub fn in_space(builder: &mut Builder, pointer: Value, space: Space) -> Value {
    if builder.space_of(pointer) == Some(space) {
        return pointer;
    }
    let ty = builder.module.types.pointer(space);
    if let Some((step, base)) = steps(builder, pointer).next()
        && builder.body[step].op == Op::Cast(CastOp::Space)
        && builder.type_of(base) == ty
    {
        return base;
    }
    builder.cast(CastOp::Space, pointer, ty)
}
