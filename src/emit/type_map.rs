//! Declares each type once, with `OpTypeForwardPointer` where types are recursive.
//!
//! Inference has seen to it that every cycle has a pointer directly to a struct, the only kind
//! that may be forward-declared, and that types which lower alike have one `TypeId`.

use hashbrown::HashMap;
use rspirv::spirv::{Capability, Decoration, Op, StorageClass, Word};

use super::output::Output;
use crate::error::{Error, Result};
use crate::ir::{Handle, IdVec, Image, Space, Type, TypeId, Types};
use crate::limits;

#[derive(Clone, Copy, Default, PartialEq)]
enum Slot {
    #[default]
    Unvisited,
    /// Its parts are being declared.
    InProgress,
    /// Promised by `OpTypeForwardPointer`, and not yet defined.
    Forwarded(Word),
    Done(Word),
}

/// A type in progress, and how many of its parts have an id.
struct Frame {
    ty: TypeId,
    next_part: usize,
}

#[derive(Default)]
pub struct TypeMap {
    slots: IdVec<TypeId, Slot>,
    /// The forwarded pointers to each struct that is not declared yet.
    waiting: HashMap<TypeId, Vec<TypeId>>,
    declared: Vec<TypeId>,
}

impl TypeMap {
    #[inline]
    pub fn id(&mut self, types: &mut Types, out: &mut Output, ty: TypeId) -> Result<Word> {
        match self.slots.get(ty) {
            Some(&Slot::Done(id)) => Ok(id),
            _ => self.declare_with_parts(types, out, ty),
        }
    }

    /// The types in the order of their declarations.
    pub fn into_declared(self) -> Vec<TypeId> {
        self.declared
    }

    fn declare_with_parts(
        &mut self,
        types: &mut Types,
        out: &mut Output,
        root: TypeId,
    ) -> Result<Word> {
        // A function type must not name a pointer that is only promised.
        if let Type::Function(signature) = types[root] {
            for part in types[signature]
                .parameters
                .clone()
                .into_iter()
                .chain([types[signature].result])
            {
                self.id(types, out, part)?;
            }
        }
        let mut postponed = vec![root];
        let mut stack: Vec<Frame> = Vec::new();
        loop {
            let next = match stack.last() {
                Some(frame) => part(types, frame.ty, frame.next_part),
                None if postponed.is_empty() => return Ok(self.word(root)),
                None => postponed.pop(),
            };
            match (next, stack.last_mut()) {
                (Some(ty), top) => match (*self.slots.entry(ty), top) {
                    (Slot::Unvisited, _) => {
                        self.slots[ty] = Slot::InProgress;
                        stack.push(Frame { ty, next_part: 0 });
                    }
                    (Slot::InProgress, _) => {
                        postponed.push(self.break_cycle(types, out, &mut stack))
                    }
                    (Slot::Forwarded(_) | Slot::Done(_), Some(top)) => top.next_part += 1,
                    (Slot::Forwarded(_) | Slot::Done(_), None) => {}
                },
                (None, top) => {
                    let ty = top.expect("a part was asked of it").ty;
                    stack.pop();
                    let id = out.fresh_id();
                    self.declare(types, out, ty, id)?;
                    for pointer in self.waiting.remove(&ty).unwrap_or_default() {
                        self.declare(types, out, pointer, self.word(pointer))?;
                    }
                }
            }
        }
    }

    /// The top of the stack has met a type in progress. That need not be a pointer to a struct, so
    /// the innermost such pointer is forwarded, and what was begun inside it is put off.
    /// Returns its struct, which must still be declared.
    fn break_cycle(&mut self, types: &Types, out: &mut Output, stack: &mut Vec<Frame>) -> TypeId {
        loop {
            let ty = stack
                .pop()
                .expect("every cycle has a pointer to a struct")
                .ty;
            if let Type::Pointer {
                space,
                pointee: Some(target),
            } = types[ty]
                && types.as_struct(target).is_some()
            {
                let id = out.fresh_id();
                out.sections
                    .declarations
                    .push(Op::TypeForwardPointer, &[id, storage_class(space) as u32]);
                self.slots[ty] = Slot::Forwarded(id);
                self.waiting.entry(target).or_default().push(ty);
                return target;
            }
            self.slots[ty] = Slot::Unvisited;
        }
    }

    fn word(&self, ty: TypeId) -> Word {
        match self.slots[ty] {
            Slot::Forwarded(id) | Slot::Done(id) => id,
            Slot::Unvisited | Slot::InProgress => unreachable!("parts are declared first"),
        }
    }

