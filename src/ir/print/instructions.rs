//! The text of an instruction.

use super::operands::{lower_case, quoted};
use super::{Printer, list};
use crate::ir::{Atomic, Body, CastOp, Flags, InstId, Op, TypeId, Value, ValueKind};

const FLAG_NAMES: [(Flags, &str); 15] = [
    (Flags::IN_BOUNDS, "inbounds"),
    (Flags::NO_UNSIGNED_WRAP, "nuw"),
    (Flags::NO_SIGNED_WRAP, "nsw"),
    (Flags::VOLATILE, "volatile"),
    (Flags::NONTEMPORAL, "nontemporal"),
    (Flags::INVENTED, "invented"),
    (Flags::UNDERALIGNED, "underaligned"),
    (Flags::INDEXED_BY_INPUT, "stated"),
    (Flags::REASSOCIATE, "reassoc"),
    (Flags::NO_NANS, "nnan"),
    (Flags::NO_INFINITIES, "ninf"),
    (Flags::NO_SIGNED_ZEROS, "nsz"),
    (Flags::RECIPROCAL, "arcp"),
    (Flags::CONTRACT, "contract"),
    (Flags::APPROXIMATE, "afn"),
];

impl Printer<'_> {
    /// `%result = name flags type, operands, details`. Any operands will do, so a broken instruction prints too.
    pub fn instruction(self, body: &Body, id: InstId) -> String {
        let inst = &body[id];
        let mut text = name(inst.op) + &Self::flags(inst.flags);
        let mut items = Vec::new();
        if inst.ty != TypeId::VOID {
            text = format!("{} = {text}", self.value(id.into()));
            items.push(self.ty(inst.ty));
        }
        items.extend(
            body.operands(id)
                .iter()
                .map(|&operand| self.operand(body, inst.ty, operand)),
        );
        items.extend(self.details(inst.op));
        if items.is_empty() {
            text
        } else {
            format!("{text} {}", list(items))
        }
    }

    /// LLVM's keyword, where it has the operation.
    pub fn operation(op: Op) -> String {
        name(op)
    }

    /// Each after a space.
    pub fn flags(flags: Flags) -> String {
        let present = FLAG_NAMES.iter().filter(|&&(flag, _)| flags.contains(flag));
        present.map(|(_, name)| format!(" {name}")).collect()
    }

    /// With its type, unless that is the result's.
    fn operand(self, body: &Body, result: TypeId, operand: Value) -> String {
        let text = self.value(operand);
        if let ValueKind::Inst(id) = operand.kind()
            && body.insts.get(id).is_none()
        {
            return text;
        }
        let ty = body.type_of(&self.module.constants, operand);
        let names_function = self.module.constants.function(operand).is_some()
            && self.module.types.pointee(ty).is_none();
        if ty == result || ty == TypeId::VOID || names_function {
            text
        } else {
            format!("{} {text}", self.ty(ty))
        }
    }

    /// What an operation holds besides its operands.
    fn details(self, op: Op) -> Option<String> {
        Some(match op {
            Op::Alloca { storage, align } => format!("of {}, align {align}", self.ty(storage)),
            Op::Load(access) | Op::Store(access) => format!("align {}", access.align),
            Op::Offset {
                stride,
                source,
                array_len,
            } => {
                let mut text = format!("stride {stride}");
                if let Some(source) = source {
                    text += &format!(", into {}", self.ty(source));
                }
                if array_len != 0 {
                    text += &format!(", one of {array_len}");
                }
                text
            }
            Op::View { pointee } => format!("as {}", self.ty(pointee)),
            Op::AtomicLoad(atomic)
            | Op::AtomicStore(atomic)
            | Op::AtomicRmw(_, atomic)
            | Op::Fence(atomic) => ordering(atomic),
            Op::CmpXchg { success, failure } => {
                format!("{} or {}", ordering(success), lower_case(failure))
            }
            Op::Debug(record) => {
                let debug = &self.module.debug;
                let record = &debug.records[record];
                let verb = if record.is_declaration { "holds" } else { "is" };
                format!("{verb} {}", quoted(&debug.entities[record.variable].name))
            }
            _ => return None,
        })
    }
}

fn ordering(atomic: Atomic) -> String {
    format!(
        "{} {}",
        lower_case(atomic.scope),
        lower_case(atomic.ordering)
    )
}

fn name(op: Op) -> String {
    let fixed = match op {
        Op::Binary(op) => return lower_case(op),
        Op::ICmp(predicate) => return format!("icmp {}", lower_case(predicate)),
        Op::FCmp(predicate) => return format!("fcmp {}", lower_case(predicate)),
        Op::AtomicRmw(op, _) => return format!("atomicrmw {}", lower_case(op)),
        Op::Core(op) => return format!("Op{op:?}"),
        Op::OpenCl(op) => return format!("opencl.{op:?}"),
        Op::Glsl(op) => return format!("glsl.{op:?}"),
        Op::Cast(op) => op.name(),
        Op::Parameter => "parameter",
        Op::FNeg => "fneg",
        Op::Select => "select",
        Op::Freeze => "freeze",
        Op::Phi => "phi",
        Op::ExtractElement => "extractelement",
        Op::InsertElement => "insertelement",
        Op::Shuffle => "shufflevector",
        Op::ExtractValue => "extractvalue",
        Op::InsertValue => "insertvalue",
        Op::Construct => "construct",
        Op::Alloca { .. } => "alloca",
        Op::Load(_) => "load",
        Op::Store(_) => "store",
        Op::Offset { .. } => "offset",
        Op::Chain => "chain",
        Op::Element { .. } => "element",
        Op::View { .. } => "view",
        Op::ToHandle => "tohandle",
        Op::FromHandle => "fromhandle",
        Op::AtomicLoad(_) => "load atomic",
        Op::AtomicStore(_) => "store atomic",
        Op::CmpXchg { .. } => "cmpxchg",
        Op::Fence(_) => "fence",
        Op::VaArg => "va_arg",
        Op::Call => "call",
        Op::Debug(_) => "#dbg",
        Op::Branch | Op::BranchIf => "br",
        Op::Switch => "switch",
        Op::Return => "ret",
        Op::Unreachable => "unreachable",
    };
    fixed.to_owned()
}

impl CastOp {
    pub(super) fn name(self) -> &'static str {
        match self {
            Self::Trunc => "trunc",
            Self::ZExt => "zext",
            Self::SExt => "sext",
            Self::FpToUi => "fptoui",
            Self::FpToSi => "fptosi",
            Self::UiToFp => "uitofp",
            Self::SiToFp => "sitofp",
            Self::FpResize => "fpresize",
            Self::PtrToInt => "ptrtoint",
            Self::IntToPtr => "inttoptr",
            Self::Bitcast => "bitcast",
            Self::Space => "addrspacecast",
            Self::CheckedSpace => "addrspacecast checked",
        }
    }
}
