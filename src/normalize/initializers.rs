//! The types and initializers of global variables.
//!
//! An initializer that SPIR-V cannot spell is written out as an image of its memory, and read back
//! as the new type. So padding, odd integers and nested arrays need no rules of their own.

use hashbrown::{HashMap, HashSet};

use super::memory_image::MemoryImage;
use super::stand_ins::{StandIns, padded};
use crate::error::Result;
use crate::ir::legality::{COMPOSITE_PARTS, Legal};
use crate::ir::{
    Constant, Global, GlobalId, Member, Module, Site, Struct, Subject, Type, TypeId, Types, Value,
};

pub fn legalize(module: &mut Module, stand_ins: &mut StandIns) -> Result<()> {
    stand_ins.legality.update(module);
    let mut reshaped = HashSet::new();
    let mut image = MemoryImage::default();
    let mut shortened = Shortened::default();
    for id in module.globals.ids() {
        let legality = &stand_ins.legality;
        let initializer = module.globals[id].initializer.and_then(Value::as_constant);
        let is_too_long = initializer.is_some_and(|constant| legality.is_too_long(constant));
        let has_casts = initializer.is_some_and(|constant| legality.has_casts(constant));
        let old = module.globals[id].storage;
        if !is_too_long && !has_casts && legality.of(old) == Legal::Everywhere {
            continue;
        }

        let mut storage = stand_ins.variable(&mut module.types, old);
        // The bytes of an odd vector can be too many for a constant, even though its lanes are not.
        let has_parts = initializer
            .is_some_and(|constant| matches!(module.constants[constant], Constant::Composite(_)));
        if is_too_long || (has_parts && storage != old) {
            let short = with_short_arrays(&mut module.types, &mut shortened, storage);
            if short != storage {
                reshaped.insert(id);
                storage = short;
            }
        }
        set_storage(module, id, storage);
        reinitialize(module, stand_ins, &mut image, id)
            .map_err(|error| error.at(Site::Global(id)))?;
    }
    module
        .hints
        .claims
        .retain(|claim| !matches!(claim.subject, Subject::Global(id) if reshaped.contains(&id)));
    Ok(())
}

/// The variable keeps the alignment of its old type.
fn set_storage(module: &mut Module, id: GlobalId, storage: TypeId) {
    let global = &mut module.globals[id];
    if global.align == 0 && storage != global.storage {
        global.align = module.types.align(global.storage) as u32;
    }
    global.storage = storage;
}

fn reinitialize(
    module: &mut Module,
    stand_ins: &mut StandIns,
    image: &mut MemoryImage,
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
    let new = match module.constants.get(old) {
        Some(Constant::Undef) => module.constants.intern(storage, Constant::Undef),
        _ => image.reinterpret(module, stand_ins, old, storage)?,
    };
    module.globals[id].initializer = Some(new);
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
                let definition = Struct {
                    name: None,
                    members,
                    ..old
                };
                padded(types, definition)
            }
        }
        _ => ty,
    };
    known.insert(ty, short);
    short
}
