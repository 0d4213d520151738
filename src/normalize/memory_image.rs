//! A constant as the bytes and addresses that it puts in memory, to be read back as another type.

use hashbrown::HashSet;

use super::operations::space_route;
use super::stand_ins::StandIns;
use crate::error::{Error, Result};
use crate::ir::{CastOp, Constant, ConstantId, Member, Module, Type, TypeId, Value, little_endian};
use crate::limits;

/// The parts of a variable that are not zero, in order of offset.
#[derive(Default)]
pub struct MemoryImage {
    runs: Vec<(u64, Vec<u8>)>,
    /// Addresses, and whatever else has no bytes until the module is loaded.
    symbols: Vec<(u64, Value)>,
    /// The arrays and structs written so far, for any variable.
    seen: HashSet<ConstantId>,
    /// The parts and bytes of those that were written again. They can be far more than the input's size.
    repeats: u64,
}

impl MemoryImage {
    /// The constant of type `ty` that puts the same in memory as `value`.
    pub fn reinterpret(
        &mut self,
        module: &mut Module,
        stand_ins: &mut StandIns,
        value: Value,
        ty: TypeId,
    ) -> Result<Value> {
        self.runs.clear();
        self.symbols.clear();
        self.write(module, stand_ins, value, 0)?;
        self.read(module, ty, 0)
    }

    /// The first `size` bytes of a constant of a legal type.
    pub fn contents(
        &mut self,
        module: &mut Module,
        stand_ins: &mut StandIns,
        value: Value,
        size: u64,
    ) -> Result<Vec<u8>> {
        self.runs.clear();
        self.symbols.clear();
        self.write(module, stand_ins, value, 0)?;
        Ok(bytes_of(self.runs_within(0, size), 0, size))
    }

    /// The addresses to put among the last [`Self::contents`], by offset.
    pub fn symbols(&self) -> &[(u64, Value)] {
        &self.symbols
    }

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
                for (bytes, index) in elements {
                    self.append(offset + index * stride, bytes);
                }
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
        let is_first = self.seen.insert(id);
        if !is_first {
            self.repeats += size as u64;
        }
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

    fn runs_within(&self, from: u64, to: u64) -> &[(u64, Vec<u8>)] {
        let first = self
            .runs
            .partition_point(|(start, run)| start + run.len() as u64 <= from);
        let runs = &self.runs[first..];
        &runs[..runs.partition_point(|&(start, _)| start < to)]
    }

    fn first_symbol_within(&self, from: u64, to: u64) -> Option<Value> {
        let first = self.symbols.partition_point(|&(start, _)| start < from);
        match self.symbols.get(first) {
            Some(&(start, symbol)) if start < to => Some(symbol),
            _ => None,
        }
    }

    fn read(&self, module: &mut Module, ty: TypeId, offset: u64) -> Result<Value> {
        let types = &module.types;
        let end = offset + module.types.size(ty);
        let runs = self.runs_within(offset, end);
        let symbol = self.first_symbol_within(offset, end);
        let is_number = |ty: TypeId| types[ty].is_number();
        let has_type = |symbol: Value| {
            symbol
                .as_constant()
                .is_some_and(|id| module.constants.type_of(id) == ty)
        };
        let constant = match (symbol, types[ty]) {
            (None, _) if runs.is_empty() => return Ok(module.constants.zero(types, ty)),
            (None, Type::Pointer { .. } | Type::Handle(_)) => Constant::Null,
            (None, _) if is_number(ty) => {
                Constant::Bits(little_endian(&bytes_of(runs, offset, end)))
            }
            (None, Type::Array { element, .. }) if is_number(element) => {
                Constant::Data(bytes_of(runs, offset, end).into())
            }
            (Some(symbol), _) if has_type(symbol) => {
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
        let from = offset.max(*start);
        let to = end.min(start + run.len() as u64);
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
        Constant::Function(id) => Constant::Function(id),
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
            return Ok(cast(module, op, operand, ty));
        }
        other => other,
    };
    Ok(module.constants.intern(ty, constant))
}

/// A cast between spaces may take two steps.
fn cast(module: &mut Module, op: CastOp, mut value: Value, to: TypeId) -> Value {
    let from = value
        .as_constant()
        .map_or(to, |id| module.constants.type_of(id));
    let route = match op {
        _ if from == to => Vec::new(),
        CastOp::Space if module.is_generic_null(value) => {
            return module.constants.intern(to, Constant::Null);
        }
        CastOp::Space => space_route(&mut module.types, from, to),
        _ => vec![(op, to)],
    };
    for (op, ty) in route {
        value = module.constants.intern(ty, Constant::Cast(op, value));
    }
    value
}
