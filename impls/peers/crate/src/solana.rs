//! `solana-lthash` by the validator's own crate.

use crate::{Peer, Term};
use solana_lattice_hash::lt_hash::LtHash;

/// Aligned, so that no vector of lanes straddles two cache lines.
#[repr(align(64))]
pub struct Lattice(LtHash);

impl Default for Lattice {
    fn default() -> Self {
        Self(LtHash::identity())
    }
}

/// The crate's loops over the lanes, which get the instruction set of whatever inlines them.
#[inline(always)]
fn mix(sum: &mut LtHash, term: &LtHash, out: bool) {
    if out {
        sum.mix_out(term);
    } else {
        sum.mix_in(term);
    }
}

#[cfg(target_arch = "x86_64")]
#[target_feature(enable = "avx2")]
fn mix_avx2(sum: &mut LtHash, term: &LtHash, out: bool) {
    mix(sum, term, out);
}

#[cfg(target_arch = "x86_64")]
#[target_feature(enable = "avx512bw")]
fn mix_avx512(sum: &mut LtHash, term: &LtHash, out: bool) {
    mix(sum, term, out);
}

impl Peer for Lattice {
    const STATE_BYTES: usize = 2 * LtHash::NUM_ELEMENTS;

    fn update<'a>(&mut self, terms: impl Iterator<Item = Term<'a>>) {
        let mut hasher = blake3::Hasher::new();
        for (element, times) in terms {
            let mut term = Self(LtHash::with(hasher.reset().update(element)));
            // The crate has no multiplicities. Only their low 16 bits count.
            let magnitude = times.unsigned_abs() as u16;
            if magnitude != 1 {
                for lane in &mut term.0 .0 {
                    *lane = lane.wrapping_mul(magnitude);
                }
            }
            self.merge(&term, times < 0);
        }
    }

    fn merge(&mut self, other: &Self, subtract: bool) {
        #[cfg(target_arch = "x86_64")]
        if is_x86_feature_detected!("avx512bw") {
            // SAFETY: the CPU has the feature.
            return unsafe { mix_avx512(&mut self.0, &other.0, subtract) };
        } else if is_x86_feature_detected!("avx2") {
            // SAFETY: the CPU has the feature.
            return unsafe { mix_avx2(&mut self.0, &other.0, subtract) };
        }
        mix(&mut self.0, &other.0, subtract);
    }

    fn digest(&self) -> [u8; 32] {
        self.0.checksum().0
    }

    fn save(&self, out: &mut [u8]) {
        for (bytes, lane) in out.as_chunks_mut().0.iter_mut().zip(&self.0 .0) {
            *bytes = lane.to_le_bytes();
        }
    }

    fn load(saved: &[u8]) -> Option<Self> {
        let mut loaded = Self::default();
        for (lane, bytes) in loaded.0 .0.iter_mut().zip(saved.as_chunks().0) {
            *lane = u16::from_le_bytes(*bytes);
        }
        Some(loaded)
    }
}
