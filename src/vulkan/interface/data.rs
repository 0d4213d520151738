//! Puts the global and constant variables that kernels use into one buffer, which the host makes.
//! No variable of a shader has an address.

use hashbrown::HashMap;

use super::launch::{Fact, Launch};
use crate::error::{Error, Result};
use crate::ir::{
    BinaryOp, CastOp, Constant, Global, GlobalId, Linkage, Module, Site, Space, Value,
};
use crate::limits;
use crate::normalize::{MemoryImage, StandIns};
use crate::vulkan::Settings;
use crate::vulkan::constants::replace_pointers;
use crate::vulkan::reach::{no_function_pointers, no_imports};
use crate::warning::Warning;

/// What a host promises for the buffer's address. It is that of OpenCL C's largest type.
const BUFFER_ALIGNMENT: u32 = 128;

#[derive(Default)]
pub struct Data {
    pub bytes: Vec<u8>,
    /// Each pointer into the buffer itself: where it lies, and where it points.
    pub relocations: Vec<(u32, u32)>,
    pub is_written: bool,
    offsets: HashMap<GlobalId, u32>,
    /// The variables that have room, and no contents yet.
    pending: Vec<GlobalId>,
}

/// The value of a constant expression: a number, plus so many times the buffer's address.
#[derive(Clone, Copy)]
struct Sum {
    number: u64,
    addresses: i64,
}

pub fn move_to_buffer(
    module: &mut Module,
    launch: &mut Launch,
    settings: &Settings,
) -> Result<Data> {
    let mut data = Data::default();
    for function in module.functions.ids() {
        let mut buffer = None;
        replace_pointers(module, function, &mut |builder, constant| {
            let global = match builder.module.constants.get(constant) {
                Some(&Constant::Global(global)) => global,
                Some(Constant::Function(_)) => return Err(no_function_pointers()),
                _ => return Ok(None),
            };
            if !builder.module.globals[global].space.is_physical() {
                return check_other_variable(builder.module, global).map(|()| None);
            }
            let offset = data.offset_of(builder.module, global)?;
            let buffer = *buffer.get_or_insert_with(|| launch.load(builder, Fact::Data));
            let address = builder.binary_with(BinaryOp::Add, buffer, offset.into());
            let ty = builder.type_of(constant);
            Ok(Some(builder.cast(CastOp::IntToPtr, address, ty)))
        })?;
    }
    let (mut image, mut stand_ins) = Default::default();
    while let Some(global) = data.pending.pop() {
        let at_global = |error: Error| error.at(Site::Global(global));
        data.fill(module, global, &mut image, &mut stand_ins)
            .map_err(at_global)?;
        let is_plain = !is_writable(&module.globals[global]) && data.relocations.is_empty();
        if settings.needs_plain_data && !is_plain {
            return Err(at_global(not_plain()));
        }
    }
    for global in module.globals.values_mut() {
        global.linkage = Linkage::Internal;
        global.initializer = None;
    }
    Ok(data)
}

fn is_writable(global: &Global) -> bool {
    global.space == Space::Global && !global.read_only
}

fn not_plain() -> Error {
    Error::unsupported("the host provides only constant data that holds no address")
        .with_help("pass the variable to the kernel in a buffer")
}

fn check_other_variable(module: &Module, id: GlobalId) -> Result<()> {
    let global = &module.globals[id];
    let initializer = global
        .initializer
        .and_then(|value| module.constants.get(value));
    let error = match (global.space, initializer) {
        (_, None) if global.linkage != Linkage::Internal => no_imports("variable"),
        (Space::Generic | Space::Code, _) => {
            Error::unsupported("SPIR-V has no global variable in this address space")
        }
        (_, None | Some(Constant::Undef)) => return Ok(()),
        (_, Some(_)) => Error::unsupported("Vulkan gives this memory no initial value")
            .with_help("store the value in the kernel, and follow that with a barrier"),
    };
    Err(error.at(Site::Global(id)))
}

