//! Gives a use whose address is decorated an instruction of its own for that address, which nothing else shares.

use std::mem;

use hashbrown::HashMap;

use super::Addresser;
use crate::ir::{InstId, Op};

impl Addresser<'_> {
    /// Runs when the operands have their last form.
    pub(super) fn decorate_operands(&mut self) {
        let mut addresses = HashMap::<InstId, Vec<InstId>>::new();
        for ((user, position), decorations) in mem::take(&mut self.body.operand_decorations) {
            let pointer = self.body.operands(user)[position];
            let ty = self.type_of(pointer);
            // Inference may have found it to be a handle.
            if decorations.is_empty() || self.module.types.pointee(ty).is_none() {
                continue;
            }
            let operands = [pointer, self.index_constant(0)];
            let body = &mut self.body;
            let address = body.add(Op::Chain, ty, &operands, body[user].origin);
            body.operands_mut(user)[position] = address.into();
            let decorated = decorations.into_iter().map(|each| (address, each));
            body.decorations.extend(decorated);
            addresses.entry(user).or_default().push(address);
        }
        if addresses.is_empty() {
            return;
        }
        for block in self.body.blocks.values_mut() {
            for id in mem::take(block) {
                block.extend(addresses.get(&id).into_iter().flatten());
                block.push(id);
            }
        }
    }
}
