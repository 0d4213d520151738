//! Copies types, with the offsets and strides of the input's data layout.

use super::Reader;
use super::llvm::{Ty, TypeKind, Val};
use crate::error::{Error, Result};
use crate::ir::{
    Handle, Image, Member, Packing, Signature, SignatureId, Space, Struct, Type, TypeId,
};
use crate::limits;

#[derive(Clone, Copy)]
pub struct Converted {
    id: TypeId,
    /// How many levels of aggregates it has.
    height: u32,
    /// By the input's data layout; 0 if it has none.
    size: u64,
}

impl<'m> Reader<'m> {
    #[inline]
    pub(super) fn ty(&mut self, ty: Ty<'m>) -> Result<TypeId> {
        match self.types.get(&ty) {
            Some(converted) => Ok(converted.id),
            None => Ok(self.nested_type(ty, 0)?.id),
        }
    }

    #[inline(always)]
    pub(super) fn type_of(&mut self, value: Val<'m>) -> Result<TypeId> {
        self.ty(value.ty())
    }

    pub(super) fn signature(&mut self, ty: Ty<'m>) -> Result<SignatureId> {
        let result = self.ty(ty.function_result())?;
        let parameters = ty
            .function_parameters()
            .into_iter()
            .map(|ty| self.ty(ty))
            .collect::<Result<_>>()?;
        Ok(self.module.types.function(Signature {
            result,
            parameters,
            variadic: ty.function_is_variadic(),
        }))
    }

    /// The distance between array elements of a type that has been copied.
    pub(super) fn stride(&self, ty: Ty<'m>) -> Result<u64> {
        if !ty.is_sized() {
            return Err(Error::invalid(format!(
                "the type `{}` has no size",
                ty.text()
            )));
        }
        Ok(self.llvm.size_of(ty))
    }

    /// A type with as many bytes as LLVM allocates for `ty`, which an over-aligning layout makes more than OpenCL's.
    pub(super) fn allocated(&mut self, ty: Ty<'m>) -> Result<TypeId> {
        let element = self.ty(ty)?;
        let stride = self.types[&ty].size;
        let is_padded = stride > self.module.types.size(element);
        Ok(if is_padded {
            self.module.types.intern(Type::Array {
                element,
                len: 1,
                stride,
            })
        } else {
            element
        })
    }

    fn nested_type(&mut self, ty: Ty<'m>, depth: u32) -> Result<Converted> {
        let known = self.types.get(&ty).copied();
        if depth + known.map_or(0, |known| known.height) > limits::NESTING {
            return Err(Error::limit(format!(
                "types nest more than {} deep",
                limits::NESTING
            )));
        }
        if let Some(known) = known {
            return Ok(known);
        }
        let (id, height) = match ty.kind() {
            TypeKind::LLVMArrayTypeKind => self.array_type(ty, depth)?,
            TypeKind::LLVMStructTypeKind => self.struct_type(ty, depth)?,
            _ => {
                let simple = self.simple_type(ty, depth)?;
                (self.module.types.intern(simple), 0)
            }
        };
        let converted = Converted {
            id,
            height,
            size: if ty.is_sized() {
                self.llvm.size_of(ty)
            } else {
                0
            },
        };
        self.types.insert(ty, converted);
        Ok(converted)
    }

    fn simple_type(&mut self, ty: Ty<'m>, depth: u32) -> Result<Type> {
        use TypeKind::*;
        Ok(match ty.kind() {
            LLVMVoidTypeKind | LLVMLabelTypeKind | LLVMMetadataTypeKind | LLVMTokenTypeKind => {
                Type::Void
            }
            LLVMHalfTypeKind => Type::Float(16),
            LLVMFloatTypeKind => Type::Float(32),
            LLVMDoubleTypeKind => Type::Float(64),
            LLVMIntegerTypeKind => Type::Int(at_most(
                ty.int_width(),
                limits::INTEGER_BITS,
                "an integer",
                "bits",
            )?),
            LLVMPointerTypeKind => Type::Pointer {
                space: self.space(ty.pointer_space())?,
                pointee: None,
            },
            LLVMVectorTypeKind => {
                let len = at_most(ty.vector_len(), limits::VECTOR_LANES, "a vector", "lanes")?;
                Type::Vector {
                    element: self.nested_type(ty.element(), depth + 1)?.id,
                    len,
                }
            }
            LLVMTargetExtTypeKind => Type::Handle(self.handle(ty, depth)?),
            _ => return Err(no_such_type(ty)),
        })
    }

