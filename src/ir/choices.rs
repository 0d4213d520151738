//! The constants behind selects and phis. Optimizers merge code that differs only in a constant.

use smallvec::SmallVec;

use super::{Body, Op, Value};

impl Body {
    /// The distinct constants that selects and phis choose `value` from. None if it can be anything
    /// else, or if finding out takes more than `max_values` values, those that choose included.
    pub fn possible_constants(
        &self,
        value: Value,
        max_values: usize,
    ) -> Option<SmallVec<[Value; 4]>> {
        let mut constants = SmallVec::new();
        let mut seen = SmallVec::<[Value; 16]>::new();
        let mut pending = SmallVec::<[Value; 16]>::from_slice(&[value]);
        while let Some(value) = pending.pop() {
            if seen.contains(&value) {
                continue;
            }
            seen.push(value);
            if seen.len() > max_values {
                return None;
            }
            let Some(id) = value.as_inst() else {
                constants.push(value);
                continue;
            };
            let operands = self.operands(id);
            match self[id].op {
                Op::Select => pending.extend_from_slice(&operands[1..]),
                Op::Phi if operands.len() / 2 <= max_values * max_values => {
                    pending.extend(operands.iter().copied().step_by(2));
                }
                _ => return None,
            }
        }
        Some(constants)
    }
}
