//! Puts each global after what it uses, and declares forward pointers where a type cannot wait for one.

use std::collections::VecDeque;

use rspirv::spirv::Op;

use super::{Code, Id, Inst, Module, MultiMap, literal, used};
use crate::error::{Error, Result};

struct Global {
    inst: Inst,
    id: Id,
    /// The `OpLine` in force.
    line: Option<Inst>,
}

impl Module {
    /// Keeps the order as far as it can: a global moves only to just after the last thing that it waits for.
    pub fn order_globals(&mut self) -> Result<()> {
        let globals = with_lines(&self.code, &self.globals);
        let mut missing = vec![0_u32; globals.len()];
        let waits = dependencies(&self.code, &globals);
        for &(_, user) in waits.iter() {
            missing[user as usize] += 1;
        }
        let waiters = MultiMap::new(globals.len(), waits);

        let mut output = Output {
            insts: Vec::new(),
            declared: vec![false; self.code.bound()],
            line: None,
        };
        let mut ready = VecDeque::new();
        for turn in 0..globals.len() as u32 {
            if missing[turn as usize] == 0 {
                ready.push_back(turn);
            }
            while let Some(index) = ready.pop_front() {
                output.push(&mut self.code, &globals[index as usize]);
                for &user in waiters.get(index) {
                    missing[user as usize] -= 1;
                    // A later one waits for its own turn.
                    if missing[user as usize] == 0 && user <= turn {
                        ready.push_back(user);
                    }
                }
            }
        }
        self.check_none_waits(&globals, &missing)?;
        output.set_line(&mut self.code, None);
        self.globals = output.insts;
        Ok(())
    }

    /// The error names a variable if it can.
    fn check_none_waits(&self, globals: &[Global], missing: &[u32]) -> Result<()> {
        let stuck = globals.iter().zip(missing).filter(|&(_, &count)| count > 0);
        let Some((global, _)) = stuck.min_by_key(|(global, _)| !global.inst.is_variable()) else {
            return Ok(());
        };
        let name = self
            .describe(global.id)
            .unwrap_or_else(|| format!("an Op{:?}", global.inst.op));
        Err(Error::unsupported(format!(
            "{name} depends on a cycle of globals, which SPIR-V cannot order"
        )))
    }
}

fn with_lines(code: &Code, insts: &[Inst]) -> Vec<Global> {
    let mut line = None;
    let mut globals = Vec::new();
    for &inst in insts {
        match inst.op {
            Op::Line => line = Some(inst),
            Op::NoLine => line = None,
            _ => {}
        }
        if let Some(id) = code.result(inst) {
            globals.push(Global { inst, id, line });
        }
    }
    globals
}

/// Only a pointer to a struct may be declared forward, and only types may use it before its definition.
fn is_forwardable(code: &Code, id: Id) -> bool {
    code.pointee(id)
        .is_some_and(|pointee| code.definition(pointee).op == Op::TypeStruct)
}

/// Pairs of positions: a global, and one that must come after it.
fn dependencies(code: &Code, globals: &[Global]) -> Vec<(u32, u32)> {
    let mut positions = vec![None; code.bound()];
    for (position, global) in (0..).zip(globals) {
        positions[global.id as usize] = Some(position);
    }
    let mut pairs = Vec::new();
    for (user, &Global { inst, .. }) in (0..).zip(globals) {
        for id in code.uses(inst) {
            let Some(position) = positions[id as usize] else {
                continue;
            };
            // Debug info has forward references of its own.
            let debug_forward =
                position >= user && inst.is_extended() && code.definition(id).is_extended();
            let may_come_later = debug_forward || (inst.is_type() && is_forwardable(code, id));
            if !may_come_later {
                pairs.push((position, user));
            }
        }
    }
    pairs
}

struct Output {
    insts: Vec<Inst>,
    declared: Vec<bool>,
    line: Option<Inst>,
}

impl Output {
    fn push(&mut self, code: &mut Code, global: &Global) {
        if global.inst.is_type() {
            let pointers: Vec<Id> = code
                .uses(global.inst)
                .filter(|&id| is_forwardable(code, id))
                .collect();
            for pointer in pointers {
                self.declare_forward(code, pointer);
            }
        }
        self.set_line(code, global.line);
        self.declared[global.id as usize] = true;
        self.insts.push(global.inst);
    }

    fn declare_forward(&mut self, code: &mut Code, pointer: Id) {
        if self.declared[pointer as usize] {
            return;
        }
        self.declared[pointer as usize] = true;
        let storage_class = code[code.definition(pointer)][2];
        let operands = [used(pointer), literal(storage_class)];
        self.insts.push(code.add(Op::TypeForwardPointer, operands));
    }

    fn set_line(&mut self, code: &mut Code, line: Option<Inst>) {
        if self.line == line {
            return;
        }
        self.line = line;
        let inst = line.unwrap_or_else(|| code.add(Op::NoLine, []));
        self.insts.push(inst);
    }
}
