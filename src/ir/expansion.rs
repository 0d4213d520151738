//! Constant expressions as instructions, since a function's body holds none.

use hashbrown::HashMap;

use super::{Body, Constant, ConstantId, InstId, Module, Op, Operands, Origin, Value};

/// The instructions that compute the constant expressions of one function.
#[derive(Default)]
pub struct Expansion {
    computed: HashMap<ConstantId, Value>,
    prelude: Vec<InstId>,
    /// How many parts of constants have been looked at.
    pub visited_parts: usize,
}

impl Expansion {
    /// A value that equals the constant `value`, and that a body may use.
    pub fn compute(
        &mut self,
        module: &mut Module,
        body: &mut Body,
        value: Value,
        origin: Option<Origin>,
    ) -> Value {
        let Some(constant) = value.as_constant() else {
            return value;
        };
        if let Some(&known) = self.computed.get(&constant) {
            return known;
        }
        let Some((op, parts)) = as_instruction(module, constant) else {
            return value;
        };
        self.visited_parts += parts.len();
        let operands: Operands = parts
            .iter()
            .map(|&part| self.compute(module, body, part, origin))
            .collect();
        let is_plain_composite = op == Op::Construct && operands == parts;
        let mut result = value;
        if !is_plain_composite {
            let id = body.add(op, module.constants.type_of(constant), &operands, origin);
            self.prelude.push(id);
            result = id.into();
        }
        self.computed.insert(constant, result);
        result
    }

    /// Opens the function with the instructions.
    pub fn finish(self, body: &mut Body) {
        if let Some(&entry) = body.order.first() {
            body.blocks[entry].splice(..0, self.prelude);
        }
    }
}

/// None for a constant that has no parts.
fn as_instruction(module: &mut Module, constant: ConstantId) -> Option<(Op, Operands)> {
    let Module {
        types, constants, ..
    } = module;
    let (op, parts): (Op, &[Value]) = match constants[constant] {
        Constant::Offset { base, bytes } => {
            let bytes = constants.number(types, types.size_type(), bytes);
            (Op::offset(1), &[base, bytes])
        }
        Constant::Cast(op, operand) => (Op::Cast(op), &[operand]),
        Constant::Binary(op, left, right) => (Op::Binary(op), &[left, right]),
        Constant::Composite(ref parts) => (Op::Construct, parts),
        _ => return None,
    };
    Some((op, parts.into()))
}
