//! Keeps the word that an atomic instruction touches aligned, and inside its variable.
//!
//! An atomic on an `i16` variable goes to the 32-bit word around it. An access beyond a variable is
//! undefined, and Mesa loses it. So such a variable grows to whole words.

use hashbrown::HashMap;

use super::address::Address;
use crate::error::{Error, Result};
use crate::ir::{Builder, Constant, Function, GlobalId, Module, Op, Space, TypeId, Types, Value};

/// The bytes of the smallest word that OpenCL has atomics for.
const WORD: u64 = 4;

/// The variables that must consist of aligned words.
#[derive(Default)]
pub struct WholeWords {
    /// With the alignment that each needs.
    variables: HashMap<GlobalId, u64>,
    /// Any variable in these spaces may be the target of a short atomic.
    spaces: Vec<Space>,
}

impl WholeWords {
    /// Admits an access of `size` bytes for which the input states a lower alignment, if it stays in one word after all.
    pub fn admit_underaligned(
        &mut self,
        builder: &Builder,
        pointer: Value,
        size: u64,
    ) -> Result<()> {
        let word = size.max(WORD);
        let address = Address::of(builder, pointer);
        let mut root_align = address.root_align(builder);
        if let Some(global) = address.variable(builder)
            && builder.module.globals[global].initializer.is_some()
        {
            self.require(global, word);
            root_align = word;
        }
        if address.stays_in_word(root_align, size, word) {
            return Ok(());
        }
        Err(Error::unsupported(format!(
            "an atomic access of {size} bytes with a lower alignment may lie in two words"
        ))
        .with_help(format!("give the access `align {size}`")))
    }

    /// Admits an access to a part of a word in `space`.
    pub fn admit_short(&mut self, builder: &Builder, pointer: Value, space: Space) -> Result<()> {
        let address = Address::of(builder, pointer);
        let Some(id) = address.variable(builder) else {
            if !self.spaces.contains(&space) {
                self.spaces.push(space);
            }
            return Ok(());
        };
        let global = &builder.module.globals[id];
        if global.initializer.is_some() {
            self.require(id, WORD);
            return Ok(());
        }
        let size = builder.module.types.size(global.storage);
        let avoids_end = address.is_constant() && address.bytes < size - size % WORD;
        if size.is_multiple_of(WORD) || avoids_end {
            return Ok(());
        }
        let name = String::from_utf8_lossy(&global.name);
        Err(Error::unsupported(format!(
            "a short atomic takes a whole word, which may end beyond the imported variable @{name}"
        ))
        .with_help("make the variable's size a multiple of 4 bytes"))
    }

    fn require(&mut self, global: GlobalId, align: u64) {
        let required = self.variables.entry(global).or_default();
        *required = align.max(*required);
    }

    /// Aligns and pads the variables. Their types are legal by now.
    pub fn pad_variables(&self, module: &mut Module) {
        let is_anywhere = self.spaces.contains(&Space::Generic);
        for id in module.globals.ids() {
            let global = &module.globals[id];
            let is_reachable = match global.space {
                Space::Global | Space::Local => is_anywhere || self.spaces.contains(&global.space),
                _ => false,
            };
            match self.variables.get(&id) {
                Some(&align) => pad_global(module, id, align),
                None if is_reachable && !global.read_only => pad_global(module, id, WORD),
                None => {}
            }
        }
        if is_anywhere {
            for function in module.functions.values_mut() {
                pad_allocas(&mut module.types, function);
            }
        }
    }
}

/// The type with bytes after it up to a whole word, unless it ends at one.
fn padded(types: &mut Types, ty: TypeId) -> Option<TypeId> {
    let size = types.size(ty);
    let missing = size.next_multiple_of(WORD) - size;
    if missing == 0 {
        return None;
    }
    let padding = types.array(TypeId::I8, missing);
    Some(types.tuple(&[ty, padding]))
}

fn pad_global(module: &mut Module, id: GlobalId, align: u64) {
    let Module {
        types,
        constants,
        globals,
        ..
    } = module;
    let global = &mut globals[id];
    let Some(initializer) = global.initializer else {
        return;
    };
    if u64::from(global.align).max(types.align(global.storage)) < align {
        global.align = align as u32;
    }
    let Some(storage) = padded(types, global.storage) else {
        return;
    };
    let contents = match constants.get(initializer) {
        Some(Constant::Undef) => Constant::Undef,
        Some(Constant::Null | Constant::Bits(0)) => Constant::Null,
        _ => {
            let padding = types.part(storage, 1).expect("the padding comes second");
            Constant::Composite([initializer, constants.zero(types, padding.ty)].into())
        }
    };
    global.storage = storage;
    global.initializer = Some(constants.intern(storage, contents));
}

fn pad_allocas(types: &mut Types, function: &mut Function) {
    for inst in function.body.insts.values_mut() {
        if let Op::Alloca { storage, align } = &mut inst.op {
            *storage = padded(types, *storage).unwrap_or(*storage);
            *align = (*align).max(WORD as u32);
        }
    }
}
