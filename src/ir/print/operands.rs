//! The text of types, names and values.

use super::{Printer, list};
use crate::ir::{
    Constant, ConstantId, Encoding, FunctionId, GlobalId, Handle, Id, Matrix, Space, Struct, Type,
    TypeId, Types, Value, ValueKind, little_endian,
};

/// Constants share their parts, so one can be exponentially longer as text. The rest becomes `...`.
const MAX_CONSTANT_PARTS: usize = 256;

impl Printer<'_> {
    pub fn ty(self, ty: TypeId) -> String {
        let types = &self.module.types;
        let address_space = |space: Space| match space.number() {
            0 => String::new(),
            number => format!(" addrspace({number})"),
        };
        match types[ty] {
            Type::Void => "void".to_owned(),
            Type::Int(bits) => format!("i{bits}"),
            Type::Float(16) => "half".to_owned(),
            Type::Float(32) => "float".to_owned(),
            Type::Float(_) => "double".to_owned(),
            Type::EncodedFloat(Encoding::BFloat16) => "bfloat".to_owned(),
            Type::EncodedFloat(encoding) => lower_case(encoding),
            Type::Pointer {
                space,
                pointee: None,
            } => format!("ptr{}", address_space(space)),
            Type::Pointer {
                space,
                pointee: Some(pointee),
            } => format!("{}{}*", self.ty(pointee), address_space(space)),
            Type::Vector { element, len } => format!("<{len} x {}>", self.ty(element)),
            Type::Array { element, len, .. } => format!("[{len} x {}]", self.ty(element)),
            Type::Struct(id) if is_spelled_out(types, &types[id]) => self.members(&types[id]),
            Type::Struct(id) => match types[id].name.as_deref() {
                None | Some(b"") => format!("%type.{}", id.index()),
                Some(name) => format!("%{}", quoted(name)),
            },
            Type::Function(id) => {
                let parameters = types[id]
                    .parameters
                    .iter()
                    .map(|&parameter| self.ty(parameter));
                format!("{} ({})", self.ty(types[id].result), list(parameters))
            }
            Type::Handle(handle) => format!("target({})", self.handle(handle)),
            Type::HandleBody(handle) => format!("body({})", self.handle(handle)),
        }
    }

    fn handle(self, handle: Handle) -> String {
        let (kind, image) = match handle {
            Handle::Image(image) => ("Image", image),
            Handle::SampledImage(image) => ("SampledImage", image),
            Handle::Pipe(access) => return format!("\"spirv.Pipe\", {access}"),
            Handle::Matrix(matrix) => {
                let Matrix {
                    scope,
                    rows,
                    columns,
                    role,
                    ..
                } = matrix;
                let element = self.ty(matrix.element);
                return format!(
                    "\"spirv.CooperativeMatrixKHR\", {element}, {scope}, {rows}, {columns}, {role}"
                );
            }
            _ => return format!("\"spirv.{handle:?}\""),
        };
        let numbers = [
            image.dim,
            image.depth,
            image.arrayed,
            image.multisampled,
            image.sampled,
            image.format,
            image.access,
        ];
        format!(
            "\"spirv.{kind}\", {}, {}",
            self.ty(image.sampled_type),
            list(numbers.map(|number| number.to_string()))
        )
    }

    pub fn global_name(self, id: GlobalId) -> String {
        Self::symbol(&self.module.globals[id].name, "global", id.index())
    }

    pub fn function_name(self, id: FunctionId) -> String {
        Self::symbol(&self.module.functions[id].name, "function", id.index())
    }

    /// A value without its type.
    pub fn value(self, value: Value) -> String {
        match value.kind() {
            ValueKind::Inst(id) => format!("%{}", id.index()),
            ValueKind::Block(block) => format!("%b{}", block.index()),
            ValueKind::Literal(number) => (number as i32).to_string(),
            ValueKind::Constant(id) => self.constant(id, &mut { MAX_CONSTANT_PARTS }),
        }
    }

    fn constant(self, id: ConstantId, budget: &mut usize) -> String {
        let (types, ty) = (&self.module.types, self.module.constants.type_of(id));
        let constant = &self.module.constants[id];
        match *constant {
            Constant::Undef => "undef".to_owned(),
            Constant::Null if types.space(ty).is_some() => "null".to_owned(),
            Constant::Null => "zeroinitializer".to_owned(),
            Constant::Bits(bits) => scalar(types[ty], bits),
            Constant::Wide(ref limbs) => {
                let digits: String = limbs
                    .iter()
                    .rev()
                    .map(|limb| format!("{limb:016X}"))
                    .collect();
                format!("u0x{digits}")
            }
            Constant::Data(ref bytes) => self.data(ty, bytes),
            Constant::Composite(_) => match (types[ty], self.constant_operands(constant, budget)) {
                (Type::Vector { .. }, parts) => format!("<{parts}>"),
                (Type::Array { .. }, parts) => format!("[{parts}]"),
                (_, parts) => format!("{{ {parts} }}"),
            },
            Constant::Global(global) => self.global_name(global),
            Constant::Function(function) => self.function_name(function),
            Constant::Offset { bytes, .. } => format!(
                "offset ({}, {bytes})",
                self.constant_operands(constant, budget)
            ),
            Constant::Chain(_) => format!("chain ({})", self.constant_operands(constant, budget)),
            Constant::Cast(op, _) => format!(
                "{} ({} to {})",
                op.name(),
                self.constant_operands(constant, budget),
                self.ty(ty)
            ),
            Constant::Binary(op, ..) => format!(
                "{} ({})",
                lower_case(op),
                self.constant_operands(constant, budget)
            ),
            Constant::Sampler {
                addressing,
                normalized,
                filter,
            } => format!("sampler ({addressing}, {normalized}, {filter})"),
            Constant::Specialization { id, default } => {
                format!("specialization ({id}, {})", scalar(types[ty], default))
            }
            Constant::Text(ref text) => format!("!{}", quoted(text)),
            Constant::Assembly(ref assembly) => assembly.to_string(),
        }
    }

    fn constant_operands(self, constant: &Constant, budget: &mut usize) -> String {
        let mut texts = Vec::new();
        for id in constant.operands().filter_map(Value::as_constant) {
            if *budget == 0 {
                texts.push("...".to_owned());
                break;
            }
            *budget -= 1;
            texts.push(format!(
                "{} {}",
                self.ty(self.module.constants.type_of(id)),
                self.constant(id, budget)
            ));
        }
        list(texts)
    }

    fn data(self, ty: TypeId, bytes: &[u8]) -> String {
        let types = &self.module.types;
        let element = types.part(ty, 0).map_or(TypeId::I8, |part| part.ty);
        let elements = bytes.chunks(types.size(element) as usize);
        let rest = if elements.len() > MAX_CONSTANT_PARTS {
            ", ..."
        } else {
            ""
        };
        let texts = elements.take(MAX_CONSTANT_PARTS).map(|bytes| {
            format!(
                "{} {}",
                self.ty(element),
                scalar(types[element], little_endian(bytes))
            )
        });
        format!("[{}{rest}]", list(texts))
    }
}

