//! The legal types that stand in for illegal ones.
//!
//! | Type | As a value | In memory |
//! |---|---|---|
//! | `i1` | itself | `i8` |
//! | `i24` | `i32`, the unused bits zero | `i32` |
//! | `i100` | `[2 x i64]`, the unused bits zero | `[2 x i64]` |
//! | `<6 x i32>` | `[6 x i32]` | `[8 x i32]` |
//! | `<16 x i3>` | `[16 x i8]` | `[8 x i8]` |
//! | an event that the target lacks | zero, as a `size_t` | `size_t` |
//! | `[0 x T]` | `{}` | `{}` |
//! | a struct | the same members, in any layout | the same offsets, with padding |

use crate::error::{Error, Result};
use crate::ir::legality::{Legal, Legality, is_native_width};
use crate::ir::{
    Attributes, Function, IdVec, Member, Module, Packing, Signature, SignatureId, Site, Space,
    Struct, Subject, Type, TypeId, Types,
};
use crate::limits;

#[derive(Default)]
pub struct StandIns {
    pub legality: Legality,
    values: IdVec<TypeId, Option<TypeId>>,
    memories: IdVec<TypeId, Option<TypeId>>,
}

/// The type of each limb of an integer: the narrowest native one that holds it, or `i64`.
pub fn limb_type(bits: u32) -> TypeId {
    match bits {
        ..=8 => TypeId::I8,
        9..=16 => TypeId::I16,
        17..=32 => TypeId::I32,
        _ => TypeId::I64,
    }
}

impl StandIns {
    pub fn legal(&mut self, types: &Types, ty: TypeId) -> Legal {
        self.legality.update_types(types);
        self.legality.of(ty)
    }

    /// The type of a value, whose parts keep their indices.
    pub fn value(&mut self, types: &mut Types, ty: TypeId) -> Result<TypeId> {
        if self.legal(types, ty) != Legal::Nowhere {
            return Ok(ty);
        }
        if let Some(known) = *self.values.entry(ty) {
            return Ok(known);
        }
        let mapped = match types[ty] {
            Type::Array { len: 0, .. } => types.tuple(&[]),
            Type::Array { element, .. } | Type::Vector { element, .. } => {
                let element = self.value(types, element)?;
                types.array(element, types.part_count(ty))
            }
            Type::Struct(id) => {
                let members = types[id].members.clone();
                if members.len() > limits::STRUCT_MEMBERS {
                    return Err(Error::limit(format!(
                        "a struct value has over {} members",
                        limits::STRUCT_MEMBERS
                    )));
                }
                let parts = members
                    .iter()
                    .map(|member| self.value(types, member.ty))
                    .collect::<Result<Vec<_>>>()?;
                // The type in memory has the struct's name, so it is the better one where it serves.
                let stored = self.memory(types, ty);
                let has_parts =
                    |stored: &Struct| stored.members.iter().map(|member| &member.ty).eq(&parts);
                if types.as_struct(stored).is_some_and(has_parts) {
                    stored
                } else {
                    types.tuple(&parts)
                }
            }
            _ => self.memory(types, ty),
        };
        self.values[ty] = Some(mapped);
        Ok(mapped)
    }

    /// The type of memory, which has the same size and the same bytes at the same offsets.
    pub fn memory(&mut self, types: &mut Types, ty: TypeId) -> TypeId {
        if self.legal(types, ty) == Legal::Everywhere {
            return ty;
        }
        if let Some(known) = *self.memories.entry(ty) {
            return known;
        }
        let mapped = match types[ty] {
            Type::Int(bits @ ..=64) => limb_type(bits),
            Type::Int(_) | Type::Vector { .. } => self.filling(types, ty, types.size(ty)),
            Type::Pointer { space, pointee } => {
                let space = if space == Space::Private && self.legality.private_is_generic {
                    Space::Generic
                } else {
                    space
                };
                let pointee = pointee.map(|pointee| self.memory(types, pointee));
                types.intern(Type::Pointer { space, pointee })
            }
            Type::Array { len: 0, .. } => types.tuple(&[]),
            Type::Array {
                element,
                len,
                stride,
            } => {
                let element = self.memory_of_element(types, element, stride);
                types.array(element, len)
            }
            Type::Struct(id) => self.memory_of_struct(types, types[id].clone()),
            Type::Function(id) => self
                .signature(types, id)
                .map_or(TypeId::I8, |id| types.intern(Type::Function(id))),
            Type::Handle(_) => types.size_type(),
            Type::HandleBody(_) => TypeId::I8,
            Type::Void | Type::Float(_) | Type::EncodedFloat(_) => ty,
        };
        self.memories[ty] = Some(mapped);
        mapped
    }

    /// The type of a variable, which has an address and so takes at least a byte.
    pub fn variable(&mut self, types: &mut Types, ty: TypeId) -> TypeId {
        let mapped = self.memory(types, ty);
        if mapped != ty && types.size(mapped) == 0 {
            TypeId::I8
        } else {
            mapped
        }
    }

    /// A data layout may give a vector or a wide integer less room than OpenCL does.
    fn memory_within(&mut self, types: &mut Types, ty: TypeId, room: u64) -> TypeId {
        if types.size(ty) > room {
            self.filling(types, ty, room)
        } else {
            self.memory(types, ty)
        }
    }