    fn space(&self, number: u32) -> Result<Space> {
        let space = Space::from_number(number)
            .ok_or_else(|| Error::unsupported(format!("OpenCL has no address space {number}")))?;
        let (found, wanted) = (
            self.llvm.pointer_bits(number),
            self.module.types.pointer_bits(),
        );
        if found != wanted {
            return Err(Error::unsupported(format!(
                "the data layout gives pointers in address space {number} {found} bits, and the target {wanted}"
            )));
        }
        Ok(space)
    }

    fn array_type(&mut self, ty: Ty<'m>, depth: u32) -> Result<(TypeId, u32)> {
        let element = self.nested_type(ty.element(), depth + 1)?;
        let (len, stride) = (ty.array_len(), self.stride(ty.element())?);
        check_size(len.saturating_mul(stride.max(1)))?;
        let id = self.module.types.intern(Type::Array {
            element: element.id,
            len,
            stride,
        });
        Ok((id, element.height + 1))
    }

    fn struct_type(&mut self, ty: Ty<'m>, depth: u32) -> Result<(TypeId, u32)> {
        let name = (!ty.struct_is_literal()).then(|| ty.struct_name().into());
        let mut definition = Struct {
            name,
            incomplete: ty.struct_is_opaque(),
            ..Struct::default()
        };
        let mut height = 0;
        if !definition.incomplete {
            let mut total = 0;
            for index in 0..ty.struct_len() {
                let member = self.nested_type(ty.struct_member(index), depth + 1)?;
                height = height.max(member.height);
                total = check_size(total + self.module.types.size(member.id))?;
                definition.members.push(Member {
                    ty: member.id,
                    offset: 0,
                });
            }
            definition.size = self.stride(ty)?;
            if ty.struct_is_packed() {
                definition.packing = Packing::Packed;
            }
            for (index, member) in (0..).zip(&mut definition.members) {
                member.offset = self.llvm.offset_of(ty, index);
            }
        }
        Ok((self.module.types.add_struct(definition), height + 1))
    }

    fn handle(&mut self, ty: Ty<'m>, depth: u32) -> Result<Handle> {
        let sampled_type = match ty.extension_type() {
            Some(sampled) => self.nested_type(sampled, depth + 1)?.id,
            None => TypeId::VOID,
        };
        let is_sampleable = matches!(
            self.module.types[sampled_type],
            Type::Void | Type::Float(32) | Type::Int(32)
        );
        let image = match ty.extension_numbers()[..] {
            [
                dim @ (0..=2 | 5),
                depth @ 0..=2,
                arrayed @ 0..=1,
                multi @ 0..=1,
                sampled @ 0..=2,
                0,
                access @ 0..=2,
            ] if is_sampleable => {
                let [dim, depth, arrayed, multisampled, sampled, access] =
                    [dim, depth, arrayed, multi, sampled, access].map(|number| number as u8);
                Some(Image {
                    sampled_type,
                    dim,
                    depth,
                    arrayed,
                    multisampled,
                    sampled,
                    format: 0,
                    access,
                })
            }
            _ => None,
        };
        Ok(
            match (ty.extension_name(), image, &ty.extension_numbers()[..]) {
                (b"spirv.Image" | b"spirv.SignedImage", Some(image), _) => Handle::Image(image),
                (b"spirv.SampledImage", Some(image), _) => Handle::SampledImage(image),
                (b"spirv.Sampler", _, []) => Handle::Sampler,
                (b"spirv.Event", _, []) => Handle::Event,
                (b"spirv.DeviceEvent", _, []) => Handle::DeviceEvent,
                (b"spirv.ReserveId", _, []) => Handle::ReserveId,
                (b"spirv.Queue", _, []) => Handle::Queue,
                (b"spirv.Pipe", _, &[access @ 0..=2]) => Handle::Pipe(access as u8),
                (b"spirv.PipeStorage", _, []) => Handle::PipeStorage,
                _ => return Err(no_such_type(ty)),
            },
        )
    }
}

fn no_such_type(ty: Ty) -> Error {
    Error::unsupported(format!("SPIR-V for OpenCL has no type `{}`", ty.text()))
}

fn at_most(count: u32, limit: u32, what: &str, unit: &str) -> Result<u32> {
    if count > limit {
        return Err(Error::limit(format!(
            "{what} has {count} {unit}, and the limit is {limit}"
        )));
    }
    Ok(count)
}

fn check_size(bytes: u64) -> Result<u64> {
    if bytes > limits::TYPE_BYTES {
        return Err(Error::limit(format!(
            "a type is larger than 2^{} bytes",
            limits::TYPE_BYTES.ilog2()
        )));
    }
    Ok(bytes)
}