    /// Writes the declaration of a type whose parts all have ids.
    fn declare(&mut self, types: &mut Types, out: &mut Output, ty: TypeId, id: Word) -> Result<()> {
        let mut parts: Vec<Word> = (0..)
            .map_while(|index| part(types, ty, index))
            .map(|part| self.word(part))
            .collect();
        for &capability in capabilities(types[ty])? {
            out.requirements.capability(capability)?;
        }
        let op = match types[ty] {
            Type::Void => Op::TypeVoid,
            Type::Int(1) => Op::TypeBool,
            Type::Int(bits) => with(&mut parts, &[bits, 0], Op::TypeInt),
            Type::Float(bits) => with(&mut parts, &[bits], Op::TypeFloat),
            Type::Vector { len, .. } => with(&mut parts, &[len], Op::TypeVector),
            Type::Array { len, .. } => {
                parts[1] = out.scalar(parts[1], types.bits(length_type(len)), len);
                Op::TypeArray
            }
            Type::Pointer { space, .. } => {
                parts.insert(0, storage_class(space) as u32);
                Op::TypePointer
            }
            Type::Struct(definition) => {
                let name = types[definition].name.as_deref().unwrap_or_default();
                out.name(id, name)?;
                if types[definition].packing == crate::ir::Packing::Packed {
                    out.sections
                        .annotations
                        .push(Op::Decorate, &[id, Decoration::CPacked as u32]);
                }
                if types[definition].incomplete {
                    let name = name.split(|&byte| byte == 0).next().unwrap_or_default();
                    crate::spirv::words::push_string(&mut parts, name);
                    Op::TypeOpaque
                } else {
                    check_count(parts.len(), limits::STRUCT_MEMBERS, "a struct", "members")?;
                    Op::TypeStruct
                }
            }
            Type::Function(_) => {
                check_count(
                    parts.len() - 1,
                    limits::PARAMETERS,
                    "a function",
                    "parameters",
                )?;
                Op::TypeFunction
            }
            Type::Handle(handle) => handle_declaration(handle, &mut parts),
            Type::HandleBody(_) => {
                return Err(Error::unsupported(
                    "a handle is used as if it pointed to memory",
                ));
            }
        };
        out.sections.declarations.push_list(op, &[id], &parts)?;
        self.slots[ty] = Slot::Done(id);
        self.declared.push(ty);
        Ok(())
    }
}

fn with(parts: &mut Vec<Word>, literals: &[u32], op: Op) -> Op {
    parts.extend_from_slice(literals);
    op
}

fn check_count(count: usize, limit: usize, what: &str, unit: &str) -> Result<()> {
    if count > limit {
        return Err(Error::limit(format!(
            "{what} has {count} {unit}, and SPIR-V allows {limit}"
        )));
    }
    Ok(())
}

/// The types that the declaration of `ty` names, by position.
fn part(types: &mut Types, ty: TypeId, index: usize) -> Option<TypeId> {
    match (types[ty], index) {
        (Type::Pointer { pointee, .. }, 0) => Some(pointee.unwrap_or(TypeId::I8)),
        (Type::Vector { element, .. } | Type::Array { element, .. }, 0) => Some(element),
        (Type::Array { len, .. }, 1) => Some(length_type(len)),
        (Type::Struct(id), _) => types[id].members.get(index).map(|member| member.ty),
        (Type::Function(id), 0) => Some(types[id].result),
        (Type::Function(id), _) => types[id].parameters.get(index - 1).copied(),
        (Type::Handle(Handle::Image(image)), 0) => Some(image.sampled_type),
        (Type::Handle(Handle::SampledImage(image)), 0) => {
            Some(types.intern(Type::Handle(Handle::Image(image))))
        }
        _ => None,
    }
}

fn length_type(len: u64) -> TypeId {
    if i32::try_from(len).is_ok() {
        TypeId::I32
    } else {
        TypeId::I64
    }
}

pub fn storage_class(space: Space) -> StorageClass {
    match space {
        Space::Private => StorageClass::Function,
        Space::Global => StorageClass::CrossWorkgroup,
        Space::Constant => StorageClass::UniformConstant,
        Space::Local => StorageClass::Workgroup,
        Space::Generic => StorageClass::Generic,
        Space::Input => StorageClass::Input,
        Space::Code => StorageClass::CodeSectionINTEL,
    }
}

fn handle_declaration(handle: Handle, parts: &mut Vec<Word>) -> Op {
    match handle {
        Handle::Image(Image {
            dim,
            depth,
            arrayed,
            multisampled,
            sampled,
            format,
            access,
            ..
        }) => with(
            parts,
            &[dim, depth, arrayed, multisampled, sampled, format, access].map(u32::from),
            Op::TypeImage,
        ),
        Handle::SampledImage(_) => Op::TypeSampledImage,
        Handle::Sampler => Op::TypeSampler,
        Handle::Event => Op::TypeEvent,
        Handle::DeviceEvent => Op::TypeDeviceEvent,
        Handle::ReserveId => Op::TypeReserveId,
        Handle::Queue => Op::TypeQueue,
        Handle::Pipe(access) => with(parts, &[access.into()], Op::TypePipe),
        Handle::PipeStorage => Op::TypePipeStorage,
    }
}

fn capabilities(ty: Type) -> Result<&'static [Capability]> {
    use Capability::*;
    Ok(match ty {
        Type::Int(8) => &[Int8],
        Type::Int(16) => &[Int16],
        Type::Int(64) => &[Int64],
        Type::Int(1 | 32) | Type::Vector { len: 2..=4, .. } => &[],
        Type::Float(16) => &[Float16Buffer],
        Type::Float(64) => &[Float64],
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
        _ => &[],
    })
}
