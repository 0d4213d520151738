//! The sizes of a SPIR-V module's types.

use hashbrown::HashMap;
use rspirv::spirv::{Decoration, Op};

use crate::ir::layout::{Layout, Packing, StructLayout};
use crate::spirv::module::{Code, Decorations, Id, Inst, Module};

pub struct Layouts {
    pointer_bytes: u64,
    by_type: HashMap<Id, Layout>,
}

impl Layouts {
    pub fn of(module: &Module, decorations: &Decorations, pointer_bytes: u64) -> Self {
        let mut layouts = Self {
            pointer_bytes,
            by_type: HashMap::new(),
        };
        for &inst in &module.globals {
            if let Some(layout) = layouts.compute(&module.code, decorations, inst) {
                layouts.by_type.insert(module.code[inst][1], layout);
            }
        }
        layouts
    }

    pub fn size(&self, code: &Code, type_id: Id) -> Option<u64> {
        self.get(code, type_id).map(|layout| layout.size)
    }

    fn get(&self, code: &Code, type_id: Id) -> Option<Layout> {
        match code.definition(type_id).op {
            // A pointer may be defined after the struct that holds it.
            Op::TypePointer | Op::TypeUntypedPointerKHR => Layout::of_primitive(self.pointer_bytes),
            _ => self.by_type.get(&type_id).copied(),
        }
    }

    fn compute(&self, code: &Code, decorations: &Decorations, inst: Inst) -> Option<Layout> {
        let words = &code[inst];
        match inst.op {
            Op::TypeBool => Layout::of_primitive(1),
            Op::TypeInt | Op::TypeFloat => Layout::of_primitive(words[2].div_ceil(8).into()),
            Op::TypeVector => Layout::of_primitive(
                self.get(code, words[2])?
                    .size
                    .checked_mul(words[3].into())?,
            ),
            Op::TypeArray => Layout::of_array(self.get(code, words[2])?, code.constant(words[3])?),
            Op::TypeStruct if decorations.has(code, words[1], Decoration::CPacked) => {
                self.structure(code, &words[2..], Packing::Packed)
            }
            Op::TypeStruct => self.structure(code, &words[2..], Packing::Natural),
            _ => None,
        }
    }

    fn structure(&self, code: &Code, members: &[Id], packing: Packing) -> Option<Layout> {
        let mut layout = StructLayout::new(packing);
        for &member in members {
            layout.place(self.get(code, member)?)?;
        }
        layout.finish()
    }
}
