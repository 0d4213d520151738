//! How SPIR-V spells each kind of type, and the capabilities that it takes.

use rspirv::spirv::{Capability, Decoration, FPEncoding, Op, Word};

use super::output::Output;
use crate::error::{Error, Result};
use crate::ir::{Encoding, Handle, Image, Packing, Space, Struct, Type, TypeId, Types};
use crate::limits;
use crate::spirv::requirements::Version;
use crate::spirv::words::{push_string, shortened};

/// The types that the declaration of `ty` names, by position.
pub fn part(types: &Types, ty: TypeId, index: usize) -> Option<TypeId> {
    match (types[ty], index) {
        (Type::Pointer { pointee, .. }, 0) => Some(pointee.unwrap_or(TypeId::I8)),
        (Type::Vector { element, .. } | Type::Array { element, .. }, 0) => Some(element),
        (Type::Array { len, .. }, 1) => Some(length_type(len)),
        (Type::Struct(id), _) => types[id].members.get(index).map(|member| member.ty),
        (Type::Function(id), 0) => Some(types[id].result),
        (Type::Function(id), _) => types[id].parameters.get(index - 1).copied(),
        (Type::Handle(Handle::Image(image)), 0) => Some(image.sampled_type),
        (Type::Handle(Handle::Matrix(matrix)), 0) => Some(matrix.element),
        (Type::Handle(Handle::Matrix(_)), 1) => Some(TypeId::I32),
        (Type::Handle(Handle::SampledImage(image)), 0) => {
            types.find(Type::Handle(Handle::Image(image)))
        }
        _ => None,
    }
}

/// Promises a pointer type, and returns its id.
pub fn forward_pointer(out: &mut Output, types: &Types, space: Space) -> Word {
    let id = out.fresh_id();
    out.sections.declarations.push(
        Op::TypeForwardPointer,
        &[id, types.target().storage_class(space) as u32],
    );
    id
}

/// Writes the declaration of `ty`. `operands` starts as the ids of its parts.
pub fn write(
    out: &mut Output,
    types: &Types,
    ty: TypeId,
    id: Word,
    mut operands: Vec<Word>,
) -> Result<()> {
    for &capability in capabilities(types, ty)? {
        out.requirements.capability(capability)?;
    }
    if types.target().has_logical_pointers {
        state_layout(out, types, ty, id);
    }
    let op = match types[ty] {
        Type::Void => Op::TypeVoid,
        Type::Int(1) => Op::TypeBool,
        Type::Int(bits) => {
            operands.extend([bits, types.is_signed(ty).into()]);
            Op::TypeInt
        }
        Type::Float(bits) => {
            if bits == 16 {
                out.requirements.capability(types.target().half_storage)?;
            }
            operands.push(bits);
            Op::TypeFloat
        }
        Type::EncodedFloat(encoding) => {
            operands.extend([encoding.bits(), float_encoding(encoding) as u32]);
            Op::TypeFloat
        }
        Type::Vector { len, .. } => {
            operands.push(len);
            Op::TypeVector
        }
        Type::Array { len, .. } => {
            operands[1] = out.scalar(operands[1], types.bits(length_type(len)), len);
            Op::TypeArray
        }
        Type::Pointer { space, .. } => {
            operands.insert(0, types.target().storage_class(space) as u32);
            Op::TypePointer
        }
        Type::Struct(definition) => {
            struct_opcode(out, types, &types[definition], id, &mut operands)?
        }
        Type::Function(_) => {
            let count = operands.len() - 1;
            limits::check("a function", count, "parameters", limits::PARAMETERS)?;
            Op::TypeFunction
        }
        Type::Handle(Handle::SampledImage(Image { dim: 5, .. })) => {
            out.requirements
                .stay_below(Version::V1_6, "a sampled image of a buffer")?;
            Op::TypeSampledImage
        }
        Type::Handle(handle) => handle_opcode(out, types, handle, &mut operands),
        Type::HandleBody(_) => {
            return Err(Error::unsupported(
                "a handle is used as if it pointed to memory",
            ));
        }
    };
    out.sections.declarations.push_list(op, &[id], &operands)
}

fn state_layout(out: &mut Output, types: &Types, ty: TypeId, id: Word) {
    let annotations = &mut out.sections.annotations;
    let stride = match types[ty] {
        Type::Pointer {
            space,
            pointee: Some(pointee),
        } if space.is_physical() => types.size(pointee),
        Type::Array { stride, .. } if types.states_layout(ty) => stride,
        Type::Struct(definition) if types.states_layout(ty) => {
            for (index, member) in (0..).zip(&types[definition].members) {
                let operands = [id, index, Decoration::Offset as u32, member.offset as u32];
                annotations.push(Op::MemberDecorate, &operands);
            }
            return;
        }
        _ => return,
    };
    annotations.push(
        Op::Decorate,
        &[id, Decoration::ArrayStride as u32, stride as u32],
    );
}