fn scalar(ty: Type, bits: u64) -> String {
    match ty {
        Type::Int(1) => (bits != 0).to_string(),
        Type::Int(width @ 2..=64) => ((bits << (64 - width)) as i64 >> (64 - width)).to_string(),
        Type::Float(16) => format!("0xH{bits:04X}"),
        Type::EncodedFloat(Encoding::BFloat16) => format!("0xR{bits:04X}"),
        Type::Float(32) => format!("{:?}", f32::from_bits(bits as u32)),
        Type::Float(_) => format!("{:?}", f64::from_bits(bits)),
        _ => bits.to_string(),
    }
}

/// Whether a struct stands in full wherever it is used. One that holds structs gets a number, so that no text doubles.
pub fn is_spelled_out(types: &Types, definition: &Struct) -> bool {
    let is_simple = |ty: TypeId| {
        !types.is_aggregate(ty)
            && types
                .pointee(ty)
                .is_none_or(|pointee| types.bits(pointee) != 0 && !types.holds_pointers(pointee))
    };
    definition.name.is_none() && definition.members.iter().all(|member| is_simple(member.ty))
}

/// A name, in quotes and with escapes unless it is a plain word.
pub fn quoted(name: &[u8]) -> String {
    let is_plain = name
        .iter()
        .all(|byte| byte.is_ascii_alphanumeric() || b"_.$-".contains(byte));
    let text = name.escape_ascii();
    if is_plain {
        text.to_string()
    } else {
        format!("\"{text}\"")
    }
}

/// The name of an operation or predicate, where ours is LLVM's.
pub fn lower_case(variant: impl std::fmt::Debug) -> String {
    format!("{variant:?}").to_lowercase()
}
