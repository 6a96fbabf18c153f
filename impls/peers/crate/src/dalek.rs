//! `sui-ecmh` by curve25519-dalek's ristretto255.

use crate::{Peer, Term};
use curve25519_dalek::ristretto::{CompressedRistretto, RistrettoPoint};
use curve25519_dalek::Scalar;
use sha2::{Digest, Sha256, Sha512};

#[derive(Default)]
pub struct Ristretto(RistrettoPoint);

impl Peer for Ristretto {
    const STATE_BYTES: usize = 32;

    fn update<'a>(&mut self, terms: impl Iterator<Item = Term<'a>>) {
        for (element, times) in terms {
            let mut point = RistrettoPoint::from_uniform_bytes(&Sha512::digest(element).into());
            let magnitude = times.unsigned_abs();
            if magnitude != 1 {
                // Unlike the plain product, this one skips a short scalar's leading zeros.
                point = RistrettoPoint::vartime_double_scalar_mul_basepoint(
                    &Scalar::from(magnitude),
                    &point,
                    &Scalar::ZERO,
                );
            }
            self.merge(&Self(point), times < 0);
        }
    }

    fn merge(&mut self, other: &Self, subtract: bool) {
        if subtract {
            self.0 -= &other.0;
        } else {
            self.0 += &other.0;
        }
    }

    fn digest(&self) -> [u8; 32] {
        Sha256::digest(self.0.compress().as_bytes()).into()
    }

    fn save(&self, out: &mut [u8]) {
        out.copy_from_slice(self.0.compress().as_bytes());
    }

    fn load(saved: &[u8]) -> Option<Self> {
        let encoding = CompressedRistretto::from_slice(saved).ok()?;
        encoding.decompress().map(Self)
    }
}
