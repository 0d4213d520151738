//! What a caller can say about the device. The defaults hold on every one.

use rspirv::spirv::ExecutionMode;

use super::floats::are_rivals;
use crate::error::{Error, Result};
use crate::limits;
use crate::options::boolean;

const FLOAT_MODES: [(&str, ExecutionMode); 4] = [
    ("special-values", ExecutionMode::SignedZeroInfNanPreserve),
    ("round-to-even", ExecutionMode::RoundingModeRTE),
    ("denormals", ExecutionMode::DenormPreserve),
    ("flush-denormals", ExecutionMode::DenormFlushToZero),
];
const WIDTHS: [u32; 3] = [16, 32, 64];

#[derive(Clone, Debug)]
pub struct Settings {
    pub push_constant_bytes: u32,
    pub uniform_buffer_bytes: u32,
    pub printf_bytes: u32,
    /// Each with a width. A module gets those for the floats that it computes with.
    pub float_modes: Vec<(ExecutionMode, u32)>,
    /// The maths functions for which the device's own instruction is exact enough.
    pub native_builtins: Vec<String>,
    /// The host makes no buffer for variables, and relocates no address.
    pub needs_plain_data: bool,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            push_constant_bytes: limits::PUSH_CONSTANT_BYTES,
            uniform_buffer_bytes: 16 << 10,
            printf_bytes: 1 << 20,
            float_modes: WIDTHS
                .map(|width| (ExecutionMode::SignedZeroInfNanPreserve, width))
                .into(),
            native_builtins: Vec::new(),
            needs_plain_data: false,
        }
    }
}

impl Settings {
    /// False if there is no such setting.
    pub fn set(&mut self, name: &str, value: &str) -> Result<bool> {
        let items = value.split(',').filter(|item| !item.is_empty());
        let least = Self::default();
        match name {
            "vulkan-push-constant-bytes" => {
                self.push_constant_bytes = bytes(value, least.push_constant_bytes)?
            }
            "vulkan-uniform-buffer-bytes" => {
                self.uniform_buffer_bytes = bytes(value, least.uniform_buffer_bytes)?
            }
            "vulkan-printf-bytes" => self.printf_bytes = bytes(value, 4)?,
            "vulkan-float-modes" => self.float_modes = float_modes(items)?,
            "vulkan-native-builtins" => self.native_builtins = items.map(str::to_owned).collect(),
            "vulkan-plain-data" => self.needs_plain_data = boolean(value)?,
            _ => return Ok(false),
        }
        Ok(true)
    }
}

fn bytes(text: &str, least: u32) -> Result<u32> {
    let number = text.parse().ok().filter(|&number| number >= least);
    number.ok_or_else(|| {
        Error::invalid(format!(
            "expected a number of bytes from {least} to {}",
            u32::MAX
        ))
    })
}

fn float_modes<'a>(items: impl Iterator<Item = &'a str>) -> Result<Vec<(ExecutionMode, u32)>> {
    let mut modes = Vec::new();
    for item in items {
        let (mode, width) = float_mode(item)?;
        if modes.contains(&(mode, width)) {
            continue;
        }
        let is_rival = |&(other, other_width): &_| are_rivals(mode, other) && width == other_width;
        if modes.iter().any(is_rival) {
            return Err(Error::invalid(format!(
                "{item} contradicts an earlier mode"
            )));
        }
        modes.push((mode, width));
    }
    Ok(modes)
}

fn float_mode(item: &str) -> Result<(ExecutionMode, u32)> {
    let (name, width) = item.split_once(':').unwrap_or_default();
    let mode = FLOAT_MODES
        .iter()
        .find(|row| row.0 == name)
        .map(|row| row.1);
    let width = width.parse().ok().filter(|width| WIDTHS.contains(width));
    mode.zip(width).ok_or_else(|| {
        let names = FLOAT_MODES.map(|row| row.0).join(", ");
        Error::invalid(format!(
            "expected MODE:16, MODE:32 or MODE:64, where MODE is one of {names}"
        ))
    })
}
