//! `printf` appends a record to a buffer, and the host prints it.
//!
//! The buffer's first word counts the words after it. A record is the number of its format, and then the
//! arguments, each padded to whole words. A string is the number of a format too.

use hashbrown::HashMap;
use rspirv::spirv::{Op as Spv, OpenclStd100Op as Cl, Scope};

use super::interface::{Fact, Launch};
use crate::error::{Error, Result};
use crate::ir::helpers::Purpose;
use crate::ir::intrinsics::Sign;
use crate::ir::{
    BinaryOp, Builder, CastOp, Constant, Flags, InstId, IntPredicate, Module, Name, Op, Rewrite,
    Space, TypeId, Value,
};
use crate::limits;
use crate::normalize::{self, MemoryImage, StandIns};
use crate::warning::Warning;

const MAX_CHOICES: usize = 1024;

#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Format {
    pub text: Name,
    pub argument_sizes: Vec<u32>,
}

struct Printer<'a> {
    launch: &'a mut Launch,
    buffer_bytes: u32,
    formats: Vec<Format>,
    numbers: HashMap<Format, u32>,
    image: MemoryImage,
    stand_ins: StandIns,
}

/// Gives the formats, by number.
pub fn lower(module: &mut Module, launch: &mut Launch, buffer_bytes: u32) -> Result<Vec<Format>> {
    let mut printer = Printer {
        launch,
        buffer_bytes,
        formats: Vec::new(),
        numbers: HashMap::new(),
        image: MemoryImage::default(),
        stand_ins: StandIns::default(),
    };
    let is_call = |op| op == Op::OpenCl(Cl::printf);
    for function in module.functions.ids() {
        if !module.functions[function]
            .body
            .insts
            .values()
            .any(|inst| is_call(inst.op))
        {
            continue;
        }
        module.rewrite(function, |builder, id| match is_call(builder.body[id].op) {
            true => printer.call(builder, id).map(Rewrite::Replace),
            false => Ok(Rewrite::Keep),
        })?;
        // The strings need no memory now, and a float that was promoted no `double`.
        normalize::remove_dead_code(&mut module.functions[function].body, 0);
    }
    let is_utf8 = |format: &Format| str::from_utf8(&format.text).is_ok();
    if !printer.formats.iter().all(is_utf8) {
        module.warnings.add(Warning::new(
            "a string of printf is not UTF-8, so `reflect` gives U+FFFD for some of its bytes",
        ));
    }
    Ok(printer.formats)
}

