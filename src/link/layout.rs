//! Sizes of types as OpenCL lays them out.

use hashbrown::HashMap;
use rspirv::spirv::{Decoration, Op};

use crate::spirv::module::{Code, Decorations, Id, Inst, Module};

#[derive(Clone, Copy)]
struct Layout {
    size: u64,
    alignment: u64,
}

impl Layout {
    fn scalar(bytes: u64) -> Option<Self> {
        let size = bytes.checked_next_power_of_two()?;
        Some(Self {
            size,
            alignment: size,
        })
    }
}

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
            Op::TypePointer | Op::TypeUntypedPointerKHR => Layout::scalar(self.pointer_bytes),
            _ => self.by_type.get(&type_id).copied(),
        }
    }

    fn compute(&self, code: &Code, decorations: &Decorations, inst: Inst) -> Option<Layout> {
        let words = &code[inst];
        match inst.op {
            Op::TypeBool => Layout::scalar(1),
            Op::TypeInt | Op::TypeFloat => Layout::scalar(words[2].div_ceil(8).into()),
            Op::TypeVector => Layout::scalar(
                self.get(code, words[2])?
                    .size
                    .checked_mul(words[3].into())?,
            ),
            Op::TypeArray => {
                let (element, length) = (self.get(code, words[2])?, code.constant(words[3])?);
                Some(Layout {
                    size: element.size.checked_mul(length)?,
                    ..element
                })
            }
            Op::TypeStruct => self.structure(
                code,
                &words[2..],
                decorations.has(code, words[1], Decoration::CPacked),
            ),
            _ => None,
        }
    }

    fn structure(&self, code: &Code, members: &[Id], packed: bool) -> Option<Layout> {
        let mut whole = Layout {
            size: 0,
            alignment: 1,
        };
        for &member in members {
            let member = self.get(code, member)?;
            let alignment = if packed { 1 } else { member.alignment };
            whole = Layout {
                size: whole
                    .size
                    .checked_next_multiple_of(alignment)?
                    .checked_add(member.size)?,
                alignment: whole.alignment.max(alignment),
            };
        }
        Some(Layout {
            size: whole.size.checked_next_multiple_of(whole.alignment)?,
            ..whole
        })
    }
}
