//! The types and initializers of global variables.
//!
//! An initializer that SPIR-V cannot spell is written out as an image of its memory, and read back
//! as the new type. So padding, odd integers and nested arrays need no rules of their own.

use hashbrown::{HashMap, HashSet};

use super::operations::space_route;
use super::stand_ins::{StandIns, padded};
use crate::error::{Error, Result};
use crate::ir::legality::{COMPOSITE_PARTS, Legal};
use crate::ir::{
    CastOp, Constant, ConstantId, Global, GlobalId, Member, Module, Site, Struct, Subject, Type,
    TypeId, Types, Value, little_endian,
};
use crate::limits;

pub fn legalize(module: &mut Module, stand_ins: &mut StandIns) -> Result<()> {
    stand_ins.legality.update(module);
    let (mut reshaped, mut image) = (HashSet::new(), Image::default());
    let mut shortened = Shortened::default();
    for id in module.globals.ids() {
        let initializer = module.globals[id].initializer.and_then(Value::as_constant);
        let is_too_long =
            initializer.is_some_and(|constant| stand_ins.legality.is_too_long(constant));
        let has_expressions =
            initializer.is_some_and(|constant| stand_ins.legality.has_casts(constant));
        if is_too_long
            || has_expressions
            || stand_ins.legality.of(module.globals[id].storage) != Legal::Everywhere
        {
            let is_reshaped = retype(module, stand_ins, &mut shortened, id, is_too_long);
            reshaped.extend(is_reshaped.then_some(id));
            reinitialize(module, stand_ins, &mut image, id)
                .map_err(|error| error.at(Site::Global(id)))?;
        }
    }
    module
        .hints
        .claims
        .retain(|claim| !matches!(claim.subject, Subject::Global(id) if reshaped.contains(&id)));
    Ok(())
}

/// Says whether arrays had to be cut.
fn retype(
    module: &mut Module,
    stand_ins: &mut StandIns,
    shortened: &mut Shortened,
    id: GlobalId,
    is_too_long: bool,
) -> bool {
    let (types, global) = (&mut module.types, &mut module.globals[id]);
    let legal = stand_ins.variable(types, global.storage);
    // The bytes of an odd vector can be too many for a constant, even though its lanes are not.
    let has_parts = matches!(
        global
            .initializer
            .and_then(|value| module.constants.get(value)),
        Some(Constant::Composite(_))
    );
    let storage = if is_too_long || has_parts && legal != global.storage {
        with_short_arrays(types, shortened, legal)
    } else {
        legal
    };
    if global.align == 0 && storage != global.storage {
        global.align = types.align(global.storage) as u32;
    }
    global.storage = storage;
    storage != legal
}

fn reinitialize(
    module: &mut Module,
    stand_ins: &mut StandIns,
    image: &mut Image,
    id: GlobalId,
) -> Result<()> {
    let Global {
        storage,
        initializer: Some(old),
        ..
    } = module.globals[id]
    else {
        return Ok(());
    };
    module.globals[id].initializer = Some(if module.constants.get(old) == Some(&Constant::Undef) {
        module.constants.intern(storage, Constant::Undef)
    } else {
        image.runs.clear();
        image.symbols.clear();
        image.write(module, stand_ins, old, 0)?;
        image.read(module, storage, 0)?
    });
    Ok(())
}

type Shortened = HashMap<TypeId, TypeId>;

/// The same memory, with each array that is too long for one constant cut into rows and a rest.
fn with_short_arrays(types: &mut Types, known: &mut Shortened, ty: TypeId) -> TypeId {
    const ROW: u64 = 1 << COMPOSITE_PARTS.ilog2();
    if let Some(&short) = known.get(&ty) {
        return short;
    }
    let short = match types[ty] {
        Type::Array { element, len, .. } if len > COMPOSITE_PARTS => {
            let row = types.array(element, ROW);
            let mut whole = types.array(row, len / ROW);
            if len % ROW > 0 {
                let rest = types.array(element, len % ROW);
                whole = types.tuple(&[whole, rest]);
            }
            with_short_arrays(types, known, whole)
        }
        Type::Array { element, len, .. } => {
            let element = with_short_arrays(types, known, element);
            types.array(element, len)
        }
        Type::Struct(id) => {
            let old = types[id].clone();
            let shorten = |member: &Member| Member {
                ty: with_short_arrays(types, known, member.ty),
                ..*member
            };
            let members: Vec<Member> = old.members.iter().map(shorten).collect();
            if members == old.members {
                ty
            } else {
                padded(
                    types,
                    Struct {
                        name: None,
                        members,
                        ..old
                    },
                )
            }
        }
        _ => ty,
    };
    known.insert(ty, short);
    short
}

