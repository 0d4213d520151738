//! Operations that every work-item of a work-group or sub-group reaches together.

use super::prelude::*;

/// The literal chooses among a reduction and the scans.
const COMBINATION: Operation = takes(&[T, ScopeId, Literal, T]);
const CORE: Operation = COMBINATION.needs(Capability::Groups);
const EXTENDED: Operation = COMBINATION.needs(Capability::GroupUniformArithmeticKHR);
const WORK_ITEM: OperandType = AnyOf(INTEGERS.lanes(&[1, 2, 3]));

pub(super) fn row(op: Spv) -> Option<Operation> {
    Some(match op {
        Spv::GroupAsyncCopy => takes(&[EVENT, ScopeId, To(&T), To(&T), Size, Size, EVENT])
            .accesses(Spaces::GlobalAndLocal),
        Spv::GroupWaitEvents => takes(&[Void, ScopeId, INT, To(&EVENT)]),
        Spv::GroupAll | Spv::GroupAny => {
            takes(&[Predicate, ScopeId, Predicate]).needs(Capability::Groups)
        }
        Spv::GroupBroadcast => takes(&[T, ScopeId, T, WORK_ITEM])
            .over(NUMBERS_AND_BOOLEANS)
            .needs(Capability::Groups),
        Spv::GroupIAdd | Spv::GroupUMin | Spv::GroupSMin | Spv::GroupUMax | Spv::GroupSMax => {
            CORE.over(INTEGERS)
        }
        Spv::GroupFAdd | Spv::GroupFMin | Spv::GroupFMax => CORE.over(FLOATS),
        Spv::GroupIMulKHR => EXTENDED.over(INTEGERS),
        Spv::GroupFMulKHR => EXTENDED.over(FLOATS),
        Spv::GroupBitwiseAndKHR | Spv::GroupBitwiseOrKHR | Spv::GroupBitwiseXorKHR => {
            EXTENDED.over(INTEGERS)
        }
        Spv::GroupLogicalAndKHR | Spv::GroupLogicalOrKHR | Spv::GroupLogicalXorKHR => {
            EXTENDED.over(BOOLEANS)
        }
        _ => return None,
    })
}
