//! LLVM's rules for what only input can hold, and that the stages count on. Later stages rewrite these things.

use hashbrown::HashSet;

use super::{Check, Verifier, require};
use crate::ir::{
    Attributes, Body, Constant, Function, Global, InstId, Op, Ordering, RmwOp, Type, TypeId, Value,
    intrinsics,
};

impl Verifier<'_> {
    pub(super) fn input_global(&self, global: &Global) -> Check {
        require(
            global.storage != TypeId::VOID,
            "a variable must have a type",
        )
    }

    pub(super) fn input_header(&self, function: &Function) -> Check {
        let types = &self.module.types;
        let signature = &types[function.signature];
        if intrinsics::is_intrinsic(function) {
            return require(!function.is_kernel, "an intrinsic must not be a kernel");
        }
        require(
            !function.name.starts_with(b"llvm."),
            "an intrinsic must not be defined",
        )?;
        require(
            !function.is_kernel || signature.result == TypeId::VOID,
            "a kernel must return nothing",
        )?;
        self.require_result(signature.result)?;
        self.attributes_suit(function.attributes, signature.result)?;
        for (parameter, &ty) in function.parameters.iter().zip(&signature.parameters) {
            self.require_value(ty)?;
            self.attributes_suit(parameter.attributes, ty)?;
            require(self.is_pointer(ty) || parameter.align == 0, ATTRIBUTES_SUIT)?;
        }
        Ok(())
    }

    fn attributes_suit(&self, attributes: Attributes, ty: TypeId) -> Check {
        let extensions = Attributes::ZERO_EXTEND | Attributes::SIGN_EXTEND;
        let storage = Attributes::BY_VALUE | Attributes::STRUCT_RETURN;
        let on_any_type = Attributes::OF_FUNCTION | Attributes::NO_UNDEF;
        let on_pointers = attributes - extensions - on_any_type;
        let exclusive = [
            extensions,
            storage,
            Attributes::ALWAYS_INLINE | Attributes::NO_INLINE,
        ];
        require(
            !exclusive.iter().any(|&pair| attributes.contains(pair)),
            "attributes must not contradict each other",
        )?;
        require(
            (!attributes.intersects(extensions) || self.is_integer(ty))
                && (on_pointers.is_empty() || self.is_pointer(ty))
                && (!attributes.intersects(storage) || self.is_scalar(ty)),
            ATTRIBUTES_SUIT,
        )
    }

    /// The types of the operands have been checked.
    #[inline]
    pub(super) fn input_instruction(&self, body: &Body, id: InstId) -> Check {
        use Ordering::{Acquire, AcquireRelease, Relaxed, Release};
        const ORDERING: &str = "an atomic operation must have an ordering that suits it";
        let (inst, operands) = (&body[id], body.operands(id));
        let types = &self.module.types;
        let operand_type = |index: usize| self.type_of(body, operands[index]);
        match inst.op {
            Op::Phi | Op::Select | Op::Freeze | Op::Load(_) | Op::VaArg => {
                self.require_value(inst.ty)
            }
            Op::Store(_) => self.require_value(operand_type(1)),
            Op::Offset { .. } => {
                let fits = |ty| self.is_scalar(ty) || self.have_same_lanes(ty, inst.ty);
                require(
                    fits(operand_type(0)) && fits(operand_type(1)),
                    "the vectors of an address must have one length",
                )
            }
            Op::Cast(_) => {
                let is_handle = |ty| matches!(types[ty], Type::Handle(_));
                require(
                    inst.ty == operand_type(0)
                        || !(is_handle(inst.ty) || is_handle(operand_type(0))),
                    "a handle must not be cast",
                )
            }
            Op::AtomicLoad(atomic) => {
                require(
                    !matches!(atomic.ordering, Release | AcquireRelease),
                    ORDERING,
                )?;
                self.require_atomic(inst.ty)
            }
            Op::AtomicStore(atomic) => {
                require(
                    !matches!(atomic.ordering, Acquire | AcquireRelease),
                    ORDERING,
                )?;
                self.require_atomic(operand_type(1))
            }
            Op::AtomicRmw(op, _) => {
                require(
                    self.can_update(op, inst.ty),
                    "an atomic operation must suit its type",
                )?;
                self.require_atomic(inst.ty)
            }
            Op::CmpXchg { failure, .. } => {
                require(!matches!(failure, Release | AcquireRelease), ORDERING)?;
                let is_exact =
                    matches!(types[operand_type(1)], Type::Int(_) | Type::Pointer { .. });
                require(is_exact, "an atomic operation must suit its type")?;
                self.require_atomic(operand_type(1))
            }
            Op::Fence(atomic) => require(atomic.ordering != Relaxed, ORDERING),
            Op::Switch => self.distinct_cases(&operands[2..]),
            Op::Call => self.input_call(body, inst.ty, operands),
            _ => Ok(()),
        }
    }

    /// The type of a value that can be held: no token, and no struct without a body.
    fn require_value(&self, ty: TypeId) -> Check {
        require(
            ty != TypeId::VOID,
            "only an intrinsic may take a token or metadata",
        )?;
        self.require_result(ty)
    }

    fn require_result(&self, ty: TypeId) -> Check {
        let is_opaque = self
            .module
            .types
            .as_struct(ty)
            .is_some_and(|found| found.incomplete);
        require(!is_opaque, "a value must not be of an opaque struct")
    }

    fn require_atomic(&self, ty: TypeId) -> Check {
        let bits = self.module.types.bits(ty);
        let is_plain = self.is_integer(ty) || self.is_float(ty) || self.is_pointer(ty);
        require(
            is_plain && bits >= 8 && bits.is_power_of_two(),
            "an atomic access must be of a number or pointer, whose bytes are a power of two",
        )
    }

    fn can_update(&self, op: RmwOp, ty: TypeId) -> bool {
        use RmwOp::*;
        match op {
            Xchg => self.is_scalar(ty),
            FAdd | FSub | FMax | FMin | FMaximum | FMinimum => self.is_float(ty),
            Add | Sub | And | Nand | Or | Xor | Max | Min | UMax | UMin | UIncWrap | UDecWrap
            | USubCond | USubSat => self.is_integer(ty) && self.is_scalar(ty),
        }
    }

    fn distinct_cases(&self, cases: &[Value]) -> Check {
        let mut seen = HashSet::with_capacity(cases.len() / 2);
        let is_new_number = |&value: &Value| {
            let constant = self.module.constants.get(value);
            matches!(constant, Some(Constant::Bits(_) | Constant::Wide(_))) && seen.insert(value)
        };
        require(
            cases.iter().step_by(2).all(is_new_number),
            "the cases of a switch must be distinct numbers",
        )
    }

    fn input_call(&self, body: &Body, result: TypeId, operands: &[Value]) -> Check {
        let arguments = operands[1..]
            .iter()
            .filter(|operand| operand.as_literal().is_none());
        let mut argument_types = arguments.map(|&argument| self.type_of(body, argument));
        let callee = self.module.constants.function(operands[0]);
        match callee.map(|id| &self.module.functions[id]) {
            Some(function) if intrinsics::is_intrinsic(function) => {
                let signature = &self.module.types[function.signature];
                let mut parameters = signature.parameters.iter();
                let fits = signature.result == result
                    && parameters.all(|&parameter| argument_types.next() == Some(parameter))
                    && (signature.variadic || argument_types.next().is_none());
                require(fits, "a call of an intrinsic must have its signature")
            }
            _ => {
                self.require_result(result)?;
                argument_types.try_for_each(|ty| self.require_value(ty))
            }
        }
    }
}

const ATTRIBUTES_SUIT: &str = "attributes must suit their type";
