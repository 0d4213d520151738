//! What holds from each stage on. The header of a stage's `mod.rs` says it in words.

use super::{Check, Verifier, require};
use crate::ir::legality::{COMPOSITE_PARTS, Legal};
use crate::ir::{
    Attributes, BinaryOp, Body, CastOp, Constant, ConstantId, FloatPredicate, Function, Global,
    InstId, IntPredicate, Op, Parameter, Space, Stage, Type, TypeId, Value,
};

impl Verifier<'_> {
    pub(super) fn global_promises(&self, global: &Global) -> Check {
        if self.stage >= Stage::Normalize {
            require(
                global.space != Space::Private,
                "no variable may be in the private space",
            )?;
            self.require_storable(global.storage)?;
        }
        if self.stage >= Stage::Infer {
            self.require_pointee(global.storage)?;
        }
        Ok(())
    }

    pub(super) fn signature_promises(&self, function: &Function) -> Check {
        let signature = &self.module.types[function.signature];
        if self.stage >= Stage::Normalize {
            require(!signature.variadic, "no variadic function may be defined")?;
            self.require_legal(signature.result)?;
            signature
                .parameters
                .iter()
                .try_for_each(|&ty| self.require_legal(ty))?;
            if function.is_kernel {
                std::iter::zip(&signature.parameters, &function.parameters)
                    .try_for_each(|(&ty, parameter)| self.kernel_parameter(ty, parameter))?;
            }
        }
        if self.stage >= Stage::Infer {
            self.require_pointee(signature.result)?;
            signature
                .parameters
                .iter()
                .try_for_each(|&ty| self.require_pointee(ty))?;
        }
        Ok(())
    }

    fn kernel_parameter(&self, ty: TypeId, parameter: &Parameter) -> Check {
        let types = &self.module.types;
        self.require_storable(ty)?;
        let is_plain = match parameter.storage {
            Some(storage) if parameter.attributes.contains(Attributes::BY_VALUE) => {
                types.as_struct(storage).is_some()
            }
            _ => !types.is_aggregate(ty),
        };
        require(
            is_plain,
            "a kernel may take an aggregate, or any memory by value, only as a pointer to a struct",
        )
    }

    pub(super) fn constant_promises(&self, id: ConstantId) -> Check {
        let (constant, ty) = (
            &self.module.constants[id],
            self.module.constants.type_of(id),
        );
        if self.stage >= Stage::Normalize {
            self.require_legal(ty)?;
            let has_parts = matches!(constant, Constant::Data(_) | Constant::Composite(_));
            require(
                !has_parts || self.module.types.part_count(ty) <= COMPOSITE_PARTS,
                "a constant must fit in one instruction",
            )?;
        }
        if self.stage >= Stage::Address {
            require(
                !matches!(constant, Constant::Offset { .. }),
                "no offset may be left",
            )?;
            self.require_pointee(ty)?;
        }
        Ok(())
    }

    pub(super) fn instruction_promises(&self, body: &Body, id: InstId) -> Check {
        let inst = &body[id];
        require(
            inst.op.first_stage() <= self.stage,
            "no stage so far makes this operation",
        )?;
        require(
            inst.op.removed_by().is_none_or(|stage| self.stage < stage),
            "a stage should have removed this operation",
        )?;
        if self.stage >= Stage::Normalize {
            self.normalized(body, id)?;
        }
        match self.stage {
            Stage::Read | Stage::Builtins | Stage::Normalize | Stage::Annotate | Stage::Vulkan => {
                require(
                    self.module.types.pointee(inst.ty).is_none(),
                    "no value may have a pointee yet",
                )
            }
            // These take their pointee from their operand.
            Stage::Infer
                if matches!(
                    inst.op,
                    Op::Offset { .. } | Op::View { .. } | Op::Cast(CastOp::Space) | Op::Load(_)
                ) =>
            {
                Ok(())
            }
            Stage::Infer => self.require_pointee(inst.ty),
            Stage::Address => {
                let is_handle = matches!(self.module.types[inst.ty], Type::Handle(_));
                require(
                    inst.op != Op::Select || !is_handle,
                    "no select may choose handles",
                )?;
                self.chain_promises(body, id)?;
                self.require_pointee(inst.ty)
            }
        }
    }

    fn normalized(&self, body: &Body, id: InstId) -> Check {
        use BinaryOp::{And, Or, Xor};
        let types = &self.module.types;
        let (inst, operands) = (&body[id], body.operands(id));
        let operand_type = |index: usize| self.type_of(body, operands[index]);
        let is_boolean = |ty: TypeId| types.scalar(ty) == TypeId::BOOL;
        self.require_legal(inst.ty)?;
        match inst.op {
            Op::Binary(And | Or | Xor) => Ok(()),
            Op::Binary(BinaryOp::FRem) => Err("a remainder of floats must be `fmod`"),
            Op::Cast(CastOp::Space) if self.module.is_generic_null(operands[0]) => {
                Err("the generic null may not be cast")
            }
            Op::Binary(_) => require(
                !is_boolean(inst.ty),
                "there may be no arithmetic on booleans",
            ),
            Op::ICmp(predicate) => {
                require(
                    !self.is_pointer(operand_type(0)),
                    "pointers may not be compared",
                )?;
                let is_order = !matches!(predicate, IntPredicate::Eq | IntPredicate::Ne);
                require(
                    !is_order || !is_boolean(operand_type(0)),
                    "booleans have no order",
                )
            }
            Op::FCmp(FloatPredicate::True | FloatPredicate::False) => {
                Err("no comparison may be constant")
            }
            Op::Cast(op) => {
                require(
                    !is_boolean(inst.ty) && !is_boolean(operand_type(0)),
                    "no cast may take or give a boolean",
                )?;
                self.normalized_cast(op, operand_type(0), inst.ty)
            }
            Op::Select => {
                require(
                    self.have_same_lanes(operand_type(0), inst.ty),
                    "a select must have a condition for each lane",
                )?;
                require(
                    !types.is_aggregate(inst.ty),
                    "no select may choose aggregates",
                )
            }
            Op::ExtractElement => {
                self.normalized_lane(operand_type(0), operands[1], operand_type(1))
            }
            Op::InsertElement => self.normalized_lane(inst.ty, operands[2], operand_type(2)),
            Op::Alloca { storage, .. } => self.require_storable(storage),
            Op::Load(_) => self.require_storable(inst.ty),
            Op::Store(_) => self.require_storable(operand_type(1)),
            Op::Offset { .. } => require(
                matches!(types[operand_type(1)], Type::Int(8..)),
                "an offset must have one index of 8 to 64 bits",
            ),
            Op::Switch => require(!is_boolean(operand_type(0)), "no switch may test a boolean"),
            Op::BranchIf => require(
                operands[1] != operands[2],
                "a conditional branch must have two targets",
            ),
            _ => Ok(()),
        }
    }

    fn normalized_cast(&self, op: CastOp, from: TypeId, to: TypeId) -> Check {
        let (Some(from), Some(to)) = (self.module.types.space(from), self.module.types.space(to))
        else {
            return Ok(());
        };
        match op {
            CastOp::Bitcast => require(
                self.stage >= Stage::Address,
                "no pointer may be bitcast yet",
            ),
            _ => require(
                from.casts_to(to),
                "SPIR-V must have a cast between the two spaces",
            ),
        }
    }

    fn normalized_lane(&self, vector: TypeId, index: Value, index_type: TypeId) -> Check {
        require(index_type != TypeId::BOOL, "no index may be a boolean")?;
        let lanes = self.module.types.part_count(vector);
        require(
            self.module
                .constants
                .bits(index)
                .is_none_or(|lane| lane < lanes),
            "a constant lane must be in range",
        )
    }

    fn is_at_least(&self, least: Legal, ty: TypeId) -> bool {
        self.legality
            .as_ref()
            .is_none_or(|legality| legality.of(ty) >= least)
    }

    fn require_legal(&self, ty: TypeId) -> Check {
        require(self.is_at_least(Legal::AsValue, ty), "types must be legal")
    }

    fn require_storable(&self, ty: TypeId) -> Check {
        require(
            self.is_at_least(Legal::Everywhere, ty),
            "what is in memory must be legal, and hold no boolean",
        )
    }

    fn require_pointee(&self, ty: TypeId) -> Check {
        require(
            !matches!(self.module.types[ty], Type::Pointer { pointee: None, .. }),
            "a pointer must have a pointee",
        )
    }
}

impl Op {
    /// The first stage that may make the operation.
    fn first_stage(self) -> Stage {
        match self {
            Op::Core(_)
            | Op::OpenCl(_)
            | Op::View { .. }
            | Op::ToHandle
            | Op::FromHandle
            | Op::Cast(CastOp::CheckedSpace) => Stage::Builtins,
            Op::Element { .. } | Op::Glsl(_) => Stage::Vulkan,
            Op::Chain => Stage::Address,
            _ => Stage::Read,
        }
    }

    fn removed_by(self) -> Option<Stage> {
        match self {
            Op::Freeze
            | Op::AtomicLoad(_)
            | Op::AtomicStore(_)
            | Op::AtomicRmw(..)
            | Op::CmpXchg { .. }
            | Op::VaArg
            | Op::Fence(_) => Some(Stage::Normalize),
            Op::Offset { .. } | Op::View { .. } | Op::ToHandle | Op::FromHandle => {
                Some(Stage::Address)
            }
            _ => None,
        }
    }
}
