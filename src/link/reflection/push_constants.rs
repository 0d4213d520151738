//! Gives all kernels one header of push constants, which has what any input's had. Their arguments move up behind it.

use std::collections::BTreeMap;

use hashbrown::HashSet;
use rspirv::spirv::{Decoration, NonsemanticClspvreflectionOp as Fact, Op, StorageClass};

use super::{Shader, conflict, records};
use crate::error::Result;
use crate::limits::PUSH_CONSTANT_BYTES;
use crate::reflect::reflection::{PushConstantKind, Reflection};
use crate::spirv::module::{Decorations, Id, Module, Replacements, quoted};
use crate::vulkan::LaunchFact;

/// That of the widest member of a block.
const ALIGNMENT: u32 = 8;

#[derive(Clone, Copy, PartialEq, Eq)]
struct Slot {
    offset: u32,
    size: u32,
}

/// The order is a translation's. Addresses come first in it, so a header needs no padding.
#[derive(PartialEq, Eq)]
struct Header(BTreeMap<LaunchFact, Slot>);

impl Header {
    fn of(reflection: &Reflection) -> Self {
        let mut slots = BTreeMap::new();
        let mut add = |content, offset, size| slots.insert(content, Slot { offset, size });
        for buffer in &reflection.buffers {
            add(LaunchFact::Data, buffer.offset, buffer.size);
        }
        if let Some(printf) = &reflection.printf {
            add(LaunchFact::PrintfBuffer, printf.offset, printf.size);
        }
        for fact in &reflection.push_constants {
            let content = match fact.kind {
                PushConstantKind::RegionOffset => LaunchFact::RegionOffset,
                PushConstantKind::RegionGroupOffset => LaunchFact::RegionGroupOffset,
                PushConstantKind::GlobalOffset => LaunchFact::GlobalOffset,
                PushConstantKind::GlobalSize => LaunchFact::GlobalSize,
                PushConstantKind::EnqueuedLocalSize => LaunchFact::EnqueuedLocalSize,
                PushConstantKind::NumWorkgroups => LaunchFact::NumWorkgroups,
            };
            add(content, fact.offset, fact.size);
        }
        Self(slots)
    }

    fn union(headers: &[Self]) -> Self {
        let mut slots = BTreeMap::new();
        slots.extend(headers.iter().flat_map(|header| &header.0));
        let mut end = 0;
        for Slot { offset, size } in slots.values_mut() {
            *offset = end;
            end += *size;
        }
        Self(slots)
    }

    fn end(&self) -> u32 {
        let ends = self
            .0
            .values()
            .map(|slot| slot.offset.saturating_add(slot.size));
        ends.max().unwrap_or(0)
    }

    /// Where a byte of the push constants that begin with this header lies once they begin with `whole`.
    fn moved(&self, whole: &Self, offset: u32) -> u32 {
        for (content, slot) in &self.0 {
            if let Some(within) = offset.checked_sub(slot.offset)
                && within < slot.size
            {
                return whole.0[content].offset + within;
            }
        }
        let growth = whole.end().saturating_sub(self.end());
        offset.saturating_add(growth.next_multiple_of(ALIGNMENT))
    }
}

pub fn share(shaders: &mut [Shader]) -> Result<()> {
    let headers = shaders.iter().map(|each| Header::of(&each.reflection));
    let headers: Vec<Header> = headers.collect();
    let whole = Header::union(&headers);
    for (position, header) in headers.iter().enumerate() {
        if *header == whole {
            continue;
        }
        let adds_to_it = |other: &Header| other.0.keys().any(|key| !header.0.contains_key(key));
        let other = headers.iter().position(adds_to_it).unwrap_or(position);
        let moved = |offset| header.moved(&whole, offset);
        check_sizes(&shaders[position], shaders[other].index, moved)?;
        move_members(shaders[position].module, moved);
        records::renumber(shaders[position].module, position_of_offset, moved);
    }
    Ok(())
}

fn check_sizes(shader: &Shader, other_input: usize, moved: impl Fn(u32) -> u32) -> Result<()> {
    for kernel in &shader.reflection.kernels {
        let last_byte = kernel.push_constant_size.checked_sub(1);
        let size = last_byte.map_or(0, |last| moved(last).saturating_add(1));
        if size > PUSH_CONSTANT_BYTES.max(kernel.push_constant_size) {
            let cause = format!(
                "with those that all kernels share, {} would have {size} bytes of push constants, and devices may \
                 have only {PUSH_CONSTANT_BYTES}",
                quoted(kernel.name.as_bytes())
            );
            return Err(conflict(cause, shader.index, other_input));
        }
    }
    Ok(())
}

fn position_of_offset(fact: Fact) -> &'static [usize] {
    match fact {
        Fact::PushConstantGlobalOffset
        | Fact::PushConstantEnqueuedLocalSize
        | Fact::PushConstantGlobalSize
        | Fact::PushConstantNumWorkgroups
        | Fact::PushConstantRegionOffset
        | Fact::PushConstantRegionGroupOffset
        | Fact::ConstantDataPointerPushConstant
        | Fact::ProgramScopeVariablePointerPushConstant
        | Fact::PrintfBufferPointerPushConstant => &[0],
        Fact::ArgumentPointerPushConstant
        | Fact::ArgumentPodPushConstant
        | Fact::ImageArgumentInfoChannelOrderPushConstant
        | Fact::ImageArgumentInfoChannelDataTypePushConstant
        | Fact::NormalizedSamplerMaskPushConstant => &[2],
        _ => &[],
    }
}

/// Each block gets a new struct, since a uniform buffer may have the old one too.
fn move_members(module: &mut Module, moved: impl Fn(u32) -> u32) {
    let decorations = Decorations::of(module);
    let code = &mut module.code;
    let mut blocks = Vec::new();
    for pointer in module.globals.clone() {
        if pointer.op != Op::TypePointer || code[pointer][2] != StorageClass::PushConstant as u32 {
            continue;
        }
        let old = code.definition(code[pointer][3]);
        if old.op != Op::TypeStruct {
            continue;
        }
        let new = code.fresh_id();
        module.globals.push(code.add_copy(old, new));
        for &decoration in decorations.on(code[old][1]) {
            let copy = code.add_copy(decoration, new);
            if copy.op == Op::MemberDecorate && code[copy][3] == Decoration::Offset as u32 {
                code[copy][4] = moved(code[copy][4]);
            }
            module.annotations.push(copy);
        }
        code[pointer][3] = new;
        blocks.push((code[old][1], new));
    }
    let insts = module.globals.iter().copied();
    let insts = insts.chain(module.function_instructions());
    let used: HashSet<Id> = insts.flat_map(|inst| module.code.uses(inst)).collect();
    let mut unused = Replacements::none(&module.code);
    for (old, new) in blocks {
        if !used.contains(&old) {
            unused.set(old, new);
        }
    }
    module.replace(unused);
}
