//! What a module's triple says, which must be one of SPIR's.

use crate::error::{Error, Result};

pub struct Target {
    pub pointer_bits: u32,
    /// The minor version in a triple such as `spirv64v1.2`.
    pub version_ceiling: Option<u8>,
}

impl Target {
    pub fn parse(triple: &[u8]) -> Result<Self> {
        let triple = String::from_utf8_lossy(triple);
        // `spir64_gen` names a device too.
        let architecture = triple.split(['-', '_']).next().unwrap_or_default();
        let (name, version) = architecture.split_once("v1.").unwrap_or((architecture, ""));
        let pointer_bits = match name {
            "spir" | "spirv32" => 32,
            "spir64" | "spirv64" => 64,
            _ => return Err(foreign(&triple)),
        };
        Ok(Self {
            pointer_bits,
            version_ceiling: version.parse().ok(),
        })
    }

    /// The data layout of a module that states none.
    pub fn data_layout(&self) -> String {
        let bits = self.pointer_bits;
        format!(
            "e-p:{bits}:{bits}-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024"
        )
    }
}

fn foreign(triple: &str) -> Error {
    let found = if triple.is_empty() {
        "no target triple".into()
    } else {
        format!("the triple `{}`", triple.escape_debug())
    };
    Error::unsupported(format!(
        "the module has {found}, not spir, spir64, spirv32 or spirv64"
    ))
    .with_help("compile with `clang --target=spir64 -c -emit-llvm kernel.cl`")
}