/// The parts of a variable that are not zero, in order of offset.
#[derive(Default)]
struct Image {
    runs: Vec<(u64, Vec<u8>)>,
    /// Addresses, and whatever else has no bytes until the module is loaded.
    symbols: Vec<(u64, Value)>,
    /// The arrays and structs written so far, for any variable.
    seen: HashSet<ConstantId>,
    /// The parts and bytes of those that were written again. They can be far more than the input's size.
    repeats: u64,
}

impl Image {
    fn write(
        &mut self,
        module: &mut Module,
        stand_ins: &mut StandIns,
        value: Value,
        offset: u64,
    ) -> Result<()> {
        let Some(id) = value.as_constant() else {
            return Ok(());
        };
        let ty = module.constants.type_of(id);
        self.count_repeats(module, id)?;
        match (&module.constants[id], module.types[ty]) {
            (Constant::Undef | Constant::Null, _) => {}
            (Constant::Bits(bits), _) => {
                self.append_number(offset, &[*bits], module.types.bits(ty))
            }
            (Constant::Wide(limbs), _) => self.append_number(offset, limbs, module.types.bits(ty)),
            (Constant::Data(bytes), _) if bytes.len() as u64 == module.types.size(ty) => {
                self.append(offset, bytes)
            }
            (
                Constant::Data(bytes),
                Type::Array {
                    element, stride, ..
                },
            ) => {
                let elements = bytes.chunks(module.types.size(element) as usize).zip(0..);
                elements.for_each(|(bytes, index)| self.append(offset + index * stride, bytes));
            }
            (Constant::Composite(lanes), Type::Vector { element, .. })
                if u64::from(module.types.bits(element)) != 8 * module.types.size(element) =>
            {
                self.append(offset, &packed(module, lanes, element)?);
            }
            (Constant::Composite(parts), _) => {
                for (part, index) in parts.clone().into_iter().zip(0..) {
                    let start = module
                        .types
                        .part(ty, index)
                        .map_or(0, |member| member.offset);
                    self.write(module, stand_ins, part, offset + start)?;
                }
            }
            // An address in a wider integer fills the lowest limb.
            (&Constant::Cast(CastOp::PtrToInt, pointer), Type::Int(65..)) => {
                let address = module
                    .constants
                    .intern(TypeId::I64, Constant::Cast(CastOp::PtrToInt, pointer));
                self.write(module, stand_ins, address, offset)?;
            }
            _ => self
                .symbols
                .push((offset, expression(module, stand_ins, value)?)),
        }
        Ok(())
    }

    fn count_repeats(&mut self, module: &Module, id: ConstantId) -> Result<()> {
        let size = match &module.constants[id] {
            // Odd lanes are packed bit by bit.
            Constant::Composite(parts) => parts
                .len()
                .max(module.types.bits(module.constants.type_of(id)) as usize / 32),
            Constant::Data(bytes) => bytes.len().div_ceil(16),
            Constant::Wide(limbs) => limbs.len(),
            _ => return Ok(()),
        };
        self.repeats += if self.seen.insert(id) { 0 } else { size as u64 };
        if self.repeats > limits::REPEATED_PARTS {
            let limit = limits::REPEATED_PARTS;
            return Err(Error::limit(format!(
                "the initializers expand by more than {limit} elements"
            )));
        }
        Ok(())
    }

    fn append_number(&mut self, offset: u64, limbs: &[u64], bits: u32) {
        for (start, limb) in (0..bits).step_by(64).zip(limbs) {
            let len = (bits - start).min(64).div_ceil(8) as usize;
            self.append(offset + u64::from(start / 8), &limb.to_le_bytes()[..len]);
        }
    }

    fn append(&mut self, offset: u64, bytes: &[u8]) {
        /// Zeros up to this many cost less than a new run.
        const SMALL_GAP: u64 = 32;
        match self.runs.last_mut() {
            Some((start, run)) if offset.wrapping_sub(*start + run.len() as u64) <= SMALL_GAP => {
                run.resize((offset - *start) as usize, 0);
                run.extend_from_slice(bytes);
            }
            _ => self.runs.push((offset, bytes.to_vec())),
        }
    }

