//! Spells types as OpenCL C does. SPIR-V's integers have no sign, so they appear as the signed ones.

use hashbrown::HashMap;

use crate::ir::{Encoding, Handle, Image, Space, Type, TypeId, Types};

/// A name on one line, whatever bytes it has.
pub fn printable(name: &[u8]) -> String {
    let escape = |character: char| {
        if character.is_control() {
            character.escape_default().collect()
        } else {
            String::from(character)
        }
    };
    String::from_utf8_lossy(name).chars().map(escape).collect()
}

pub struct Spelling<'a> {
    types: &'a Types,
    struct_names: HashMap<TypeId, String>,
}

impl<'a> Spelling<'a> {
    /// Structs that share a name are numbered from the second on: `struct anon`, `struct anon#2`.
    pub fn new(types: &'a Types, declared: &[TypeId]) -> Self {
        let mut counts: HashMap<String, u32> = HashMap::new();
        let mut struct_names = HashMap::new();
        for &ty in declared {
            let Some(definition) = types.as_struct(ty) else {
                continue;
            };
            let tag = match definition.name.as_deref() {
                None | Some([]) => "anon".to_owned(),
                Some(name) => printable(name.strip_prefix(b"struct.").unwrap_or(name)),
            };
            let count = counts.entry_ref(&tag).or_default();
            *count += 1;
            let name = match count {
                1 => format!("struct {tag}"),
                _ => format!("struct {tag}#{count}"),
            };
            struct_names.insert(ty, name);
        }
        Self {
            types,
            struct_names,
        }
    }

    /// A declaration of `name`, or with an empty one, the type alone.
    pub fn declaration(&self, mut ty: TypeId, name: &str) -> String {
        let mut declarator = name.to_owned();
        // The space of what the innermost pointer so far points to.
        let mut qualifier = "";
        loop {
            match self.types[ty] {
                Type::Pointer { space, pointee } => {
                    declarator = format!("*{qualifier}{declarator}");
                    qualifier = space_name(space);
                    ty = pointee.unwrap_or(TypeId::I8);
                }
                Type::Array { element, len, .. } => {
                    declarator = if declarator.starts_with('*') {
                        format!("({declarator})[{len}]")
                    } else {
                        format!("{declarator}[{len}]")
                    };
                    ty = element;
                }
                _ => {
                    return format!("{qualifier}{} {declarator}", self.base_name(ty))
                        .trim_end()
                        .to_owned();
                }
            }
        }
    }

    fn base_name(&self, ty: TypeId) -> String {
        let name = match self.types[ty] {
            Type::Vector { element, len } => return format!("{}{len}", self.base_name(element)),
            Type::Handle(Handle::Image(image) | Handle::SampledImage(image)) => {
                return image_name(image);
            }
            Type::Struct(_) => self.struct_names.get(&ty).map_or("struct", String::as_str),
            Type::Int(1) => "bool",
            Type::Int(8) => "char",
            Type::Int(16) => "short",
            Type::Int(32) => "int",
            Type::Int(_) => "long",
            Type::Float(16) => "half",
            Type::Float(32) => "float",
            Type::Float(_) => "double",
            Type::EncodedFloat(Encoding::BFloat16) => "bfloat",
            Type::EncodedFloat(_) => "float8",
            Type::Handle(Handle::Matrix(matrix)) => {
                let element = self.base_name(matrix.element);
                return format!("matrix<{element}, {}, {}>", matrix.rows, matrix.columns);
            }
            Type::Handle(Handle::Sampler) => "sampler_t",
            Type::Handle(Handle::Event) => "event_t",
            Type::Handle(Handle::DeviceEvent) => "clk_event_t",
            Type::Handle(Handle::ReserveId) => "reserve_id_t",
            Type::Handle(Handle::Queue) => "queue_t",
            Type::Handle(Handle::Pipe(_) | Handle::PipeStorage) => "pipe",
            Type::Function(_) => "function",
            Type::Void | Type::HandleBody(_) | Type::Pointer { .. } | Type::Array { .. } => "void",
        };
        name.to_owned()
    }
}

fn space_name(space: Space) -> &'static str {
    match space {
        Space::Private | Space::Invocation => "private ",
        Space::Global => "global ",
        Space::Constant => "constant ",
        Space::Local => "local ",
        Space::Generic => "generic ",
        Space::Input | Space::Descriptor | Space::PushConstant | Space::Uniform => "input ",
        Space::Code => "code ",
    }
}

fn image_name(image: Image) -> String {
    let access = ["read_only", "write_only", "read_write"][usize::from(image.access) % 3];
    let shape = if image.dim == 5 {
        "1d_buffer".to_owned()
    } else {
        format!("{}d", image.dim + 1)
    };
    let mut traits = String::new();
    for (flag, suffix) in [
        (image.arrayed, "_array"),
        (image.multisampled, "_msaa"),
        (image.depth, "_depth"),
    ] {
        if flag == 1 {
            traits += suffix;
        }
    }
    format!("{access} image{shape}{traits}_t")
}