/// Also names and decorates the struct.
fn struct_opcode(
    out: &mut Output,
    types: &Types,
    definition: &Struct,
    id: Word,
    operands: &mut Vec<Word>,
) -> Result<Op> {
    let count = operands.len();
    limits::check("a struct", count, "members", limits::STRUCT_MEMBERS)?;
    let levels = out.note_struct(id, operands);
    limits::check("a struct", levels, "levels", limits::STRUCT_LEVELS)?;
    let name = definition.name.as_deref().unwrap_or_default();
    out.name(id, name)?;
    // Where memory has no addresses, it has no layout either.
    if definition.packing == Packing::Packed && !types.target().has_logical_pointers {
        out.sections
            .annotations
            .push(Op::Decorate, &[id, Decoration::CPacked as u32]);
    }
    if !definition.incomplete {
        return Ok(Op::TypeStruct);
    }
    let before_nul = name.split(|&byte| byte == 0).next().unwrap_or_default();
    push_string(operands, shortened(before_nul, limits::NAME_BYTES));
    Ok(Op::TypeOpaque)
}

fn handle_opcode(out: &mut Output, types: &Types, handle: Handle, operands: &mut Vec<Word>) -> Op {
    match handle {
        Handle::Image(image) => {
            let Image {
                dim,
                depth,
                arrayed,
                multisampled,
                sampled,
                format,
                access,
                ..
            } = image;
            operands.extend([dim, depth, arrayed, multisampled, sampled, format].map(u32::from));
            if !types.target().runs_shaders() {
                operands.push(access.into());
            }
            Op::TypeImage
        }
        Handle::SampledImage(_) => Op::TypeSampledImage,
        Handle::Sampler => Op::TypeSampler,
        Handle::Event => Op::TypeEvent,
        Handle::DeviceEvent => Op::TypeDeviceEvent,
        Handle::ReserveId => Op::TypeReserveId,
        Handle::Queue => Op::TypeQueue,
        Handle::Pipe(access) => {
            operands.push(access.into());
            Op::TypePipe
        }
        Handle::PipeStorage => Op::TypePipeStorage,
        Handle::Matrix(matrix) => {
            let int = operands.remove(1);
            let numbers = [
                matrix.scope.into(),
                matrix.rows,
                matrix.columns,
                matrix.role.into(),
            ];
            operands.extend(numbers.map(|number| out.scalar(int, 32, number.into())));
            Op::TypeCooperativeMatrixKHR
        }
    }
}

fn float_encoding(encoding: Encoding) -> FPEncoding {
    match encoding {
        Encoding::BFloat16 => FPEncoding::BFloat16KHR,
        Encoding::Float8E4M3 => FPEncoding::Float8E4M3EXT,
        Encoding::Float8E5M2 => FPEncoding::Float8E5M2EXT,
    }
}

fn length_type(len: u64) -> TypeId {
    if i32::try_from(len).is_ok() {
        TypeId::I32
    } else {
        TypeId::I64
    }
}

fn capabilities(types: &Types, ty: TypeId) -> Result<&'static [Capability]> {
    use Capability::*;
    Ok(match types[ty] {
        Type::Int(8) => &[Int8],
        Type::Int(16) => &[Int16],
        Type::Int(64) => &[Int64],
        Type::Int(1 | 32) | Type::Vector { len: 2..=4, .. } => &[],
        Type::Float(64) => &[Float64],
        Type::EncodedFloat(Encoding::BFloat16) => &[BFloat16TypeKHR],
        Type::EncodedFloat(_) => &[Float8EXT],
        Type::Vector { len: 8 | 16, .. } => &[Vector16],
        Type::Int(_) | Type::Vector { .. } | Type::Array { len: 0, .. } => {
            return Err(Error::unsupported("SPIR-V has no type of this size"));
        }
        Type::Pointer {
            space: Space::Generic,
            ..
        } => &[GenericPointer],
        Type::Pointer {
            space: Space::Code, ..
        } => &[FunctionPointersINTEL],
        Type::Handle(Handle::Image(image)) if types.target().runs_shaders() => {
            match (image.dim, image.sampled) {
                (0, 1) => &[Sampled1D],
                (0, _) => &[Image1D],
                (5, 1) => &[SampledBuffer],
                (5, _) => &[ImageBuffer],
                _ => &[],
            }
        }
        Type::Handle(Handle::Image(image)) => match (image.dim, image.access == 2) {
            (0, false) => &[ImageBasic, Sampled1D],
            (0, true) => &[ImageBasic, Sampled1D, ImageReadWrite],
            (5, false) => &[ImageBasic, SampledBuffer],
            (5, true) => &[ImageBasic, SampledBuffer, ImageReadWrite],
            (_, false) => &[ImageBasic],
            (_, true) => &[ImageBasic, ImageReadWrite],
        },
        Type::Handle(Handle::DeviceEvent | Handle::Queue) => &[DeviceEnqueue],
        Type::Handle(Handle::ReserveId | Handle::Pipe(_)) => &[Pipes],
        Type::Handle(Handle::PipeStorage) => &[Pipes, PipeStorage],
        Type::Handle(Handle::Matrix(matrix)) => match types[matrix.element] {
            Type::Float(16) => &[CooperativeMatrixKHR, Float16],
            Type::EncodedFloat(Encoding::BFloat16) => {
                &[CooperativeMatrixKHR, BFloat16CooperativeMatrixKHR]
            }
            Type::EncodedFloat(_) => &[CooperativeMatrixKHR, Float8CooperativeMatrixEXT],
            _ => &[CooperativeMatrixKHR],
        },
        _ => &[],
    })
}