    fn read(&self, module: &mut Module, ty: TypeId, offset: u64) -> Result<Value> {
        let (types, end) = (&module.types, offset + module.types.size(ty));
        let runs = &self.runs[self
            .runs
            .partition_point(|(start, run)| start + run.len() as u64 <= offset)..];
        let runs = &runs[..runs.partition_point(|&(start, _)| start < end)];
        let symbol = self
            .symbols
            .get(self.symbols.partition_point(|&(start, _)| start < offset));
        let is_number = |ty: TypeId| matches!(types[ty], Type::Int(_) | Type::Float(_));
        let constant = match (symbol.filter(|&&(start, _)| start < end), types[ty]) {
            (None, _) if runs.is_empty() => return Ok(module.constants.zero(types, ty)),
            (None, Type::Pointer { .. } | Type::Handle(_)) => Constant::Null,
            (None, _) if is_number(ty) => {
                Constant::Bits(little_endian(&bytes_of(runs, offset, end)))
            }
            (None, Type::Array { element, .. }) if is_number(element) => {
                Constant::Data(bytes_of(runs, offset, end).into())
            }
            (Some(&(_, symbol)), _)
                if symbol
                    .as_constant()
                    .is_some_and(|id| module.constants.type_of(id) == ty) =>
            {
                return Ok(symbol);
            }
            _ if types.size(ty) == 0 => return Ok(module.constants.zero(types, ty)),
            _ if types.part_count(ty) == 0 => return Err(unsupported_expression()),
            _ => {
                let parts: Vec<Member> = (0..types.part_count(ty))
                    .filter_map(|index| types.part(ty, index))
                    .collect();
                let parts = parts
                    .iter()
                    .map(|part| self.read(module, part.ty, offset + part.offset));
                Constant::Composite(parts.collect::<Result<_>>()?)
            }
        };
        Ok(module.constants.intern(ty, constant))
    }
}

fn bytes_of(runs: &[(u64, Vec<u8>)], offset: u64, end: u64) -> Vec<u8> {
    let mut bytes = vec![0; (end - offset) as usize];
    for (start, run) in runs {
        let (from, to) = (offset.max(*start), end.min(start + run.len() as u64));
        bytes[(from - offset) as usize..(to - offset) as usize]
            .copy_from_slice(&run[(from - start) as usize..(to - start) as usize]);
    }
    bytes
}

/// Numbers of the type `ty`, bit against bit.
fn packed(module: &Module, numbers: &[Value], ty: TypeId) -> Result<Vec<u8>> {
    let bits = module.types.bits(ty) as usize;
    let mut bytes = vec![0u8; (bits * numbers.len()).div_ceil(8)];
    for (index, &number) in numbers.iter().enumerate() {
        let limbs = match module.constants.get(number) {
            Some(Constant::Bits(limb)) => std::slice::from_ref(limb),
            Some(Constant::Wide(limbs)) => limbs,
            Some(Constant::Undef) => continue,
            _ => return Err(unsupported_expression()),
        };
        for (bit, position) in (0..bits).zip(index * bits..) {
            bytes[position / 8] |= ((limbs[bit / 64] >> (bit % 64) & 1) as u8) << (position % 8);
        }
    }
    Ok(bytes)
}

fn unsupported_expression() -> Error {
    Error::unsupported("the initializer computes with an address in a type that SPIR-V lacks")
}

/// A constant expression with only the casts that SPIR-V has.
fn expression(module: &mut Module, stand_ins: &mut StandIns, value: Value) -> Result<Value> {
    let Some(id) = value.as_constant() else {
        return Ok(value);
    };
    let old = module.constants.type_of(id);
    let ty = stand_ins.memory(&mut module.types, old);
    let constant = match module.constants[id].clone() {
        Constant::Function(_) => return Ok(value),
        // The unused bits of a narrow integer are zero, so it zero-extends as it is.
        Constant::Bits(bits) => Constant::Bits(bits),
        Constant::Wide(limbs) => {
            return Ok(module
                .constants
                .intern(TypeId::I64, Constant::Bits(limbs[0])));
        }
        _ if ty != old && module.types.space(ty).is_none() => return Err(unsupported_expression()),
        Constant::Offset { base, bytes } => Constant::Offset {
            base: expression(module, stand_ins, base)?,
            bytes,
        },
        Constant::Binary(op, left, right) => Constant::Binary(
            op,
            expression(module, stand_ins, left)?,
            expression(module, stand_ins, right)?,
        ),
        Constant::Cast(op, operand) => {
            let operand = expression(module, stand_ins, operand)?;
            let from = operand
                .as_constant()
                .map_or(ty, |id| module.constants.type_of(id));
            let route = match op {
                _ if from == ty => Vec::new(),
                CastOp::Space => space_route(&mut module.types, from, ty),
                _ => vec![(op, ty)],
            };
            return Ok(route.into_iter().fold(operand, |value, (op, ty)| {
                module.constants.intern(ty, Constant::Cast(op, value))
            }));
        }
        other => other,
    };
    Ok(module.constants.intern(ty, constant))
}
