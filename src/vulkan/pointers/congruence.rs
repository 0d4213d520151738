//! What is known of a pointer's offset in its variable.

use crate::ir::Displacement;

/// `residue` plus any multiple of `modulus`. The pointer in `for (p = &a[0].y; ...; p += 3)` over floats has
/// 4 modulo 12. A modulus of zero leaves one number.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Congruence {
    pub residue: i64,
    pub modulus: u64,
}

impl Congruence {
    pub const ZERO: Self = Self {
        residue: 0,
        modulus: 0,
    };
    pub const ANY: Self = Self {
        residue: 0,
        modulus: 1,
    };

    fn new(residue: i64, modulus: u64) -> Self {
        let residue = match modulus {
            0 => residue,
            _ => i128::from(residue).rem_euclid(modulus.into()) as i64,
        };
        Self { residue, modulus }
    }

    pub fn of(displacement: Displacement) -> Self {
        match displacement {
            Displacement::Bytes(bytes) => Self::new(bytes, 0),
            Displacement::Indexed(index) => {
                Self::new(0, index.factored.unwrap_or(index.plain).stride)
            }
        }
    }

    pub fn plus(self, other: Self) -> Self {
        let modulus = gcd(self.modulus, other.modulus);
        Self::new(self.residue.wrapping_add(other.residue), modulus)
    }

    /// What holds for an offset that may be either.
    pub fn or(self, other: Self) -> Self {
        let distance = self.residue.abs_diff(other.residue);
        let modulus = gcd(gcd(self.modulus, other.modulus), distance);
        Self::new(self.residue, modulus)
    }
}

fn gcd(mut left: u64, mut right: u64) -> u64 {
    while right != 0 {
        (left, right) = (right, left % right);
    }
    left
}
