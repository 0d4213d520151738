//! Turns a [`Module`] back into words.

use rspirv::spirv::Op;

use super::load::CONTINUATIONS;
use super::{Id, Inst, Module, Role};
use crate::error::{Error, Result};
use crate::limits;
use crate::spirv::binary::{HEADER_WORDS, Header};

impl Module {
    /// The binary, with every id as it is. The globals must be in order.
    pub fn write(self) -> Result<Vec<u32>> {
        self.write_numbered(|id| id)
    }

    /// The binary, with ids counted from 1 as they appear. The globals must be in order.
    pub fn write_compact(self) -> Result<Vec<u32>> {
        let mut numbers = vec![0; self.code.bound()];
        let mut last = 0;
        self.write_numbered(|id| {
            let number = &mut numbers[id as usize];
            if *number == 0 {
                last += 1;
                *number = last;
            }
            *number
        })
    }

    /// An edit removes only what a valid module no longer uses. An invalid one may use it from anywhere.
    fn check_uses(&self, insts: &[Inst]) -> Result<()> {
        let mut defined = vec![false; self.code.bound()];
        for id in insts.iter().filter_map(|&inst| self.code.result(inst)) {
            defined[id as usize] = true;
        }
        match insts
            .iter()
            .find(|&&inst| self.code.uses(inst).any(|id| !defined[id as usize]))
        {
            Some(Inst { op, .. }) => Err(Error::invalid(format!(
                "malformed SPIR-V: an Op{op:?} uses an id that it may not"
            ))),
            None => Ok(()),
        }
    }

    fn write_numbered(mut self, mut number: impl FnMut(Id) -> Id) -> Result<Vec<u32>> {
        let insts = self.all_instructions();
        self.check_uses(&insts)?;
        let mut out = Vec::with_capacity(self.code.word_count());
        out.resize(HEADER_WORDS, 0);
        let mut highest = 0;
        for inst in insts {
            let mut start = out.len();
            out.push(self.code[inst][0]);
            for (role, mut word) in self.code.operands(inst) {
                if out.len() - start == limits::INSTRUCTION_WORDS {
                    let continuation = continuation_of(inst.op)?;
                    out[start] |= (limits::INSTRUCTION_WORDS as u32) << 16;
                    start = out.len();
                    out.push(continuation as u32);
                }
                if role != Role::Literal {
                    word = number(word);
                    highest = highest.max(word);
                }
                out.push(word);
            }
            out[start] |= ((out.len() - start) as u32) << 16;
        }
        if highest >= limits::ID_BOUND {
            return Err(Error::limit(format!(
                "the output would pass SPIR-V's id bound of {}",
                limits::ID_BOUND
            )));
        }
        let header = Header {
            version: self.version,
            generator: self.generator,
            bound: highest + 1,
        };
        out[..HEADER_WORDS].copy_from_slice(&header.words());
        Ok(out)
    }
}

fn continuation_of(op: Op) -> Result<Op> {
    match CONTINUATIONS.iter().find(|&&(first, _)| first == op) {
        Some(&(_, continuation)) => Ok(continuation),
        None => {
            let limit = limits::INSTRUCTION_WORDS;
            Err(Error::limit(format!(
                "an Op{op:?} would pass SPIR-V's limit of {limit} words"
            )))
        }
    }
}
