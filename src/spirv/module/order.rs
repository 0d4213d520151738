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
        waits
            .iter()
            .for_each(|&(_, user)| missing[user as usize] += 1);
        let waiters = MultiMap::new(globals.len(), waits);

        let mut output = Output {
            insts: Vec::new(),
            declared: vec![false; self.code.bound()],
            line: None,
        };
        let mut ready = VecDeque::new();
        for turn in 0..globals.len() as u32 {
            ready.extend((missing[turn as usize] == 0).then_some(turn));
            while let Some(index) = ready.pop_front() {
                output.push(&mut self.code, &globals[index as usize]);
                for &user in waiters.get(index) {
                    missing[user as usize] -= 1;
                    ready.extend((missing[user as usize] == 0 && user <= turn).then_some(user));
                }
            }
        }
        let stuck = || {
            globals
                .iter()
                .zip(&missing)
                .filter(|&(_, &count)| count > 0)
                .map(|(global, _)| global)
        };
        if let Some(global) = stuck()
            .find(|global| global.inst.is_variable())
            .or(stuck().next())
        {
            let name = self
                .describe(global.id)
                .unwrap_or_else(|| format!("an Op{:?}", global.inst.op));
            return Err(Error::unsupported(format!(
                "{name} depends on a cycle of globals, which SPIR-V cannot order"
            )));
        }
        output.set_line(&mut self.code, None);
        self.globals = output.insts;
        Ok(())
    }
}

fn with_lines(code: &Code, insts: &[Inst]) -> Vec<Global> {
    let mut line = None;
    let global = |&inst: &Inst| {
        if inst.is_line() {
            line = (inst.op == Op::Line).then_some(inst);
        }
        Some(Global {
            inst,
            id: code.result(inst)?,
            line,
        })
    };
    insts.iter().filter_map(global).collect()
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
            if !(debug_forward || inst.is_type() && is_forwardable(code, id)) {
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
                if !std::mem::replace(&mut self.declared[pointer as usize], true) {
                    let storage_class = code[code.definition(pointer)][2];
                    self.insts.push(code.add(
                        Op::TypeForwardPointer,
                        [used(pointer), literal(storage_class)],
                    ));
                }
            }
        }
        self.set_line(code, global.line);
        self.declared[global.id as usize] = true;
        self.insts.push(global.inst);
    }

    fn set_line(&mut self, code: &mut Code, line: Option<Inst>) {
        if std::mem::replace(&mut self.line, line) != line {
            self.insts
                .push(line.unwrap_or_else(|| code.add(Op::NoLine, [])));
        }
    }
}