impl Data {
    /// Makes room for a variable the first time.
    fn offset_of(&mut self, module: &Module, id: GlobalId) -> Result<u32> {
        if let Some(&offset) = self.offsets.get(&id) {
            return Ok(offset);
        }
        let global = &module.globals[id];
        let align = module.types.align(global.storage).max(global.align.into());
        let offset = self.bytes.len().next_multiple_of(align as usize);
        // Two variables must not have one address, and a host makes no empty buffer.
        let end = offset + module.types.size(global.storage).max(1) as usize;
        let what = "the buffer of program-scope variables";
        limits::check(what, end, "bytes", limits::DATA_BYTES).map_err(|error| {
            let error = error.with_help("pass large data to the kernel in a buffer");
            error.at(Site::Global(id))
        })?;
        self.bytes.resize(end, 0);
        self.is_written |= is_writable(global);
        self.offsets.insert(id, offset as u32);
        self.pending.push(id);
        Ok(offset as u32)
    }

    fn fill(
        &mut self,
        module: &mut Module,
        global: GlobalId,
        image: &mut MemoryImage,
        stand_ins: &mut StandIns,
    ) -> Result<()> {
        if module.globals[global].align > BUFFER_ALIGNMENT {
            let loss =
                format!("under Vulkan a variable is aligned to {BUFFER_ALIGNMENT} bytes at most");
            module
                .warnings
                .add(Warning::new(loss).at(Site::Global(global)));
        }
        let initializer = module.globals[global].initializer;
        let initializer = initializer.ok_or_else(|| no_imports("variable"))?;
        let size = module.types.size(module.globals[global].storage);
        let bytes = image.contents(module, stand_ins, initializer, size)?;
        let start = self.offsets[&global] as usize;
        self.bytes[start..][..bytes.len()].copy_from_slice(&bytes);
        for &(offset, symbol) in image.symbols() {
            let place = start + offset as usize;
            let (sum, size) = (
                self.evaluate(module, symbol)?,
                size_of_constant(module, symbol),
            );
            match (sum.addresses, u32::try_from(sum.number)) {
                (0, _) => {
                    self.bytes[place..][..size].copy_from_slice(&sum.number.to_le_bytes()[..size])
                }
                (1, Ok(target)) if size == 8 => self.relocations.push((place as u32, target)),
                _ => return Err(no_relocation()),
            }
        }
        Ok(())
    }

    fn evaluate(&mut self, module: &Module, value: Value) -> Result<Sum> {
        let plain = |number| Sum {
            number,
            addresses: 0,
        };
        Ok(
            match *module.constants.get(value).ok_or_else(no_relocation)? {
                Constant::Null | Constant::Undef => plain(0),
                Constant::Bits(number) => plain(number),
                Constant::Global(global) if module.globals[global].space.is_physical() => Sum {
                    number: self.offset_of(module, global)?.into(),
                    addresses: 1,
                },
                Constant::Function(_) => return Err(no_function_pointers()),
                Constant::Offset { base, bytes } => {
                    self.evaluate(module, base)?.plus(plain(bytes as u64), 1)
                }
                Constant::Cast(op, operand) if keeps_low_bytes(module, op, operand, value) => {
                    self.evaluate(module, operand)?
                }
                Constant::Binary(op @ (BinaryOp::Add | BinaryOp::Sub), left, right) => {
                    let sign = if op == BinaryOp::Add { 1 } else { -1 };
                    self.evaluate(module, left)?
                        .plus(self.evaluate(module, right)?, sign)
                }
                _ => return Err(no_relocation()),
            },
        )
    }
}

impl Sum {
    fn plus(self, other: Self, sign: i64) -> Self {
        Self {
            number: self
                .number
                .wrapping_add(other.number.wrapping_mul(sign as u64)),
            addresses: self
                .addresses
                .wrapping_add(other.addresses.wrapping_mul(sign)),
        }
    }
}

fn size_of_constant(module: &Module, value: Value) -> usize {
    let ty = value.as_constant().map(|id| module.constants.type_of(id));
    ty.map_or(0, |ty| module.types.size(ty) as usize)
}

/// A [`Sum`] is right in as many bytes as its type has, so it cannot be extended. A plain number can.
fn keeps_low_bytes(module: &Module, op: CastOp, operand: Value, result: Value) -> bool {
    use CastOp::*;
    matches!(op, Trunc | PtrToInt | IntToPtr | Bitcast | Space)
        && (size_of_constant(module, result) <= size_of_constant(module, operand)
            || module.constants.bits(operand).is_some())
}

fn no_relocation() -> Error {
    Error::unsupported(
        "the initializer computes with an address in a way that a Vulkan host cannot",
    )
    .with_help("set the value at run time")
}