impl Printer<'_> {
    fn call(&mut self, builder: &mut Builder, id: InstId) -> Result<Value> {
        let operands = builder.operands(id);
        let (mut words, mut sizes) = (Vec::new(), Vec::new());
        let formats = self.texts(builder, operands[0])?;
        let strings = common_string_positions(&formats)?;
        for (index, &argument) in operands[1..].iter().enumerate() {
            let before = words.len();
            if strings.binary_search(&index).is_ok() {
                words.push(self.number_of(builder, argument, &[])?);
            } else {
                append_words(builder, argument, &mut words)?;
            }
            sizes.push(4 * (words.len() - before) as u32);
        }
        let format = self.number_of(builder, operands[0], &sizes)?;
        words.insert(0, format);
        // clvk drops whatever follows a record whose format has no `%`.
        if formats.iter().all(|(_, text)| !text.contains(&b'%')) {
            let as_string = self.intern(b"%s"[..].into(), &[4]);
            words = vec![builder.number(TypeId::I32, as_string.into()), format];
        }
        let ty = builder.module.types.array(TypeId::I32, words.len() as u64);
        let arguments = [
            self.launch.load(builder, Fact::PrintfBuffer),
            builder.construct(ty, &words),
        ];
        let room = self.buffer_bytes / 4 - 1;
        builder.call_helper(
            Purpose::Print,
            TypeId::I32,
            &arguments,
            |builder, parameters| append_record(builder, parameters[0], parameters[1], room),
        )
    }

    /// Each literal that a pointer can be, with its address.
    fn texts(&mut self, builder: &mut Builder, pointer: Value) -> Result<Vec<(Value, Name)>> {
        let (pointer, offset) = without_casts(builder, pointer);
        let addresses = builder.body.possible_constants(pointer, MAX_CHOICES);
        let addresses = addresses
            .filter(|all| !all.is_empty())
            .ok_or_else(no_literal)?;
        let mut texts = Vec::new();
        for address in addresses {
            let Some(&Constant::Global(global)) = builder.module.constants.get(address) else {
                return Err(no_literal());
            };
            let global = &builder.module.globals[global];
            let is_literal = global.read_only || global.space == Space::Constant;
            let contents = global
                .initializer
                .filter(|_| is_literal)
                .ok_or_else(no_literal)?;
            let size = builder
                .module
                .types
                .size(global.storage)
                .min(limits::DATA_BYTES as u64);
            let bytes = self
                .image
                .contents(builder.module, &mut self.stand_ins, contents, size)?;
            let text = bytes.into_iter().skip(offset).take_while(|&byte| byte != 0);
            texts.push((address, text.collect()));
        }
        Ok(texts)
    }

    /// The number of the literal that a pointer is at run time.
    fn number_of(&mut self, builder: &mut Builder, pointer: Value, sizes: &[u32]) -> Result<Value> {
        let mut chosen = None;
        for (address, text) in self.texts(builder, pointer)? {
            let number = self.intern(text, sizes);
            let mut number = builder.number(TypeId::I32, number.into());
            if let Some(otherwise) = chosen {
                let (pointer, _) = without_casts(builder, pointer);
                let [pointer, address] = [pointer, address].map(|each| builder.bits_of(each));
                let is_this = builder.icmp(IntPredicate::Eq, pointer, address);
                number = builder.select(is_this, number, otherwise);
            }
            chosen = Some(number);
        }
        chosen.ok_or_else(no_literal)
    }

    fn intern(&mut self, text: Name, sizes: &[u32]) -> u32 {
        let format = Format {
            text,
            argument_sizes: sizes.into(),
        };
        *self.numbers.entry(format).or_insert_with_key(|format| {
            self.formats.push(format.clone());
            self.formats.len() as u32 - 1
        })
    }
}

fn common_string_positions(formats: &[(Value, Name)]) -> Result<Vec<usize>> {
    let positions = string_positions(&formats[0].1);
    if formats
        .iter()
        .any(|(_, text)| string_positions(text) != positions)
    {
        return Err(Error::unsupported(
            "the formats that printf chooses among have their `%s` in different places",
        ));
    }
    Ok(positions)
}

/// The positions of the arguments that a format takes as strings.
fn string_positions(format: &[u8]) -> Vec<usize> {
    let mut letters = Vec::new();
    let mut rest = format.iter().copied();
    while rest.any(|byte| byte == b'%') {
        let letter = rest.find(|byte| b"%diouxXfFeEgGaAcsp".contains(byte));
        letters.extend(letter.filter(|&letter| letter != b'%'));
    }
    (0..letters.len())
        .filter(|&index| letters[index] == b's')
        .collect()
}

fn no_literal() -> Error {
    Error::unsupported(
        "under Vulkan, the format of printf and the argument of a `%s` must be string literals",
    )
}

/// A pointer before its views, casts and constant offsets, and the bytes that those add.
fn without_casts(builder: &Builder, mut pointer: Value) -> (Value, usize) {
    let mut offset = 0usize;
    while let Some(id) = pointer.as_inst() {
        let operands = builder.body.operands(id);
        match builder.body[id].op {
            Op::View { .. } | Op::Cast(CastOp::Space) => {}
            Op::Offset { stride: 1, .. } => match builder.module.constants.bits(operands[1]) {
                Some(bytes) => offset = offset.wrapping_add(bytes as usize),
                None => break,
            },
            _ => break,
        }
        pointer = operands[0];
    }
    (pointer, offset)
}

