//! The way from a value to the instructions that use it.

use super::{Body, InstId};

/// Each use as the operand and its user, sorted.
pub struct Users(Vec<(InstId, InstId)>);

impl Users {
    /// Knows only the uses by these instructions.
    pub fn among(body: &Body, users: impl Iterator<Item = InstId>) -> Self {
        let mut uses = Vec::new();
        for user in users {
            let operands = body.operands(user).iter();
            uses.extend(operands.filter_map(|operand| Some((operand.as_inst()?, user))));
        }
        uses.sort_unstable();
        Self(uses)
    }

    /// With repeats.
    pub fn of(&self, id: InstId) -> impl Iterator<Item = InstId> {
        let first = self.0.partition_point(|&(operand, _)| operand < id);
        let own = self.0[first..].iter().take_while(move |used| used.0 == id);
        own.map(|&(_, user)| user)
    }
}