    /// `size` bytes to hold an integer or vector: an array of its limbs or lanes if they divide the size, or else of bytes.
    fn filling(&mut self, types: &mut Types, ty: TypeId, size: u64) -> TypeId {
        let unit = match types[ty] {
            Type::Vector { element, .. } if is_native_width(types.bits(element)) => {
                self.memory(types, element)
            }
            Type::Int(_) => TypeId::I64,
            _ => TypeId::I8,
        };
        let unit = if size.is_multiple_of(types.size(unit)) {
            unit
        } else {
            TypeId::I8
        };
        if size == types.size(unit) && !types.holds_pointers(unit) {
            unit
        } else {
            types.array(unit, size / types.size(unit))
        }
    }

    /// An element that is smaller than its stride is wrapped in a struct with padding.
    fn memory_of_element(&mut self, types: &mut Types, element: TypeId, stride: u64) -> TypeId {
        let ty = self.memory_within(types, element, stride);
        if types.size(ty) >= stride {
            return ty;
        }
        let wrapper = Struct {
            members: vec![Member { ty, offset: 0 }],
            size: stride,
            ..Struct::default()
        };
        padded(types, wrapper)
    }

    fn memory_of_struct(&mut self, types: &mut Types, mut definition: Struct) -> TypeId {
        let mut end = definition.size;
        for member in definition.members.iter_mut().rev() {
            member.ty = self.memory_within(types, member.ty, end.saturating_sub(member.offset));
            end = member.offset;
        }
        definition
            .members
            .retain(|member| types.size(member.ty) > 0);
        padded(types, definition)
    }

    fn signature(&mut self, types: &mut Types, id: SignatureId) -> Result<SignatureId> {
        let Signature {
            result,
            parameters,
            variadic,
        } = types[id].clone();
        let result = self.value(types, result)?;
        let parameters = parameters
            .into_iter()
            .map(|ty| self.value(types, ty))
            .collect::<Result<_>>()?;
        Ok(types.function(Signature {
            result,
            parameters,
            variadic,
        }))
    }

    pub fn map_signatures(&mut self, module: &mut Module) -> Result<()> {
        self.legality.update_types(&module.types);
        for id in module.functions.ids() {
            self.map_signature(&mut module.types, &mut module.functions[id])
                .map_err(|error| error.at(Site::Function(id, None)))?;
        }
        Ok(())
    }

    fn map_signature(&mut self, types: &mut Types, function: &mut Function) -> Result<()> {
        for parameter in &mut function.parameters {
            if let Some(storage) = parameter.storage {
                parameter.storage = Some(self.memory(types, storage));
            }
        }
        if self.legality.of_signature(&types[function.signature]) {
            return Ok(());
        }
        let old = types[function.signature].clone();
        let new = self.signature(types, function.signature)?;
        let mut new = types[new].clone();
        // Odd integers travel with their unused bits zero, whatever the input's convention.
        let extensions = Attributes::ZERO_EXTEND | Attributes::SIGN_EXTEND;
        for (index, parameter) in function.parameters.iter_mut().enumerate() {
            if parameter.attributes.contains(Attributes::BY_VALUE) {
                new.parameters[index] = old.parameters[index];
            }
            if self.legality.of(old.parameters[index]) == Legal::Nowhere {
                parameter.attributes.remove(extensions);
            }
        }
        if self.legality.of(old.result) == Legal::Nowhere {
            function.attributes.remove(extensions);
        }
        function.signature = types.function(new);
        Ok(())
    }

    pub fn map_hints(&mut self, module: &mut Module) {
        let Module { types, hints, .. } = module;
        hints.claims.retain_mut(|claim| {
            if let Subject::Member(owner, _) = &mut claim.subject {
                *owner = self.memory(types, *owner);
            }
            let mapped = match claim.subject {
                Subject::Parameter(..) | Subject::Result(_) => self.value(types, claim.ty).ok(),
                Subject::Global(_) | Subject::Member(..) => Some(self.memory(types, claim.ty)),
            };
            if let Some(ty) = mapped {
                claim.ty = ty;
            }
            mapped.is_some()
        });
    }
}

/// A legal struct with these legal members at their offsets. Too many members are nested in groups.
pub fn padded(types: &mut Types, mut definition: Struct) -> TypeId {
    types.pad(&mut definition);
    if definition.members.len() <= limits::STRUCT_MEMBERS {
        return types.add_struct(definition);
    }
    let members = std::mem::take(&mut definition.members);
    for group in members.chunks(limits::STRUCT_MEMBERS / 2) {
        let offset = group[0].offset;
        let last = group[group.len() - 1];
        let members = group
            .iter()
            .map(|member| Member {
                offset: member.offset - offset,
                ..*member
            })
            .collect();
        let size = last.offset + types.size(last.ty) - offset;
        let inner = Struct {
            members,
            size,
            packing: Packing::Packed,
            ..Struct::default()
        };
        let ty = padded(types, inner);
        definition.members.push(Member { ty, offset });
    }
    padded(types, definition)
}
