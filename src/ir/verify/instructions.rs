//! The number and types of each instruction's operands.

use smallvec::SmallVec;

use super::{Check, Verifier, require};
use crate::ir::{
    BinaryOp, Constant, ConstantId, Function, InstId, Op, Signature, Stage, Type, TypeId, Value,
    ValueKind,
};

impl Verifier<'_> {
    pub(super) fn instruction(&mut self, function: &Function, id: InstId) -> Check {
        let (inst, operands) = (&function.body[id], function.body.operands(id));
        let mut operand_types = SmallVec::<[TypeId; 8]>::new();
        for (index, &operand) in operands.iter().enumerate() {
            operand_types.push(match operand.kind() {
                ValueKind::Inst(id) => function.body[id].ty,
                ValueKind::Constant(id) => self.constant_operand(inst.op, index, id)?,
                ValueKind::Block(_) | ValueKind::Literal(_) => TypeId::VOID,
            });
        }
        let fits = match inst.op {
            Op::Call => self.call(inst.ty, operands, &operand_types),
            Op::Return => {
                let result = self.module.types[function.signature].result;
                operands.len() <= 1
                    && self.agree(
                        operand_types.first().copied().unwrap_or(TypeId::VOID),
                        result,
                    )
            }
            op => self.operation(op, inst.ty, operands, &operand_types),
        };
        require(
            fits,
            "the operands and the result must have the types that the operation takes",
        )
    }

    /// Returns its type.
    #[inline]
    fn constant_operand(&mut self, op: Op, index: usize, id: ConstantId) -> Check<TypeId> {
        let constants = &self.module.constants;
        match constants[id] {
            Constant::Cast(..) | Constant::Binary(..) if matches!(op, Op::Alloca { .. }) => {
                self.constant(id.into())
            }
            Constant::Offset { .. }
            | Constant::Chain(_)
            | Constant::Cast(..)
            | Constant::Binary(..) => Err("a body must hold no constant expression"),
            Constant::Function(_) if matches!((op, index), (Op::Call, 0) | (Op::Core(_), _)) => {
                Ok(constants.type_of(id))
            }
            _ if self.checked_constants[id] => Ok(constants.type_of(id)),
            _ => self.constant(id.into()),
        }
    }

    fn operation(
        &mut self,
        op: Op,
        ty: TypeId,
        operands: &[Value],
        operand_types: &[TypeId],
    ) -> bool {
        let types = &self.module.types;
        let is_void = ty == TypeId::VOID;
        let is_block = |value: &Value| value.as_block().is_some();
        match (op, operand_types) {
            (Op::Binary(op), &[left, right]) => left == ty && right == ty && self.suits(op, ty),
            (Op::FNeg, &[value]) => value == ty && self.is_float(ty),
            (Op::ICmp(_), &[left, right]) => {
                (self.is_integer(left) || self.is_pointer(left)) && self.compares(left, right, ty)
            }
            (Op::FCmp(_), &[left, right]) => self.is_float(left) && self.compares(left, right, ty),
            (Op::Cast(op), &[from]) => self.can_cast(op, from, ty),
            (Op::Select, &[condition, if_true, if_false]) => {
                let chooses = condition == TypeId::BOOL || self.compares(ty, ty, condition);
                chooses && self.agree(if_true, ty) && self.agree(if_false, ty)
            }
            (Op::Freeze, &[value]) => value == ty,
            (Op::Phi, _) => operand_types
                .iter()
                .step_by(2)
                .all(|&value| self.agree(value, ty)),
            (Op::ExtractElement, &[vector, index]) => self.has_lane(vector, ty, index),
            (Op::InsertElement, &[vector, lane, index]) => {
                vector == ty && self.has_lane(vector, lane, index)
            }
            (Op::Shuffle, &[left, right, ..]) => {
                left == right && self.shuffles(left, &operands[2..], ty)
            }
            (Op::ExtractValue, &[whole, _, ..]) => self.has_part(whole, &operands[1..], ty),
            (Op::InsertValue, &[whole, part, _, ..]) => {
                self.agree(whole, ty) && self.has_part(ty, &operands[2..], part)
            }
            (Op::Construct, _) => self.are_parts_of(ty, operand_types),
            (Op::Alloca { .. }, &[]) => self.is_address(ty),
            (Op::Alloca { .. }, &[count]) => self.is_address(ty) && self.is_index(count),
            (Op::Load(_) | Op::AtomicLoad(_), &[pointer]) => self.accesses(pointer, ty),
            (Op::Store(_) | Op::AtomicStore(_), &[pointer, value]) => {
                is_void && self.accesses(pointer, value)
            }
            (Op::AtomicRmw(..), &[pointer, value]) => value == ty && self.accesses(pointer, value),
            (Op::CmpXchg { .. }, &[pointer, expected, desired]) => {
                expected == desired
                    && self.accesses(pointer, desired)
                    && self.are_parts_of(ty, &[desired, TypeId::BOOL])
            }
            (Op::Offset { .. }, &[base, index]) => {
                self.is_pointer(ty)
                    && self.is_integer(index)
                    && self.agree(types.scalar(base), types.scalar(ty))
            }
            (Op::Chain, &[base, ref index_types @ ..]) => {
                let indices = index_types
                    .iter()
                    .zip(&operands[1..])
                    .map(|(&ty, &index)| (ty, self.module.constants.bits(index)));
                self.chain_type(base, indices) == Some(ty)
            }
            (Op::Element { .. }, &[variable, ref indices @ ..]) => {
                self.is_address(variable)
                    && types.space(variable) == types.space(ty)
                    && indices.iter().all(|&index| self.is_index(index))
            }
            (Op::View { .. }, &[pointer]) => self.is_address(pointer) && self.agree(pointer, ty),
            (Op::ToHandle, &[pointer]) => {
                self.is_address(pointer) && matches!(types[ty], Type::Handle(_))
            }
            (Op::FromHandle, &[handle]) => {
                self.is_address(ty) && matches!(types[handle], Type::Handle(_))
            }
            (Op::Core(_) | Op::OpenCl(_) | Op::Glsl(_), _) => true,
            (Op::Debug(_), &[_]) | (Op::Fence(_) | Op::Unreachable, &[]) => is_void,
            (Op::VaArg, &[list]) => self.is_address(list),
            (Op::Branch, &[_]) => is_block(&operands[0]),
            (Op::BranchIf, &[TypeId::BOOL, _, _]) => operands[1..].iter().all(is_block),
            (Op::Switch, &[selector, _, ..]) => {
                self.is_index(selector)
                    && is_block(&operands[1])
                    && self.are_cases(selector, &operands[2..])
            }
            _ => false,
        }
    }

    fn suits(&self, op: BinaryOp, ty: TypeId) -> bool {
        use BinaryOp::*;
        match op {
            FAdd | FSub | FMul | FDiv | FRem => self.is_float(ty),
            Add | Sub | Mul | UDiv | SDiv | URem | SRem | Shl | LShr | AShr | And | Or | Xor => {
                self.is_integer(ty)
            }
        }
    }

    fn compares(&self, left: TypeId, right: TypeId, result: TypeId) -> bool {
        left == right
            && self.module.types.scalar(result) == TypeId::BOOL
            && self.have_same_lanes(left, result)
    }

    fn is_index(&self, ty: TypeId) -> bool {
        self.is_integer(ty) && self.is_scalar(ty)
    }

    fn is_address(&self, ty: TypeId) -> bool {
        self.is_pointer(ty) && self.is_scalar(ty)
    }

    fn has_lane(&self, vector: TypeId, lane: TypeId, index: TypeId) -> bool {
        !self.is_scalar(vector) && self.module.types.scalar(vector) == lane && self.is_index(index)
    }

    fn shuffles(&self, source: TypeId, mask: &[Value], result: TypeId) -> bool {
        let types = &self.module.types;
        let Type::Vector { element, len } = types[source] else {
            return false;
        };
        let is_lane = |lane: &Value| {
            lane.as_literal()
                .is_some_and(|lane| lane == u32::MAX || lane / 2 < len)
        };
        types[result]
            == Type::Vector {
                element,
                len: mask.len() as u32,
            }
            && mask.iter().all(is_lane)
    }

    fn has_part(&mut self, whole: TypeId, indices: &[Value], part: TypeId) -> bool {
        let types = &self.module.types;
        let mut ty = whole;
        for index in indices {
            let index = index.as_literal().map_or(u64::MAX, u64::from);
            match types.part(ty, index.min(types.part_count(ty))) {
                Some(member) if index < types.part_count(ty) => ty = member.ty,
                _ => return false,
            }
        }
        self.agree(ty, part)
    }

    fn accesses(&self, pointer: TypeId, value: TypeId) -> bool {
        let points_to_value =
            self.stage < Stage::Address || self.module.types.pointee(pointer) == Some(value);
        self.is_address(pointer) && value != TypeId::VOID && points_to_value
    }

    fn are_cases(&self, selector: TypeId, cases: &[Value]) -> bool {
        let constants = &self.module.constants;
        let is_case = |case: &[Value]| match *case {
            [value, target] => {
                value
                    .as_constant()
                    .is_some_and(|id| constants.type_of(id) == selector)
                    && target.as_block().is_some()
            }
            _ => false,
        };
        cases.chunks(2).all(is_case)
    }

    /// LLVM lets a call differ from its callee's signature, and `normalize` mends that.
    fn call(&mut self, result: TypeId, operands: &[Value], operand_types: &[TypeId]) -> bool {
        let types = &self.module.types;
        let Some((&callee_type, arguments)) = operand_types.split_first() else {
            return false;
        };
        let literals = operands
            .iter()
            .rev()
            .take_while(|operand| operand.as_literal().is_some())
            .count();
        let Some(arguments) = arguments.get(..arguments.len().wrapping_sub(literals)) else {
            return false;
        };
        let signature = match (
            self.module.constants.function(operands[0]),
            types.pointee(callee_type).map(|ty| types[ty]),
        ) {
            (Some(callee), _) if self.stage >= Stage::Normalize => {
                self.module.functions[callee].signature
            }
            _ if self.stage < Stage::Address => return self.is_address(callee_type),
            (_, Some(Type::Function(signature))) => signature,
            _ => return false,
        };
        self.matches_signature(&types[signature], result, arguments)
    }

    fn matches_signature(
        &mut self,
        signature: &Signature,
        result: TypeId,
        arguments: &[TypeId],
    ) -> bool {
        let mut pairs = signature.parameters.iter().zip(arguments);
        !signature.variadic
            && arguments.len() == signature.parameters.len()
            && self.agree(signature.result, result)
            && pairs.all(|(&parameter, &argument)| self.agree(parameter, argument))
    }
}