/// The bytes of a scalar or vector. A wide vector is an array by now.
fn append_words(builder: &mut Builder, mut argument: Value, words: &mut Vec<Value>) -> Result<()> {
    // The host prints a float as well as the double that it was promoted to.
    if let Some(id) = argument.as_inst()
        && builder.body[id].op == Op::Cast(CastOp::FpResize)
        && builder.body[id].ty == TypeId::F64
    {
        argument = builder.body.operands(id)[0];
    }
    if builder.type_of(argument) == TypeId::F16 {
        argument = builder.cast(CastOp::FpResize, argument, TypeId::F32);
    }
    let count = builder.module.types.part_count(builder.type_of(argument));
    let mut lanes: Vec<Value> = (0..count as u32)
        .map(|lane| builder.extract(argument, lane))
        .collect();
    if lanes.is_empty() {
        lanes.push(argument);
    }
    let mut used_bits = 0;
    for lane in lanes {
        let ty = builder.type_of(lane);
        if ty == TypeId::BOOL
            || builder.module.types.is_aggregate(ty)
            || builder.module.types.lanes(ty).is_some()
        {
            return Err(Error::unsupported(
                "printf has no format for an argument that is a boolean or an aggregate",
            ));
        }
        let width = builder.width(lane);
        let bits = match builder.module.constants.bits(lane) {
            Some(bits) => {
                let ty = builder.module.types.int(width);
                builder.number(ty, bits as i64)
            }
            None => builder.bits_of(lane),
        };
        let low = builder.with_width(bits, 32, Sign::Unsigned);
        match words.last_mut().filter(|_| used_bits % 32 != 0) {
            Some(word) => {
                let placed = builder.shift(BinaryOp::Shl, low, used_bits % 32);
                *word = builder.binary(BinaryOp::Or, *word, placed);
            }
            None => words.push(low),
        }
        if width == 64 {
            let high = builder.shift(BinaryOp::LShr, bits, 32);
            words.push(builder.with_width(high, 32, Sign::Unsigned));
        }
        used_bits += width;
    }
    Ok(())
}

/// Returns 0, or -1 if the buffer has no `room` for the words of the record.
fn append_record(builder: &mut Builder, address: Value, record: Value, room: u32) -> Result<()> {
    let count = builder.module.types.part_count(builder.type_of(record)) as i64;
    let pointer_type = builder.module.types.pointer(Space::Global);
    let buffer = builder.bits_as(address, pointer_type);
    let update = |builder: &mut Builder, opcode, value| {
        let [scope, relaxed] =
            [Scope::Device as i64, 0].map(|each| builder.number(TypeId::I32, each));
        let counter = builder.view(buffer, TypeId::I32);
        builder.push(
            Op::Core(opcode),
            TypeId::I32,
            &[counter, scope, relaxed, value],
        )
    };
    let [length, failure, success] = [count, -1, 0].map(|each| builder.number(TypeId::I32, each));
    let start = update(builder, Spv::AtomicIAdd, length);
    let is_beyond = builder.icmp_with(IntPredicate::Ugt, start, room.into());
    builder.return_if(is_beyond, |_| Some(failure));
    let end = builder.binary(BinaryOp::Add, start, length);
    let overflows = builder.icmp_with(IntPredicate::Ugt, end, room.into());
    // The first record that does not fit takes the count back, so that the host reads only whole ones.
    builder.return_if(overflows, |builder| {
        update(builder, Spv::AtomicUMin, start);
        Some(failure)
    });
    let before = builder.advance(buffer, start, 4);
    for index in 0..count as u32 {
        let (place, word) = (
            builder.offset(before, 4 + 4 * u64::from(index)),
            builder.extract(record, index),
        );
        builder.store(place, word, 4, Flags::empty());
    }
    builder.finish(Some(success))
}
