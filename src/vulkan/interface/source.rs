//! What `clGetKernelArgInfo` tells of an argument, in the numbers of `cl.h`.

use crate::ir::{Function, Module, Name, Space};

const ADDRESS_GLOBAL: u32 = 0x119B;
const ADDRESS_LOCAL: u32 = 0x119C;
const ADDRESS_CONSTANT: u32 = 0x119D;
const ADDRESS_PRIVATE: u32 = 0x119E;
const ACCESSES: [(&str, u32); 3] = [
    ("read_only", 0x11A0),
    ("write_only", 0x11A1),
    ("read_write", 0x11A2),
];
const ACCESS_NONE: u32 = 0x11A3;
const TYPE_BITS: [(&str, u32); 3] = [("const", 1), ("restrict", 2), ("volatile", 4)];

pub struct Source {
    pub type_name: Name,
    /// Those of the address, the access and the type.
    pub qualifiers: [u32; 3],
}

/// None if the input does not name the type.
pub fn of_parameter(module: &Module, kernel: &Function, index: usize) -> Option<Source> {
    let type_name = kernel.argument_text("kernel_arg_type", index)?;
    let stated_access = kernel.argument_text("kernel_arg_access_qual", index);
    let access = ACCESSES
        .iter()
        .find(|&&(word, _)| stated_access == Some(word));
    let ty = module.types[kernel.signature].parameters[index];
    let address = match module.types.space(ty) {
        _ if access.is_some() => ADDRESS_GLOBAL,
        _ if type_name == "sampler_t" => ADDRESS_PRIVATE,
        Some(Space::Global | Space::Generic) => ADDRESS_GLOBAL,
        Some(Space::Local) => ADDRESS_LOCAL,
        Some(Space::Constant) => ADDRESS_CONSTANT,
        _ => ADDRESS_PRIVATE,
    };
    let access = access.map_or(ACCESS_NONE, |&(_, number)| number);
    let stated = TYPE_BITS
        .iter()
        .filter(|(word, _)| kernel.has_qualifier(index, word));
    Some(Source {
        type_name: type_name.as_bytes().into(),
        qualifiers: [address, access, stated.map(|(_, bit)| bit).sum()],
    })
}
